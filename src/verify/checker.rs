//! Checking tables one after another, so that each full check builds on those before it.

use std::collections::HashSet;

use zerocopy::{FromBytes, IntoBytes};

use super::notebook::{Notebook, fingerprint};
use super::sample::has_bans;
use super::scope::{CheckedValues, Method, Scope, Watch};
use super::stream::{
    FIELDS, Findings, Footprint, Inherited, Measure, Ration, Spares, StreamPass, ban_sources,
    slots_with_shuttles,
};
use super::values::TableCheck;
use crate::index::{Stats, TableId};
use crate::store::Folder;
use crate::{Distance, Error, Result};

const PASSED: &str = "passed";

/// The checks of one run, under one rule set.
pub struct Checker {
    memory: u64,
    spares: Spares,
    notebook: Notebook,
    /// The tables that the run will ask for. Some can be checked along with an earlier one.
    expected: Vec<TableId>,
    /// Those that passed so, and those whose check has begun.
    passed_early: HashSet<TableId>,
    begun: HashSet<TableId>,
    /// The passes that turned out not to fit in memory.
    too_large: HashSet<(TableId, Distance)>,
}

/// The key of one list of a table's exceptions.
fn list_key(folder: &Folder, table: TableId, kind: Distance, list: &str) -> Result<String> {
    Ok(format!(
        "{table}:{list}:{}:{:032x}",
        kind.name(),
        fingerprint(folder, table)?
    ))
}

fn pass_key(folder: &Folder, table: TableId) -> Result<String> {
    Ok(format!(
        "{table}:{PASSED}:{:032x}",
        fingerprint(folder, table)?
    ))
}

impl Checker {
    /// It allocates at most about `memory` bytes.
    pub fn new(memory: u64, notebook: Notebook, expected: &[TableId]) -> Checker {
        Checker {
            memory,
            spares: Spares::default(),
            notebook,
            expected: expected.into(),
            passed_early: HashSet::new(),
            begun: HashSet::new(),
            too_large: HashSet::new(),
        }
    }

    /// Keeps to less memory from now on.
    pub fn lower_memory(&mut self, memory: u64) {
        self.memory = self.memory.min(memory);
    }

    /// Ends a run that was not killed, so that the next one starts afresh.
    pub fn finish(self) {
        (self.notebook).close(&self.expected, |key| key.split(':').nth(1) == Some(PASSED));
    }

    /// Checks the values in `scope` against their successors, on the current rayon pool.
    ///
    /// A wrong value is `Error::Damaged`, and an absent table or successor is `Error::Missing`.
    pub fn check(
        &mut self,
        folder: &Folder,
        table: TableId,
        scope: Scope,
        watch: Watch,
    ) -> Result<CheckedValues> {
        self.begun.insert(table);
        if scope == Scope::Quick {
            return Ok(CheckedValues::default());
        }
        let check = TableCheck::new(folder, table, scope)?;
        if check.is_sample() {
            return check.slot_by_slot(self.memory, watch);
        }
        let key = pass_key(folder, table)?;
        if let Some(shuttles) = self.notebook.get(&key) {
            let method = match self.passed_early.contains(&table) {
                true => Method::Streamed,
                false => Method::Remembered,
            };
            return check.passed(method, shuttles);
        }
        let streamed = (!table.is_full()).then(|| self.stream(folder, &check, watch));
        let checked = match streamed {
            None | Some(Err(Error::Limit(_))) => {
                self.spares = Spares::default();
                check.slot_by_slot(self.memory, watch)?
            }
            Some(streamed) => {
                streamed?;
                let bans = has_bans(folder.rules(), table);
                let shuttles =
                    bans.then(|| slots_with_shuttles(folder.rules().board(), table.layout()));
                check.passed(Method::Streamed, shuttles.unwrap_or_default())?
            }
        };
        self.notebook
            .set(key, [checked.shuttles, checked.double_shuttles])?;
        Ok(checked)
    }

