//! Both sides' threats and room, for sixteen positions at a time: a ring is a byte of a vector.

use wide::u8x16;

use crate::game::board::Board;
use crate::index::ring::Ring;

/// Room for more moves than this counts as this.
const MOST_ROOM: u8 = 11;
const LANES: usize = 16;
/// The most columns that a row has, which is a whole number of vectors.
const MOST_COLUMNS: usize = 35 * LANES;
const MIDPOINTS: u8x16 = u8x16::splat(0xAA);

/// Some points of the outer, middle and inner ring.
type Points = [u8x16; 3];

/// What the model is told of a position, beyond its sectors and rings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tactics {
    /// Each side's threats and then each side's other gaps, as four digits in base 3.
    pub mills: u8,
    /// 2 if the mover can block some threat, plus 1 if it cannot block some.
    pub defence: u8,
    /// Each side's room, as two digits in base 12.
    pub room: u8,
}

impl Tactics {
    pub fn of(board: Board, rings: [Ring; 3]) -> Tactics {
        let mover = each_ring(|ring| u8x16::splat(rings[ring].mover));
        let other = each_ring(|ring| u8x16::splat(rings[ring].other));
        let [mills, defence, room] = fields(board, mover, other).map(|field| field.as_array()[0]);
        Tactics {
            mills,
            defence,
            room,
        }
    }
}

/// The [`Tactics`] of positions that differ in the inner ring alone, as a list for each field.
pub struct RunTactics([[u8; MOST_COLUMNS]; 3]);

impl RunTactics {
    pub const EMPTY: RunTactics = RunTactics([[0; MOST_COLUMNS]; 3]);

    #[inline(never)]
    pub fn find(&mut self, board: Board, outer: Ring, middle: Ring, inner: &[Ring]) {
        // The lists hold the men until their own fields replace them.
        let [movers, others, _] = &mut self.0;
        for ((mover, other), ring) in movers.iter_mut().zip(others).zip(inner) {
            (*mover, *other) = (ring.mover, ring.other);
        }
        let [mills, defence, room] = self.0.each_mut().map(|list| list.as_chunks_mut().0);
        let vectors = mills.iter_mut().zip(defence).zip(room);
        for ((mills, defence), room) in vectors.take(inner.len().div_ceil(LANES)) {
            let men = |outer, middle, inner| [u8x16::splat(outer), u8x16::splat(middle), inner];
            let mover = men(outer.mover, middle.mover, u8x16::new(*mills));
            let other = men(outer.other, middle.other, u8x16::new(*defence));
            [*mills, *defence, *room] = fields(board, mover, other).map(u8x16::to_array);
        }
    }

    /// Those that were last found, and then stale ones.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Tactics> {
        let [mills, defence, room] = &self.0;
        let fields = mills.iter().zip(defence).zip(room);
        fields.map(|((&mills, &defence), &room)| Tactics {
            mills,
            defence,
            room,
        })
    }
}

/// The fields of [`Tactics`], in order.
#[inline(always)]
fn fields(board: Board, mover: Points, other: Points) -> [u8x16; 3] {
    let empty = each_ring(|ring| !(mover[ring] | other[ring]));
    let [threats, twos, room] = prospects(board, mover, empty);
    let [their_threats, their_twos, their_room] = prospects(board, other, empty);
    let blocked = each_ring(|ring| their_threats[ring] & room[ring]);
    let unblocked = each_ring(|ring| their_threats[ring] & !room[ring]);
    let mut mills = u8x16::ZERO;
    for digit in [threats, their_threats, twos, their_twos] {
        mills = mills + mills + mills + up_to_two(digit);
    }
    [
        mills,
        up_to_one(blocked) + up_to_one(blocked) + up_to_one(unblocked),
        count_room(room) * u8x16::splat(MOST_ROOM + 1) + count_room(their_room),
    ]
}

