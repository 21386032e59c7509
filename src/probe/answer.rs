//! What a [`Tablebase`](super::Tablebase) says about a position.

use std::cmp::Reverse;
use std::fmt;

use crate::{Move, Outcome, Point, Value};

/// A position's value, and every legal move with its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    value: Value,
    source: Source,
    moves: Vec<(Move, Value)>,
}

impl Answer {
    pub(super) fn new(value: Value, source: Source, mut moves: Vec<(Move, Value)>) -> Answer {
        moves.sort_by_cached_key(|&(mv, value)| {
            let points = [mv.from().or(mv.to()), mv.from().and(mv.to()), mv.capture()];
            (Reverse(value), points.map(|at| at.map(Point::coordinates)))
        });
        Answer {
            value,
            source,
            moves,
        }
    }

    /// The value for the side to move.
    pub fn value(&self) -> Value {
        self.value
    }

    /// Where the value came from.
    pub fn source(&self) -> Source {
        self.source
    }

    /// Every legal move, best first, and equal ones by name. None once the game is over.
    ///
    /// A move's value is for its player, and its depth counts the move itself.
    pub fn moves(&self) -> &[(Move, Value)] {
        &self.moves
    }

    /// The first of [`moves`](Self::moves). Without depths, a winning move need not make progress.
    pub fn best_move(&self) -> Option<Move> {
        self.moves.first().map(|&(mv, _)| mv)
    }
}

/// Where a value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// A table of the database. It outranks a book.
    Table,
    /// An opening book.
    Book,
    /// The rules alone: the game is over, or the pending capture ends it.
    Rules,
}

impl Source {
    /// `"table"`, `"book"` or `"rules"`.
    pub const fn name(self) -> &'static str {
        match self {
            Source::Table => "table",
            Source::Book => "book",
            Source::Rules => "rules",
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What [`Tablebase::outcome`](super::Tablebase::outcome) found in bounded time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lookup {
    /// The outcome for the side to move.
    Known(Outcome),
    /// A no-return ban is in force, and the tables hold only positions without one.
    NeedsSearch,
    /// No table or book holds the position.
    NotCovered,
}

impl Lookup {
    /// The outcome, if it is known.
    #[inline]
    pub const fn known(self) -> Option<Outcome> {
        match self {
            Lookup::Known(outcome) => Some(outcome),
            _ => None,
        }
    }
}

/// How much a tablebase holds for a position, ordered from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Coverage {
    /// Nothing: its table is missing.
    Missing,
    /// Its outcome, but no depth.
    Outcomes,
    /// Its outcome and depth.
    Depths,
}
