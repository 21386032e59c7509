//! What `mlyn.Tablebase` wraps. Every call releases the GIL, as any may read a file or search.

use std::path::PathBuf;
use std::sync::Arc;

use mlyn::{Access, Coverage, Move, Outcome, TablebaseOptions, Value};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use pyo3::{PyTraverseError, PyVisit};

use crate::advice::Adviser;
use crate::batch::Batch;
use crate::errors::{either, narrow, raise, raise_in};
use crate::position::Position;
use crate::rules::Rules;
use crate::search::Limits;

type Name = &'static str;
/// The outcome, the plies and the quiet distance.
type Worth = (Name, Option<u16>, Option<u16>);
type MoveWorth = (String, Worth);

#[pyclass(module = "mlyn._native", frozen)]
pub struct Tablebase {
    tables: Arc<mlyn::Tablebase>,
    adviser: Arc<Adviser>,
    search: Option<Limits>,
    watcher: Option<Py<PyAny>>,
}

impl Tablebase {
    fn detached<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&mlyn::Tablebase) -> mlyn::Result<T> + Send,
    ) -> PyResult<T> {
        let watcher = self.watcher.as_ref().map(|watcher| watcher.clone_ref(py));
        let answer = py.detach(|| match &self.search {
            None => Ok(call(&self.tables)),
            Some(limits) => limits.run(&self.tables, watcher, call),
        })?;
        answer.map_err(|error| raise_in(&self.adviser, error))
    }
}

fn worth(position: &Position, value: Value) -> Worth {
    let quiet = value.quiet_of(&position.0);
    (value.outcome().name(), value.plies(), quiet)
}

fn move_worth((mv, value): (Move, Value)) -> MoveWorth {
    let quiet = value.quiet_of_move(mv);
    let worth = (value.outcome().name(), value.plies(), quiet);
    (mv.to_string(), worth)
}

#[pymethods]
impl Tablebase {
    #[new]
    #[pyo3(signature = (db, rules, cache_bytes, books, access = "map", search_bytes = None))]
    fn new(
        db: PathBuf,
        rules: &Rules,
        cache_bytes: Option<i128>,
        books: bool,
        access: &str,
        search_bytes: Option<i128>,
    ) -> PyResult<Self> {
        let ways = [("map", Access::Map), ("read", Access::Read)];
        let access = either("access", access, ways)?;
        let mut options = TablebaseOptions::new().books(books).access(access);
        if let Some(bytes) = cache_bytes {
            options = options.cache_bytes(narrow("cache_bytes", bytes)?);
        }
        if let Some(bytes) = search_bytes {
            options = options.search_bytes(narrow("search_bytes", bytes)?);
        }
        Ok(Tablebase {
            tables: Arc::new(options.open(&db, rules.0).map_err(raise)?),
            adviser: Adviser::new(db),
            search: None,
            watcher: None,
        })
    }

    fn with_search(
        &self,
        time: Option<f64>,
        threads: Option<i128>,
        watcher: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        Ok(Tablebase {
            tables: Arc::clone(&self.tables),
            adviser: Arc::clone(&self.adviser),
            search: Some(Limits::new(time, threads)?),
            watcher,
        })
    }

    fn best_moves(
        &self,
        py: Python<'_>,
        position: &Position,
    ) -> PyResult<(Worth, Name, Vec<MoveWorth>)> {
        let answer = self.detached(py, |tables| tables.best_moves(&position.0))?;
        let moves = answer.moves().iter().copied().map(move_worth);
        let worth = worth(position, answer.value());
        Ok((worth, answer.source().name(), moves.collect()))
    }

    fn best_move(&self, py: Python<'_>, position: &Position) -> PyResult<Option<MoveWorth>> {
        let best = self.detached(py, |tables| tables.best_move(&position.0))?;
        Ok(best.map(move_worth))
    }

    fn value(&self, py: Python<'_>, position: &Position) -> PyResult<Worth> {
        let value = self.detached(py, |tables| tables.probe(&position.0))?;
        Ok(worth(position, value))
    }

    fn outcome(&self, py: Python<'_>, position: &Position) -> PyResult<Option<Name>> {
        let lookup = self.detached(py, |tables| tables.outcome(&position.0))?;
        Ok(lookup.known().map(Outcome::name))
    }

    fn coverage(&self, py: Python<'_>, position: &Position) -> PyResult<Name> {
        let coverage = self.detached(py, |tables| tables.coverage(&position.0))?;
        Ok(match coverage {
            Coverage::Missing => "missing",
            Coverage::Quiet => "quiet",
            Coverage::Depths => "depths",
            _ => "outcomes",
        })
    }

    fn tables(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.detached(py, mlyn::Tablebase::tables)
    }

    fn refresh(&self, py: Python<'_>) {
        py.detach(|| {
            self.tables.refresh();
            self.adviser.forget();
        });
    }

    /// The outcomes, the plies and the quiet distances of packed positions. As `bytes` cannot
    /// change, no other thread can write to the rows while the GIL is released.
    fn probe_rows<'py>(
        &self,
        py: Python<'py>,
        rows: &[u8],
        depths: bool,
        allow_missing: bool,
    ) -> PyResult<[Bound<'py, PyByteArray>; 3]> {
        let searches = self.search.is_some();
        let mut batch = py.detach(|| Batch::new(rows, depths, allow_missing, searches));
        while self.detached(py, |tables| batch.advance(tables))? {
            py.check_signals()?;
        }
        let (plies, quiet) = (batch.plies.as_flattened(), batch.quiet.as_flattened());
        Ok([&batch.outcomes[..], plies, quiet].map(|bytes| PyByteArray::new(py, bytes)))
    }

    /// A watcher may be a method of an object that holds this tablebase.
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.watcher)
    }
}
