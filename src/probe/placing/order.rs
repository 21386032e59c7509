//! Which placement to try first. This decides the search's speed, and never its result.

use super::node::Node;
use crate::game::board::{Board, MIDDLE_RING, points};
use crate::index::MOST_MEN;

const CORNERS: u32 = 0x55_5555;
const FEATURES: usize = 11;

/// What each of [`features`] adds for the side that has just moved, and for the side to move. They
/// were fitted to the outcomes of searched positions, and then tuned for the fewest visits.
const WEIGHTS: [[i16; FEATURES]; 2] = [
    [48, 52, 66, 7, 8, 5, 5, 6, 6, 7, 38],
    [-20, -65, -79, -13, -11, -9, -10, -6, -6, -8, -15],
];
/// Taking the man just placed leads to one position wherever it stood, which merges many lines.
const TAKES_LAST_MAN: i32 = 120;
/// For a point where placing has always served of late.
const MOST_FOR_HISTORY: i32 = 80;
const HISTORY_ONE: i32 = 1 << 10;
/// The history forgets one part in two to this power at each success.
const HISTORY_DECAY: u32 = 5;
const STAGES: usize = 2 * MOST_MEN as usize + 2;

/// What one thread has learnt of good placements, by the number still to be made.
pub struct Orderer {
    board: Board,
    history: [[i32; 24]; STAGES],
    /// The point of each placement on the way to the position in hand.
    placed: [u32; STAGES],
}

impl Orderer {
    pub fn new(board: Board) -> Orderer {
        Orderer {
            board,
            history: [[0; 24]; STAGES],
            placed: [u32::MAX; STAGES],
        }
    }

    /// How promising the placement from `node` to `after` is.
    #[inline]
    pub fn promise(&self, node: Node, after: Node) -> i32 {
        let stage = usize::from(node.placements());
        let (to, taken) = (after.other ^ node.mover, after.mover ^ node.other);
        let history = self.history[stage][to.trailing_zeros() as usize];
        evaluate(self.board, after)
            + TAKES_LAST_MAN * i32::from(taken == self.placed[stage + 1])
            + MOST_FOR_HISTORY * history / HISTORY_ONE
    }

    /// Notes that the search goes on from `node` to `after`.
    #[inline]
    pub fn enter(&mut self, node: Node, after: Node) {
        self.placed[usize::from(node.placements())] = after.other ^ node.mover;
    }

    /// Notes that the placement from `node` to `after` reached its goal.
    #[inline]
    pub fn reward(&mut self, node: Node, after: Node) {
        let (to, history) = (
            after.other ^ node.mover,
            &mut self.history[usize::from(node.placements())],
        );
        for point in points(node.empty()) {
            let share = &mut history[point as usize];
            *share += (HISTORY_ONE * i32::from(to == 1 << point) - *share) >> HISTORY_DECAY;
        }
    }
}

/// One side's men, threats, room and good points.
#[inline]
fn features(board: Board, men: u32, empty: u32, enemy: u32) -> [i16; FEATURES] {
    let count = |set: u32| set.count_ones() as i16;
    let several = |set: u32| i16::from(set & set.wrapping_sub(1) != 0);
    let closing = board.closing(men) & empty;
    let [first, second, across] = board.pairing(men, empty);
    let room = board.neighbours(men) & empty;
    [
        count(men),
        i16::from(closing != 0),
        several(closing),
        i16::from(first & second | (first | second) & across != 0),
        count(first | second | across),
        count(room),
        count(room & !board.neighbours(enemy)),
        count(board.neighbours(empty) & men),
        count(men & MIDDLE_RING),
        count(men & CORNERS),
        i16::from(closing != 0 && board.closing(enemy) & empty == 0),
    ]
}

/// How good a position looks for the side that has just moved.
#[inline]
fn evaluate(board: Board, after: Node) -> i32 {
    let own = features(board, after.other, after.empty(), after.mover);
    let enemy = features(board, after.mover, after.empty(), after.other);
    let terms = (0..FEATURES).map(|at| own[at] * WEIGHTS[0][at] + enemy[at] * WEIGHTS[1][at]);
    terms.sum::<i16>().into()
}
