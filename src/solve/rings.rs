//! What moves and symmetries do to the states of a ring, listed once for each kind.

use std::sync::OnceLock;

use super::grid::{Packing, stride};
use super::simd::{FILTERS, LINE, folded_width};
use crate::game::board::{anticlockwise, clockwise, in_ring_mills, points};
use crate::index::ring::{BLOCK, KINDS, RINGS, Ring};
use crate::index::symmetry::TURNS;

/// Views 0 to 7 turn or mirror a ring. Adding this passes the move to the other side as well.
pub const PASSED: usize = TURNS;
const VIEWS: usize = 2 * TURNS;
// The filters that want a mill in no column need no mask.
const _: () = assert!(FILTERS == (InMill::NEVER.0 * InMill::CASES) as usize);
/// A shuffle index that gives zero.
const BLANK: u8 = 0x80;

/// The columns where a man stands in a mill: all, none, or those whose ring has the mover's man
/// on a given point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InMill(u8);

impl InMill {
    const ALWAYS: InMill = InMill(8);
    /// In no column.
    pub const NEVER: InMill = InMill(9);
    const CASES: u8 = 10;

    /// For a man on `point` that is in a mill along its own ring, or else in one across the
    /// rings if `spokes` has that point and the column does too.
    #[inline]
    pub fn new(along_ring: bool, spokes: u8, point: u8) -> InMill {
        let across = if spokes >> point & 1 == 1 {
            InMill(point)
        } else {
            InMill::NEVER
        };
        if along_ring { InMill::ALWAYS } else { across }
    }

    fn holds(self, column: Ring) -> bool {
        self == InMill::ALWAYS || u32::from(column.mover) >> self.0 & 1 == 1
    }
}

/// The number of a mask over the columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter(pub u8);

impl Filter {
    /// Every column.
    pub const ALL: Filter = Filter::unless(InMill::NEVER);

    /// The columns where `wanted` holds and `barred` does not.
    #[inline]
    pub const fn new(wanted: InMill, barred: InMill) -> Filter {
        Filter(wanted.0 * InMill::CASES + barred.0)
    }

    /// The columns where `barred` does not hold.
    #[inline]
    pub const fn unless(barred: InMill) -> Filter {
        Filter::new(InMill::ALWAYS, barred)
    }

    /// Whether it may let any column through.
    #[inline]
    pub fn is_open(self) -> bool {
        const OPEN: [bool; 256] = {
            let (mut open, mut filter) = ([false; 256], 0);
            while filter < FILTERS as u8 {
                open[filter as usize] = filter % InMill::CASES != InMill::ALWAYS.0;
                filter += 1;
            }
            open
        };
        OPEN[usize::from(self.0)]
    }
}

/// A change to the mover's men on one ring.
#[derive(Clone, Copy, Debug)]
pub struct Edit {
    /// The place of the state before.
    pub row: u16,
    /// The place of the state after, within its own kind.
    pub after: u16,
    /// The point that a man leaves, if one does.
    pub from: u8,
    /// The point that a man lands on, if one does.
    pub to: u8,
    /// The man left a mill along this ring.
    pub opens: bool,
    /// The man landed in a mill along this ring.
    pub closes: bool,
}

/// The lists for one kind of ring.
pub struct Lists {
    /// A man slides along the ring.
    pub slides: Vec<Edit>,
    /// A man flies within the ring.
    pub flights: Vec<Edit>,
    /// By point: a man comes from elsewhere.
    pub arrivals: [Vec<Edit>; 8],
    /// By point: a man leaves the ring.
    pub departures: [Vec<Edit>; 8],
    /// By view: the place of each state's image.
    pub images: [Vec<u16>; VIEWS],
    orders: Aligned,
    filters: Aligned,
    folded_filters: Aligned,
    stride: usize,
    folded_stride: usize,
}

/// Bytes that start on a cache line.
struct Aligned {
    bytes: Vec<u8>,
    start: usize,
}

impl Aligned {
    fn new(contents: &[u8]) -> Aligned {
        let mut bytes = vec![0; contents.len() + LINE];
        let start = bytes.as_ptr().addr().wrapping_neg() % LINE;
        bytes[start..][..contents.len()].copy_from_slice(contents);
        Aligned { bytes, start }
    }