    /// Checks every value and statistic of a table, unless that needs more memory.
    fn stream(&mut self, folder: &Folder, check: &TableCheck, watch: Watch) -> Result<()> {
        if check.measures() == [Measure::Fields] && self.stream_together(folder, check, watch)? {
            return Ok(());
        }
        let (table, mut counted) = (check.id(), [None; Distance::ALL.len()]);
        for measure in check.measures() {
            let Findings { census, wrong, .. } =
                self.pass(folder, &[table], measure, true, watch)?;
            let far = census.far.iter().map(|far| far.0);
            check.examine(census.torn.into_iter().chain(wrong), far)?;
            let stats = Some(census.stats(table.layout(), measure, 0));
            match measure.distance() {
                Some(kind) => counted[kind as usize] = stats,
                None => counted = [stats; _],
            }
        }
        for kind in check.unprovable() {
            let (tables, measure) = (&[table], Measure::Of(kind));
            let pass = StreamPass {
                folder,
                tables,
                measure,
                threads: 1,
                watch,
            };
            counted[kind as usize] = Some(pass.census(&mut self.spares)?.stats(
                table.layout(),
                measure,
                0,
            ));
        }
        // Of a kind that has no file only the counts are compared, or distances that are all 0.
        let any = counted.iter().flatten().next().copied().unwrap_or_default();
        check.compare_statistics(counted.map(|stats| stats.unwrap_or(without_distances(any))))
    }

    /// Tries a table whose mover must place along with later ones that have the same men on the
    /// board: their moves are the same. Unless all pass, each is left to a check of its own.
    fn stream_together(
        &mut self,
        folder: &Folder,
        check: &TableCheck,
        watch: Watch,
    ) -> Result<bool> {
        let layout = check.id().layout();
        let later = self
            .expected
            .iter()
            .filter(|table| !self.begun.contains(table));
        let others: Vec<_> = (later.filter(|table| (table.mover, table.other) == layout.men()))
            .filter_map(|&table| {
                let check = TableCheck::new(folder, table, Scope::All).ok()?;
                let key = pass_key(folder, table).ok()?;
                let is_alike =
                    check.measures() == [Measure::Fields] && check.unprovable().next().is_none();
                (is_alike && self.notebook.get(&key).is_none()).then_some((check, key))
            })
            .take(FIELDS - 1)
            .collect();
        if others.is_empty() || check.unprovable().next().is_some() {
            return Ok(false);
        }
        let checks = || {
            [check]
                .into_iter()
                .chain(others.iter().map(|other| &other.0))
        };
        let tables: Vec<_> = checks().map(TableCheck::id).collect();
        let census = match self.pass(folder, &tables, Measure::Fields, true, watch) {
            Ok(Findings {
                census,
                wrong: None,
                ..
            }) if census.torn.is_none() => census,
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            _ => return Ok(false),
        };
        let is_sound = |(field, check): (usize, &TableCheck)| {
            check
                .compare_statistics([census.stats(layout, Measure::Fields, field); _])
                .is_ok()
        };
        if !checks().enumerate().all(is_sound) {
            return Ok(false);
        }
        for (check, key) in others {
            self.passed_early.insert(check.id());
            self.notebook.set(key, [0; 2])?;
        }
        Ok(true)
    }

