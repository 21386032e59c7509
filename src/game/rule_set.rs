//! The rules that a table's values depend on, as the bits that its header stores.

use super::board::Board;

pub(super) const DIAGONALS: u32 = 1;
pub(super) const FLYING: u32 = 2;
pub(super) const NO_RETURN: u32 = 4;
pub(super) const MOVES_WHILE_PLACING: u32 = 8;
pub(super) const BAN_NEEDS_MILL: u32 = 16;
pub(super) const FULL_BOARD_LOSES: u32 = 32;
pub(super) const CLOCK: u32 = 0xFF << 8;
pub(super) const ENDGAME_CLOCK: u32 = 0xFF << 16;
/// No part of a rule set, but of the code of a whole game's rules.
pub(super) const MEN: u32 = 0xFF << 24;

/// A ban outlives its man's mill only if all the men stood in mills, which takes this many.
const FEWEST_MEN_TO_LOSE_A_BANNED_MILL: u8 = 7;

/// The readings of the no-return rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NoReturn {
    /// A man may slide back and forth between two mills.
    Off,
    /// A man that slid from one mill into another may not close a mill by sliding straight back.
    On,
    /// The same, but only while that man still stands in a mill.
    Sanmill,
}

/// What a full board is for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FullBoard {
    /// A draw.
    Draw,
    /// A loss, as that side has no move.
    Loss,
}

/// Every rule but the number of men: games with one rule set share their tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleSet(pub(super) u32);

impl RuleSet {
    /// The bits that a header stores.
    pub const fn code(self) -> u32 {
        self.0
    }

    /// The lines of the board.
    #[inline]
    pub const fn board(self) -> Board {
        Board::new(self.diagonals())
    }

    /// Whether lines join the rings' corners.
    #[inline]
    pub const fn diagonals(self) -> bool {
        self.0 & DIAGONALS != 0
    }

    /// Whether a side with three men may move to any empty point.
    #[inline]
    pub const fn flying(self) -> bool {
        self.0 & FLYING != 0
    }

    /// Whether no-return is on, in either reading.
    #[inline]
    pub const fn no_return(self) -> bool {
        self.0 & NO_RETURN != 0
    }

    /// Whether a ban holds only while its man stands in a mill.
    #[inline]
    pub const fn ban_needs_mill(self) -> bool {
        self.0 & BAN_NEEDS_MILL != 0
    }

    /// Whether a side with men in hand may slide instead of placing.
    #[inline]
    pub const fn moves_while_placing(self) -> bool {
        self.0 & MOVES_WHILE_PLACING != 0
    }

    /// Whether the side to move on a full board has lost.
    #[inline]
    pub const fn full_board_loses(self) -> bool {
        self.0 & FULL_BOARD_LOSES != 0
    }

    /// Whether either clock is on.
    #[inline]
    pub const fn has_clock(self) -> bool {
        self.0 & (CLOCK | ENDGAME_CLOCK) != 0
    }

    #[inline]
    pub(super) const fn limit(self, clock: u32) -> Option<u8> {
        match (self.0 & clock) >> clock.trailing_zeros() {
            0 => None,
            plies => Some(plies as u8),
        }
    }

    /// The count that draws the game while the sides have these men, board and hand together.
    #[inline]
    pub fn clock_limit(self, men: [u8; 2]) -> Option<u8> {
        let endgame = self.limit(ENDGAME_CLOCK).filter(|_| men.contains(&3));
        self.limit(CLOCK).into_iter().chain(endgame).min()
    }

    /// These rules without the tournament switches that cannot change the value of any position
    /// with these men, board and hand together. Its table is kept under the result's name.
    pub fn governing(self, men: [u8; 2]) -> RuleSet {
        let mut idle = 0;
        if men != [12, 12] {
            idle |= FULL_BOARD_LOSES;
        }
        if men[0].max(men[1]) < FEWEST_MEN_TO_LOSE_A_BANNED_MILL {
            idle |= BAN_NEEDS_MILL;
        }
        match self.limit(CLOCK).zip(self.limit(ENDGAME_CLOCK)) {
            Some((clock, endgame)) if clock <= endgame => idle |= ENDGAME_CLOCK,
            Some(_) if men.contains(&3) => idle |= CLOCK,
            _ => {}
        }
        RuleSet(self.0 & !idle)
    }
}
