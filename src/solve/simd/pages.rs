//! Turning codes into the contents of pages and back, and counting them.
//!
//! The plain loops here are written for the compiler to vectorise.

use super::vector::{LINE, Vector};
use crate::solve::code::{DRAW, LOST, WON, steps};

/// How many codes are handled at a time, so that every step finds them in the nearest cache.
const BATCH: usize = 2048;
const WIN: u8 = 1;
const LOSS: u8 = 2;

#[inline(always)]
pub fn pack_outcomes<V: Vector>(codes: &[u8], outcomes: &mut [u8]) {
    let mut spread = [0; BATCH];
    for (codes, outcomes) in codes.chunks(BATCH).zip(outcomes.chunks_mut(BATCH / 4)) {
        let spread = &mut spread[..codes.len()];
        for (outcome, &code) in spread.iter_mut().zip(codes) {
            *outcome = WIN * u8::from(code < DRAW) + LOSS * u8::from(code > DRAW);
        }
        for (byte, &four) in outcomes.iter_mut().zip(spread.as_chunks().0) {
            *byte = (u32::from_le_bytes(four).wrapping_mul(0x0104_1040) >> 24) as u8;
        }
    }
}

#[inline(always)]
pub fn pack_steps<V: Vector>(codes: &[u8], list: &mut [u8]) -> usize {
    let (mut decided, mut spread) = (0, [0; BATCH]);
    for codes in codes.chunks(BATCH) {
        let spread = &mut spread[..codes.len()];
        for (step, &code) in spread.iter_mut().zip(codes) {
            *step = steps(code);
        }
        for line in spread.as_chunks().0 {
            decided += V::compress(line, &mut list[decided..].as_chunks_mut().0[0]);
        }
    }
    decided
}

#[inline(always)]
fn spread_outcomes(spread: &mut [u8], outcomes: &[u8]) {
    for (four, &byte) in spread.as_chunks_mut().0.iter_mut().zip(outcomes) {
        let byte = u32::from(byte);
        let pairs = byte | byte << 12;
        *four = ((pairs | pairs << 6) & 0x0303_0303).to_le_bytes();
    }
}

#[inline(always)]
pub fn unpack_outcomes<V: Vector>(codes: &mut [u8], outcomes: &[u8]) {
    for (codes, outcomes) in codes.chunks_mut(BATCH).zip(outcomes.chunks(BATCH / 4)) {
        spread_outcomes(codes, outcomes);
        for code in codes {
            let no_win = if *code == LOSS { LOST } else { DRAW };
            *code = if *code == WIN { WON } else { no_win };
        }
    }
}

#[inline(always)]
pub fn unpack<V: Vector>(codes: &mut [u8], outcomes: &[u8], mut halves: &[u8]) {
    let mut marks = [0; BATCH];
    for (codes, outcomes) in codes.chunks_mut(BATCH).zip(outcomes.chunks(BATCH / 4)) {
        let marks = &mut marks[..(4 * outcomes.len()).next_multiple_of(LINE)];
        spread_outcomes(marks, outcomes);
        // Now a win is 0, a loss 1, and a draw has its top bit set.
        for mark in &mut *marks {
            *mark = mark.wrapping_sub(WIN);
        }
        for (line, marks) in codes.as_chunks_mut().0.iter_mut().zip(marks.as_chunks().0) {
            let used = match halves.first_chunk() {
                Some(packed) => V::expand(packed, marks, line),
                None => {
                    let mut last = [0; LINE];
                    last[..halves.len()].copy_from_slice(halves);
                    V::expand(&last, marks, line)
                }
            };
            halves = halves.get(used..).unwrap_or(&[]);
        }
        for (code, &mark) in codes.iter_mut().zip(&*marks) {
            let decided = if mark == 0 {
                code.wrapping_add(1)
            } else {
                !*code
            };
            *code = if mark < DRAW { decided } else { DRAW };
        }
    }
}

/// What a run of codes holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct CodeCounts {
    /// How many are wins for the side to move.
    pub wins: u64,
    /// How many are losses.
    pub losses: u64,
    /// The steps of both, added up.
    pub steps: u64,
    /// The most steps of a win.
    pub longest_win: Option<u16>,
    /// The most steps of a loss.
    pub longest_loss: Option<u16>,
}

#[inline(always)]
pub fn tally<V: Vector>(codes: &[u8]) -> CodeCounts {
    let (lines, rest) = codes.as_chunks::<LINE>();
    let mut last = [DRAW; LINE];
    last[..rest.len()].copy_from_slice(rest);
    let mut tally = CodeCounts::default();
    let (mut win_code, mut loss_code) = ([0_i8; LINE], [0_i8; LINE]);
    // The lanes' narrow counters hold this many lines.
    for lines in lines.chunks(255).chain([&[last][..]]) {
        let (mut wins, mut losses) = ([0_u8; LINE], [0_u8; LINE]);
        let mut sums = [0_u16; LINE];
        for line in lines {
            for lane in 0..LINE {
                let code = line[lane];
                wins[lane] = wins[lane].wrapping_add(u8::from(code < DRAW));
                losses[lane] = losses[lane].wrapping_add(u8::from(code > DRAW));
                sums[lane] = sums[lane].wrapping_add(u16::from(steps(code) % DRAW));
                // As signed bytes only wins are positive; negated, only losses are.
                win_code[lane] = win_code[lane].max(code as i8);
                loss_code[lane] = loss_code[lane].max(code.wrapping_neg() as i8);
            }
        }
        for lane in 0..LINE {
            tally.wins += u64::from(wins[lane]);
            tally.losses += u64::from(losses[lane]);
            tally.steps += u64::from(sums[lane]);
        }
    }
    let most = |codes: [i8; LINE]| (codes.into_iter().fold(0, i8::max) as u16).checked_sub(1);
    tally.longest_win = most(win_code);
    tally.longest_loss = most(loss_code);
    tally
}
