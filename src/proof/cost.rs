//! Guessing how much a position adds to a proof. This decides a proof's size, and never its truth.
//!
//! A cost is a logarithm, in which 8 stands for twice the positions.

use super::key::{Key, Keys, Stage, army, defenders};
use crate::game::board::{ALL, Board, MIDDLE_RING, points};

pub type Cost = i16;

const BLOCKADE: Cost = -300;
/// Deeper losses all count as this deep, which keeps a cost within the cover's levels.
const DEEPEST: u8 = 100;
const FEATURES: usize = 10;

/// What each feature of [`estimate`] adds, in 64ths, for each [`Phase`]. They are least-squares fits
/// to the size of the tree below positions of Morabaraba. A change alters the hashes in data/proofs.
const WITH_DEPTH: [[i32; FEATURES]; 4] = [
    [-184, 122, -65, -152, 247, 299, 234, -547, 51, 168],
    [2, 116, -57, -119, 230, 188, 57, -458, -10, 359],
    [-2, -26, 3, -106, 64, 319, 55, 0, 37, 456],
    [-193, -34, 53, 25, -15, -8, 27, 0, 15, 487],
];
const WITHOUT_DEPTH: [[i32; FEATURES]; 4] = [
    [-245, 95, -41, -50, 805, 109, 209, 131, 17, 0],
    [-169, 135, -83, -58, 583, 178, 139, 296, 48, 0],
    [-97, 189, -35, -154, 806, 500, 114, 0, 59, 0],
    [-227, -10, 61, -3, 145, 28, 15, 0, 1, 0],
];

/// How the loser moves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    EarlyPlacing,
    LatePlacing,
    Sliding,
    Flying,
}

impl Phase {
    fn of(keys: &Keys, stage: Stage) -> Phase {
        match stage.hands[1] {
            4.. => Phase::EarlyPlacing,
            1.. => Phase::LatePlacing,
            _ if keys.rules.flying() && stage.men[1] == 3 => Phase::Flying,
            _ => Phase::Sliding,
        }
    }
}

/// Eight times the binary logarithm, roughly. It uses no floats, so that every machine agrees.
#[inline]
pub fn log(count: u32) -> Cost {
    let whole = count.max(1).ilog2();
    (8 * whole + ((u64::from(count) << 3 >> whole) as u32 & 7)) as Cost
}

/// Lines merge where the winner's men stand alike, so an army costs less the more moves lead to it,
/// and the more positions it has already. That matters little while the army still grows.
pub fn of_army(stage: Stage, moves: u32, positions: u32) -> Cost {
    -(log(moves) + log(positions + 1)) / if stage.hands[1] > 0 { 4 } else { 1 }
}

/// The cost of a position with the loser to move, by the look of it and by its depth.
pub fn estimate(keys: &Keys, stage: Stage, key: Key, depth: Option<u8>) -> Cost {
    let (board, own, other) = (keys.rules.board(), army(key), defenders(key));
    let (phase, empty) = (Phase::of(keys, stage), ALL & !(own | other));
    let (steps, other_threats) = match phase {
        Phase::Sliding => (slides(board, other, empty), threats(board, other, empty)),
        Phase::Flying => (3 * empty.count_ones(), board.closing(other) & empty),
        _ => (empty.count_ones(), board.closing(other) & empty),
    };
    if steps == 0 {
        return BLOCKADE;
    }
    let own_threats = match stage.hands[0] {
        0 => threats(board, own, empty) & !keys.banned_point(key),
        _ => board.closing(own) & empty,
    };
    let further_captures = board.removable(own).count_ones().saturating_sub(1);
    let (mobile, count) = (board.neighbours(empty), |set: u32| set.count_ones() as i32);
    let features: [i32; FEATURES] = [
        count(own_threats),
        count(board.in_mills(own)),
        count(board.in_mills(own) & mobile),
        count(own & MIDDLE_RING),
        count(other_threats),
        count(other & mobile),
        count(other & MIDDLE_RING),
        count(other),
        log(steps + other_threats.count_ones() * further_captures).into(),
        depth.unwrap_or(0).min(DEEPEST).into(),
    ];
    let weights = match depth {
        Some(_) => WITH_DEPTH[phase as usize],
        None => WITHOUT_DEPTH[phase as usize],
    };
    let terms = features.into_iter().zip(weights);
    (terms.map(|(size, weight)| size * weight).sum::<i32>() / 64) as Cost
}

/// What a position's quiet distance adds to an estimate that had no depth.
pub fn of_quiet_distance(plies: u16) -> Cost {
    log(plies.into()) / 2
}

fn slides(board: Board, men: u32, empty: u32) -> u32 {
    let movers = |to: u32| (board.neighbours(1 << to) & men).count_ones();
    points(board.neighbours(men) & empty).map(movers).sum()
}

/// The empty points where a slide closes a mill.
fn threats(board: Board, men: u32, empty: u32) -> u32 {
    let closes = |&to: &u32| {
        let mut movers = points(board.neighbours(1 << to) & men);
        movers.any(|from| board.closing(men & !(1 << from)) & 1 << to != 0)
    };
    points(board.closing(men) & empty)
        .filter(closes)
        .map(|to| 1 << to)
        .sum()
}
