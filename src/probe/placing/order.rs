//! Which placement to try first. This decides the search's speed, and never its result.

use super::node::Node;
use crate::game::board::Board;

/// How promising a position is for the side that has just moved.
#[inline]
pub fn promise(board: Board, after: Node) -> i32 {
    let (own, enemy, empty) = (after.other, after.mover, after.empty());
    let count = |set: u32| set.count_ones() as i32;
    let threats = count(board.closing(own) & empty);
    let dangers = count(board.closing(enemy) & empty);
    let room = count(board.neighbours(own) & empty) - count(board.neighbours(enemy) & empty);
    -100 * count(enemy) + 10 * threats + 50 * i32::from(threats > 1)
        - 70 * dangers.min(1)
        - 20 * dangers
        + 5 * room
}
