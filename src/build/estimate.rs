//! What jobs take of memory, disk and time, and what the machine has.
//!
//! The rates were fitted to whole games; docs/performance.md has the measurements.

use std::collections::HashMap;
use std::path::Path;

use super::inventory::{FileId, Product};
use crate::game::RuleSet;
use crate::index::TableId;
use crate::solve::{Item, Solver};
use crate::{Distance, Error, Result};

const MIB: u64 = 1 << 20;
/// The program and its lists.
const BASE_BYTES: u64 = 16 * MIB;
/// A thread's pages, compressors and batches of changes.
const THREAD_BYTES: u64 = 3 * MIB;
/// A block of a ban set: its entry in the list of armies, and its places in the slabs.
const BAN_BLOCK_BYTES: u64 = 96;
/// A job of the plan, with its lists of files.
const JOB_BYTES: u64 = 2 << 10;
const MOST_THREADS: usize = 1024;

/// The memory that a run takes beside its tables.
pub(super) fn overhead(threads: usize) -> u64 {
    BASE_BYTES + threads as u64 * (THREAD_BYTES + Solver::bytes_per_thread())
}

/// The memory of a plan for these tables, and of their indexes, which are built once and kept.
pub(super) fn index_bytes(rules: RuleSet, tables: impl Iterator<Item = TableId>) -> u64 {
    let (mut layouts, mut armies, mut plan) = (HashMap::new(), HashMap::new(), 0);
    for table in tables {
        plan += JOB_BYTES;
        layouts.insert(table.layout().men(), table.layout().bytes());
        if let Some([set, _]) = Item::ban_sets(rules, table) {
            armies.entry(table.mover).or_insert_with(|| {
                let arrangements =
                    (0..u64::from(table.mover)).fold(1, |ways, n| ways * (24 - n) / (n + 1));
                set.sizes(rules).len() as u64 * BAN_BLOCK_BYTES
                    + arrangements * size_of::<u32>() as u64
            });
        }
    }
    plan + layouts.values().chain(armies.values()).sum::<u64>()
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
        false => [9.0, 4.5],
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

/// One thread for each core, or as many as rayon's own variable asks for.
pub(super) fn usual_threads() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS")
        .ok()
        .and_then(|count| count.parse().ok());
    let threads = asked.or_else(|| std::thread::available_parallelism().ok());
    threads.map_or(1, usize::from).min(MOST_THREADS)
}

/// A pool of this many threads, or of one for each core.
pub fn thread_pool(threads: Option<usize>) -> Result<rayon::ThreadPool> {
    if let Some(threads) = threads.filter(|threads| !(1..=MOST_THREADS).contains(threads)) {
        let reason = format!("cannot use {threads} threads; ask for 1 to {MOST_THREADS}");
        return Err(Error::Input(reason));
    }
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    builder
        .build()
        .map_err(|error| Error::Limit(format!("cannot start the threads: {error}; ask for fewer")))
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
