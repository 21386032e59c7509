//! What `mlyn.generate` wraps.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc;

use mlyn::{GenerateOptions, Progress};
use pyo3::prelude::*;

use crate::advice::Adviser;
use crate::errors::{narrow, raise, raise_in};
use crate::rules::Rules;

/// The keywords of `mlyn.generate` that say what to build and how.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Keywords {
    up_to: Option<i128>,
    tables: Vec<String>,
    whole_game: bool,
    distance: Option<String>,
    threads: Option<i128>,
    memory: Option<i128>,
    verify: i128,
    drop_depths: bool,
    repair: bool,
    force: bool,
}

impl Keywords {
    fn options(self) -> PyResult<GenerateOptions> {
        let mut options = (self.tables.into_iter())
            .fold(GenerateOptions::new(), GenerateOptions::table)
            .whole_game(self.whole_game)
            .verify(narrow("verify", self.verify)?)
            .drop_depths(self.drop_depths)
            .repair(self.repair)
            .force(self.force);
        if let Some(men) = self.up_to {
            options = options.up_to(narrow("up_to", men)?);
        }
        if let Some(name) = self.distance {
            options = options.distance(name.parse().map_err(raise)?);
        }
        if let Some(threads) = self.threads {
            options = options.threads(narrow("threads", threads)?);
        }
        if let Some(bytes) = self.memory {
            options = options.memory(narrow("memory", bytes)?);
        }
        Ok(options)
    }
}

/// Builds tables without the GIL. Returns the folder, the tables built, the number skipped and
/// the bytes written.
#[pyfunction]
pub fn generate(
    py: Python<'_>,
    db: PathBuf,
    rules: &Rules,
    keywords: Keywords,
    watcher: Py<PyAny>,
) -> PyResult<(PathBuf, Vec<String>, usize, u64)> {
    let (stopped_by, exceptions) = mpsc::channel();
    let options = keywords.options()?.on_progress(move |progress| {
        match Python::attach(|py| report(watcher.bind(py), progress)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(exception) => {
                // The receiver outlives the run.
                let _ = stopped_by.send(exception);
                ControlFlow::Break(())
            }
        }
    });
    let done = py.detach(|| mlyn::generate(&db, rules.0, &options));
    // The exception counts even if the last table was finished before the work could stop.
    if let Ok(exception) = exceptions.try_recv() {
        return Err(exception);
    }
    let summary = done.map_err(|error| raise_in(&Adviser::new(db), error))?;
    Ok((
        summary.folder().to_owned(),
        summary.built().to_vec(),
        summary.skipped(),
        summary.bytes_written(),
    ))
}

/// Runs on the thread that called `generate`, so Python's signal handlers can run here.
fn report(watcher: &Bound<'_, PyAny>, progress: &Progress) -> PyResult<()> {
    watcher.py().check_signals()?;
    watcher.call1((
        progress.tables_done(),
        progress.tables_total(),
        progress.fraction(),
        progress.current_tables().to_vec(),
        progress.is_waiting(),
    ))?;
    Ok(())
}
