//! The two sides and the 24 points.

use std::fmt;
use std::ops::Not;

use super::board;

/// One of the two players. `!side` is the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Moves first.
    White,
    /// Moves second.
    Black,
}

impl Side {
    /// White, then Black: the order of every pair of masks or hands.
    pub const BOTH: [Side; 2] = [Side::White, Side::Black];
}

impl Not for Side {
    type Output = Side;

    #[inline]
    fn not(self) -> Side {
        match self {
            Side::White => Side::Black,
            Side::Black => Side::White,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Side::White => "White",
            Side::Black => "Black",
        })
    }
}

/// A point of the board. Its number is also its bit in a mask.
///
/// Each ring runs clockwise from its top left corner:
///
/// | numbers | ring | points |
/// |---|---|---|
/// | 0 to 7 | outer | a7 d7 g7 g4 g1 d1 a1 a4 |
/// | 8 to 15 | middle | b6 d6 f6 f4 f2 d2 b2 b4 |
/// | 16 to 23 | inner | c5 d5 e5 e4 e3 d3 c3 c4 |
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(pub(super) u8);

impl Point {
    /// The point with this number, if it is below 24.
    #[inline]
    pub const fn new(index: u8) -> Option<Point> {
        if index < 24 { Some(Point(index)) } else { None }
    }

    /// The point's number, 0 to 23.
    #[inline]
    pub const fn index(self) -> u8 {
        self.0
    }

    /// The mask that holds only this point.
    #[inline]
    pub const fn mask(self) -> u32 {
        1 << self.0
    }

    /// The points of a mask, lowest number first. Bits above 23 are ignored.
    #[inline]
    pub fn in_mask(mask: u32) -> impl Iterator<Item = Point> {
        board::points(mask & board::ALL).map(|index| Point(index as u8))
    }

    /// Every point, lowest number first.
    pub fn all() -> impl Iterator<Item = Point> {
        Point::in_mask(board::ALL)
    }
}
