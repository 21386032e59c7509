//! What `mlyn.Tablebase` wraps. Every call releases the GIL, as any may read a file or search.

use std::path::PathBuf;

use mlyn::{Coverage, Outcome, TablebaseOptions, Value};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::batch;
use crate::errors::{narrow, raise, raise_in};
use crate::position::Position;
use crate::rules::Rules;

type Plies = Option<u16>;
type Name = &'static str;
type MoveValue = (String, Name, Plies);

#[pyclass(module = "mlyn._native", frozen)]
pub struct Tablebase {
    tables: mlyn::Tablebase,
    db: PathBuf,
}

impl Tablebase {
    fn detached<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&mlyn::Tablebase) -> mlyn::Result<T> + Send,
    ) -> PyResult<T> {
        (py.detach(|| call(&self.tables))).map_err(|error| raise_in(&self.db, error))
    }
}

fn parts(value: Value) -> (Name, Plies) {
    (value.outcome().name(), value.plies())
}

#[pymethods]
impl Tablebase {
    #[new]
    fn new(db: PathBuf, rules: &Rules, cache_bytes: Option<i128>, books: bool) -> PyResult<Self> {
        let mut options = TablebaseOptions::new().books(books);
        if let Some(bytes) = cache_bytes {
            options = options.cache_bytes(narrow("cache_bytes", bytes)?);
        }
        let tables = options.open(&db, rules.0).map_err(raise)?;
        Ok(Tablebase { tables, db })
    }

    fn best_moves(
        &self,
        py: Python<'_>,
        position: &Position,
    ) -> PyResult<(Name, Plies, Name, Vec<MoveValue>)> {
        let answer = self.detached(py, |tables| tables.best_moves(&position.0))?;
        let moves = (answer.moves().iter())
            .map(|(mv, value)| (mv.to_string(), value.outcome().name(), value.plies()));
        let (outcome, plies) = parts(answer.value());
        Ok((outcome, plies, answer.source().name(), moves.collect()))
    }

    fn value(&self, py: Python<'_>, position: &Position) -> PyResult<(Name, Plies)> {
        (self.detached(py, |tables| tables.probe(&position.0))).map(parts)
    }

    fn outcome(&self, py: Python<'_>, position: &Position) -> PyResult<Option<Name>> {
        let lookup = self.detached(py, |tables| tables.outcome(&position.0))?;
        Ok(lookup.known().map(Outcome::name))
    }

    fn coverage(&self, py: Python<'_>, position: &Position) -> PyResult<Name> {
        let coverage = self.detached(py, |tables| tables.coverage(&position.0))?;
        Ok(match coverage {
            Coverage::Missing => "missing",
            Coverage::Outcomes => "outcomes",
            _ => "depths",
        })
    }

    fn tables(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.detached(py, mlyn::Tablebase::tables)
    }

    fn refresh(&self, py: Python<'_>) {
        py.detach(|| self.tables.refresh());
    }

    /// The outcomes and the plies of packed positions. As `bytes` cannot change, no other thread
    /// can write to the rows while the GIL is released.
    fn probe_rows<'py>(
        &self,
        py: Python<'py>,
        rows: &[u8],
        depths: bool,
        allow_missing: bool,
    ) -> PyResult<(Bound<'py, PyByteArray>, Bound<'py, PyByteArray>)> {
        let mut batch = py.detach(|| batch::Batch::new(rows, depths, allow_missing));
        while self.detached(py, |tables| batch.advance(tables))? {
            py.check_signals()?;
        }
        Ok((
            PyByteArray::new(py, &batch.outcomes),
            PyByteArray::new(py, batch.plies.as_flattened()),
        ))
    }
}
