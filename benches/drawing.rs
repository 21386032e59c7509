//! What ordering the drawing moves gains against an opponent who searches a few plies.
//!
//!     MLYN_DB=DIR cargo bench --bench drawing -- [VARIANT [MEN [GAMES]]]
//!
//! The defaults are `morabaraba`, 5 men a side and 300 games. Both policies play from the same
//! seeded drawn positions. A game counts as won once the opponent plays a losing move.

use std::error::Error;

use mlyn::play::drawing::Ranking;
use mlyn::play::lookahead::Lookahead;
use mlyn::{Move, Outcome, Position, Rules, Side, Tablebase, Value};
use rand::SeedableRng;
use rand::seq::{IteratorRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// A game is drawn after this many moves of each side.
const MOVES: usize = 25;
const OPPONENT_DEPTHS: [u16; 3] = [2, 3, 4];

#[derive(Clone, Copy)]
enum Policy {
    Random,
    ByShare,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(db) = std::env::var_os("MLYN_DB") else {
        println!("drawing: skipped, as MLYN_DB is not set");
        return Ok(());
    };
    let mut args = (std::env::args().skip(1)).filter(|arg| !arg.starts_with("--"));
    let rules: Rules = args.next().as_deref().unwrap_or("morabaraba").parse()?;
    let men: usize = args.next().map_or(Ok(5), |men| men.parse())?;
    let games: usize = args.next().map_or(Ok(300), |games| games.parse())?;
    let tablebase = Tablebase::open(db, rules)?;

    let (mut random, mut starts) = (Random::seed_from_u64(1), Vec::new());
    while starts.len() < games {
        let mut points: Vec<u32> = (0..24).map(|point| 1 << point).collect();
        points.shuffle(&mut random);
        let sides = [0, 12].map(|first| points[first..].iter().take(men).sum());
        let position = Position::from_masks(rules, sides, [0; 2], Side::White, &[], false)?;
        if tablebase.probe_outcome(&position)? == Outcome::Draw {
            starts.push(position);
        }
    }
    println!("{rules}, {men}-{men}: wins in {games} games from drawn positions");
    println!("opponent's depth  random drawing moves  by share");
    for depth in OPPONENT_DEPTHS {
        let mut wins = [0; 2];
        for (seed, start) in (0..).zip(&starts) {
            for policy in [Policy::Random, Policy::ByShare] {
                let won = is_won(
                    &tablebase,
                    *start,
                    policy,
                    depth,
                    &mut Random::seed_from_u64(seed),
                )?;
                wins[policy as usize] += u32::from(won);
            }
        }
        println!("{depth:>16}  {:>20}  {:>8}", wins[0], wins[1]);
    }
    Ok(())
}

fn is_won(
    tablebase: &Tablebase,
    mut position: Position,
    policy: Policy,
    depth: u16,
    random: &mut Random,
) -> mlyn::Result<bool> {
    for _ in 0..MOVES {
        let answer = tablebase.best_moves(&position)?;
        let is_draw = |(_, value): &(Move, Value)| *value == Value::DRAW;
        let chosen = match policy {
            Policy::Random => answer
                .moves()
                .iter()
                .copied()
                .filter(is_draw)
                .choose(random),
            Policy::ByShare => (Ranking::of(tablebase, &position, &answer)?.moves)
                .into_iter()
                .next(),
        };
        let Some((mv, _)) = chosen else { break };
        position = position.play_unchecked(mv);
        let Some(reply) = shallow_move(&position, depth, random) else {
            break;
        };
        position = position.play_unchecked(reply);
        if tablebase.probe_outcome(&position)? == Outcome::Win {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The engine's own search without tables, with ties broken at random.
fn shallow_move(position: &Position, depth: u16, random: &mut Random) -> Option<Move> {
    let mut moves: Vec<Move> = position.legal_moves().collect();
    moves.shuffle(random);
    let search = Lookahead {
        probe: &|_, _| None,
        stop: &mut || false,
        depth,
        nodes: u64::MAX,
        ranked: 1,
    };
    let found = search.run(position, &moves);
    found.moves.first().map(|&(mv, _)| mv)
}
