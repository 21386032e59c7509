//! Moves, and the generator of a position's legal moves.

use std::fmt;
use std::iter::FusedIterator;
use std::str::FromStr;

use super::board::Board;
use super::{Notation, Point, Position};
use crate::{Error, Result};

/// Stands for an absent point. Its bit lies outside the board.
const NONE: u8 = 24;

/// A whole ply (`d6`, `d6xa1`, `d6-d5`, `d6-d5xa1`), or the capture that ends one (`xa1`).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    from: u8,
    to: u8,
    capture: u8,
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

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Notation::Grid.format_move(*self))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Move> {
        Notation::Grid.parse_move(text)
    }
}

#[inline]
fn mask(index: u8) -> u32 {
    1 << index & super::board::ALL
}

#[inline]
fn pop_lowest(set: &mut u32) -> u8 {
    let lowest = set.trailing_zeros() as u8;
    *set &= *set - 1;
    lowest
}

/// The legal moves of a position, made one at a time without allocating.
#[derive(Clone, Debug)]
pub struct Moves {
    board: Board,
    own: u32,
    empty: u32,
    removable: u32,
    flies: bool,
    ban: Option<Move>,
    /// The men still to try; bit `NONE` is the hand.
    sources: u32,
    from: u8,
    /// Where the man on `from` has still to go, and which of those points earn a capture.
    targets: u32,
    capturing: u32,
    to: u8,
    /// The men still to take after `from`-`to`.
    captures: u32,
}

impl Moves {
    #[inline]
    pub(super) fn new(position: &Position) -> Moves {
        let (side, board) = (position.turn(), position.rules().board());
        let own = position.men(side);
        let removable = board.removable(position.men(!side));
        let (sources, captures) = if position.capture_pending() {
            (0, removable)
        } else if position.total_men(side) < 3 {
            (0, 0)
        } else {
            let hand = u32::from(position.hand(side) > 0) << NONE;
            (
                if position.may_slide() {
                    own | hand
                } else {
                    hand
                },
                0,
            )
        };
        Moves {
            board,
            own,
            empty: position.empty(),
            removable,
            flies: position.may_fly(),
            ban: position.ban(side),
            sources,
            from: NONE,
            targets: 0,
            capturing: 0,
            to: NONE,
            captures,
        }
    }

    /// Turns to the next man, or the hand; false when there is none.
    #[inline]
    fn next_source(&mut self) -> bool {
        if self.sources == 0 {
            return false;
        }
        self.from = pop_lowest(&mut self.sources);
        let man = mask(self.from);
        let closing = self.board.closing(self.own & !man);
        self.targets = self.empty;
        if man != 0 && !self.flies {
            self.targets &= self.board.neighbours(man);
        }
        if let Some(ban) = self.ban.filter(|ban| ban.from == self.from) {
            self.targets &= !(mask(ban.to) & closing);
        }
        self.capturing = if self.removable == 0 { 0 } else { closing };
        true
    }
}

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        if self.captures == 0 {
            while self.targets == 0 {
                if !self.next_source() {
                    return None;
                }
            }
            self.to = pop_lowest(&mut self.targets);
            if self.capturing & mask(self.to) == 0 {
                return Some(Move {
                    from: self.from,
                    to: self.to,
                    capture: NONE,
                });
            }
            self.captures = self.removable;
        }
        let capture = pop_lowest(&mut self.captures);
        Some(Move {
            from: self.from,
            to: self.to,
            capture,
        })
    }

    fn count(mut self) -> usize {
        let mut count = self.captures.count_ones();
        loop {
            count += (self.targets & !self.capturing).count_ones()
                + (self.targets & self.capturing).count_ones() * self.removable.count_ones();
            if !self.next_source() {
                return count as usize;
            }
        }
    }
}

impl FusedIterator for Moves {}