/// The empty points where one side's men would close a mill by a slide, those where they would by a
/// placement only, and those that they can slide to.
#[inline(always)]
fn prospects(board: Board, men: Points, empty: Points) -> [Points; 3] {
    let [outer, middle, inner] = each_ring(|ring| men[ring] & u8x16::splat(board.spokes() as u8));
    let across = [middle, outer | inner, middle];
    let spoke = [middle & inner, outer & inner, outer & middle];
    let mut found = [empty; 3];
    for ring in 0..3 {
        let (men, across, spoke) = (men[ring], across[ring], spoke[ring]);
        let (after, before) = (clockwise(men), anticlockwise(men));
        let midpoint = after & before & MIDPOINTS;
        let last_corner = clockwise(men & MIDPOINTS & after);
        let first_corner = anticlockwise(men & MIDPOINTS & before);
        let by_slide = midpoint & across
            | last_corner & (before | across)
            | first_corner & (after | across)
            | spoke & (after | before);
        let closing = midpoint | last_corner | first_corner | spoke;
        found[0][ring] &= by_slide;
        found[1][ring] &= closing & !by_slide;
        found[2][ring] &= after | before | across;
    }
    found
}

#[inline(always)]
fn each_ring(points: impl Fn(usize) -> u8x16) -> Points {
    [points(0), points(1), points(2)]
}

#[inline(always)]
fn clockwise(ring: u8x16) -> u8x16 {
    ring << 1 | ring >> 7
}

#[inline(always)]
fn anticlockwise(ring: u8x16) -> u8x16 {
    ring >> 1 | ring << 7
}

#[inline(always)]
fn up_to_one([outer, middle, inner]: Points) -> u8x16 {
    (outer | middle | inner).min(u8x16::ONE)
}

#[inline(always)]
fn up_to_two(set: Points) -> u8x16 {
    let [outer, middle, inner] = set;
    let on_two_rings = outer.min(middle) | (outer | middle).min(inner);
    let [outer, middle, inner] = each_ring(|ring| set[ring] & (set[ring] - u8x16::ONE));
    up_to_one(set) + up_to_one([outer | on_two_rings, middle, inner])
}

#[inline(always)]
fn count_room(set: Points) -> u8x16 {
    let add_halves = |sums: u8x16, bits: u32, low: u8| {
        (sums & u8x16::splat(low)) + (sums >> bits & u8x16::splat(low))
    };
    let [outer, middle, inner] =
        each_ring(|ring| add_halves(add_halves(set[ring], 1, 0x55), 2, 0x33));
    add_halves(outer + middle + inner, 4, 0x0F).min(u8x16::splat(MOST_ROOM))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Rules;
    use crate::game::board::{ALL, points};
    use crate::index::ring::RINGS;

    /// As docs/format.md defines them, a line at a time.
    fn defined(rules: Rules, (mover, other): (u32, u32)) -> Tactics {
        let (board, empty) = (rules.board(), ALL & !(mover | other));
        let [
            (threats, gaps, room),
            (their_threats, their_gaps, their_room),
        ] = [mover, other].map(|men| {
            let (mut threats, mut gaps) = (0, 0);
            for line in rules.lines().filter(|line| (line & men).count_ones() == 2) {
                gaps |= line & empty;
                threats |= line & empty & board.neighbours(men & !line);
            }
            let room = points(empty).filter(|point| board.neighbours(1 << point) & men != 0);
            (
                threats,
                gaps & !threats,
                room.map(|point| 1 << point).sum::<u32>(),
            )
        });
        let count = |set: u32, most: u32| set.count_ones().min(most) as u8;
        Tactics {
            mills: 27 * count(threats, 2)
                + 9 * count(their_threats, 2)
                + 3 * count(gaps, 2)
                + count(their_gaps, 2),
            defence: 2 * count(their_threats & room, 1) + count(their_threats & !room, 1),
            room: 12 * count(room, 11) + count(their_room, 11),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]
        #[test]
        fn every_lane_has_the_tactics_that_the_format_defines(
            (men, colours) in any::<(u32, u32)>(),
            kind in 0..RINGS.kinds.len(),
            diagonals in any::<bool>(),
        ) {
            let rules = Rules::variant("nine").unwrap().with_diagonals(diagonals);
            let [outer, middle, _] = Ring::split(men & colours, men & !colours);
            let (mut run, inner) = (RunTactics::EMPTY, &RINGS.kinds[kind].states);
            run.find(rules.board(), outer, middle, inner);
            for (&inner, found) in inner.iter().zip(run.iter()) {
                let rings = [outer, middle, inner];
                prop_assert_eq!(found, defined(rules, Ring::join(rings)));
                prop_assert_eq!(found, Tactics::of(rules.board(), rings));
            }
        }
    }
}
