//! One table under check: what can be proved of it, and checking it slot by slot.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::files::open_table;
use super::provable::provable_distances;
use super::reader::{Entry, Fallible, Reader};
use super::recount::{self, Recount, Scores};
use super::referee::{MEMO_BYTES, Referee};
use super::sample::{Sample, SlotMen, has_bans, shuttles};
use super::scope::{CheckedValues, Method, Scope, Watch};
use super::score::{self, Score};
use super::stream::Measure;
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

/// What one thread has counted.
#[derive(Default)]
struct Totals {
    recount: Recount,
    /// The positions checked, by how many sides have a shuttle.
    positions: [u64; 3],
}

/// The check of one table, shared by its threads.
pub struct TableCheck<'a> {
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
    pub fn new(folder: &'a Folder, table: TableId, scope: Scope) -> Result<Self> {
        let sample = match scope {
            Scope::Sample { count, seed } if count < table.layout().slots() => {
                Some(Sample::new(folder.rules(), table, count, seed))
            }
            _ => None,
        };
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

    pub fn id(&self) -> TableId {
        self.table
    }

    pub fn is_sample(&self) -> bool {
        self.sample.is_some()
    }

    /// The passes that prove all that can be proved.
    pub fn measures(&self) -> Vec<Measure> {
        match self.provable[..] {
            [] if self.table.has_quiet_moves(self.folder.rules()) => vec![Measure::Outcome],
            [] => vec![Measure::Fields],
            _ => self.provable.iter().copied().map(Measure::Of).collect(),
        }
    }

    /// The distances that it has, but that only its statistics can be checked against.
    pub fn unprovable(&self) -> impl Iterator<Item = Distance> {
        (self.stored.iter().copied()).filter(|kind| !self.provable.contains(kind))
    }

    /// Checks the sample, or every slot, reading only the pages that this takes. It allocates at most
    /// about `memory` bytes.
    pub fn slot_by_slot(&self, memory: u64, watch: Watch) -> Result<CheckedValues> {
        let (threads, cache) = self.share_out(memory)?;
        let work = |_| self.work(cache, watch);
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
            None => self.conclude(&totals),
        }
    }

    /// Follows up a pass: words the fault of the slots that it found `wrong`, and checks those that
    /// were too `far` for it.
    pub fn examine(
        &self,
        wrong_slots: impl Iterator<Item = u64>,
        far: impl Iterator<Item = u64>,
    ) -> Result<()> {
        let (layout, wrong_slots) = (self.table.layout(), Vec::from_iter(wrong_slots));
        // The fault may lie in any slot of the position, and all those are in one matrix.
        let class = |(mover, other): (u32, u32)| layout.rank(mover, other);
        let slots_of_position = |&slot: &u64| {
            let matrix = layout.matrices()[layout.number_holding(slot)];
            let (slots, own) = (
                matrix.first_slot..matrix.first_slot + matrix.slots(),
                class(layout.unrank(slot)),
            );
            slots
                .clone()
                .zip(layout.unrank_range(slots))
                .filter(move |&(_, men)| class(men) == own)
        };
        let mut suspects: Vec<_> = wrong_slots.iter().flat_map(slots_of_position).collect();
        suspects.sort_unstable();
        let far = far
            .filter(|_| wrong_slots.is_empty())
            .map(|slot| (slot, layout.unrank(slot)));
        let mut slots = suspects.into_iter().chain(far).peekable();
        if slots.peek().is_some() {
            let mut referee = Referee::new(Reader::new(self.folder, CLUSTER_CACHE as usize));
            self.check(slots, &mut referee, &mut Totals::default())
                .map_err(|error| *error)?;
        }
        // The search trusts the tables below to bound a banned value, and the pass does not.
        wrong_slots.iter().min().map_or(Ok(()), |&slot| {
            let fault = format!(
                "`{}` (slot {slot}) does not follow from its moves, so this table or one that it \
                 leads to is wrong",
                self.position(layout.unrank(slot))?
            );
            Err(wrong(self.files.wdl(), &fault))
        })
    }

    #[inline]
    fn position(&self, men: (u32, u32)) -> Result<Position> {
        let hands = [self.table.mover_hand, self.table.other_hand];
        Position::from_masks(self.rules, men.into(), hands, Side::White, &[], false)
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
        let bans = has_bans(self.folder.rules(), self.table);
        for (slot, men) in batch {
            let position = self.position(men)?;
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
    pub fn compare_statistics(&self, counted: [Stats; Distance::ALL.len()]) -> Result<()> {
        for file in self.files.files()?.into_iter().rev() {
            let (stated, kind) = (file.header().stats, file.header().distance);
            let counted = counted[kind as usize];
            let kind = self.files.knows(kind)?.then_some(kind);
            if let Some(fault) = recount::difference(stated, counted, kind) {
                return Err(wrong(file, &fault));
            }
        }
        Ok(())
    }

    fn conclude(&self, totals: &[Totals]) -> Result<CheckedValues> {
        if !self.is_sample() {
            self.compare_statistics(Distance::ALL.map(|kind| {
                let each = totals.iter().map(|each| each.recount.stats[kind as usize]);
                each.fold(Stats::default(), |sum, more| sum + more)
            }))?;
        }
        let with_shuttles = |sides| {
            totals
                .iter()
                .flat_map(|each| &each.positions[sides..])
                .sum()
        };
        Ok(CheckedValues {
            positions: with_shuttles(0),
            ..self.passed(Method::SlotBySlot, [1, 2].map(with_shuttles))?
        })
    }

    /// What a pass of every slot has checked, with how many give one side and both a shuttle.
    pub fn passed(&self, method: Method, shuttles: [u64; 2]) -> Result<CheckedValues> {
        // Where the mover must place, the outcomes are all that there is to prove.
        let is_implied =
            !self.stored.contains(&Distance::Capture) && self.files.knows(Distance::Capture)?;
        Ok(CheckedValues {
            method,
            positions: self.table.layout().slots(),
            complete: !self.is_sample(),
            depths: self.provable.contains(&Distance::End),
            quiet: self.provable.contains(&Distance::Capture) || is_implied,
            clusters: self.is_clustered().then_some(self.batches),
            shuttles: shuttles[0],
            double_shuttles: shuttles[1],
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
