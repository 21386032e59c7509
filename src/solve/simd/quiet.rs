//! The steps around the kernel where quiet distances are solved.
//!
//! An exit then wins at once, draws or loses, so a position's own code can remember it: [`WON`],
//! [`SAFE`], or neither. The plain loops here are written for the compiler to vectorise.

use super::vector::Vector;
use crate::solve::code::{DRAW, Horizon, SAFE, WON};

#[inline(always)]
pub fn guess_in_place<V: Vector>(exits: &mut [u8]) {
    for exit in exits {
        let no_win = if *exit == DRAW { SAFE } else { DRAW };
        *exit = if *exit > DRAW { WON } else { no_win };
    }
}

#[inline(always)]
pub fn step_back<V: Vector>(best: &mut [u8], old: &[u8], horizon: Horizon) {
    for (best, &old) in best.iter_mut().zip(old) {
        // A win or a safe draw is never given up.
        *best = horizon
            .back(*best)
            .min(if old < DRAW { old } else { u8::MAX });
    }
}

#[inline(always)]
pub fn conclude<V: Vector>(codes: &mut [u8], horizon: Horizon) -> bool {
    let mut hidden = 0;
    for code in codes {
        *code = if *code == SAFE { DRAW } else { *code };
        hidden |= u8::from(horizon.hides_distance(*code));
    }
    hidden != 0
}
