//! A search across the placing phase that Python can watch and interrupt.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use mlyn::{SearchOptions, SearchProgress, Tablebase};
use pyo3::prelude::*;

use crate::errors::bad_input;

const MOST_THREADS: i128 = 1024;
/// Taking the GIL more often would hold the search up while other Python threads run.
const PAUSE: Duration = Duration::from_millis(100);

/// The limits that `Tablebase.with_search` was given.
pub struct Limits(SearchOptions);

/// What one call knows of its searches.
struct Watch {
    watcher: Option<Py<PyAny>>,
    last_told: Option<Instant>,
    exception: Option<PyErr>,
}

impl Limits {
    pub fn new(seconds: Option<f64>, threads: Option<i128>) -> PyResult<Limits> {
        let mut options = SearchOptions::new();
        if let Some(seconds) = seconds {
            options = options.time(Duration::try_from_secs_f64(seconds).map_err(|_| {
                let way_out = "give a number of seconds, or None for no limit";
                bad_input(format!("time: {seconds} is out of range; {way_out}"))
            })?);
        }
        match threads {
            None => Ok(Limits(options)),
            Some(threads @ 1..=MOST_THREADS) => Ok(Limits(options.threads(threads as usize))),
            Some(threads) => Err(bad_input(format!(
                "threads: {threads} is not from 1 to {MOST_THREADS}"
            ))),
        }
    }

    /// Runs `call` on a tablebase that searches. Ctrl-C, or an exception from `watcher`, stops the
    /// search and is returned, even if the answer came first.
    pub fn run<T>(
        &self,
        tables: &Tablebase,
        watcher: Option<Py<PyAny>>,
        call: impl FnOnce(&Tablebase) -> T,
    ) -> PyResult<T> {
        let watch = Arc::new(Mutex::new(Watch {
            watcher,
            last_told: None,
            exception: None,
        }));
        let shared = Arc::clone(&watch);
        let options = self.0.clone().on_progress(move |progress| {
            (shared.lock().unwrap_or_else(PoisonError::into_inner)).tell(progress)
        });
        let answer = call(&tables.with_search(options));
        let mut watch = watch.lock().unwrap_or_else(PoisonError::into_inner);
        watch.exception.take().map_or(Ok(answer), Err)
    }
}

impl Watch {
    /// Runs on the thread that made the call, so Python's signal handlers can run here.
    fn tell(&mut self, progress: &SearchProgress) -> ControlFlow<()> {
        if self.exception.is_none() && self.last_told.is_none_or(|told| told.elapsed() >= PAUSE) {
            let told = Python::attach(|py| {
                py.check_signals()?;
                let figures = (progress.proved(), progress.total(), progress.visited());
                let watcher = self.watcher.as_ref();
                watcher.map_or(Ok(()), |watcher| watcher.call1(py, figures).map(drop))
            });
            (self.last_told, self.exception) = (Some(Instant::now()), told.err());
        }
        match self.exception {
            None => ControlFlow::Continue(()),
            Some(_) => ControlFlow::Break(()),
        }
    }
}
