//! The limits of a search across the placing phase, and what it tells its caller.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

type SearchWatcher = Arc<dyn Fn(&SearchProgress) -> ControlFlow<()> + Send + Sync>;

/// The limits for [`Tablebase::with_search`](crate::Tablebase::with_search).
#[derive(Clone, Default)]
#[must_use]
pub struct SearchOptions {
    pub(super) time: Option<Duration>,
    pub(super) threads: Option<usize>,
    pub(super) watcher: Option<SearchWatcher>,
}

impl SearchOptions {
    /// The defaults: no limit of time, and a thread for each core.
    pub fn new() -> SearchOptions {
        SearchOptions::default()
    }

    /// Gives up after this long on one position, all its moves included.
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Uses this many threads, the caller's among them, from 1 to 1024. With 1, none is started.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.clamp(1, 1024));
        self
    }

    /// Calls `watcher` on the calling thread as a search begins, and then every few milliseconds.
    /// If it breaks, the search gives up.
    pub fn on_progress(
        mut self,
        watcher: impl Fn(&SearchProgress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.watcher = Some(Arc::new(watcher));
        self
    }
}

impl fmt::Debug for SearchOptions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SearchOptions")
            .field("time", &self.time)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchProgress {
    pub(super) proved: usize,
    pub(super) total: usize,
    pub(super) visited: u64,
}

impl SearchProgress {
    /// How many of the values that are wanted have been proved.
    pub fn proved(&self) -> usize {
        self.proved
    }

    /// How many are wanted: one for a position, or one for each of its moves.
    pub fn total(&self) -> usize {
        self.total
    }

    /// How many positions have been visited, on all threads. It is 0 as a search begins.
    pub fn visited(&self) -> u64 {
        self.visited
    }
}
