//! The cheapest build that gives a missing value. Planning one may take a second, so it waits until
//! it is asked for, and is kept for the other positions that lack the same.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mlyn::{Advice, Error, ErrorKind};
use pyo3::prelude::*;

type AdviceByCommand = HashMap<(String, ErrorKind), Option<Advice>>;

/// The advice for one database.
pub struct Adviser {
    folder: PathBuf,
    known: Mutex<AdviceByCommand>,
}

/// What a `MissingTableError` calls for its advice.
#[pyclass(module = "mlyn._native", frozen)]
pub struct Shortage {
    pub adviser: Arc<Adviser>,
    pub error: Error,
}

impl Adviser {
    pub fn new(folder: PathBuf) -> Arc<Adviser> {
        let known = Mutex::default();
        Arc::new(Adviser { folder, known })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn forget(&self) {
        self.known().clear();
    }

    fn known(&self) -> MutexGuard<'_, AdviceByCommand> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn advice(&self, error: &Error) -> Option<Advice> {
        let Error::Missing { command, kind, .. } = error else {
            return None;
        };
        let mut known = self.known();
        let entry = known.entry((command.clone(), *kind));
        entry.or_insert_with(|| error.advice(&self.folder)).clone()
    }
}

#[pymethods]
impl Shortage {
    /// The command, its seconds and bytes, and those in words.
    fn __call__(&self, py: Python<'_>) -> Option<(String, f64, u64, String)> {
        let advice = py.detach(|| self.adviser.advice(&self.error))?;
        let (command, seconds) = (advice.command().into(), advice.time().as_secs_f64());
        Some((command, seconds, advice.bytes(), advice.to_string()))
    }
}
