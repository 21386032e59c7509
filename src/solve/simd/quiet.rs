//! The steps around the kernel where quiet distances are solved.
//!
//! An exit then wins at once, draws or loses, so a position's own code can remember it: [`WON`],
//! [`SAFE`], or neither. The plain loops here are written for the compiler to vectorise.

use super::LINE;
use super::vector::Vector;
use crate::solve::code::{DRAW, Horizon, SAFE, WON, after_exit};

#[inline(always)]
pub fn take_exits<V: Vector>(codes: &mut [u8]) {
    codes.iter_mut().for_each(|code| *code = after_exit(*code));
}

#[inline(always)]
pub fn fold_exits<V: Vector>(folded: &mut [u8], exits: &[u8]) {
    // Four lines share the bits of one, and a last few lines repeat.
    for (folded, exits) in folded
        .as_chunks_mut::<LINE>()
        .0
        .iter_mut()
        .zip(exits.chunks(4 * LINE))
    {
        let lines = exits.as_chunks::<LINE>().0;
        *folded = [0; LINE];
        for (quarter, line) in lines.iter().enumerate() {
            let (draws, wins) = (1 << (2 * quarter), 2 << (2 * quarter));
            for lane in 0..LINE {
                folded[lane] |= if line[lane] == DRAW { draws } else { 0 }
                    | if line[lane] > DRAW { wins } else { 0 };
            }
        }
    }
}

#[inline(always)]
pub fn unfold_guesses<V: Vector>(values: &mut [u8], folded: &[u8]) {
    for (values, folded) in values
        .chunks_mut(4 * LINE)
        .zip(folded.as_chunks::<LINE>().0)
    {
        for (quarter, line) in values.as_chunks_mut::<LINE>().0.iter_mut().enumerate() {
            let (draws, wins) = (1 << (2 * quarter), 2 << (2 * quarter));
            for lane in 0..LINE {
                let no_win = if folded[lane] & draws != 0 {
                    SAFE
                } else {
                    DRAW
                };
                line[lane] = if folded[lane] & wins != 0 {
                    WON
                } else {
                    no_win
                };
            }
        }
    }
}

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
