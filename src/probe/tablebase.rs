//! The interface that engines call.

use std::fmt;
use std::path::Path;

use super::pages::{Pages, Slot, missing, table_of};
use super::search::{Search, is_plain};
use super::shelf::Shelf;
use super::{Answer, Coverage, Lookup, Source, TablebaseOptions};
use crate::store::Part;
use crate::{Error, Outcome, Position, Result, Rules, Value};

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
    pub(super) pages: Pages,
}

impl Tablebase {
    /// Opens the database `db`: the folder that holds one folder for each rule set.
    ///
    /// It need not exist, as the books answer without it. [`TablebaseOptions`] has the settings.
    pub fn open(db: impl AsRef<Path>, rules: Rules) -> Result<Tablebase> {
        TablebaseOptions::new().open(db, rules)
    }

    /// Reads tables from memory: the contents of `.wdl`, `.depth` and `.book` files, in any order.
    ///
    /// Nothing is copied, so `include_bytes!` slices serve as well as vectors. An error calls a
    /// file `byte slice N`, counting from 0.
    pub fn from_bytes<B>(files: impl IntoIterator<Item = B>, rules: Rules) -> Result<Tablebase>
    where
        B: AsRef<[u8]> + Send + Sync + 'static,
    {
        TablebaseOptions::new().open_bytes(files, rules)
    }

    pub(super) fn new(rules: Rules, shelf: Shelf, cache_bytes: u64) -> Tablebase {
        let pages = Pages::new(shelf, cache_bytes);
        Tablebase { rules, pages }
    }

    /// The rules that it was opened with. Positions may differ from them only in the number of men.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The value of a position and of every legal move, best first.
    pub fn best_moves(&self, position: &Position) -> Result<Answer> {
        self.best_moves_many(&[*position]).remove(0)
    }

    /// The value for the side to move, with its depth unless a `.depth` file is missing.
    ///
    /// Under a no-return ban this searches until the tables apply again.
    pub fn probe(&self, position: &Position) -> Result<Value> {
        self.value(position, Part::Depth)
    }

    /// The outcome that [`probe`](Self::probe) gives, without reading any depth.
    pub fn probe_outcome(&self, position: &Position) -> Result<Outcome> {
        self.value(position, Part::Wdl).map(Value::outcome)
    }

    /// The outcome for the side to move in bounded time, for use inside a search.
    ///
    /// It decodes one page at most, or one for each man that a pending capture may take. A missing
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
        let Some(table) = table_of(position) else {
            return Ok(Lookup::NotCovered);
        };
        if self.pages.shelf.source(table)?.is_none() {
            return Ok(Lookup::NotCovered);
        }
        if position.has_ban() && position.without_idle_bans().has_ban() {
            return Ok(Lookup::NeedsSearch);
        }
        let outcome = self.pages.outcome(Slot::new(table, position))?;
        Ok(outcome.map_or(Lookup::NotCovered, Lookup::Known))
    }

    /// How much the position's own table holds. No page is decoded.
    pub fn coverage(&self, position: &Position) -> Result<Coverage> {
        self.check_rules(position)?;
        let position = after_any_capture(position);
        let Some(table) = table_of(&position).filter(|_| position.game_over().is_none()) else {
            return Ok(Coverage::Depths);
        };
        Ok(match self.pages.shelf.table(table)? {
            None => Coverage::Missing,
            Some(table) if self.pages.shelf.depth(&table)?.is_none() => Coverage::Outcomes,
            Some(_) => Coverage::Depths,
        })
    }

    /// The names of the tables that are in the database now or in a book, such as `5-4-0-0`.
    pub fn tables(&self) -> Result<Vec<String>> {
        let tables = self.pages.shelf.tables()?;
        Ok(tables.iter().map(ToString::to_string).collect())
    }

    /// Forgets the missing tables, open files and cached pages, so that new tables are found.
    pub fn refresh(&self) {
        self.pages.forget();
    }

    /// Where the value of a position comes from.
    #[doc(hidden)]
    pub fn source(&self, position: &Position) -> Result<Source> {
        let position = after_any_capture(position);
        match table_of(&position).filter(|_| position.game_over().is_none()) {
            None => Ok(Source::Rules),
            Some(table) => {
                (self.pages.shelf.source(table)?).ok_or_else(|| missing(position.rules(), table))
            }
        }
    }

    fn value(&self, position: &Position, part: Part) -> Result<Value> {
        self.check_rules(position)?;
        let position = &position.without_idle_bans();
        match position.game_over() {
            Some(value) => Ok(value),
            None if is_plain(position) => {
                (self.pages).value_of(position, self.pages.locate(position)?, part)
            }
            None => Search::new(&self.pages).value(position, part),
        }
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

/// The position, or if a capture is pending, one that follows: in play if any is, as all of those
/// share a table.
fn after_any_capture(position: &Position) -> Position {
    let captures = (position.legal_moves()).take_while(|_| position.capture_pending());
    captures
        .map(|capture| position.play_unchecked(capture))
        .min_by_key(|next| next.game_over().is_some())
        .unwrap_or(*position)
}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Tablebase").field("rules", &self.rules)).finish_non_exhaustive()
    }
}
