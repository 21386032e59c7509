//! An alpha-beta engine that plays itself: depths at the root, and outcomes inside its search.
//!
//!     cargo run --example engine -- DB VARIANT POSITION

use std::cmp::Reverse;
use std::error::Error;

use mlyn::{Lookup, Move, Outcome, Position, Rules, Tablebase};

const SEARCH_PLIES: u8 = 3;
const MOST_GAME_PLIES: usize = 200;
/// More than any lead in men.
const WON: i32 = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [db, variant, position] = &args[..] else {
        return Err("usage: engine DB VARIANT POSITION".into());
    };
    let rules = Rules::variant(variant)?;
    let tablebase = Tablebase::open(db, rules)?;
    let mut position = Position::parse(rules, position)?;
    for _ in 0..MOST_GAME_PLIES {
        let Some((mv, reason)) = choose(&tablebase, &position)? else {
            break;
        };
        println!("{} plays {mv} ({reason})", position.turn());
        position = position.play(mv)?;
    }
    match position.game_over().map(|value| value.outcome()) {
        Some(Outcome::Loss) => println!("{} has won", !position.turn()),
        _ => println!("Nobody has won"),
    }
    Ok(())
}

/// The move to play and the reason for it; `None` once the game is over.
fn choose(tablebase: &Tablebase, position: &Position) -> mlyn::Result<Option<(Move, String)>> {
    // Only depths make progress: by outcomes alone, a won game could go round for ever.
    match tablebase.best_moves(position) {
        Ok(answer) => {
            return Ok(answer
                .best_move()
                .map(|mv| (mv, answer.value().to_string())));
        }
        Err(mlyn::Error::Missing { .. }) => {}
        Err(error) => return Err(error),
    }
    let (mut best, mut alpha) = (None, -i32::MAX);
    for mv in captures_first(position) {
        let next = position.play(mv)?;
        let score = -search(tablebase, &next, SEARCH_PLIES - 1, -i32::MAX, -alpha)?;
        if score > alpha {
            (best, alpha) = (Some(mv), score);
        }
    }
    Ok(best.map(|mv| (mv, format!("search, score {alpha}"))))
}

/// The score for the side to move.
fn search(
    tablebase: &Tablebase,
    position: &Position,
    plies: u8,
    mut alpha: i32,
    beta: i32,
) -> mlyn::Result<i32> {
    // With plies to spare a win is nearer, and so worth more.
    let won = WON + i32::from(plies);
    match tablebase.outcome(position)? {
        Lookup::Known(Outcome::Win) => return Ok(won),
        Lookup::Known(Outcome::Draw) => return Ok(0),
        Lookup::Known(Outcome::Loss) => return Ok(-won),
        // A ban soon lapses, so the tables answer again just past the horizon.
        Lookup::NeedsSearch => {}
        _ if plies == 0 => {
            let men = |side| i32::from(position.total_men(side));
            return Ok(men(position.turn()) - men(!position.turn()));
        }
        _ => {}
    }
    for mv in captures_first(position) {
        let next = position.play(mv)?;
        alpha = alpha.max(-search(
            tablebase,
            &next,
            plies.saturating_sub(1),
            -beta,
            -alpha,
        )?);
        if alpha >= beta {
            break;
        }
    }
    Ok(alpha)
}

fn captures_first(position: &Position) -> Vec<Move> {
    let mut moves: Vec<Move> = position.legal_moves().collect();
    moves.sort_by_key(|mv| Reverse(mv.capture().is_some()));
    moves
}
