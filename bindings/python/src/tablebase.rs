//! What `mlyn.Tablebase` wraps. Every call releases the GIL, as any may read a file or search.

use std::path::PathBuf;
use std::sync::Arc;

use mlyn::{Access, Coverage, Move, Outcome, PlayOptions, Share, Source, TablebaseOptions, Value};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use pyo3::{PyTraverseError, PyVisit};

use crate::advice::Adviser;
use crate::batch::Batch;
use crate::errors::{either, narrow, raise, raise_in};
use crate::move_batch::MoveBatch;
use crate::position::Position;
use crate::rules::Rules;
use crate::search::Limits;

type Name = &'static str;
/// The outcome, the plies and the quiet distance.
type Worth = (Name, Option<u16>, Option<u16>);
/// A move, its worth and its share of losing replies.
type MoveWorth = (String, Worth, Option<f64>);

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

fn move_worth(position: &Position, (mv, value): (Move, Value), share: Option<Share>) -> MoveWorth {
    let quiet = value.quiet_of_move(mv);
    let worth = (value.outcome().name(), value.plies(), quiet);
    (
        position.1.format_move(mv),
        worth,
        share.map(Share::fraction),
    )
}

/// The first of the ranked moves, or where they need a search, any that keeps the outcome.
fn best_move(tables: &mlyn::Tablebase, asked: &Position) -> mlyn::Result<Option<MoveWorth>> {
    let position = &asked.0;
    let is_searched = |mv| {
        matches!(
            tables.source(&position.play_unchecked(mv)),
            Ok(Source::Search)
        )
    };
    if position.legal_moves().any(is_searched) {
        return Ok(tables
            .best_move(position)?
            .map(|best| move_worth(asked, best, None)));
    }
    let (answer, shares) = tables.ranked_moves(position)?;
    Ok((answer.moves().first()).map(|&best| move_worth(asked, best, shares.first().copied())))
}

#[pymethods]
impl Tablebase {
    #[new]
    #[pyo3(signature = (dbs, rules, cache_bytes, books, access = "map", search_bytes = None))]
    fn new(
        dbs: Vec<PathBuf>,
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
            tables: Arc::new(options.open_several(&dbs, rules.0).map_err(raise)?),
            adviser: Adviser::new(dbs[0].clone()),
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
        shares: bool,
    ) -> PyResult<(Worth, Name, Vec<MoveWorth>)> {
        let (answer, shares) = self.detached(py, |tables| match shares {
            true => tables.ranked_moves(&position.0),
            false => Ok((tables.best_moves(&position.0)?, Vec::new())),
        })?;
        let moves = (answer.moves().iter().enumerate())
            .map(|(place, &valued)| move_worth(position, valued, shares.get(place).copied()));
        let worth = worth(position, answer.value());
        Ok((worth, answer.source().name(), moves.collect()))
    }

    fn best_move(&self, py: Python<'_>, position: &Position) -> PyResult<Option<MoveWorth>> {
        self.detached(py, |tables| best_move(tables, position))
    }

    /// The move, and its source. That is `None` for a guess, whose worth then means nothing.
    fn choose_move(
        &self,
        py: Python<'_>,
        position: &Position,
        history: Vec<PyRef<'_, Position>>,
        options: (i128, bool, Option<i128>, bool),
    ) -> PyResult<Option<(MoveWorth, Option<Name>)>> {
        let (seed, escape, effort, guess) = options;
        let mut options = (PlayOptions::new().seed(narrow("seed", seed)?))
            .escape(escape)
            .guess(guess);
        if let Some(effort) = effort {
            options = options.effort(narrow("effort", effort)?);
        }
        let history: Vec<_> = history.iter().map(|earlier| earlier.0).collect();
        let chosen = self.detached(py, |tables| {
            tables.choose_move(&position.0, &history, &options)
        })?;
        Ok(chosen.map(|chosen| {
            let valued = (chosen.mv(), chosen.value().unwrap_or(Value::DRAW));
            (
                move_worth(position, valued, chosen.share()),
                chosen.source().map(Source::name),
            )
        }))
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

    /// A record for each move of packed positions.
    fn probe_moves<'py>(
        &self,
        py: Python<'py>,
        rows: &[u8],
        shares: bool,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let mut batch = MoveBatch::new(rows, shares);
        while self.detached(py, |tables| batch.advance(tables))? {
            py.check_signals()?;
        }
        Ok(PyByteArray::new(py, &batch.records))
    }

    /// A watcher may be a method of an object that holds this tablebase.
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.watcher)
    }
}
