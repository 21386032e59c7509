//! Finding the positions of a table by value, and those that make good problems.
//!
//! Pages are scanned in parallel, a batch at a time, and joined in their own order. So neither the
//! positions nor their order depend on the number of threads.

mod problems;
mod scan;

use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::index::TableId;
use crate::store::{Folder, Table, missing, missing_distances, page_count};
use crate::{Distance, Error, Move, Outcome, Position, Result, Rules, Tablebase, Value};
use scan::{Hit, Scan};

/// A batch holds at most this many pages a thread. The first are smaller, to answer at once.
const MOST_PAGES_A_THREAD: usize = 4;

/// Which kinds of mutual zugzwang are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zugzwang {
    /// Each side would get a better outcome if the other had to move.
    Any,
    /// Whoever is to move loses.
    Full,
}

/// What is asked for. A position must meet every condition.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// The outcome for the side to move.
    pub outcome: Option<Outcome>,
    /// The depth, which no draw has.
    pub plies: Option<RangeInclusive<u16>>,
    /// Only the deepest of the positions that meet the other conditions.
    pub deepest: bool,
    /// Only mutual zugzwangs.
    pub zugzwang: Option<Zugzwang>,
    /// Only wins and draws that have several moves, and just one that keeps the outcome.
    pub only_move: bool,
    /// This many of the positions at most, chosen at random with this seed.
    pub sample: Option<(usize, u64)>,
}

impl Query {
    /// Whether it can be asked of a table: a zugzwang needs hands that let either side move.
    pub fn suits(&self, table: TableId, rules: Rules) -> bool {
        self.zugzwang.is_none() || !rules.no_return() || table.mover_hand == table.other_hand
    }
}

/// A position that stands for all that are symmetric to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    /// The position. White is to move, unless the mover has more men in hand.
    pub position: Position,
    /// Its value.
    pub value: Value,
    /// Of a zugzwang: the other side's value if it were to move.
    pub passed: Option<Value>,
    /// The only good move, if that was asked for.
    pub only_move: Option<Move>,
}

/// A search of one table.
pub struct Finder<'a> {
    scan: Scan<'a>,
    pages: usize,
}

impl<'a> Finder<'a> {
    /// Opens `table` in `folder`. `tablebase` answers for the positions next to its own.
    pub fn open(
        folder: &Folder,
        tablebase: &'a Tablebase,
        table: TableId,
        query: &'a Query,
    ) -> Result<Finder<'a>> {
        let rules = tablebase.rules();
        let opened = Table::open(folder, table)?.ok_or_else(|| missing(rules, table))?;
        if !opened.knows(Distance::End)? && (query.deepest || query.plies.is_some()) {
            return Err(missing_distances(rules, table, Distance::End));
        }
        Ok(Finder {
            scan: Scan::new(opened, tablebase, query)?,
            pages: page_count(table),
        })
    }

    /// Passes on the positions in the table's order, some at a time, until `take` returns false.
    pub fn run<E: From<Error>>(
        mut self,
        mut take: impl FnMut(Vec<Found>) -> Result<bool, E>,
    ) -> Result<(), E> {
        let query = self.scan.query;
        if query.deepest && !self.scan.narrow_to_known_deepest() {
            let mut deepest = None;
            self.batches(|scan, hits| {
                deepest = deepest.max(hits.iter().filter_map(|hit| hit.found.value.plies()).max());
                scan.narrow(deepest.unwrap_or(0)..=u16::MAX);
                Ok::<_, E>(true)
            })?;
            let Some(deepest) = deepest else {
                return Ok(());
            };
            self.scan.narrow(deepest..=deepest);
        }
        let positions = |hits: Vec<Hit>| hits.into_iter().map(|hit| hit.found).collect();
        let Some((size, seed)) = query.sample else {
            return self.batches(|_, hits| take(positions(hits)));
        };
        // Each slot draws a lot, and the lowest lots win: a uniform sample, in a single pass.
        let mut kept = Vec::new();
        self.scan.draw_lots(size, seed);
        self.batches(|scan, hits| {
            kept.extend(hits);
            if kept.len() > 2 * size {
                let highest = kept.select_nth_unstable_by_key(size, |hit| hit.lot).1.lot;
                scan.admit_lots_below(highest);
                kept.truncate(size);
            }
            Ok::<_, E>(true)
        })?;
        kept.sort_unstable_by_key(|hit| hit.lot);
        kept.truncate(size);
        take(positions(kept)).map(drop)
    }

    fn batches<E: From<Error>>(
        &mut self,
        mut take: impl FnMut(&mut Scan, Vec<Hit>) -> Result<bool, E>,
    ) -> Result<(), E> {
        let (mut start, mut size) = (0, 1);
        while start < self.pages {
            let end = self.pages.min(start + size);
            let pages = (start..end).into_par_iter();
            let scanned: Vec<_> = pages.map(|page| self.scan.page(page)).collect();
            for hits in scanned {
                if !take(&mut self.scan, hits?)? {
                    return Ok(());
                }
            }
            start = end;
            size = (2 * size).min(MOST_PAGES_A_THREAD * rayon::current_num_threads().min(16));
        }
        Ok(())
    }
}
