//! A position while placing, cut down to what its outcome depends on.

use crate::game::board::{ALL, Board, points};
use crate::index::TableId;
use crate::index::symmetry::{SYMMETRIES, image};
use crate::{Move, Point, Position, Rules, Side};

/// With more men than this on the board, play seldom reaches two images of one position.
const MOST_MEN_FOR_IMAGES: u32 = 9;

/// The men and the hands, the mover's first. No ban or count outlives a placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub mover: u32,
    pub other: u32,
    pub hands: [u8; 2],
}

impl Node {
    pub fn of(position: &Position) -> Node {
        let (mover, other) = (position.turn(), !position.turn());
        Node {
            mover: position.men(mover),
            other: position.men(other),
            hands: [position.hand(mover), position.hand(other)],
        }
    }

    /// The position, with White to move.
    pub fn position(self, rules: Rules) -> Position {
        Position::builder(rules)
            .men(Side::White, self.mover)
            .men(Side::Black, self.other)
            .hand(Side::White, self.hands[0])
            .hand(Side::Black, self.hands[1])
            .build_unchecked()
    }

    #[inline]
    pub fn empty(self) -> u32 {
        ALL & !(self.mover | self.other)
    }

    /// How many men are still to be placed.
    #[inline]
    pub fn placements(self) -> u8 {
        self.hands[0] + self.hands[1]
    }

    /// Its table, unless the mover has fewer than three men.
    #[inline]
    pub fn table(self) -> Option<TableId> {
        let [mover, other] = [self.mover, self.other].map(|men| men.count_ones() as u8);
        TableId::new(mover, other, self.hands[0], self.hands[1])
    }

    /// After placing on the point `to` and taking the man on `taken`, both as masks.
    #[inline]
    fn after(self, to: u32, taken: u32) -> Node {
        Node {
            mover: self.other ^ taken,
            other: self.mover | to,
            hands: [self.hands[1], self.hands[0] - 1],
        }
    }

    /// Every position that a placement leads to, the captures first.
    #[inline]
    pub fn for_each_successor(self, board: Board, mut visit: impl FnMut(Node)) {
        let removable = board.removable(self.other);
        let closing = board.closing(self.mover) & self.empty();
        let capturing = if removable == 0 { 0 } else { closing };
        for to in points(capturing) {
            points(removable).for_each(|man| visit(self.after(1 << to, 1 << man)));
        }
        points(self.empty() & !capturing).for_each(|to| visit(self.after(1 << to, 0)));
    }

    /// The placement that leads to `next`.
    pub fn move_to(self, next: Node) -> Option<Move> {
        let placed = Move::place(Point::in_mask(next.other ^ self.mover).next()?);
        Some(Point::in_mask(next.mover ^ self.other).fold(placed, Move::with_capture))
    }

    /// 56 bits that only this position and its images can have.
    #[inline]
    pub fn key(self) -> u64 {
        let join = |mover: u32, other: u32| u64::from(mover) << 24 | u64::from(other);
        let mut men = join(self.mover, self.other);
        if men.count_ones() <= MOST_MEN_FOR_IMAGES {
            let images = (1..SYMMETRIES).map(|s| join(image(s, self.mover), image(s, self.other)));
            men = images.fold(men, u64::min);
        }
        u64::from(self.hands[0]) << 52 | u64::from(self.hands[1]) << 48 | men
    }
}
