//! Sets of points as 24-bit masks.
//!
//! Bits 0 to 7 are the outer ring, 8 to 15 the middle and 16 to 23 the inner. Each ring runs
//! clockwise from its top left corner, so even bits are corners.

/// Every point.
pub const ALL: u32 = 0xFF_FFFF;
/// The points of the middle ring, which have the most neighbours.
pub const MIDDLE_RING: u32 = 0x00_FF00;
/// Multiplying a ring's points by this repeats them on all three rings.
const EVERY_RING: u32 = 0x01_0101;
const MIDPOINTS: u32 = 0xAA * EVERY_RING;

/// The numbers of the points in `set`, lowest first.
#[inline]
pub fn points(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let point = set.trailing_zeros();
        set &= set.checked_sub(1)?;
        Some(point)
    })
}

/// Each point moved one step clockwise on its ring.
#[inline]
pub const fn clockwise(set: u32) -> u32 {
    (set << 1 & 0xFE_FEFE) | (set >> 7 & 0x01_0101)
}

/// Each point moved one step anticlockwise on its ring.
#[inline]
pub const fn anticlockwise(set: u32) -> u32 {
    (set >> 1 & 0x7F_7F7F) | (set << 7 & 0x80_8080)
}

/// The men that stand in a mill along a ring.
#[inline]
pub const fn in_ring_mills(men: u32) -> u32 {
    let centres = men & clockwise(men) & anticlockwise(men) & MIDPOINTS;
    centres | clockwise(centres) | anticlockwise(centres)
}

/// The men that a capture may take, given those that stand in mills: they are safe unless all do.
#[inline]
pub const fn takeable(men: u32, in_mills: u32) -> u32 {
    if in_mills == men {
        men
    } else {
        men & !in_mills
    }
}

/// The lines drawn on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    spokes: u32,
}

impl Board {
    /// The board with or without lines between the rings' corners.
    pub const fn new(diagonals: bool) -> Board {
        let spokes = if diagonals { 0xFF } else { 0xAA };
        Board { spokes }
    }

    /// The points of one ring that a line joins to the other rings.
    #[inline]
    pub const fn spokes(self) -> u32 {
        self.spokes
    }

    /// Every line of three points.
    pub fn lines(self) -> impl Iterator<Item = u32> {
        let sides = points(MIDPOINTS).map(|centre| 1 << centre);
        let sides = sides.map(|centre| centre | clockwise(centre) | anticlockwise(centre));
        sides.chain(points(self.spokes).map(|point| EVERY_RING << point))
    }

    /// The men that stand in a mill.
    #[inline]
    pub const fn in_mills(self, men: u32) -> u32 {
        in_ring_mills(men) | ((men & men >> 8 & men >> 16 & self.spokes) * EVERY_RING)
    }

    /// The points, empty or not, on a line whose other two points are among `men`.
    #[inline]
    pub const fn closing(self, men: u32) -> u32 {
        let (after, before) = (clockwise(men), anticlockwise(men));
        let centres = men & MIDPOINTS;
        let on_rings = (after & before & MIDPOINTS)
            | clockwise(centres & after)
            | anticlockwise(centres & before);
        let (outer, middle, inner) = (men & self.spokes, men >> 8 & self.spokes, men >> 16);
        on_rings | (middle & inner) | (outer & inner) << 8 | (outer & middle) << 16
    }

    /// The empty points on a line with one of `men` and another empty point: for each of a corner's
    /// two sides, and across the rings. A midpoint's side counts as the first.
    #[inline]
    pub const fn pairing(self, men: u32, empty: u32) -> [u32; 3] {
        let (after, before) = (clockwise(men), anticlockwise(men));
        let (free_after, free_before) = (clockwise(empty), anticlockwise(empty));
        let centres = (after & free_before | free_after & before) & MIDPOINTS;
        let first = centres | clockwise((men & free_after | empty & after) & MIDPOINTS);
        let second = anticlockwise((men & free_before | empty & before) & MIDPOINTS);
        let taken = ALL & !(men | empty);
        let open = (men | men >> 8 | men >> 16) & !(taken | taken >> 8 | taken >> 16) & self.spokes;
        [first & empty, second & empty, (open * EVERY_RING) & empty]
    }

    /// The men that a capture may take.
    #[inline]
    pub const fn removable(self, men: u32) -> u32 {
        takeable(men, self.in_mills(men))
    }

    /// The points one slide away from any point of `set`.
    #[inline]
    pub const fn neighbours(self, set: u32) -> u32 {
        let on_spokes = set & (self.spokes * EVERY_RING);
        clockwise(set) | anticlockwise(set) | (on_spokes << 8 & ALL) | on_spokes >> 8
    }
}
