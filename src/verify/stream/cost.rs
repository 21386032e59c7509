//! What a pass needs: the tables below it, memory and time.
//!
//! The rates were fitted to whole games; docs/verifying.md has the measurements.

use std::collections::BTreeSet;

use super::arena::TABLES;
use super::armies::choose;
use super::bans::scratch_bytes;
use super::grade::LANES;
use super::slides::Slides;
use super::unfolded::{BATCH_SLOTS, unfolded_bytes};
use crate::Distance;
use crate::game::RuleSet;
use crate::index::{Layout, TableId};
use crate::verify::sample::has_bans;

/// The lists of armies, and the compressor of exceptions.
const BASE_BYTES: u64 = 8 << 20;
/// The rows that a thread keeps.
pub const ROWS: usize = 6;

/// The tables whose exceptions a pass over `table` reads, in the order of [`Inherited`]'s fields.
///
/// [`Inherited`]: super::Inherited
pub fn ban_sources(rules: RuleSet, table: TableId) -> [Option<TableId>; 3] {
    let replying = table
        .twin()
        .after_capture()
        .filter(|_| has_bans(rules, table));
    let after_quiet = replying.map(TableId::twin);
    let after_capture = after_quiet.and_then(TableId::after_capture);
    [after_quiet, after_capture, replying].map(|below| below.filter(|&id| has_bans(rules, id)))
}

/// The memory of a pass, exceptions aside.
pub struct Footprint {
    /// That of each table that it holds.
    pub tables: [usize; TABLES],
    /// The armies in its longest row.
    pub row: usize,
    pub per_thread: u64,
}

impl Footprint {
    pub fn of(rules: RuleSet, table: TableId) -> Footprint {
        let bytes = |mover, other| unfolded_bytes(Layout::of(mover, other));
        let mut tables = [bytes(table.mover, table.other), 0, 0, 0, 0];
        let mut row = choose(24 - u32::from(table.other), table.mover.into());
        let onward = table
            .after_placing()
            .into_iter()
            .chain(table.after_moving(rules));
        for (pair, next) in tables[1..].chunks_mut(2).zip(onward) {
            pair[0] = bytes(next.mover, next.other);
            pair[1] = next
                .mover
                .checked_sub(1)
                .map_or(0, |left| bytes(left, next.other));
            row = row.max(choose(24 - u32::from(next.mover), next.other.into()));
        }
        let scratch = has_bans(rules, table).then(|| scratch_bytes(table.mover));
        Footprint {
            tables,
            row,
            per_thread: 2 * BATCH_SLOTS + (ROWS * row * LANES) as u64 + scratch.unwrap_or(0),
        }
    }

    /// Without the tables.
    pub fn working(&self, threads: usize) -> u64 {
        BASE_BYTES + threads as u64 * self.per_thread
    }

    pub fn total(&self, threads: usize) -> u64 {
        self.tables.iter().sum::<usize>() as u64 + self.working(threads)
    }
}

/// What checking some tables takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct CheckCost {
    /// The processor time.
    pub cpu_seconds: f64,
    /// The memory.
    pub memory: u64,
}

impl CheckCost {
    /// That of each position of a sample of a table. Where armies are large, the search under bans
    /// wanders through many smaller tables.
    pub fn of_sample(rules: RuleSet, table: TableId) -> CheckCost {
        let (cpu_seconds, memory) = match has_bans(rules, table) {
            true if table.mover + table.other >= 16 => (6e-4, 4 << 30),
            true => (5e-5, 512 << 20),
            false => (1e-5, 128 << 20),
        };
        CheckCost {
            cpu_seconds,
            memory,
        }
    }

    /// That of all these tables' values in one run, with the passes that their bans need over tables below.
    pub fn of(rules: RuleSet, tables: &[TableId], kind: Distance, threads: usize) -> CheckCost {
        let (mut passes, mut waiting) = (BTreeSet::new(), tables.to_vec());
        while let Some(table) = waiting.pop() {
            if !table.is_full() && passes.insert(table) {
                waiting.extend(ban_sources(rules, table).into_iter().flatten());
            }
        }
        let (mut cost, mut shared) = (CheckCost::default(), std::collections::HashMap::new());
        let patterns = shuttle_patterns(rules);
        for table in passes {
            let slots = table.layout().slots() as f64;
            let shuttles = |table: TableId| match has_bans(rules, table) {
                true => table.layout().slots() as f64 * patterns * shuttle_share(table),
                false => 0.0,
            };
            let (mut per_slot, per_shuttle, bytes_per_shuttle) = match kind {
                Distance::End => (36.0, 500.0, 24.0),
                Distance::Capture => (30.0, 100.0, 6.0),
            };
            if kind == Distance::Capture && !table.has_quiet_moves(rules) {
                let earlier: &mut usize = shared.entry(table.layout().men()).or_default();
                per_slot = if earlier.is_multiple_of(super::FIELDS) {
                    20.0
                } else {
                    2.0
                };
                *earlier += 1;
            }
            let below: f64 = ban_sources(rules, table)
                .into_iter()
                .flatten()
                .map(shuttles)
                .sum();
            let records = (below / 3.0 + shuttles(table)) * bytes_per_shuttle;
            let memory = Footprint::of(rules, table).total(threads) + records as u64;
            cost.memory = cost.memory.max(memory);
            cost.cpu_seconds += 0.02 + (slots * per_slot + shuttles(table) * per_shuttle) / 1e9;
        }
        cost
    }
}

/// The ways to choose a slide, a mill that it leaves and a mill that it closes.
fn shuttle_patterns(rules: RuleSet) -> f64 {
    let lines = |through, not| {
        rules
            .board()
            .lines()
            .filter(|line| line & (through | not) == through)
            .count()
    };
    let slides = Slides::new(rules).all;
    slides
        .iter()
        .map(|slide| (lines(slide.from, slide.to) * lines(slide.to, slide.from)) as f64)
        .sum()
}

/// The share of a table's positions that have five given men of the mover's, and a given point empty.
fn shuttle_share(table: TableId) -> f64 {
    let (mover, other) = (u32::from(table.mover), u32::from(table.other));
    let with = choose(18, mover - 5) as f64 * choose(23 - mover, other) as f64;
    with / (choose(24, mover) as f64 * choose(24 - mover, other) as f64)
}