    #[inline]
    fn get(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}

impl Lists {
    /// The lists for a kind, made on first use.
    #[inline]
    pub fn of(kind: usize) -> &'static Lists {
        static ALL: [OnceLock<Lists>; KINDS] = [const { OnceLock::new() }; KINDS];
        ALL[kind].get_or_init(|| Lists::new(kind))
    }

    fn new(kind: usize) -> Lists {
        let (states, stride) = (&RINGS.kinds[kind].states, stride(kind));
        let images: [Vec<u16>; VIEWS] = std::array::from_fn(|view| {
            let seen = |&ring: &Ring| if view < PASSED { ring } else { ring.passed() };
            let place = |ring| RINGS.address(ring, view % TURNS).place() as u16;
            states.iter().map(seen).map(place).collect()
        });
        let (mut orders, mut filters) = (Vec::new(), Vec::new());
        let folded_stride = folded_width(states.len());
        let mut folded_filters = vec![0; FILTERS * folded_stride];
        for places in &images {
            orders.extend(places.iter().map(|&place| place as u8 % BLOCK as u8));
            orders.resize(orders.len().next_multiple_of(4 * folded_stride), BLANK);
        }
        for filter in 0..FILTERS as u8 {
            let (wanted, barred) = (
                InMill(filter / InMill::CASES),
                InMill(filter % InMill::CASES),
            );
            let mask = |&ring: &Ring| 0xFF * u8::from(wanted.holds(ring) && !barred.holds(ring));
            filters.extend(states.iter().map(mask));
            for (column, ring) in states.iter().enumerate() {
                Packing::Folded.set(
                    &mut folded_filters,
                    kind,
                    (filter.into(), column),
                    mask(ring),
                );
            }
            filters.resize(filters.len().next_multiple_of(stride), 0);
        }
        let singles = || (0..8).map(|point| 1_u8 << point);
        let flights = singles().flat_map(|from| singles().map(move |to| (from, to)));
        let slides = flights.clone().filter(|&(from, to)| beside(from) & to != 0);
        Lists {
            slides: edits(states, slides),
            flights: edits(states, flights),
            arrivals: std::array::from_fn(|point| edits(states, [(0, 1 << point)])),
            departures: std::array::from_fn(|point| edits(states, [(1 << point, 0)])),
            images,
            orders: Aligned::new(&orders),
            filters: Aligned::new(&filters),
            folded_filters: Aligned::new(&folded_filters),
            stride,
            folded_stride,
        }
    }

    /// The shuffle that brings columns seen in this view back to the kind's own order.
    #[inline]
    pub fn order(&self, view: usize, packing: Packing) -> &[u8] {
        let order = &self.orders.get()[view * 4 * self.folded_stride..];
        match packing {
            Packing::Codes => &order[..self.stride],
            Packing::Folded if view == 0 => &[],
            Packing::Folded => &order[..4 * self.folded_stride],
        }
    }

    /// The mask of each open [`Filter`], a row each.
    #[inline]
    pub fn filters(&self, packing: Packing) -> &[u8] {
        match packing {
            Packing::Codes => &self.filters.get()[..FILTERS * self.stride],
            Packing::Folded => &self.folded_filters.get()[..FILTERS * self.folded_stride],
        }
    }
}

/// The neighbours of a set of points along their ring.
pub fn beside(set: u8) -> u8 {
    (clockwise(set.into()) | anticlockwise(set.into())) as u8
}

/// The points of a set on one ring, lowest first.
pub fn ring_points(set: u8) -> impl Iterator<Item = u8> {
    points(set.into()).map(|point| point as u8)
}

/// Whether the mover has a man on `point`, given as a mask, in a mill along the ring.
pub fn in_ring_mill(ring: Ring, point: u8) -> bool {
    in_ring_mills(ring.mover.into()) & u32::from(point) != 0
}

/// Applies each change, a mask to leave and a mask to land on, to every state that allows it.
fn edits(states: &[Ring], changes: impl IntoIterator<Item = (u8, u8)>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (from, to) in changes {
        for (row, &ring) in states.iter().enumerate() {
            if ring.mover & from == from && ring.empty() & to == to {
                let after = ring.toggled(from | to);
                edits.push(Edit {
                    row: row as u16,
                    after: RINGS.address(after, 0).place() as u16,
                    from: from.trailing_zeros() as u8 % 8,
                    to: to.trailing_zeros() as u8 % 8,
                    opens: in_ring_mill(ring, from),
                    closes: in_ring_mill(after, to),
                });
            }
        }
    }
    edits
}
