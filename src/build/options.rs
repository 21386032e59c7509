//! What [`generate`](super::generate) is to build, and within which limits.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::Progress;
use super::machine::default_memory;
use super::refusal::Refusal;
use crate::index::TableId;
use crate::verify::Scope;
use crate::{Distance, Error, Result, Rules};

type Watcher = Arc<dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync>;

/// The options of [`generate`](crate::generate).
///
/// Selections add up. With none, it builds every table with no men in hand.
#[derive(Clone, Default)]
#[must_use]
pub struct GenerateOptions {
    up_to: Option<u8>,
    tables: Vec<String>,
    whole_game: bool,
    pub(super) distance: Option<Distance>,
    pub(super) threads: Option<usize>,
    pub(super) memory: Option<u64>,
    pub(super) force: bool,
    pub(super) drop_depths: bool,
    pub(super) repair: bool,
    pub(super) timed: bool,
    pub(super) verify: Option<Scope>,
    pub(super) watcher: Option<Watcher>,
    way_out: Option<fn(&Refusal) -> String>,
}

impl GenerateOptions {
    /// The defaults.
    pub fn new() -> GenerateOptions {
        GenerateOptions::default()
    }

    /// Selects the tables with no men in hand and at most this many a side, 3 or more.
    pub fn up_to(mut self, men: u8) -> Self {
        self.up_to = Some(men);
        self
    }

    /// Selects a table by name, such as `6-4` or `2-3-7-6`.
    pub fn table(mut self, name: impl Into<String>) -> Self {
        self.tables.push(name.into());
        self
    }

    /// Selects the empty board, and so the whole game.
    pub fn whole_game(mut self, on: bool) -> Self {
        self.whole_game = on;
        self
    }

    /// Solves this kind of distance. The default is [`Distance::End`], except under a clock, which
    /// allows only [`Distance::Capture`]. That kind is quicker and smaller, and plays as well.
    pub fn distance(mut self, kind: Distance) -> Self {
        self.distance = Some(kind);
        self
    }

    /// Uses this many threads, 1 to 1024, instead of one for each core that fits in the memory.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Refuses work that needs more than this many bytes, instead of 75% of the least that the
    /// machine, the process's control groups and its `ulimit` allow.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Starts even if the disk looks too small.
    pub fn force(mut self, on: bool) -> Self {
        self.force = on;
        self
    }

    /// Deletes the larger depth files of placing tables, and no-return's working sets, once
    /// nothing still to be built needs them. A selected table keeps its depths.
    pub fn drop_depths(mut self, on: bool) -> Self {
        self.drop_depths = on;
        self
    }

    /// Checks the files that are there, and rebuilds the damaged ones. With no selection it looks
    /// at every table on disk, and builds only what a repair needs.
    pub fn repair(mut self, on: bool) -> Self {
        self.repair = on;
        self
    }

    /// Checks this many random positions of each new table against their successors, or all of
    /// them if the table has no more. A table gets its name only once it has passed.
    pub fn verify(mut self, positions: u64) -> Self {
        self.verify = (positions > 0).then_some(Scope::Sample {
            count: positions,
            seed: 0,
        });
        self
    }

    /// Tells the watcher each job's times. Reading them may raise the process's limit on open
    /// files, which a library should not do unasked.
    #[doc(hidden)]
    pub fn timed(mut self) -> Self {
        self.timed = true;
        self
    }

    /// Has a front end word the way out of a refusal, in the terms of its own options.
    #[doc(hidden)]
    pub fn way_out(mut self, words: fn(&Refusal) -> String) -> Self {
        self.way_out = Some(words);
        self
    }

    pub(super) fn refuse(&self, refusal: &Refusal) -> Error {
        let way_out = self.way_out.unwrap_or(Refusal::way_out)(refusal);
        Error::Limit(format!("{refusal}; {way_out}"))
    }

    pub(super) fn memory_limit(&self) -> u64 {
        self.memory.unwrap_or_else(default_memory)
    }

    /// Calls `watcher` on the calling thread after each step, and ten times a second in between.
    /// If it breaks, the work ends with [`Error::Interrupted`].
    pub fn on_progress(
        mut self,
        watcher: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.watcher = Some(Arc::new(watcher));
        self
    }

    /// The kind of distance to solve under these rules.
    pub(super) fn distance_for(&self, rules: Rules) -> Result<Distance> {
        match (self.distance, rules.rule_set().has_clock()) {
            (Some(Distance::End), true) => Err(Error::Input(
                "the distance cannot be end under a clock, where a depth would depend on the count; \
                 choose capture"
                    .into(),
            )),
            (_, true) => Ok(Distance::Capture),
            (chosen, false) => Ok(chosen.unwrap_or(Distance::End)),
        }
    }

    pub(super) fn selects_nothing(&self) -> bool {
        self.up_to.is_none() && self.tables.is_empty() && !self.whole_game
    }

    /// The selected tables, without those that they need.
    #[doc(hidden)]
    pub fn goals(&self, rules: Rules) -> Result<Vec<TableId>> {
        if self.selects_nothing() {
            return Ok(TableId::endgames(rules.men()).collect());
        }
        if let Some(men @ ..3) = self.up_to {
            let reason = format!("no table has only {men} men a side; select up to 3 or more");
            return Err(Error::Input(reason));
        }
        let mut goals =
            BTreeSet::from_iter(TableId::endgames(self.up_to.unwrap_or(0).min(rules.men())));
        goals.extend(TableId::start(rules.men()).filter(|_| self.whole_game));
        for name in &self.tables {
            let table: TableId = name.parse()?;
            table.check(rules)?;
            goals.insert(table);
        }
        Ok(goals.into_iter().collect())
    }
}

impl fmt::Debug for GenerateOptions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("GenerateOptions")
            .field("up_to", &self.up_to)
            .field("tables", &self.tables)
            .field("whole_game", &self.whole_game)
            .finish_non_exhaustive()
    }
}
