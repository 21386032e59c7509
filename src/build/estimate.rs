//! What jobs take of memory, disk and time, and what the machine has.
//!
//! The rates were fitted to whole games; docs/performance.md has the measurements.

use std::path::Path;

use super::inventory::{FileId, Product};
use crate::game::RuleSet;
use crate::index::TableId;
use crate::solve::{Item, Solver};
use crate::{Distance, Error, Result};

const MIB: u64 = 1 << 20;
/// The program, its lists and the indexes.
const BASE_BYTES: u64 = 16 * MIB;
/// A thread's pages, compressors and batches of changes.
const THREAD_BYTES: u64 = 3 * MIB;
const MOST_THREADS: usize = 1024;

/// The memory that a run takes beside its tables.
pub(super) fn overhead(threads: usize) -> u64 {
    BASE_BYTES + threads as u64 * (THREAD_BYTES + Solver::bytes_per_thread())
}

/// The size of a file as `generate` writes it.
pub(super) fn file_bytes(rules: RuleSet, (table, product): FileId) -> u64 {
    let share = match product {
        Product::Wdl => 0.15,
        Product::Distances(Distance::End) => 0.85,
        Product::Distances(Distance::Capture) => 0.3,
        Product::Bans(kind) => {
            let sets = Item::ban_sets(rules, table).into_iter().flatten();
            let bytes = sets.flat_map(|set| set.sizes(rules)).sum::<usize>() as u64;
            return bytes / if kind == Distance::End { 5 } else { 15 };
        }
    };
    // With few men flying draws most positions, and draws take almost no room.
    let bits_per_slot = match (table.most_men(), rules.diagonals()) {
        _ if !rules.flying() => 4.0,
        (3, _) => 2.5,
        (4, false) => 0.12,
        (5, false) => 0.06,
        (6, false) => 1.2,
        (4 | 5, true) => 0.9,
        _ => 3.1,
    };
    256 + (table.layout().slots() as f64 * share * bits_per_slot / 8.0) as u64
}

/// The processor time that a table takes, in seconds.
pub(super) fn cpu_seconds(rules: RuleSet, table: TableId, distance: Distance) -> f64 {
    let [with_depths, with_quiet] = match table.is_cyclic(rules) {
        true if rules.no_return() && table.mover >= 7 => [70.0, 40.0],
        true => [28.0, 14.0],
        false => [9.0, 6.0],
    };
    let nanoseconds = if distance == Distance::End {
        with_depths
    } else {
        with_quiet
    };
    0.01 + table.layout().slots() as f64 * nanoseconds / 1e9
}

/// The free bytes of the disk that `path` is on, or will be on, if the system tells.
pub(super) fn free_disk(path: &Path) -> Option<u64> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors()
        .find_map(|path| fs4::available_space(path).ok())
}

/// A pool of this many threads, or of one for each core.
pub fn thread_pool(threads: Option<usize>) -> Result<rayon::ThreadPool> {
    if let Some(threads) = threads.filter(|threads| !(1..=MOST_THREADS).contains(threads)) {
        let reason = format!("cannot use {threads} threads; ask for 1 to {MOST_THREADS}");
        return Err(Error::Input(reason));
    }
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    builder.build().map_err(|error| {
        Error::Limit(format!(
            "cannot start the threads: {error}; lower --threads"
        ))
    })
}

/// A number of bytes in binary units, rounded up so that it can be given as a limit.
pub fn size(bytes: u64) -> String {
    let units = ["B", "KiB", "MiB", "GiB", "TiB"];
    let power = (bytes.max(1).ilog2() as usize / 10).min(units.len() - 1);
    let hundredths = (u128::from(bytes) * 100).div_ceil(1 << (10 * power));
    match power {
        0 => format!("{bytes} B"),
        _ => format!(
            "{}.{:02} {}",
            hundredths / 100,
            hundredths % 100,
            units[power]
        ),
    }
}
