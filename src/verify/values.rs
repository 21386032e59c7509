//! Checking a table's values, batch by batch, on every thread.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::Scope;
use super::files;
use super::reader::{Entry, Fallible, Reader};
use super::sample::{Drawn, Sample, has_bans, shuttles};
use super::search::{MEMO_BYTES, Search};
use super::tally::{self, Tally};
use crate::index::{MOST_MEN, Stats, TableId};
use crate::store::{Folder, Part, Table, TableFile, page_count, page_slots};
use crate::{Distance, Error, ErrorKind, Outcome, Position, Result, Rules, Side, Value};

/// What a thread needs beside its decoded pages: the memo, a batch, and the lists of pages.
const THREAD_BYTES: u64 = MEMO_BYTES as u64 + (3 << 20);
/// With fewer decoded pages than this, a thread would do little but decode them again.
const LEAST_CACHE: u64 = 12 << 20;
/// Enough for a cluster's successors. More would only be fresh memory, which is slow to touch.
const CLUSTER_CACHE: u64 = 24 << 20;
/// Enough where no ban is met, as the pages are then checked in order.
const ORDERLY_CACHE: u64 = 512 << 20;

/// Is told how many batches of how many are done, from any thread. An error stops the check.
pub type Watch<'a> = &'a (dyn Fn(u64, u64) -> Result<()> + Sync);

/// Which of a table's values were checked against their successors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// How many slots.
    pub positions: u64,
    /// Whether that is every slot, and the header's statistics were counted again.
    pub complete: bool,
    /// Whether depths were checked, which needs the `.depth` files of the successors too.
    pub depths: bool,
    /// The number of clusters, if the sample was drawn in clusters.
    pub clusters: Option<u64>,
    /// With no-return, how many of the positions give the mover a slide that starts a ban.
    pub shuttles: u64,
    /// How many of those give the other side one too.
    pub double_shuttles: u64,
}

/// Checks the values in `scope` against their successors, reading only the pages that this takes.
///
/// It runs on the current rayon pool, and allocates at most about `memory` bytes.
pub fn check_values(
    folder: &Folder,
    table: TableId,
    scope: Scope,
    memory: u64,
    watch: Watch,
) -> Result<Coverage> {
    let sample = match scope {
        Scope::Quick => return Ok(Coverage::default()),
        Scope::Sample { count, seed } if count < table.layout().slots() => {
            Some(Sample::new(folder.rules(), table, count, seed))
        }
        _ => None,
    };
    let check = Check::new(folder, table, sample)?;
    let (threads, cache) = check.share_out(memory)?;
    let work = |_| check.work(cache, watch);
    let results: Vec<_> = (0..threads).into_par_iter().map(work).collect();
    let (mut totals, mut failures) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(counted) => totals.push(counted),
            Err(failure) => failures.push(failure),
        }
    }
    // Batches are begun in order and always finished, so any number of threads names one fault.
    match failures.into_iter().min_by_key(|(batch, _)| *batch) {
        Some((_, error)) => Err(*error),
        None => check.conclude(&totals),
    }
}

/// What one thread has counted.
#[derive(Default)]
struct Totals {
    tally: Tally,
    /// The positions checked, by how many sides have a shuttle.
    positions: [u64; 3],
}

/// The check of one table, shared by its threads.
struct Check<'a> {
    folder: &'a Folder,
    table: TableId,
    rules: Rules,
    files: Table,
    depths: bool,
    /// Without one, each page is a batch.
    sample: Option<Sample>,
    batches: u64,
    begun: AtomicU64,
    done: AtomicU64,
}

