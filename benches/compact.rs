//! The speed of a compact database, whose answers are held against those of its source.
//!
//!     cargo bench --bench compact -- COMPACT WHOLE [RULES [POSITIONS]]
//!
//! `WHOLE` is the whole game with quiet distances that `COMPACT` was packed from, and `RULES` their
//! folder's name. The defaults are `morabaraba` and 1,000. Each best move is found by a new
//! `Tablebase`, on one thread, with the default 256 MiB of cache; the system may have cached the files.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "support/random.rs"]
mod random;

use std::cmp::Reverse;
use std::error::Error;
use std::time::Duration;

use mlyn::index::TableId;
use mlyn::record::rules_named;
use mlyn::{Access, Outcome, Position, Rules, Tablebase, TablebaseOptions};
use rand::Rng;
use random::Random;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// One move in this many of a game is any legal one; the others keep the outcome.
const MOVES_PER_SLIP: u32 = 10;
const MOST_PLIES: usize = 100;
/// The distant positions of a table are chosen from this many random ones.
const TRIES: usize = 20_000;

fn main() -> Fallible<()> {
    let mut args = std::env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with("--"));
    let (Some(compact), Some(whole)) = (args.next(), args.next()) else {
        println!("compact: skipped, as it needs a compact database and its source");
        return Ok(());
    };
    let rules: Rules =
        rules_named(args.next().as_deref().unwrap_or("morabaraba")).ok_or("unknown rules")?;
    let count: usize = args.next().map_or(Ok(1000), |count| count.parse())?;
    // Around each page of a map, the system may read megabytes.
    let whole = TablebaseOptions::new()
        .access(Access::Read)
        .open(whole, rules)?;
    let mut random = Random::new(1);
    let men = u32::from(rules.men().min(8));

    let uncached = TablebaseOptions::new()
        .cache_bytes(0)
        .open(&compact, rules)?;
    let mut balanced = Vec::new();
    for men in [[men, men], [men, men - 1], [men - 1, men]] {
        let positions: Vec<_> = (0..count)
            .map(|_| random.position(rules, men, [0; 2]))
            .collect();
        // This opens the files.
        uncached.probe_many_outcomes(&positions);
        let name = format!("outcome of {}-{}, nothing decoded", men[0], men[1]);
        spread(
            &name,
            &positions,
            |at| uncached.probe_outcome(at),
            |at, found| Ok(found == whole.probe_outcome(at)?),
        )?;
        balanced.extend(positions.into_iter().take(count.div_ceil(3)));
    }

    let (mut placing, mut moving) = (Vec::new(), Vec::new());
    while placing.len() < count || moving.len() < count {
        let game = play(&whole, &mut random)?;
        let is_placing = |at: &&Position| TableId::of(at).is_some_and(TableId::has_hands);
        placing.extend(random.pick(game.iter().filter(is_placing)));
        moving.extend(random.pick(game.iter().filter(|at| !is_placing(at))));
    }
    for (name, positions) in [
        ("best move, endgames of games", &moving[..count]),
        (
            "best move, random positions of those tables",
            &balanced[..count],
        ),
        (
            "best move, distant positions of every endgame",
            &distant(&whole, count, &mut random)?,
        ),
        ("best move, placing in games", &placing[..count]),
    ] {
        let best = |at: &Position| Tablebase::open(&compact, rules)?.best_move(at);
        spread(name, positions, best, |at, found| {
            let answer = whole.best_moves(at)?;
            let Some((mv, value)) = found else {
                return Ok(answer.moves().is_empty());
            };
            let stated = answer
                .moves()
                .iter()
                .find(|&&(own, _)| own == mv)
                .map(|&(_, value)| value);
            let key = |value: mlyn::Value| (value.outcome(), value.quiet_of_move(mv));
            let best = (answer.value().outcome(), answer.value().quiet_of(at));
            Ok(stated.map(key) == Some(key(value)) && key(value) == best)
        })?;
    }
    Ok(())
}

/// Won and lost positions that are far from a capture: each endgame gives its furthest in turn.
/// Under a clock they have no ply to spare.
fn distant(whole: &Tablebase, count: usize, random: &mut Random) -> Fallible<Vec<Position>> {
    let mut ranked = Vec::new();
    for name in whole.tables()? {
        let table: TableId = name.parse()?;
        if table.has_hands() {
            continue;
        }
        let men = [table.mover, table.other].map(u32::from);
        let tries = Vec::from_iter((0..TRIES).map(|_| random.position(whole.rules(), men, [0; 2])));
        let mut decided = Vec::new();
        for (value, at) in whole.probe_many(&tries).into_iter().zip(tries) {
            decided.extend(value?.quiet().map(|quiet| (quiet, at)));
        }
        decided.sort_by_key(|&(quiet, _)| Reverse(quiet));
        let last_chance = |(quiet, at): (u16, Position)| {
            at.with_count(
                at.clock_limit()
                    .map_or(0, |limit| u16::from(limit) - 1 - quiet),
            )
        };
        ranked.extend(decided.into_iter().map(last_chance).enumerate());
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    Ok(ranked.into_iter().take(count).map(|(_, at)| at).collect())
}

/// The positions of a game between two good players who sometimes slip.
fn play(whole: &Tablebase, random: &mut Random) -> Fallible<Vec<Position>> {
    let (mut game, mut position) = (Vec::new(), Position::start(whole.rules()));
    while position.game_over().is_none() && game.len() < MOST_PLIES {
        game.push(position);
        let answer = whole.best_moves(&position)?;
        let (slips, best) = (
            random.0.random_ratio(1, MOVES_PER_SLIP),
            answer.moves()[0].1,
        );
        let suits = |value: mlyn::Value| match best.outcome() {
            Outcome::Win => value == best,
            outcome => value.outcome() == outcome,
        };
        let moves = answer
            .moves()
            .iter()
            .filter(|&&(_, value)| slips || suits(value));
        position = position.play_unchecked(random.pick(moves).ok_or("no move")?.0);
    }
    Ok(game)
}

/// Prints the median and the worst time of `work`, each of whose results must be right.
fn spread<T>(
    name: &str,
    positions: &[Position],
    work: impl Fn(&Position) -> mlyn::Result<T>,
    is_right: impl Fn(&Position, T) -> Fallible<bool>,
) -> Fallible<()> {
    let mut times = Vec::new();
    for at in positions {
        let start = thread_time();
        let found = work(at)?;
        times.push((thread_time() - start, at));
        if !is_right(at, found)? {
            return Err(format!("{name}: the databases disagree on {at}").into());
        }
    }
    times.sort_by_key(|&(time, _)| time);
    let (count, (worst, at)) = (times.len(), times[times.len() - 1]);
    let [median, most] = [count / 2, count * 9 / 10].map(|rank| times[rank].0);
    println!("{name:<47}median {median:.1?}, 90% {most:.1?}, worst of {count} {worst:.1?} ({at})");
    Ok(())
}

/// This thread's CPU time, which other work on the machine hardly changes.
#[cfg(unix)]
#[allow(unsafe_code)]
fn thread_time() -> Duration {
    // SAFETY: a timespec is plain numbers, and the call only writes to the one that it is given.
    let time = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time);
        time
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(not(unix))]
fn thread_time() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}
