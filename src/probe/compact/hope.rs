//! Whether a side can force any capture at all in a few plies, whatever it is worth.
//!
//! This needs no table, so it spares most of the look-ups of a search for a quiet distance.

use rustc_hash::FxHashMap;

use super::effort::{Patience, Unsettled};
use crate::{Position, Side};

/// The memo starts afresh past this many positions.
const MOST_REMEMBERED: usize = 1 << 20;

/// A search among the positions of one pair of twins, for one side.
pub struct Hope {
    winner: Side,
    /// By men and turn: the plies that are not known to be too few, and those known to be enough.
    memo: FxHashMap<u64, [u16; 2]>,
}

impl Hope {
    pub fn new(winner: Side) -> Hope {
        let memo = FxHashMap::default();
        Hope { winner, memo }
    }

    /// False only if the loser can keep the winner from any capture, placement or blockade for
    /// more than `plies` quiet plies. The position has no ban and a count of 0.
    pub fn remains(
        &mut self,
        position: &Position,
        plies: u16,
        patience: &mut Patience,
    ) -> Result<bool, Unsettled> {
        patience.spend(1)?;
        let (side, board) = (position.turn(), position.rules().board());
        let wins = side == self.winner;
        let may_exit =
            position.hand(side) > 0 || board.closing(position.men(side)) & position.empty() != 0;
        if wins && may_exit && position.legal_moves().any(|mv| !mv.is_quiet()) {
            return Ok(true);
        }
        let mut quiet = position.legal_moves().filter(|mv| mv.is_quiet());
        if plies == 0 {
            return Ok(!wins && quiet.next().is_none());
        }
        let key = u64::from(position.men(Side::White)) << 32
            | u64::from(position.men(Side::Black)) << 1
            | u64::from(wins);
        let [least, most] = self.memo.get(&key).copied().unwrap_or([0, u16::MAX]);
        if plies < least || plies >= most {
            return Ok(plies >= most);
        }
        // The winner needs one move that keeps it, and the loser one that ends it.
        let mut remains = !wins;
        while let Some(mv) = quiet.next().filter(|_| remains != wins) {
            remains = self.remains(
                &position.play_unchecked(mv).with_count(0),
                plies - 1,
                patience,
            )?;
        }
        if self.memo.len() >= MOST_REMEMBERED {
            self.memo.clear();
        }
        self.memo.insert(
            key,
            if remains {
                [least, plies]
            } else {
                [plies + 1, most]
            },
        );
        Ok(remains)
    }
}
