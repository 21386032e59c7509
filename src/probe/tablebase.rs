//! The interface that engines call.

use std::fmt;
use std::sync::Arc;

use super::answer::{Coverage, Lookup, Source};
use super::bans::{BanSearch, is_plain};
use super::compact::Patience;
use super::pages::{Detail, Pages, Slot};
use super::placing::{self, Memo, PlacingSearch, SearchOptions};
use crate::index::TableId;
use crate::store::{missing, missing_endgames, unproved};
use crate::{Distance, Error, ErrorKind, Move, Outcome, Position, Result, Rules, Value};

/// Perfect play for one rule set, from its tables and the opening books.
///
/// Files are opened on first use and read in place. Every call takes `&self`, so threads can share
/// one `Tablebase` and its cache of decoded pages. A damaged file gives [`Error::Damaged`], never
/// a value.
///
/// ```no_run
/// use mlyn::{Position, Rules, Tablebase};
/// let tablebase = Tablebase::open("db", Rules::NINE)?;
/// let position = Position::parse(Rules::NINE, "a1,d1,g4 b2,c3,d3 w")?;
/// for (mv, value) in tablebase.best_moves(&position)?.moves() {
///     println!("{mv}: {value}");
/// }
/// # Ok::<(), mlyn::Error>(())
/// ```
pub struct Tablebase {
    rules: Rules,
    caches: Arc<(Pages, Memo)>,
    search: Option<SearchOptions>,
    /// Whether `search` holds only if the database is compact.
    is_unasked: bool,
}

impl Tablebase {
    pub(super) fn new(
        rules: Rules,
        pages: Pages,
        search_bytes: u64,
        search_unasked: bool,
    ) -> Tablebase {
        Tablebase {
            rules,
            caches: Arc::new((pages, Memo::new(search_bytes))),
            search: search_unasked.then(|| SearchOptions::new().threads(1)),
            is_unasked: true,
        }
    }

    /// A second handle on the same files and caches, which values a position whose placing table is
    /// missing by searching down to the tables that are there. Making one costs almost nothing.
    ///
    /// A searched outcome is exact, and what was proved is remembered for every handle. A search
    /// that does not end within its limits gives [`ErrorKind::Unproved`]. Lasker Morris cannot be
    /// searched, and [`outcome`](Self::outcome) never searches. A compact database is searched
    /// without this too, on the calling thread and with no limit of time.
    ///
    /// ```no_run
    /// use std::time::Duration;
    /// use mlyn::{Position, Rules, SearchOptions, Tablebase};
    /// let limits = SearchOptions::new().time(Duration::from_secs(10));
    /// let tablebase = Tablebase::open("db", Rules::NINE)?.with_search(limits);
    /// let position = Position::parse(Rules::NINE, "a1,b2,d6,f4,g7 a7,b4,d2,f6,g1 w 4 4")?;
    /// println!("{}", tablebase.probe(&position)?);
    /// # Ok::<(), mlyn::Error>(())
    /// ```
    #[must_use]
    pub fn with_search(&self, options: SearchOptions) -> Tablebase {
        Tablebase {
            rules: self.rules,
            caches: self.caches.clone(),
            search: Some(options),
            is_unasked: false,
        }
    }

    #[inline]
    pub(super) fn pages(&self) -> &Pages {
        &self.caches.0
    }

    /// The rules that it was opened with. Positions may differ from them only in the number of men.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The value for the side to move, with whichever distances its tables have.
    ///
    /// Under a no-return ban this searches until the tables apply again.
    pub fn probe(&self, position: &Position) -> Result<Value> {
        self.value(position, Detail::Full)
    }

    /// The outcome that [`probe`](Self::probe) gives, without reading a distance that is not needed.
    pub fn probe_outcome(&self, position: &Position) -> Result<Outcome> {
        self.value(position, Detail::Outcome).map(Value::outcome)
    }

