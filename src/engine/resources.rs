//! What the engine may use, beyond what the protocol sets.

use std::time::Duration;

use crate::TablebaseOptions;

/// The most tablebases that are open at once: for the exact rules, and for two plainer ones.
pub const MOST_TABLEBASES: u64 = 3;

/// The memory, time and threads of an engine. By default it does not search
/// across the placing phase.
#[derive(Clone, Debug, Default)]
pub struct EngineResources {
    /// How each tablebase is opened.
    pub tablebases: TablebaseOptions,
    /// The longest that a search across the placing phase may take, whatever `go` allows.
    pub search_time: Option<Duration>,
    /// Its threads, until the option `Threads` says otherwise; by default one for each core.
    pub threads: Option<usize>,
}
