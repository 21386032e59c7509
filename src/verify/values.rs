//! Checking a table's values, batch by batch, on every thread.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::files::open_table;
use super::provable::provable_distances;
use super::reader::{Entry, Fallible, Reader};
use super::recount::{self, Recount, Scores};
use super::referee::{MEMO_BYTES, Referee};
use super::sample::{Sample, SlotMen, has_bans, shuttles};
use super::score::{self, Score};
use crate::index::{MOST_MEN, Stats, TableId};
use crate::store::{Folder, Table, TableFile, page_count, page_slots};
use crate::{Distance, Error, ErrorKind, Outcome, Position, Result, Rules, Side};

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

/// How much of a table to check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The files, but no value against its successors.
    Quick,
    /// Random positions, or as `All` if the table has no more slots than `count`.
    Sample {
        /// How many positions.
        count: u64,
        /// The same seed draws the same positions, on any machine and number of threads.
        seed: u64,
    },
    /// Every slot, and the statistics in the headers.
    All,
}

/// Which of a table's values were checked against their successors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CheckedValues {
    /// How many slots.
    pub positions: u64,
    /// Whether that is every slot, and the headers' statistics were counted again.
    pub complete: bool,
    /// Whether depths were checked, which needs the `.depth` files of the successors too.
    pub depths: bool,
    /// Whether quiet distances were checked, which needs the `.quiet` file of its twin too.
    pub quiet: bool,
    /// The number of clusters, if the sample was drawn in clusters.
    pub clusters: Option<u64>,
    /// With no-return, how many of the positions give the mover a slide that starts a ban.
    pub shuttles: u64,
    /// How many of those give the other side one too.
    pub double_shuttles: u64,
}

/// Checks the values in `scope` against their successors, reading only the pages that this takes.
///
/// It runs on the current rayon pool, and allocates at most about `memory` bytes. A wrong value
/// is `Error::Damaged`, and an absent table or successor is `Error::Missing`.
pub fn check_values(
    folder: &Folder,
    table: TableId,
    scope: Scope,
    memory: u64,
    watch: Watch,
) -> Result<CheckedValues> {
    let sample = match scope {
        Scope::Quick => return Ok(CheckedValues::default()),
        Scope::Sample { count, seed } if count < table.layout().slots() => {
            Some(Sample::new(folder.rules(), table, count, seed))
        }
        _ => None,
    };
    let check = TableCheck::new(folder, table, sample)?;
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
    recount: Recount,
    /// The positions checked, by how many sides have a shuttle.
    positions: [u64; 3],
}

/// The check of one table, shared by its threads.
struct TableCheck<'a> {
    folder: &'a Folder,
    table: TableId,
    rules: Rules,
    files: Table,
    /// The kinds of distance that it has files of, and those of them that can be checked.
    stored: Vec<Distance>,
    provable: Vec<Distance>,
    /// Without one, each page is a batch.
    sample: Option<Sample>,
    batches: u64,
    begun: AtomicU64,
    done: AtomicU64,
}

