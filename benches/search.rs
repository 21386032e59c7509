//! The search across the placing phase: its speed, and its agreement with the placing tables.
//!
//!     cargo bench --bench search -- ENDGAMES WHOLE [VARIANT [SWITCH SETTING]...]
//!
//! ENDGAMES is a database of endgames alone, and WHOLE one of the whole game, which plays the games
//! and is the judge. In them nine moves of ten keep the outcome, and the tenth is any.

#[allow(dead_code, reason = "it serves other benchmarks too")]
#[path = "support/random.rs"]
mod random;

use std::error::Error;
use std::time::{Duration, Instant};

use mlyn::{Position, Rules, SearchOptions, Source, Tablebase, TablebaseOptions};
use random::Random;

/// The last ply that a book gives a value.
const FIRST_PLY: usize = 7;
const TIMED_GAMES: usize = 11;
const COMPARED: usize = 10_000;
const MOST_PLIES: usize = 80;

/// The positions of a game, from the empty board.
fn game(judge: &Tablebase, plies: usize, random: &mut Random) -> mlyn::Result<Vec<Position>> {
    let mut positions = vec![Position::start(judge.rules())];
    while let Some(&last) = positions.last().filter(|_| positions.len() <= plies) {
        let (answer, is_careless) = (judge.best_moves(&last)?, random.pick(0..10) == Some(0));
        let moves = answer.moves().iter();
        let fair =
            moves.filter(|(_, value)| is_careless || value.outcome() == answer.value().outcome());
        let Some(&(mv, _)) = random.pick(fair) else {
            break;
        };
        positions.push(last.play_unchecked(mv));
    }
    Ok(positions)
}

fn print_times(name: &str, mut times: Vec<Duration>) {
    times.sort();
    let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
    println!(
        "{name}: median {median:.2?}, worst of {} {worst:.2?}",
        times.len()
    );
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args()
        .skip(1)
        .filter(|arg| arg != "--bench")
        .collect();
    let [endgames, whole, options @ ..] = &args[..] else {
        eprintln!(
            "usage: cargo bench --bench search -- ENDGAMES WHOLE [VARIANT [SWITCH SETTING]...]"
        );
        return Ok(());
    };
    let mut rules = options
        .first()
        .map_or(Ok(Rules::MORABARABA), |name| name.parse())?;
    for [switch, setting] in options.get(1..).unwrap_or_default().as_chunks().0 {
        rules = rules.with_setting(switch, setting)?;
    }
    let judge = Tablebase::open(whole, rules)?;
    // As much memory as the commands take by default.
    let open = || {
        TablebaseOptions::new()
            .cache_bytes(868 << 20)
            .open(endgames, rules)
    };
    let cold = || open().map(|tablebase| tablebase.with_search(SearchOptions::new()));

    let (mut random, mut at_first_ply, mut whole_games) = (Random::new(1), Vec::new(), Vec::new());
    for _ in 0..TIMED_GAMES {
        let positions = game(&judge, MOST_PLIES, &mut random)?;
        let started = Instant::now();
        cold()?.best_moves(&positions[FIRST_PLY])?;
        at_first_ply.push(started.elapsed());
        let (started, tablebase) = (Instant::now(), cold()?);
        // Backwards, as `analyse` goes.
        (positions.iter().rev())
            .try_for_each(|position| tablebase.best_moves(position).map(drop))?;
        whole_games.push(started.elapsed());
    }
    print_times("all moves at ply 7", at_first_ply);
    print_times("all moves of a whole game", whole_games);

    let searching = TablebaseOptions::new()
        .books(false)
        .cache_bytes(2 << 30)
        .open(endgames, rules)?;
    let searching = searching.with_search(SearchOptions::new());
    let (mut by_ply, mut games) = (vec![0; 2 * usize::from(rules.men())], 0);
    while by_ply.iter().sum::<usize>() < COMPARED {
        // The early plies take far longer, so only some games are compared there.
        let first = FIRST_PLY + (games % 20).min(6);
        let positions = game(&judge, by_ply.len() - 1, &mut random)?;
        for (ply, position) in positions.iter().enumerate().skip(first).rev() {
            if searching.source(position)? == Source::Search {
                let (found, stored) = (
                    searching.probe_outcome(position)?,
                    judge.probe_outcome(position)?,
                );
                assert_eq!(found, stored, "{position}");
                by_ply[ply] += 1;
            }
        }
        games += 1;
    }
    println!(
        "positions that agree, by ply from 7, in {games} games: {:?}",
        &by_ply[FIRST_PLY..]
    );
    Ok(())
}
