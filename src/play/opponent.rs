//! What a fallible opponent is expected to play.
//!
//! It has no tables. It searches a few plies, how many is not known, and mostly picks what then
//! looks best.

use super::lookahead::impressions;
use crate::{Move, Position};

/// The deepest that it searches.
const DEPTH: u16 = 6;
/// It goes no deeper once it has visited this many positions, so it sees further down narrow lines.
const NODES: u64 = 600;
/// A move is half as likely for each this much that it looks worse than the best.
const HALVING: i32 = 5;
/// One that looks this much worse is played only by carelessness.
const MARGIN: i32 = 25;
/// The chance that it plays any move at all.
const CARELESSNESS: f64 = 0.03;

/// Each legal move with the chance that it is played, and the positions visited to say so.
pub(super) fn likelihoods(position: &Position) -> (Vec<(Move, f64)>, u64) {
    let (lists, nodes) = impressions(position, DEPTH, NODES, MARGIN);
    let by_accident = CARELESSNESS / position.legal_moves().count() as f64;
    let mut moves: Vec<(Move, f64)> = position.legal_moves().map(|mv| (mv, by_accident)).collect();
    // A depth is as likely as it is deep.
    let all_depths: usize = (1..=lists.len()).sum();
    for (depth, scored) in (1u32..).zip(&lists) {
        let appeal = |&(_, points): &(Move, i32)| match scored[0].1 - points {
            MARGIN.. => 0.0,
            behind => 1.0 / f64::from(1 << (behind / HALVING)),
        };
        let part = (1.0 - CARELESSNESS) * f64::from(depth) / all_depths as f64;
        let unit = part / scored.iter().map(appeal).sum::<f64>();
        for (mv, likelihood) in &mut moves {
            *likelihood += unit * scored.iter().find(|(own, _)| own == mv).map_or(0.0, appeal);
        }
    }
    (moves, nodes)
}
