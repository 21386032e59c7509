//! Moves.

use super::point::Point;

/// Stands for an absent point. Its bit lies outside the board.
pub(super) const NONE: u8 = 24;

/// A whole ply (`d6`, `d6xa1`, `d6-d5`, `d6-d5xa1`), or the capture that ends one (`xa1`).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    pub(super) from: u8,
    pub(super) to: u8,
    pub(super) capture: u8,
}

impl Move {
    /// Places a man from the hand.
    #[inline]
    pub const fn place(to: Point) -> Move {
        Move {
            from: NONE,
            to: to.0,
            capture: NONE,
        }
    }

    /// Slides or flies a man.
    #[inline]
    pub const fn slide(from: Point, to: Point) -> Move {
        Move {
            from: from.0,
            to: to.0,
            capture: NONE,
        }
    }

    /// Takes a man in a position whose capture is pending.
    #[inline]
    pub const fn take(capture: Point) -> Move {
        Move {
            from: NONE,
            to: NONE,
            capture: capture.0,
        }
    }

    /// This move, taking the man on `capture`.
    #[inline]
    #[must_use]
    pub const fn with_capture(self, capture: Point) -> Move {
        Move {
            capture: capture.0,
            ..self
        }
    }

    /// The placement, slide or flight without its capture; `None` for a lone capture.
    #[inline]
    pub fn without_capture(self) -> Option<Move> {
        self.to().map(|_| Move {
            capture: NONE,
            ..self
        })
    }

    /// The point that the man leaves; `None` for a placement or a lone capture.
    #[inline]
    pub const fn from(self) -> Option<Point> {
        Point::new(self.from)
    }

    /// The point that the man lands on; `None` for a lone capture.
    #[inline]
    pub const fn to(self) -> Option<Point> {
        Point::new(self.to)
    }

    /// The point of the man that is taken.
    #[inline]
    pub const fn capture(self) -> Option<Point> {
        Point::new(self.capture)
    }

    /// Whether it neither places nor takes a man, so that a clock counts it.
    #[inline]
    pub const fn is_quiet(self) -> bool {
        self.from != NONE && self.capture == NONE
    }

    /// The masks of `from`, `to` and `capture`; 0 for each that is absent.
    #[inline]
    pub(crate) fn masks(self) -> [u32; 3] {
        [mask(self.from), mask(self.to), mask(self.capture)]
    }

    /// This move with each of its points replaced.
    pub(super) fn map(self, image: impl Fn(Point) -> Point) -> Move {
        let image = |index| Point::new(index).map_or(NONE, |point| image(point).0);
        Move {
            from: image(self.from),
            to: image(self.to),
            capture: image(self.capture),
        }
    }
}

#[inline]
pub(super) fn mask(index: u8) -> u32 {
    1 << index & super::board::ALL
}
