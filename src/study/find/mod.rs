//! Finding the positions of a table by value, and those that make good problems.
//!
//! Pages are scanned in parallel, a batch at a time, and joined in their own order. So neither the
//! positions nor their order depend on the number of threads.

mod conditions;
mod problems;
mod scan;

use rayon::prelude::*;

use crate::index::TableId;
use crate::store::{Folder, Table, missing, page_count};
use crate::{Distance, Error, Result, Tablebase};
pub use conditions::{Conditions, Found, Zugzwang};
use scan::{Hit, Scan};

/// A batch holds at most this many pages a thread. The first are smaller, to answer at once.
const MOST_PAGES_A_THREAD: usize = 4;

/// A search of one table.
pub struct Finder<'a> {
    scan: Scan<'a>,
    pages: usize,
    /// Whether the table has quiet distances.
    pub has_quiet: bool,
}

impl<'a> Finder<'a> {
    /// Opens `table` in `folder`. `tablebase` answers for the positions next to its own.
    pub fn open(
        folder: &Folder,
        tablebase: &'a Tablebase,
        table: TableId,
        conditions: &'a Conditions,
    ) -> Result<Finder<'a>> {
        let rules = tablebase.rules();
        let opened = Table::open(folder, table)?.ok_or_else(|| missing(rules, table))?;
        Ok(Finder {
            has_quiet: opened.knows(Distance::Capture)?,
            scan: Scan::new(opened, tablebase, conditions)?,
            pages: page_count(table),
        })
    }

    /// Passes on the positions in the table's order, some at a time, until `take` returns false.
    pub fn run<E: From<Error>>(
        mut self,
        mut take: impl FnMut(Vec<Found>) -> Result<bool, E>,
    ) -> Result<(), E> {
        let conditions = self.scan.conditions;
        if let Some(kind) = self.scan.deepest_by
            && !self.scan.narrow_to_known_deepest(kind)
        {
            let mut deepest = None;
            self.batches(|scan, hits| {
                let distances = hits.iter().filter_map(|hit| hit.found.value.distance(kind));
                deepest = deepest.max(distances.max());
                scan.narrow(kind, deepest.unwrap_or(0)..=u16::MAX);
                Ok::<_, E>(true)
            })?;
            let Some(deepest) = deepest else {
                return Ok(());
            };
            self.scan.narrow(kind, deepest..=deepest);
        }
        let positions = |hits: Vec<Hit>| hits.into_iter().map(|hit| hit.found).collect();
        let Some((size, seed)) = conditions.sample else {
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