    /// The outcome for the side to move in bounded time, for use inside a search.
    ///
    /// It decodes one page at most, or two under a clock, or one for each man that a pending
    /// capture may take; in a compact database, about a block for each move. A missing
    /// table is no error here, and is remembered until [`refresh`](Self::refresh).
    #[inline]
    pub fn outcome(&self, position: &Position) -> Result<Lookup> {
        self.check_rules(position)?;
        if let Some(value) = position.game_over() {
            return Ok(Lookup::Known(value.outcome()));
        }
        if position.capture_pending() {
            return self.outcome_of_best_capture(position);
        }
        let Some(table) = TableId::of(position) else {
            return Ok(Lookup::NotCovered);
        };
        if self.pages().shelf.source(table)?.is_none() {
            return Ok(Lookup::NotCovered);
        }
        if position.has_ban() && position.without_idle_bans().has_ban() {
            return Ok(Lookup::NeedsSearch);
        }
        let pages = self.pages();
        let outcome = match pages.shelf.is_compact(table)? {
            true => Patience::BOUNDED.bound(|patience| {
                pages.outcome_up_to(&position.without_bans(), Outcome::Win, patience)
            }),
            false => (pages.value(position, Slot::new(table, position), Detail::Outcome))
                .map(|value| Some(value.outcome())),
        };
        match outcome {
            Err(Error::Missing { .. }) => Ok(Lookup::NotCovered),
            outcome => Ok(outcome?.map_or(Lookup::NeedsSearch, Lookup::Known)),
        }
    }

    /// How much the position's own table holds. No page is decoded.
    pub fn coverage(&self, position: &Position) -> Result<Coverage> {
        self.check_rules(position)?;
        let Some(table) = table_to_read(position) else {
            return Ok(Coverage::Depths);
        };
        let shelf = &self.pages().shelf;
        Ok(match shelf.source(table)? {
            None => Coverage::Missing,
            Some(_) if shelf.knows(table, Distance::End)? => Coverage::Depths,
            Some(_) if shelf.knows(table, Distance::Capture)? => Coverage::Quiet,
            Some(_)
                if shelf.is_compact(table)? && !table.has_quiet_moves(self.rules.rule_set()) =>
            {
                Coverage::Quiet
            }
            Some(_) => Coverage::Outcomes,
        })
    }

    /// Whether a table is there with this kind of distance.
    #[cfg(feature = "cli")]
    pub(crate) fn knows(&self, table: TableId, kind: Distance) -> Result<bool> {
        self.pages().shelf.knows(table, kind)
    }

    /// Whether a position's table is compact, so that its moves make progress without distances.
    #[cfg(any(feature = "cli", feature = "explorer"))]
    pub(crate) fn is_compact(&self, position: &Position) -> bool {
        table_to_read(position)
            .is_some_and(|table| self.pages().shelf.is_compact(table).unwrap_or(false))
    }

    /// The names of the tables that are in the database now or in a book, such as `5-4-0-0`.
    pub fn tables(&self) -> Result<Vec<String>> {
        let tables = self.pages().shelf.tables()?;
        Ok(tables.iter().map(ToString::to_string).collect())
    }

    /// Forgets the missing tables, open files, cached pages and proofs, so that new tables are found.
    pub fn refresh(&self) {
        self.pages().forget();
        self.caches.1.forget();
    }

    /// Where the value of a position comes from, or would. No page is decoded.
    pub fn source(&self, position: &Position) -> Result<Source> {
        self.check_rules(position)?;
        let Some(table) = table_to_read(position) else {
            return Ok(Source::Rules);
        };
        match self.pages().shelf.source(table)? {
            Some(source) => Ok(source),
            None if self.needs_search(position)? => Ok(Source::Search),
            None => Err(self.with_cheapest_build(position, missing(position.rules(), table))),
        }
    }

    #[inline]
    fn value(&self, position: &Position, detail: Detail) -> Result<Value> {
        self.check_rules(position)?;
        let (position, pages) = (&position.without_idle_bans(), self.pages());
        let value = match position.game_over() {
            Some(value) => Ok(value),
            None if is_plain(position) => {
                (pages.locate(position)).and_then(|slot| pages.value(position, slot, detail))
            }
            None => BanSearch::new(pages).value(position, detail),
        };
        value.or_else(|error| self.searched_value(position, error))
    }

    /// Whether this handle searches, and no table holds a position that is still placing.
    pub(super) fn is_searched(&self, position: &Position) -> bool {
        matches!(self.table_to_search(position), Ok(Some(_)))
    }

    /// The absent placing table of a position, if this handle searches.
    fn table_to_search(&self, position: &Position) -> Result<Option<TableId>> {
        let Some(table) = self
            .search
            .as_ref()
            .and_then(|_| self.absent_placing_table(position))
        else {
            return Ok(None);
        };
        // Every compact database has the smallest endgame.
        let smallest = TableId::endgames(3).next().expect("there is one");
        let searches = !self.is_unasked || self.pages().shelf.compact(smallest)?.is_some();
        Ok(searches.then_some(table))
    }

    fn absent_placing_table(&self, position: &Position) -> Option<TableId> {
        self.check_rules(position).ok()?;
        let table =
            table_to_read(position).filter(|&table| placing::is_searchable(self.rules, table))?;
        matches!(self.pages().shelf.source(table), Ok(None)).then_some(table)
    }

