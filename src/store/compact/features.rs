//! What the model sees of a position: thirteen rows of its weights.

use std::array;
use std::sync::LazyLock;

use super::tactics::Tactics;
use crate::game::board::Board;
use crate::index::ring::{RINGS, Ring};

/// The states of three points in a row.
const TRIPLES: usize = 27;
/// The states of a sector, which is three neighbouring points of each ring.
const SECTORS: usize = TRIPLES * TRIPLES * TRIPLES;
const SECTOR_CLASSES: usize = 5346;
const RING_CLASSES: usize = 954;

const SIDE_RING_ROWS: usize = 2 * SECTOR_CLASSES;
const MIDDLE_RING_ROWS: usize = SIDE_RING_ROWS + RING_CLASSES;
const THREAT_ROWS: usize = MIDDLE_RING_ROWS + RING_CLASSES;
/// The first of the last rows, which tell how much room each side has.
pub const ROOM_ROWS: usize = THREAT_ROWS + 324;
/// How many rows of weights a model has.
pub const FEATURE_ROWS: usize = ROOM_ROWS + 144;

/// One ring's part in the features.
#[derive(Clone, Copy)]
pub struct RingShape {
    /// For each point, the state of the three points around it.
    triples: [u8; 8],
    /// The same plus 32 times the point: places in a list that any byte can index.
    pub places: [u8; 8],
    class: u16,
}

impl RingShape {
    pub fn of(ring: Ring) -> RingShape {
        let digit =
            |point: usize| (ring.mover >> (point % 8) & 1) + 2 * (ring.other >> (point % 8) & 1);
        let triples = array::from_fn(|at| 9 * digit(at + 7) + 3 * digit(at) + digit(at + 1));
        RingShape {
            triples,
            places: array::from_fn(|at| 32 * at as u8 + triples[at]),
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

/// The rows of both sides' threats and of their room.
#[inline(always)]
pub fn tactical_rows(tactics: Tactics) -> [usize; 2] {
    [
        THREAT_ROWS + 4 * usize::from(tactics.mills) + usize::from(tactics.defence),
        ROOM_ROWS + usize::from(tactics.room),
    ]
}

/// The rows of a position: eight sectors, three rings, the threats and the room.
pub fn feature_rows(board: Board, mover: u32, other: u32) -> [usize; 13] {
    let rings = Ring::split(mover, other);
    let [outer, middle, inner] = rings.map(|ring| {
        let address = RINGS.address(ring, 0);
        SHAPES.kinds[address.kind()][address.place()]
    });
    let sectors = SHAPES.sectors(outer, middle);
    let [threats, room] = tactical_rows(Tactics::of(board, rings));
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