impl<'a> TableCheck<'a> {
    fn new(folder: &'a Folder, table: TableId, sample: Option<Sample>) -> Result<Self> {
        let files = open_table(folder, table)?;
        let has_file = |&kind: &Distance| matches!(files.distance_file(kind), Ok(Some(_)));
        Ok(TableCheck {
            folder,
            table,
            rules: Rules::from_rule_set(folder.rules()).with_men(MOST_MEN)?,
            stored: Distance::ALL.into_iter().filter(has_file).collect(),
            provable: provable_distances(folder, &files)?,
            files,
            batches: (sample.as_ref()).map_or(page_count(table) as u64, Sample::batches),
            sample,
            begun: AtomicU64::new(0),
            done: AtomicU64::new(0),
        })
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
        let mut referee = Referee::new(Reader::new(self.folder, cache));
        let mut totals = Totals::default();
        loop {
            let batch = self.begun.fetch_add(1, Relaxed);
            if batch >= self.batches {
                return Ok(totals);
            }
            let checked = match &self.sample {
                Some(sample) => self.check(sample.batch(batch), &mut referee, &mut totals),
                None => {
                    let slots = page_slots(self.table, batch as usize);
                    let men = self.table.layout().unrank_range(slots.clone());
                    self.check(slots.zip(men), &mut referee, &mut totals)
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
        batch: impl IntoIterator<Item = SlotMen>,
        referee: &mut Referee,
        totals: &mut Totals,
    ) -> Fallible<()> {
        let table = referee.reader.open(self.table)?;
        let hands = [self.table.mover_hand, self.table.other_hand];
        let bans = has_bans(self.folder.rules(), self.table);
        for (slot, men) in batch {
            let position =
                Position::from_masks(self.rules, men.into(), hands, Side::White, &[], false)?;
            let scores = self.check_slot(referee, Entry { table, slot }, &position)?;
            let sides = if bans {
                shuttles(self.rules.board(), men)
            } else {
                0
            };
            totals.positions[sides] += 1;
            // A surplus slot repeats a class that is counted where it ranks.
            if self.sample.is_none() && referee.reader.entry(table, men).slot == slot {
                totals.recount.add(men, scores);
            }
        }
        Ok(())
    }

    /// What a slot holds, if that follows from the moves of its position.
    #[inline]
    fn check_slot(&self, referee: &mut Referee, entry: Entry, at: &Position) -> Fallible<Scores> {
        let outcome = referee.reader.outcome(entry)?;
        let mut scores: Scores = [score::of(outcome, 0); _];
        for &kind in self.stored.iter().filter(|_| outcome != Outcome::Draw) {
            scores[kind as usize] = referee.reader.score(entry, kind)?;
        }
        for &kind in &self.provable {
            let stored = scores[kind as usize];
            referee.kind = kind;
            if !referee.confirms(entry.table, at, stored..stored + 1)? {
                return Err(self.wrong_value(referee, entry, at, stored)?.into());
            }
            if outcome == Outcome::Draw {
                break;
            }
        }
        if self.provable.is_empty() {
            referee.kind = Distance::Capture;
            if !referee.confirms(entry.table, at, score::any(outcome))? {
                return Err(self.wrong_value(referee, entry, at, scores[0])?.into());
            }
        }
        Ok(scores)
    }

    #[cold]
    fn wrong_value(
        &self,
        referee: &mut Referee,
        Entry { table, slot }: Entry,
        position: &Position,
        stored: Score,
    ) -> Fallible<Error> {
        let kind = Some(referee.kind).filter(|_| !self.provable.is_empty());
        let derived = referee.derive(table, position, kind.is_some())?;
        let file = match self.files.distance_file(referee.kind)? {
            Some(file) if score::outcome(stored) == score::outcome(derived) => file,
            _ => self.files.wdl(),
        };
        let [stored, derived] = [stored, derived].map(|score| {
            let outcome = score::outcome(score);
            match kind.zip(score::distance(score)) {
                Some((Distance::End, plies)) => format!("{outcome} in {plies}"),
                Some((Distance::Capture, plies)) => format!("{outcome} with quiet {plies}"),
                None => outcome.to_string(),
            }
        });
        Ok(wrong(
            file,
            &format!(
                "`{position}` (slot {slot}) is stored as a {stored}, but its moves make it a \
                 {derived}, so this table or one that it leads to is wrong"
            ),
        ))
    }

    /// Each file's header has statistics of its own, with those of one kind of distance.
    fn check_statistics(&self, totals: &[Totals]) -> Result<()> {
        for file in self.files.files()?.into_iter().rev() {
            let (stated, kind) = (file.header().stats, file.header().distance);
            let each = totals.iter().map(|each| each.recount.stats[kind as usize]);
            let counted = each.fold(Stats::default(), |sum, more| sum + more);
            let kind = self.files.knows(kind)?.then_some(kind);
            if let Some(fault) = recount::difference(stated, counted, kind) {
                return Err(wrong(file, &fault));
            }
        }
        Ok(())
    }

    fn conclude(&self, totals: &[Totals]) -> Result<CheckedValues> {
        let complete = self.sample.is_none();
        if complete {
            self.check_statistics(totals)?;
        }
        // Where the mover must place, the outcomes are all that there is to prove.
        let is_implied =
            !self.stored.contains(&Distance::Capture) && self.files.knows(Distance::Capture)?;
        let with_shuttles = |sides| {
            totals
                .iter()
                .flat_map(|each| &each.positions[sides..])
                .sum()
        };
        Ok(CheckedValues {
            positions: with_shuttles(0),
            complete,
            depths: self.provable.contains(&Distance::End),
            quiet: self.provable.contains(&Distance::Capture) || is_implied,
            clusters: self.is_clustered().then_some(self.batches),
            shuttles: with_shuttles(1),
            double_shuttles: with_shuttles(2),
        })
    }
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
