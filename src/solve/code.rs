//! A value as one byte, ordered by its worth to the side that has just moved.
//!
//! A win of `s` steps is `1 + s` and a loss `255 - s`. So the best move leads to the greatest code,
//! and 0 can stand for "no move". A step is one ply of a quiet distance, or two of a depth.

use crate::game::RuleSet;
use crate::index::TableId;
use crate::{Distance, Error, Result};

/// Neither side can force a win.
pub const DRAW: u8 = 128;
/// The side to move has lost, or loses with no quiet ply to come.
pub const LOST: u8 = 255;
/// The side to move wins in no steps.
pub const WON: u8 = 1;
/// With depths: a win in 253 plies. One ply earlier it would turn into a draw unseen.
pub const TOO_DEEP: u8 = 127;
/// With quiet distances, while a table is being solved: a draw so far, which an exit secures.
pub const SAFE: u8 = 127;
/// The greatest quiet distance that has a code. It stands for the greater ones too.
const MOST_QUIET_STEPS: u8 = 125;

/// With depths, the code of a position whose best move leads to `best`.
#[inline(always)]
pub const fn back(best: u8) -> u8 {
    !best + (best >= DRAW) as u8
}

/// With quiet distances, the code of a position whose best move is an exit that leads to `best`.
#[inline(always)]
pub const fn after_exit(best: u8) -> u8 {
    match best {
        DRAW => DRAW,
        ..DRAW => LOST,
        _ => WON,
    }
}

/// The steps of a won or lost code. A draw gives 128 or more.
#[inline(always)]
pub const fn steps(code: u8) -> u8 {
    match code {
        DRAW => DRAW,
        ..DRAW => code.wrapping_sub(1),
        _ => !code,
    }
}

/// How far the quiet distances of one table go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Horizon {
    /// The greatest distance that has a code of its own.
    pub steps: u8,
    /// Whether a clock makes the greater ones draws. If not, they share that code.
    pub is_clock: bool,
}

impl Horizon {
    /// The code of a position whose best move is a quiet one that leads to `best`.
    #[inline(always)]
    pub fn back(self, best: u8) -> u8 {
        let (last_win, last_loss) = (WON + self.steps, LOST - self.steps);
        let (far_win, far_loss) = if self.is_clock {
            (DRAW, DRAW)
        } else {
            (last_win, last_loss)
        };
        let (win, loss) = (1_u8.wrapping_sub(best), !best);
        let win = if win <= last_win { win } else { far_win };
        let loss = if loss >= last_loss { loss } else { far_loss };
        let no_win = if best < SAFE { loss } else { DRAW };
        if best > DRAW { win } else { no_win }
    }

    /// Whether a finished code may stand for a greater distance than its own.
    #[inline(always)]
    pub fn hides_distance(self, code: u8) -> bool {
        !self.is_clock & ((code == WON + self.steps) | (code == LOST - self.steps))
    }
}

/// What the steps of one table's codes count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The way to the end of the game.
    Depth,
    /// The way to the next exit: a placement or a capture.
    Quiet(Horizon),
}

impl Scale {
    /// The scale of a table's distances.
    pub fn of(rules: RuleSet, table: TableId, distance: Distance) -> Scale {
        let limit = rules.clock_limit(table.totals());
        match distance {
            Distance::End => Scale::Depth,
            Distance::Capture => Scale::Quiet(Horizon {
                steps: limit.map_or(MOST_QUIET_STEPS, |limit| limit - 1),
                is_clock: limit.is_some(),
            }),
        }
    }

    /// The code of a position whose best move is a quiet one that leads to `best`.
    #[inline(always)]
    pub fn after_quiet(self, best: u8) -> u8 {
        match self {
            Scale::Depth => back(best),
            Scale::Quiet(horizon) => horizon.back(best),
        }
    }

    /// The code of a position whose best move is an exit that leads to `best`.
    #[inline(always)]
    pub fn after_exit(self, best: u8) -> u8 {
        match self {
            Scale::Depth => back(best),
            Scale::Quiet(_) => after_exit(best),
        }
    }

    /// The code of a position, given where its best quiet move and its best exit lead.
    #[inline(always)]
    pub fn after_best(self, quiet: u8, exit: u8) -> u8 {
        self.after_quiet(quiet).min(self.after_exit(exit))
    }
}

/// Refuses values that have reached the last distance that a byte holds.
pub fn refuse_overflow(overflowed: bool) -> Result<()> {
    if overflowed {
        let reason = "a win takes 253 plies or more, which this mlyn cannot store; \
                      choose other rules or fewer men";
        return Err(Error::Limit(reason.into()));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_step_back_adds_one_ply_until_the_byte_is_full() {
        let mut code = back(0);
        for plies in 0..=253 {
            assert_eq!((code < DRAW, steps(code)), (plies % 2 == 1, plies / 2));
            assert_eq!(code == TOO_DEEP, plies == 253);
            code = back(code);
        }
        assert_eq!((code, back(DRAW)), (DRAW, DRAW));
    }

    #[test]
    fn quiet_distances_count_every_ply_up_to_the_horizon() {
        for (most, is_clock) in [(1, true), (119, true), (MOST_QUIET_STEPS, false)] {
            let horizon = Horizon {
                steps: most,
                is_clock,
            };
            assert_eq!(
                [0, SAFE, DRAW].map(|best| horizon.back(best)),
                [LOST, DRAW, DRAW]
            );
            for first in [WON, LOST] {
                let mut code = first;
                for plies in 0..=u8::MAX {
                    let wins = (first == WON) == (plies % 2 == 0);
                    match plies > most && is_clock {
                        true => assert_eq!(code, DRAW),
                        false => assert_eq!((code < DRAW, steps(code)), (wins, plies.min(most))),
                    }
                    assert_eq!(horizon.hides_distance(code), !is_clock && plies >= most);
                    code = horizon.back(code);
                }
            }
        }
    }
}