impl<'a> Check<'a> {
    fn new(folder: &'a Folder, table: TableId, sample: Option<Sample>) -> Result<Check<'a>> {
        let files = files::open(folder, table)?;
        for next in table.successors(folder.rules()) {
            // A sample might not meet every successor, and should not pass by that luck.
            if !next.is_full() {
                files::open(folder, next)?;
            }
        }
        let exists = |table, part| folder.file(table, part).exists();
        let depths = tables_read(folder, table)
            .into_iter()
            .all(|table| exists(table, Part::Depth) || !exists(table, Part::Wdl));
        Ok(Check {
            folder,
            table,
            rules: Rules::from_rule_set(folder.rules()).with_men(MOST_MEN)?,
            files,
            depths,
            batches: (sample.as_ref()).map_or(page_count(table) as u64, Sample::batches),
            sample,
            begun: AtomicU64::new(0),
            done: AtomicU64::new(0),
        })
    }

    fn depth_file(&self) -> Option<&TableFile> {
        self.files.distance_file(Distance::End).ok()?
    }

    fn is_clustered(&self) -> bool {
        self.sample.as_ref().is_some_and(Sample::is_clustered)
    }

    /// How many threads to use, and how many bytes of pages each may keep.
    fn share_out(&self, memory: u64) -> Result<(usize, usize)> {
        let least = THREAD_BYTES + LEAST_CACHE;
        let threads = (rayon::current_num_threads() as u64).min(self.batches.max(1));
        let threads = threads.min(memory / least);
        let Some(each) = memory.checked_div(threads) else {
            return Err(Error::Limit(format!(
                "checking values needs {} MiB of memory; raise --memory",
                least.div_ceil(1 << 20)
            )));
        };
        // A search under bans wanders through many smaller tables, and uses all that it is given.
        let useful = match has_bans(self.folder.rules(), self.table) {
            true => u64::MAX,
            false if self.is_clustered() => CLUSTER_CACHE,
            false => ORDERLY_CACHE,
        };
        // Pages differ in size, so the heap holds gaps between them.
        let affordable = (each - THREAD_BYTES) / 3 * 2;
        Ok((threads as usize, useful.min(affordable) as usize))
    }

    /// Takes batches until none is left. A failure comes with the number of its batch.
    fn work(&self, cache: usize, watch: Watch) -> Result<Totals, (u64, Box<Error>)> {
        let mut search = Search::new(Reader::new(self.folder, cache));
        let mut totals = Totals::default();
        loop {
            let batch = self.begun.fetch_add(1, Relaxed);
            if batch >= self.batches {
                return Ok(totals);
            }
            let checked = match &self.sample {
                Some(sample) => self.check(sample.batch(batch), &mut search, &mut totals),
                None => {
                    let slots = page_slots(self.table, batch as usize);
                    let men = self.table.layout().unrank_range(slots.clone());
                    self.check(slots.zip(men), &mut search, &mut totals)
                }
            };
            let told = |()| Ok(watch(self.done.fetch_add(1, Relaxed) + 1, self.batches)?);
            if let Err(error) = checked.and_then(told) {
                self.begun.fetch_max(self.batches, Relaxed);
                return Err((batch, error));
            }
        }
    }

    fn check(
        &self,
        batch: impl IntoIterator<Item = Drawn>,
        search: &mut Search,
        totals: &mut Totals,
    ) -> Fallible<()> {
        let table = search.reader.open(self.table)?;
        let hands = [self.table.mover_hand, self.table.other_hand];
        let bans = has_bans(self.folder.rules(), self.table);
        for (slot, men) in batch {
            let position =
                Position::from_masks(self.rules, men.into(), hands, Side::White, &[], false)?;
            let entry = Entry { table, slot };
            let outcome = Value::without_depth(search.reader.outcome(entry)?);
            let stored = if outcome.outcome() != Outcome::Draw && self.depth_file().is_some() {
                search.reader.value(entry)?
            } else {
                outcome
            };
            if !search.confirms(table, &position, if self.depths { stored } else { outcome })? {
                let derived = search.derive(table, &position, self.depths)?;
                return Err(self.wrong_value(&position, slot, stored, derived).into());
            }
            let sides = if bans {
                shuttles(self.rules.board(), men)
            } else {
                0
            };
            totals.positions[sides] += 1;
            // A surplus slot repeats a class that is counted where it ranks.
            if self.sample.is_none() && search.reader.locate(table, &position).slot == slot {
                totals.tally.add(men, stored);
            }
        }
        Ok(())
    }

    fn wrong_value(&self, position: &Position, slot: u64, stored: Value, derived: Value) -> Error {
        let file = match self.depth_file() {
            Some(depth) if stored.outcome() == derived.outcome() => depth,
            _ => self.files.wdl(),
        };
        wrong(
            file,
            &format!(
                "`{position}` (slot {slot}) is stored as a {stored}, but its moves make it a \
                 {derived}, so this table or one that it leads to is wrong"
            ),
        )
    }

    fn conclude(&self, totals: &[Totals]) -> Result<Coverage> {
        let complete = self.sample.is_none();
        let counted = (totals.iter()).fold(Stats::default(), |sum, each| sum + each.tally.stats);
        let stated = self.files.wdl().header().stats;
        if complete
            && let Some(fault) = tally::difference(stated, counted, self.depth_file().is_some())
        {
            return Err(wrong(self.files.wdl(), &fault));
        }
        let with_shuttles = |sides| {
            totals
                .iter()
                .flat_map(|each| &each.positions[sides..])
                .sum()
        };
        Ok(Coverage {
            positions: with_shuttles(0),
            complete,
            depths: self.depths,
            clusters: self.is_clustered().then_some(self.batches),
            shuttles: with_shuttles(1),
            double_shuttles: with_shuttles(2),
        })
    }
}

/// A table and those that its check may read: under a ban, a search goes on past the successors.
fn tables_read(folder: &Folder, table: TableId) -> BTreeSet<TableId> {
    let rules = folder.rules();
    let mut tables = BTreeSet::from([table]);
    let mut waiting: Vec<TableId> = table.successors(rules).collect();
    while let Some(next) = waiting.pop() {
        if !next.is_full() && tables.insert(next) && has_bans(rules, table) {
            waiting.extend(next.successors(rules));
        }
    }
    tables
}

/// The error for a file whose checksums hold, so that `generate --repair` would keep it.
fn wrong(file: &TableFile, fault: &str) -> Error {
    Error::Damaged {
        kind: ErrorKind::WrongValues,
        file: file.name().into(),
        reason: format!(
            "{fault}; delete the wrong table and those built from it, and generate them again; \
             if that gives the same files, please report it as a bug"
        ),
    }
}
