//! Probe speed on the tables in `MLYN_DB`.
//!
//!     MLYN_DB=DIR cargo bench --bench probe -- [VARIANT [TABLE [POSITIONS]]]
//!
//! The defaults are `morabaraba`, its largest table with no men in hand that is on disk, and 10,000
//! positions for the cold probes. "Cold" is a new `Tablebase`; the system may have cached the files.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "support/random.rs"]
mod random;

use std::error::Error;
use std::hint::black_box;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use mlyn::index::TableId;
use mlyn::store::{Folder, Part};
use mlyn::{Position, Rules, Tablebase, TablebaseOptions};
use random::Random;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let Some(db) = std::env::var_os("MLYN_DB").map(PathBuf::from) else {
        println!("probe: skipped, as MLYN_DB is not set");
        return Ok(());
    };
    let mut args = std::env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with("--"));
    let rules: Rules = args.next().as_deref().unwrap_or("morabaraba").parse()?;
    let table: TableId = match args.next() {
        Some(name) => name.parse()?,
        None => (Folder::new(&db, rules.rule_set())
            .tables(Part::Wdl)?
            .into_iter())
        .filter(|table| !table.has_hands())
        .max_by_key(|table| table.layout().slots())
        .ok_or("MLYN_DB has no tables of this variant")?,
    };
    let count: usize = args.next().map_or(Ok(10_000), |count| count.parse())?;
    let men = [table.mover, table.other].map(u32::from);
    let mut random = Random::new(1);
    let mut anywhere = |count| -> Vec<Position> {
        let hands = [table.mover_hand, table.other_hand];
        (0..count)
            .map(|_| random.position(rules, men, hands))
            .collect()
    };
    let (few, many, crowded) = (anywhere(1000), anywhere(1_000_000), anywhere(count.max(1)));
    println!("{rules}, table {table}");

    let cached = Tablebase::open(&db, rules)?;
    let uncached = TablebaseOptions::new().cache_bytes(0).open(&db, rules)?;
    per_probe("outcome, cached page", &few, |at| cached.outcome(at))?;
    per_probe("outcome, undecoded page", &few, |at| uncached.outcome(at))?;
    per_probe("depth, cached page", &few, |at| cached.probe(at))?;
    per_probe("depth, undecoded page", &few, |at| uncached.probe(at))?;
    let empty = Tablebase::open(db.join("absent"), rules)?;
    per_probe("outcome, missing table", &few, |at| empty.outcome(at))?;
    let batch = timed(|| {
        Tablebase::open(&db, rules)?
            .probe_many(&many)
            .pop()
            .transpose()
    })?;
    println!(
        "{:<44}{:.1?}",
        "depth, cold batch of a million",
        batch / many.len() as u32
    );

    let all_moves = |at: &Position| Ok(Tablebase::open(&db, rules)?.best_moves(at)?);
    spread("all moves, cold", &crowded, all_moves)?;
    if rules.no_return() && !table.has_hands() && men[0] + men[1] <= 22 {
        let shuttles: Vec<_> = crowded
            .iter()
            .map(|_| random.with_shuttles(rules, men))
            .collect();
        spread(
            "all moves, cold, shuttles on both sides",
            &shuttles,
            all_moves,
        )?;
    }
    spread("one mlyn probe process", &few[..50], |at| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mlyn"));
        command
            .args(["probe", &at.to_string()])
            .args(rules.options().split(' '));
        let succeeded = command.stdout(Stdio::null()).status()?.success();
        Ok(succeeded.then_some(()).ok_or("mlyn probe failed")?)
    })
}

fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<Duration, E> {
    let start = Instant::now();
    black_box(work()?);
    Ok(start.elapsed())
}

/// Prints the mean time of a probe in the quickest of several rounds.
fn per_probe<T>(
    name: &str,
    positions: &[Position],
    probe: impl Fn(&Position) -> mlyn::Result<T>,
) -> Outcome<()> {
    let mut quickest = Duration::MAX;
    for _ in 0..12 {
        let round = || {
            positions
                .iter()
                .try_for_each(|at| probe(at).map(|found| drop(black_box(found))))
        };
        quickest = quickest.min(timed(round)?);
    }
    println!("{name:<44}{:.1?}", quickest / positions.len() as u32);
    Ok(())
}

/// Prints the median and the worst time over the positions, and the worst position.
fn spread<T>(
    name: &str,
    positions: &[Position],
    work: impl Fn(&Position) -> Outcome<T>,
) -> Outcome<()> {
    let times = positions.iter().map(|at| Ok((timed(|| work(at))?, at)));
    let mut times = times.collect::<Outcome<Vec<_>>>()?;
    times.sort_by_key(|&(time, _)| time);
    let (count, median) = (times.len(), times[times.len() / 2].0);
    let (worst, at) = times[count - 1];
    println!("{name:<44}median {median:.1?}, worst of {count} {worst:.1?} ({at})");
    Ok(())
}
