//! What playing for a mistake gains against an opponent who searches a few plies.
//!
//!     MLYN_DB=DIR cargo bench --bench drawing -- [VARIANT [MEN [GAMES [DEPTH...]]]]
//!
//! The defaults are `morabaraba`, 5 men a side, 300 games and depths 2, 3 and 4. Every policy plays
//! from the same seeded positions. A game counts once the opponent spoils its outcome.

use std::error::Error;
use std::time::{Duration, Instant};

use mlyn::play::lookahead::Lookahead;
use mlyn::{Move, Outcome, PlayOptions, Position, Rules, Side, Tablebase};
use rand::SeedableRng;
use rand::seq::{IteratorRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// A game is given up after this many moves of each side.
const MOVES: usize = 25;

#[derive(Clone, Copy)]
enum Policy {
    /// Any move that keeps the outcome.
    Random,
    /// The largest share of losing replies, or the slowest loss.
    FirstListed,
    /// The engine's move, playing for an escape if it is lost.
    Engine,
}

/// The time that the engine's moves took.
#[derive(Default)]
struct Stopwatch {
    moves: u32,
    time: Duration,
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
    let mut depths: Vec<u16> = args.map(|depth| depth.parse()).collect::<Result<_, _>>()?;
    if depths.is_empty() {
        depths = vec![2, 3, 4];
    }
    let tablebase = Tablebase::open(db, rules)?;

    let mut stopwatch = Stopwatch::default();
    for (outcome, title) in [
        (Outcome::Draw, "wins from drawn positions"),
        (Outcome::Loss, "escapes from lost positions"),
    ] {
        let starts = starts(&tablebase, men, outcome, games)?;
        println!("{rules}, {men}-{men}: {title}, in {games} games");
        println!("opponent's depth  random  first listed  engine");
        for &depth in &depths {
            let mut gains = [0; 3];
            for (seed, &start) in (0..).zip(&starts) {
                for policy in [Policy::Random, Policy::FirstListed, Policy::Engine] {
                    let game = (policy, depth, Random::seed_from_u64(seed));
                    let gained = is_gained(&tablebase, start, game, &mut stopwatch)?;
                    gains[policy as usize] += u32::from(gained);
                }
            }
            let [random, listed, engine] = gains;
            println!("{depth:>16}  {random:>6}  {listed:>12}  {engine:>6}");
        }
    }
    let each = stopwatch.time / stopwatch.moves.max(1);
    println!("the engine took {each:.1?} a move");
    Ok(())
}

/// Random positions with this outcome.
fn starts(
    tablebase: &Tablebase,
    men: usize,
    outcome: Outcome,
    games: usize,
) -> mlyn::Result<Vec<Position>> {
    let (rules, mut random, mut starts) = (tablebase.rules(), Random::seed_from_u64(1), Vec::new());
    while starts.len() < games {
        let mut points: Vec<u32> = (0..24).map(|point| 1 << point).collect();
        points.shuffle(&mut random);
        let sides = [0, 12].map(|first| points[first..].iter().take(men).sum());
        let position = Position::from_masks(rules, sides, [0; 2], Side::White, &[], false)?;
        if tablebase.probe_outcome(&position)? == outcome {
            starts.push(position);
        }
    }
    Ok(starts)
}

/// Whether the opponent plays a move that gives us a better outcome.
fn is_gained(
    tablebase: &Tablebase,
    mut position: Position,
    (policy, depth, mut random): (Policy, u16, Random),
    stopwatch: &mut Stopwatch,
) -> mlyn::Result<bool> {
    let (outcome, mut history) = (tablebase.probe_outcome(&position)?, Vec::new());
    for _ in 0..MOVES {
        let chosen = match policy {
            Policy::Random => (tablebase.best_moves(&position)?.moves().iter())
                .filter(|(_, value)| value.outcome() == outcome)
                .choose(&mut random)
                .map(|&(mv, _)| mv),
            Policy::FirstListed => tablebase.ranked_moves(&position)?.0.best_move(),
            Policy::Engine => {
                let (options, started) = (PlayOptions::new().escape(true), Instant::now());
                let chosen = tablebase.choose_move(&position, &history, &options)?;
                stopwatch.time += started.elapsed();
                stopwatch.moves += 1;
                chosen.map(|chosen| chosen.mv())
            }
        };
        let Some(mv) = chosen else { break };
        let theirs = position.play_unchecked(mv);
        assert_eq!(tablebase.probe_outcome(&theirs)?, -outcome, "{position}");
        let Some(reply) = shallow_move(&theirs, depth, &mut random) else {
            break;
        };
        history.extend([position, theirs]);
        position = theirs.play_unchecked(reply);
        if tablebase.probe_outcome(&position)? > outcome {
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
