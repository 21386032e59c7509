//! What a [`Tablebase`](super::Tablebase) says about a position.

use std::cmp::{Ordering, Reverse};
use std::fmt;

use crate::{Distance, Move, Outcome, Point, Value};

/// A position's value, and every legal move with its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    value: Value,
    source: Source,
    moves: Vec<(Move, Value)>,
}

impl Answer {
    pub(super) fn new(value: Value, source: Source, mut moves: Vec<(Move, Value)>) -> Answer {
        // Going by depth in one position and by quiet distance in the next could go in circles, so
        // quiet distances decide among the moves of one outcome if any of them has no other.
        let mut first = [Distance::End; 3];
        for (_, value) in moves
            .iter()
            .filter(|(_, value)| value.plies().is_none() && value.quiet().is_some())
        {
            first[value.outcome() as usize] = Distance::Capture;
        }
        moves.sort_by_cached_key(|&(mv, value)| {
            // A placement or capture has no quiet ply before it, whatever its table counts.
            let value = match mv.is_quiet() {
                true => value,
                false => value.with(Distance::Capture, 0),
            };
            (
                Reverse(
                    [first[value.outcome() as usize], Distance::End]
                        .map(|kind| value.score_by(kind)),
                ),
                name_order(mv),
            )
        });
        Answer {
            value,
            source,
            moves,
        }
    }

    /// This answer with its moves in another order, still best first.
    pub(crate) fn reordered(self, moves: Vec<(Move, Value)>) -> Answer {
        Answer { moves, ..self }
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
    /// A move's value is for its player, and its distances count the move itself.
    pub fn moves(&self) -> &[(Move, Value)] {
        &self.moves
    }

    /// The first of [`moves`](Self::moves). Always playing it wins every won position, unless the
    /// tables have outcomes alone and are not compact.
    pub fn best_move(&self) -> Option<Move> {
        self.moves.first().map(|&(mv, _)| mv)
    }
}

/// What orders moves of equal value.
pub(super) fn name_order(mv: Move) -> impl Ord {
    let points = [mv.from().or(mv.to()), mv.from().and(mv.to()), mv.capture()];
    points.map(|at| at.map(Point::coordinates))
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
    /// A search across the placing phase, down to the tables. Its outcome is exact.
    Search,
}

impl Source {
    /// `"table"`, `"book"`, `"rules"` or `"search"`.
    pub const fn name(self) -> &'static str {
        match self {
            Source::Table => "table",
            Source::Book => "book",
            Source::Rules => "rules",
            Source::Search => "search",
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
    /// A no-return ban is in force, and the tables hold only positions without one. From a compact
    /// database, also where the outcome hangs on a ban that a move starts, or on the exact count.
    NeedsSearch,
    /// No table or book holds the position, or its count needs quiet distances that are missing.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Coverage {
    /// Nothing: its table is missing.
    Missing,
    /// Its outcome, but no distance.
    Outcomes,
    /// Its outcome and depth.
    Depths,
    /// Its outcome and quiet distance, but no depth. This is more than `Outcomes` and less than `Depths`.
    Quiet,
}

impl Ord for Coverage {
    fn cmp(&self, other: &Coverage) -> Ordering {
        let rank = |coverage: &Coverage| match coverage {
            Coverage::Missing => 0,
            Coverage::Outcomes => 1,
            Coverage::Quiet => 2,
            Coverage::Depths => 3,
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Coverage {
    fn partial_cmp(&self, other: &Coverage) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
