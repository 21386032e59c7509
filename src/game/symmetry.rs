//! The changes of view that keep a position's value.

use super::{Move, Point, Position};

/// One of the board's 16 symmetries: a mirror, quarter turns, and swapping outer and inner rings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    /// All 16, the identity first.
    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..16).map(Symmetry)
    }

    /// The image of a set of points.
    pub fn of_mask(self, mask: u32) -> u32 {
        let (quarter_turns, mirror, swap) = (self.0 & 3, self.0 & 4 != 0, self.0 & 8 != 0);
        let [outer, middle, inner, _] = mask.to_le_bytes().map(|ring| {
            let ring = if mirror {
                ring.reverse_bits().rotate_left(1)
            } else {
                ring
            };
            ring.rotate_left(2 * u32::from(quarter_turns))
        });
        u32::from_le_bytes(if swap {
            [inner, middle, outer, 0]
        } else {
            [outer, middle, inner, 0]
        })
    }

    /// The image of a point.
    pub fn of_point(self, point: Point) -> Point {
        Point(self.of_mask(point.mask()).trailing_zeros() as u8)
    }

    /// The image of a move.
    pub fn of_move(self, mv: Move) -> Move {
        mv.map(|point| self.of_point(point))
    }

    /// The image of a position.
    pub fn of_position(self, position: &Position) -> Position {
        Position {
            men: position.men.map(|men| self.of_mask(men)),
            bans: position.bans.map(|ban| ban.map(|ban| self.of_move(ban))),
            ..*position
        }
    }
}

impl Position {
    /// The position under each of the board's 16 symmetries, itself first. Some may be equal.
    pub fn images(&self) -> impl Iterator<Item = Position> + use<> {
        let position = *self;
        Symmetry::all().map(move |symmetry| symmetry.of_position(&position))
    }

    /// The one image that stands for all 16, so that symmetric positions compare equal.
    #[must_use]
    pub fn canonical(&self) -> Position {
        self.images()
            .min_by_key(|image| (image.men, image.bans))
            .unwrap_or(*self)
    }

    /// The same position with the colours exchanged, the turn included.
    #[must_use]
    pub fn with_colours_swapped(&self) -> Position {
        let mut swapped = Position {
            turn: !self.turn,
            ..*self
        };
        swapped.men.reverse();
        swapped.hands.reverse();
        swapped.bans.reverse();
        swapped
    }
}
