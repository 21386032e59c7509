//! What is asked for, and what is found.

use std::ops::RangeInclusive;

use crate::index::TableId;
use crate::{Distance, Move, Outcome, Position, Rules, Value};

/// Which kinds of mutual zugzwang are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zugzwang {
    /// Each side would get a better outcome if the other had to move.
    Any,
    /// Whoever is to move loses.
    Full,
}

/// What is asked for. A position must meet every condition.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    /// The outcome for the side to move.
    pub outcome: Option<Outcome>,
    /// The depth, which no draw has.
    pub plies: Option<RangeInclusive<u16>>,
    /// The quiet distance, which no draw has either.
    pub quiet: Option<RangeInclusive<u16>>,
    /// Only the deepest of the positions that meet the other conditions: by depth, unless the
    /// table has none or only `quiet` is given.
    pub deepest: bool,
    /// Only mutual zugzwangs.
    pub zugzwang: Option<Zugzwang>,
    /// Only wins and draws that have several moves, and just one that keeps the outcome.
    pub only_move: bool,
    /// This many of the positions at most, chosen at random with this seed.
    pub sample: Option<(usize, u64)>,
}

impl Conditions {
    /// The distances of one kind that are wanted, if not all.
    pub(super) fn range(&self, kind: Distance) -> Option<&RangeInclusive<u16>> {
        match kind {
            Distance::End => self.plies.as_ref(),
            Distance::Capture => self.quiet.as_ref(),
        }
    }

    /// Whether they ask for a distance, and so for no draw.
    pub fn need_distances(&self) -> bool {
        self.deepest || self.plies.is_some() || self.quiet.is_some()
    }

    /// Whether they can be asked of a table: a zugzwang needs hands that let either side move.
    pub fn suit(&self, table: TableId, rules: Rules) -> bool {
        self.zugzwang.is_none() || !rules.no_return() || table.mover_hand == table.other_hand
    }
}

/// A position that stands for all that are symmetric to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    /// The position, at a fresh clock. White is to move, unless the mover has more men in hand.
    pub position: Position,
    /// Its value.
    pub value: Value,
    /// Of a zugzwang: the position with the other side to move, and its value.
    pub passed: Option<(Position, Value)>,
    /// The only good move, if that was asked for.
    pub only_move: Option<Move>,
}
