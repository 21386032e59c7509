//! How a game ends.

use super::position::Position;
use super::value::Value;

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The side to move has fewer than three men, and has lost.
    TooFewMen,
    /// The side to move has no legal move, and has lost.
    Blocked,
    /// The board is full: a draw or a loss, as the rules have it.
    FullBoard,
    /// The count of quiet plies has reached its limit: a draw.
    Clock,
}

impl Position {
    /// Why the game is over, if it is.
    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        if self.pending {
            None
        } else if self.total_men(self.turn) < 3 {
            Some(Ending::TooFewMen)
        } else if self.clock_has_run_out() {
            Some(Ending::Clock)
        } else if self.empty() == 0 {
            Some(Ending::FullBoard)
        } else {
            (!self.can_move()).then_some(Ending::Blocked)
        }
    }

    /// The value for the side to move if the game has ended: lost in 0, or drawn.
    #[inline]
    pub fn game_over(&self) -> Option<Value> {
        self.ending().map(|ending| match ending {
            Ending::Clock => Value::DRAW,
            Ending::FullBoard if !self.rules.rule_set().full_board_loses() => Value::DRAW,
            _ => Value::in_plies(0),
        })
    }

    /// Whether a side of three men or more has a move on a board that is not full.
    #[inline]
    fn can_move(&self) -> bool {
        if self.ban(self.turn).is_some() {
            return self.legal_moves().next().is_some();
        }
        self.rules.board().neighbours(self.men(self.turn)) & self.empty() != 0
            || self.hand(self.turn) > 0
            || self.may_fly()
    }
}
