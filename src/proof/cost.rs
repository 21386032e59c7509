//! Guessing how much a position adds to a proof. This decides a proof's size, and never its truth.
//!
//! A cost is a logarithm, in which 8 stands for twice the positions. The weights were tuned on parts
//! of Morabaraba's proof.

use super::key::{Key, Keys, Stage, army, defenders, has_ban};
use crate::Value;
use crate::game::board::{ALL, Board, points};
use crate::probe::promise_of_placement;

pub type Cost = i16;

const BLOCKADE: Cost = -300;
/// For each of the loser's men, while men are placed.
const DEFENDER: Cost = 24;
/// Look-ups under a ban are slow.
const BAN: Cost = 16;
/// For a winner with no mill to close, and again for one whose mill can be blocked.
const NO_THREAT: Cost = 24;
const NO_SURE_THREAT: Cost = 16;
const THREAT: Cost = -4;
const QUIET_PLY: Cost = 10;
const PLY_OF_DEPTH: Cost = 3;

/// Eight times the binary logarithm, roughly. It uses no floats, so that every machine agrees.
#[inline]
pub fn log(count: u32) -> Cost {
    let whole = count.max(1).ilog2();
    (8 * whole + ((u64::from(count) << 3 >> whole) as u32 & 7)) as Cost
}

/// Lines merge where the winner's men stand alike, so an army costs less the more moves lead to it,
/// and the more positions it has already.
pub fn of_army(moves: u32, positions: u32) -> Cost {
    -log(moves) - log(positions + 1)
}

/// The cost of a position with the loser to move, by the look of it.
pub fn estimate(keys: &Keys, stage: Stage, key: Key) -> Cost {
    let (board, own, other) = (keys.rules.board(), army(key), defenders(key));
    let (empty, count) = (ALL & !(own | other), |set: u32| set.count_ones() as Cost);
    let reach = board.neighbours(other) & empty;
    if stage.hands != [0, 0] {
        let promise = (promise_of_placement(board, own, other) / 16) as Cost;
        return DEFENDER * count(other) - promise - 3 * count(reach) / 2;
    }
    let flies = keys.rules.flying() && stage.men[1] == 3;
    if reach == 0 && !flies {
        return BLOCKADE;
    }
    let slides = points(reach).map(|to| (board.neighbours(1 << to) & other).count_ones());
    let threats = threats(board, own, empty) & !keys.banned_point(key);
    let is_sure = count(threats) > 1 || !flies && threats & !reach != 0;
    2 * log(if flies { 1 } else { slides.sum() })
        + NO_THREAT * Cost::from(threats == 0)
        + NO_SURE_THREAT * Cost::from(!is_sure)
        + THREAT * count(threats).min(3)
        + BAN * Cost::from(has_ban(key))
        - count(board.in_mills(own))
}

/// What a position's distance adds to its estimate.
pub fn of_distance(value: Value) -> Cost {
    match (value.plies(), value.quiet()) {
        (Some(plies), _) => PLY_OF_DEPTH * plies.min(100) as Cost,
        (None, quiet) => QUIET_PLY * quiet.unwrap_or(0).saturating_sub(1).min(30) as Cost,
    }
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
