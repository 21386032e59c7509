//! The quiet distances that the rules alone give, whatever the tables hold.

use super::moves::Move;
use super::position::Position;
use super::value::{Outcome, Value};

impl Value {
    /// [`quiet`](Self::quiet) for a position of this value, as `probe --json` gives it: where no
    /// move is quiet it is 0, even from tables without quiet distances.
    #[inline]
    pub fn quiet_of(self, position: &Position) -> Option<u16> {
        self.quiet_or_zero(|| !position.legal_moves().any(Move::is_quiet))
    }

    /// Likewise for a move of this value: it is 0 if the move places or takes a man.
    #[inline]
    pub fn quiet_of_move(self, mv: Move) -> Option<u16> {
        self.quiet_or_zero(|| !mv.is_quiet())
    }

    #[inline]
    fn quiet_or_zero(self, is_exit: impl FnOnce() -> bool) -> Option<u16> {
        (self.quiet()).or_else(|| (self.outcome() != Outcome::Draw && is_exit()).then_some(0))
    }
}