    /// Whether this handle can find a position's value by search, and in no other way.
    pub(super) fn needs_search(&self, position: &Position) -> Result<bool> {
        match self.table_to_search(position)? {
            Some(table) => placing::is_grounded(self.pages(), self.rules, table),
            None => Ok(false),
        }
    }

    /// For a handle that searches, the endgames are the cheapest way to a missing placing table.
    pub(super) fn with_cheapest_build(&self, position: &Position, error: Error) -> Error {
        match self.table_to_search(position) {
            Ok(Some(table)) if error.kind() == ErrorKind::MissingTable => {
                missing_endgames(position.rules(), table)
            }
            Ok(_) => error,
            Err(failure) => failure,
        }
    }

    fn placing_search(&self) -> Option<PlacingSearch<'_>> {
        let (pages, memo) = &*self.caches;
        Some(PlacingSearch::new(
            self.rules,
            (pages, memo),
            self.search.as_ref()?,
        ))
    }

    /// The value that a search gives for a position whose look-up failed with `error`.
    #[cold]
    pub(super) fn searched_value(&self, position: &Position, error: Error) -> Result<Value> {
        let mut values = [Err(error)];
        self.search_for(&[*position], &mut values)?;
        let [value] = values;
        value
    }

    /// Replaces the errors of missing placing tables by what one search can prove.
    pub(super) fn search_for(
        &self,
        positions: &[Position],
        values: &mut [Result<Value>],
    ) -> Result<()> {
        let mut wanted = Vec::new();
        for (position, value) in positions.iter().zip(values) {
            let Some(table) = self.table_to_search(position)? else {
                continue;
            };
            if self.needs_search(position)? {
                *value = Err(unproved(position.rules(), table));
                wanted.push((*position, value));
            } else {
                *value = Err(missing_endgames(position.rules(), table));
            }
        }
        let Some(search) = self.placing_search().filter(|_| !wanted.is_empty()) else {
            return Ok(());
        };
        let (positions, values): (Vec<_>, Vec<_>) = wanted.into_iter().unzip();
        for (value, outcome) in values.into_iter().zip(search.outcomes(&positions)?) {
            if let Some(outcome) = outcome {
                *value = Ok(while_placing(outcome));
            }
        }
        Ok(())
    }

    /// A placement that keeps the outcome of a position whose moves need a search.
    pub(super) fn searched_move(&self, position: &Position) -> Result<(Move, Value)> {
        let table = TableId::of(position).expect("the mover has a man to place");
        let unproved = || unproved(position.rules(), table);
        let search = self.placing_search().ok_or_else(unproved)?;
        let outcome = search.outcomes(&[*position])?[0].ok_or_else(unproved)?;
        Ok((
            search.keeping(position, outcome)?.ok_or_else(unproved)?,
            while_placing(outcome),
        ))
    }

    #[cold]
    fn outcome_of_best_capture(&self, position: &Position) -> Result<Lookup> {
        let (mut best, mut doubt) = (Outcome::Loss, None);
        for capture in position.legal_moves() {
            match self.outcome(&position.play_unchecked(capture))? {
                Lookup::Known(Outcome::Loss) => return Ok(Lookup::Known(Outcome::Win)),
                Lookup::Known(reply) => best = best.max(-reply),
                unknown => doubt = Some(unknown),
            }
        }
        Ok(doubt.unwrap_or(Lookup::Known(best)))
    }

    #[inline]
    pub(super) fn check_rules(&self, position: &Position) -> Result<()> {
        if position.rules().rule_set() == self.rules.rule_set() {
            return Ok(());
        }
        Err(self.foreign_rules(position))
    }

    #[cold]
    fn foreign_rules(&self, position: &Position) -> Error {
        Error::Input(format!(
            "the position is one of {}, but the tablebase was opened for {}; use the same rules \
             for both",
            position.rules(),
            self.rules
        ))
    }
}

/// The value of an outcome for a side that must place.
pub(super) fn while_placing(outcome: Outcome) -> Value {
    Value::without_depth(outcome).with(Distance::Capture, 0)
}

/// The table that holds a position, or if a capture is pending, those that follow it and are still
/// in play. `None` if the rules alone give its value.
pub(super) fn table_to_read(position: &Position) -> Option<TableId> {
    if !position.capture_pending() {
        return TableId::of(position).filter(|_| position.game_over().is_none());
    }
    (position.legal_moves()).find_map(|capture| table_to_read(&position.play_unchecked(capture)))
}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Tablebase").field("rules", &self.rules)).finish_non_exhaustive()
    }
}