    /// Runs a pass, after those that its bans need, and keeps its exceptions.
    fn pass(
        &mut self,
        folder: &Folder,
        tables: &[TableId],
        measure: Measure,
        compare: bool,
        watch: Watch,
    ) -> Result<Findings> {
        let (rules, table) = (folder.rules(), tables[0]);
        let kind = measure.distance().unwrap_or(Distance::Capture);
        let footprint = Footprint::of(rules, table);
        if footprint.total(1) > self.memory || self.too_large.contains(&(table, kind)) {
            return Err(Error::Limit(format!(
                "table {table} does not fit in --memory"
            )));
        }
        let findings = self
            .prepare(folder, table, kind, &footprint, watch)
            .and_then(|prepared| {
                let (threads, ration, below) = prepared;
                let pass = StreamPass {
                    folder,
                    tables,
                    measure,
                    threads,
                    watch,
                };
                pass.run(below, compare, &mut self.spares, &ration)
            });
        if let Err(Error::Limit(_)) = findings {
            self.too_large.insert((table, kind));
        }
        let mut findings = findings?;
        if has_bans(rules, table) {
            let exceptions = std::mem::take(&mut findings.exceptions);
            self.notebook.save(
                list_key(folder, table, kind, "both")?,
                &exceptions.both_banned,
            )?;
            self.notebook
                .save(list_key(folder, table, kind, "banned")?, &exceptions.banned)?;
        }
        Ok(findings)
    }

    /// The threads of a pass, the memory that is left for its exceptions, and those from below.
    fn prepare(
        &mut self,
        folder: &Folder,
        table: TableId,
        kind: Distance,
        footprint: &Footprint,
        watch: Watch,
    ) -> Result<(usize, Ration, Inherited)> {
        let sources = ban_sources(folder.rules(), table);
        // A list that turns out to be damaged is forgotten, and made again in the next round.
        for _ in 0..=sources.len() {
            let mut keys = [None, None, None];
            for ((key, source), list) in keys
                .iter_mut()
                .zip(sources)
                .zip(["banned", "banned", "both"])
            {
                let Some(source) = source else { continue };
                let key = key.insert(list_key(folder, source, kind, list)?);
                if self.notebook.get(key).is_none() {
                    self.pass(folder, &[source], Measure::Of(kind), false, &|_, _| {
                        watch(0, 1)
                    })?;
                }
            }
            let (threads, ration) = self.share_out(footprint);
            if let (Some(after_quiet), Some(after_capture), Some(after_shuttle)) = (
                self.load(&keys[0], &ration)?,
                self.load(&keys[1], &ration)?,
                self.load(&keys[2], &ration)?,
            ) {
                return Ok((
                    threads,
                    ration,
                    Inherited {
                        after_quiet,
                        after_capture,
                        after_shuttle,
                    },
                ));
            }
        }
        Err(Error::Limit(
            "what the check has written cannot be read back".into(),
        ))
    }

    fn load<T: FromBytes + IntoBytes>(
        &mut self,
        key: &Option<String>,
        ration: &Ration,
    ) -> Result<Option<Vec<T>>> {
        let Some(key) = key else {
            return Ok(Some(Vec::new()));
        };
        ration.take::<T>(self.notebook.get(key).map_or(0, |[_, len]| len as usize))?;
        Ok(self.notebook.load(key))
    }

    /// How many threads fit, and what they leave. Spare memory is given up unless it is plentiful.
    fn share_out(&mut self, footprint: &Footprint) -> (usize, Ration) {
        let kept = |spares: &Spares| -> u64 {
            let each = spares.iter().zip(footprint.tables);
            each.map(|(spare, needed)| spare.size().max(needed) as u64)
                .sum()
        };
        let most = rayon::current_num_threads();
        if kept(&self.spares) + footprint.working(most) > self.memory / 3 {
            for (spare, needed) in self.spares.iter_mut().zip(footprint.tables) {
                if spare.size() > needed {
                    *spare = Default::default();
                }
            }
        }
        let left = self.memory.saturating_sub(kept(&self.spares));
        let fits = |&threads: &usize| footprint.working(threads) <= left;
        let threads = (2..=most).rfind(fits).unwrap_or(1);
        (
            threads,
            Ration::new(left.saturating_sub(footprint.working(threads))),
        )
    }
}

/// The same counts, with every distance 0.
fn without_distances(stats: Stats) -> Stats {
    Stats {
        longest_win: stats.longest_win.map(|_| 0),
        longest_loss: stats.longest_loss.map(|_| 0),
        distance_total: 0,
        ..stats
    }
}
