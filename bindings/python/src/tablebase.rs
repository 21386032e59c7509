//! What `mlyn.Tablebase` wraps. Every call releases the GIL, as any may read a file or search.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mlyn::{Access, Advice, Coverage, Error, ErrorKind, Move, Outcome, TablebaseOptions, Value};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use pyo3::{PyTraverseError, PyVisit};

use crate::batch::Batch;
use crate::errors::{either, narrow, raise, raise_in};
use crate::position::Position;
use crate::rules::Rules;
use crate::search::Limits;

type Name = &'static str;
/// The outcome, the plies and the quiet distance.
type Worth = (Name, Option<u16>, Option<u16>);
type MoveWorth = (String, Worth);
type AdviceByCommand = HashMap<(String, ErrorKind), Option<Advice>>;

/// What the handles on one database share.
struct Database {
    tables: mlyn::Tablebase,
    folder: PathBuf,
    /// Planning a build takes a while, and many positions may lack the same one.
    advice: Mutex<AdviceByCommand>,
}

#[pyclass(module = "mlyn._native", frozen)]
pub struct Tablebase {
    database: Arc<Database>,
    search: Option<Limits>,
    watcher: Option<Py<PyAny>>,
}

impl Database {
    fn known_advice(&self) -> MutexGuard<'_, AdviceByCommand> {
        self.advice.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn advice(&self, error: &Error) -> Option<Advice> {
        let Error::Missing { command, kind, .. } = error else {
            return None;
        };
        let mut known = self.known_advice();
        let entry = known.entry((command.clone(), *kind));
        entry.or_insert_with(|| error.advice(&self.folder)).clone()
    }
}

impl Tablebase {
    fn detached<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&mlyn::Tablebase) -> mlyn::Result<T> + Send,
    ) -> PyResult<T> {
        let database = &*self.database;
        let watcher = self.watcher.as_ref().map(|watcher| watcher.clone_ref(py));
        let answer = py.detach(|| match &self.search {
            None => Ok(call(&database.tables)),
            Some(limits) => limits.run(&database.tables, watcher, call),
        })?;
        answer.map_err(|error| {
            let advice = py.detach(|| database.advice(&error));
            raise_in(&database.folder, error, advice)
        })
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
        let database = Database {
            tables: options.open(&db, rules.0).map_err(raise)?,
            folder: db,
            advice: Mutex::default(),
        };
        Ok(Tablebase {
            database: Arc::new(database),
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
            database: Arc::clone(&self.database),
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
            self.database.tables.refresh();
            self.database.known_advice().clear();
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
