//! What the model sees of a position: thirteen rows of its weights.

use std::array;
use std::sync::LazyLock;

use crate::game::board::{ALL, Board, anticlockwise, clockwise};
use crate::index::ring::{RINGS, Ring};

/// The states of three points in a row.
const TRIPLES: usize = 27;
/// The states of a sector, which is three neighbouring points of each ring.
const SECTORS: usize = TRIPLES * TRIPLES * TRIPLES;
const SECTOR_CLASSES: usize = 5346;
const RING_CLASSES: usize = 954;
/// Room for more moves than this counts as this.
const MOST_ROOM: u32 = 11;

const SIDE_RING_ROWS: usize = 2 * SECTOR_CLASSES;
const MIDDLE_RING_ROWS: usize = SIDE_RING_ROWS + RING_CLASSES;
const THREAT_ROWS: usize = MIDDLE_RING_ROWS + RING_CLASSES;
/// The first of the last rows, which tell how much room each side has.
pub const ROOM_ROWS: usize = THREAT_ROWS + 324;
/// How many rows of weights a model has.
pub const FEATURE_ROWS: usize = ROOM_ROWS + 144;

const EVERY_RING: u32 = 0x01_0101;
const MIDPOINTS: u32 = 0xAA * EVERY_RING;

/// One ring's part in the features.
#[derive(Clone, Copy)]
pub struct RingShape {
    /// For each point, the state of the three points around it.
    pub triples: [u8; 8],
    class: u16,
}

impl RingShape {
    pub fn of(ring: Ring) -> RingShape {
        let digit =
            |point: usize| (ring.mover >> (point % 8) & 1) + 2 * (ring.other >> (point % 8) & 1);
        RingShape {
            triples: array::from_fn(|at| 9 * digit(at + 7) + 3 * digit(at) + digit(at + 1)),
            class: RINGS.orient(ring).class,
        }
    }

    /// Its row as the outer or the inner ring.
    #[inline]
    pub fn side_row(self) -> usize {
        SIDE_RING_ROWS + usize::from(self.class)
    }

    /// Its row as the middle ring.
    pub fn middle_row(self) -> usize {
        MIDDLE_RING_ROWS + usize::from(self.class)
    }
}

/// What is tabulated once for every model.
pub struct Shapes {
    /// The row of a sector: by the parity of its point, then its outer, middle and inner triples.
    sectors: Vec<[u16; TRIPLES]>,
    /// The shapes of each kind's rings, by place.
    pub kinds: Vec<Vec<RingShape>>,
}

pub static SHAPES: LazyLock<Shapes> = LazyLock::new(Shapes::new);

impl Shapes {
    fn new() -> Shapes {
        let mirrored = |triple: usize| triple % 3 * 9 + triple / 3 % 3 * 3 + triple / 9;
        let number =
            |[outer, middle, inner]: [usize; 3]| (outer * TRIPLES + middle) * TRIPLES + inner;
        let (mut classes, mut count) = (Vec::with_capacity(SECTORS), 0);
        for sector in 0..SECTORS {
            let [outer, middle, inner] =
                [TRIPLES * TRIPLES, TRIPLES, 1].map(|unit| sector / unit % TRIPLES);
            let [own, exchanged] = [[outer, middle, inner], [inner, middle, outer]];
            let images = [exchanged, own.map(mirrored), exchanged.map(mirrored)];
            let least = images.map(number).into_iter().fold(sector, usize::min);
            classes.push(classes.get(least).copied().unwrap_or(count));
            count += u16::from(least == sector);
        }
        assert_eq!(usize::from(count), SECTOR_CLASSES);
        let at_midpoints = classes.iter().map(|class| class + count);
        let rows: Vec<u16> = classes.iter().copied().chain(at_midpoints).collect();
        let shapes = |states: &[Ring]| states.iter().copied().map(RingShape::of).collect();
        Shapes {
            sectors: rows.as_chunks().0.to_vec(),
            kinds: RINGS
                .kinds
                .iter()
                .map(|kind| shapes(&kind.states))
                .collect(),
        }
    }

    /// For each point, the row of the sector around it, by the triple of the inner ring.
    #[inline]
    pub fn sectors(&self, outer: RingShape, middle: RingShape) -> [&[u16; TRIPLES]; 8] {
        array::from_fn(|at| {
            let [outer, middle] = [outer, middle].map(|ring| usize::from(ring.triples[at]));
            &self.sectors[(at % 2 * TRIPLES + outer) * TRIPLES + middle]
        })
    }
}

/// The empty points where one side's men would close a mill by a slide, those where they would by a
/// placement only, and those that they can slide to.
#[inline(always)]
fn prospects(board: Board, men: u32, empty: u32) -> [u32; 3] {
    let (after, before) = (clockwise(men), anticlockwise(men));
    let on_spokes = men & (board.spokes() * EVERY_RING);
    let across = on_spokes << 8 | on_spokes >> 8;
    let (outer, middle, inner) = (on_spokes & 0xFF, on_spokes >> 8 & 0xFF, on_spokes >> 16);
    let midpoint = after & before & MIDPOINTS;
    let last_corner = clockwise(men & MIDPOINTS & after);
    let first_corner = anticlockwise(men & MIDPOINTS & before);
    let spoke = (middle & inner) | (outer & inner) << 8 | (outer & middle) << 16;
    let by_slide = midpoint & across
        | last_corner & (before | across)
        | first_corner & (after | across)
        | spoke & (after | before);
    let closing = midpoint | last_corner | first_corner | spoke;
    [
        by_slide & empty,
        closing & !by_slide & empty,
        (after | before | across) & empty,
    ]
}

/// The rows of both sides' threats and of their room. It has no branch, so that it is vectorised.
#[inline(always)]
pub fn tactical_rows(board: Board, mover: u32, other: u32) -> [u32; 2] {
    let empty = ALL & !(mover | other);
    let [threats, twos, room] = prospects(board, mover, empty);
    let [their_threats, their_twos, their_room] = prospects(board, other, empty);
    let any = |set: u32| u32::from(set != 0);
    let up_to_two = |set: u32| any(set) + any(set & set.wrapping_sub(1));
    let mills = 27 * up_to_two(threats)
        + 9 * up_to_two(their_threats)
        + 3 * up_to_two(twos)
        + up_to_two(their_twos);
    let defence = 2 * any(their_threats & room) + any(their_threats & !room);
    let count = |set: u32| (set.count_ones() as i32).min(MOST_ROOM as i32) as u32;
    [
        THREAT_ROWS as u32 + 4 * mills + defence,
        ROOM_ROWS as u32 + (MOST_ROOM + 1) * count(room) + count(their_room),
    ]
}

/// The rows of a position: eight sectors, three rings, the threats and the room.
pub fn feature_rows(board: Board, mover: u32, other: u32) -> [usize; 13] {
    let [outer, middle, inner] = Ring::split(mover, other).map(|ring| {
        let address = RINGS.address(ring, 0);
        SHAPES.kinds[address.kind()][address.place()]
    });
    let sectors = SHAPES.sectors(outer, middle);
    let [threats, room] = tactical_rows(board, mover, other).map(|row| row as usize);
    let mut rows = [0; 13];
    for ((row, sector), triple) in rows.iter_mut().zip(sectors).zip(inner.triples) {
        *row = sector[usize::from(triple)].into();
    }
    rows[8..].copy_from_slice(&[
        outer.side_row(),
        middle.middle_row(),
        inner.side_row(),
        threats,
        room,
    ]);
    rows
}
