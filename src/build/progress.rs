//! What a run of [`generate`](super::generate) tells its caller.

use std::path::{Path, PathBuf};

use super::Timing;

/// How far a run has come.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    pub(super) done: usize,
    pub(super) total: usize,
    pub(super) fraction: f64,
    pub(super) tables: Vec<String>,
    pub(super) waiting: bool,
    pub(super) event: Option<Event>,
}

/// The end of a job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// It is done. Told only if the options ask for times.
    Finished(Timing),
    /// A damaged file or a wrong value stopped it, with this message. Other jobs go on.
    Stopped(String),
}

impl Progress {
    /// How many of the tables that were missing are now finished.
    pub fn tables_done(&self) -> usize {
        self.done
    }

    /// How many were missing.
    pub fn tables_total(&self) -> usize {
        self.total
    }

    /// The share of the expected time that is behind, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.fraction
    }

    /// The names of the tables in hand: one, a pair, or none.
    pub fn current_tables(&self) -> &[String] {
        &self.tables
    }

    /// Whether all that can be built now is in the hands of other processes.
    pub fn is_waiting(&self) -> bool {
        self.waiting
    }

    /// What has just become of the tables in hand. Each event is told once.
    #[doc(hidden)]
    pub fn event(&self) -> Option<&Event> {
        self.event.as_ref()
    }
}

/// What a finished run did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub(super) folder: PathBuf,
    pub(super) built: Vec<String>,
    pub(super) skipped: usize,
    pub(super) bytes_written: u64,
    pub(super) solver_bytes: u64,
}

impl Summary {
    /// The folder that holds the rule set's tables.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The names of the tables that this run wrote, in order.
    pub fn built(&self) -> &[String] {
        &self.built
    }

    /// How many of the tables that it needed were there already, or came from another process.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// The size of the table files that it wrote.
    pub fn bytes_written(&self) -> u64 {
        self.bytes_written
    }

    /// The most memory that tables and scratch matrices took at once.
    #[doc(hidden)]
    pub fn solver_bytes(&self) -> u64 {
        self.solver_bytes
    }
}
