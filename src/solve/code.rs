//! A value as one byte, ordered by its worth to the side that has just moved.
//!
//! If the side to move wins in `2s + 1` plies the code is `1 + s`; if it loses in `2s`, `255 - s`.
//! So the best move leads to the greatest code, and 0 can stand for "no move".

use crate::{Error, Result};

/// Neither side can force a win.
pub const DRAW: u8 = 128;
/// The side to move has lost.
pub const LOST: u8 = 255;
/// A win in 253 plies. One ply earlier it would turn into a draw unseen.
pub const TOO_DEEP: u8 = 127;

/// The code of a position whose best move leads to `best`.
#[inline(always)]
pub const fn back(best: u8) -> u8 {
    !best + (best >= DRAW) as u8
}

/// Half the depth of a won or lost code. A draw gives 128 or more.
#[inline(always)]
pub const fn half_depth(code: u8) -> u8 {
    match code {
        DRAW => DRAW,
        ..DRAW => code.wrapping_sub(1),
        _ => !code,
    }
}

/// Refuses values that have reached the last depth that a byte holds.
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
            assert_eq!((code < DRAW, half_depth(code)), (plies % 2 == 1, plies / 2));
            assert_eq!(code == TOO_DEEP, plies == 253);
            code = back(code);
        }
        assert_eq!((code, back(DRAW)), (DRAW, DRAW));
    }
}
