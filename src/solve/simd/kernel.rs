//! The kernel that every stage runs, and the two steps around it in a sweep.

use super::LINE;
use super::vector::Vector;
use crate::solve::code::{DRAW, back};

/// About how many cache lines ahead the kernel fetches.
const LINES_AHEAD: usize = 48;

/// A matrix that moves lead to.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// Its rows.
    pub cells: &'a [u8],
    /// The shuffle that lines its columns up with the target's.
    pub order: &'a [u8],
}

/// One move, made in a whole row of positions at once.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(8))]
pub struct Offer {
    /// The row of the target that can make the move.
    pub row: u16,
    /// The row of the source that it leads to.
    pub after: u16,
    /// The number of the source.
    pub source: u8,
    /// The number of the mask of the columns where the move counts.
    pub filter: u8,
}

/// Offers grouped by the row that they are made to.
#[derive(Default)]
pub struct Offers {
    sorted: Vec<Offer>,
    ends: Vec<u32>,
    stride: usize,
}

impl Offers {
    /// Groups the offers to a matrix of this many rows, `stride` bytes apart.
    pub fn arrange(&mut self, offers: &[Offer], rows: usize, stride: usize) {
        self.stride = stride;
        self.ends.clear();
        self.ends.resize(rows, 0);
        self.sorted.resize(offers.len(), Offer::default());
        let (next, sorted) = (&mut self.ends[..], &mut self.sorted[..]);
        for offer in offers {
            next[usize::from(offer.row)] += 1;
        }
        let mut total = 0;
        for next in &mut *next {
            total += std::mem::replace(next, total);
        }
        for &offer in offers {
            let next = &mut next[usize::from(offer.row)];
            sorted[*next as usize] = offer;
            *next += 1;
        }
    }
}

/// What the kernel writes for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    /// The best offer.
    Best,
    /// The best offer, unless what is already there is better.
    Improve,
    /// The position's own code, given that the best offer is its best move.
    Value,
}

#[inline(always)]
pub fn best<V: Vector>(
    out: &mut [u8],
    offers: &Offers,
    sources: &[Source],
    filters: &[u8],
    finish: Finish,
) {
    // A row of known width stays in registers. These are all the widths that kinds have.
    match offers.stride / LINE {
        1 => best_of_width::<V, 1>(out, offers, sources, filters, finish),
        2 => best_of_width::<V, 2>(out, offers, sources, filters, finish),
        3 => best_of_width::<V, 3>(out, offers, sources, filters, finish),
        5 => best_of_width::<V, 5>(out, offers, sources, filters, finish),
        7 => best_of_width::<V, 7>(out, offers, sources, filters, finish),
        _ => best_of_width::<V, 9>(out, offers, sources, filters, finish),
    }
}

#[inline(always)]
fn best_of_width<V: Vector, const LINES: usize>(
    out: &mut [u8],
    offers: &Offers,
    sources: &[Source],
    filters: &[u8],
    finish: Finish,
) {
    let stride = LINES * LINE;
    assert_eq!(offers.stride, stride);
    let mut start = 0;
    for (out, &end) in out.chunks_exact_mut(stride).zip(&offers.ends) {
        // Narrower vectors take a row in several strips, `LINES` vectors each.
        let strip_bytes = LINES * V::BYTES;
        for strip in 0..LINE / V::BYTES {
            let first = strip * strip_bytes;
            let out = &mut out[first..][..strip_bytes];
            let mut best = [V::zero(); LINES];
            if finish == Finish::Improve {
                for (i, best) in best.iter_mut().enumerate() {
                    *best = V::load(&out[i * V::BYTES..]);
                }
            }
            for at in start..end as usize {
                if let Some(soon) = offers.sorted.get(at + LINES_AHEAD / LINES) {
                    let cells = sources[usize::from(soon.source)].cells;
                    let cells = &cells[usize::from(soon.after) * stride + first..][..strip_bytes];
                    for line in 0..strip_bytes.div_ceil(LINE) {
                        V::prefetch(&cells[line * LINE]);
                    }
                }
                let offer = offers.sorted[at];
                let Source { cells, order } = sources[usize::from(offer.source)];
                let cells = &cells[usize::from(offer.after) * stride + first..][..strip_bytes];
                let order = &order[first..][..strip_bytes];
                let filter = &filters[usize::from(offer.filter) * stride + first..][..strip_bytes];
                for (i, best) in best.iter_mut().enumerate() {
                    let at = i * V::BYTES;
                    let row = V::load(&cells[at..]).shuffle(V::load(&order[at..]));
                    *best = best.max(row.and(V::load(&filter[at..])));
                }
            }
            for (i, best) in best.into_iter().enumerate() {
                let value = if finish == Finish::Value {
                    best.back()
                } else {
                    best
                };
                value.store(&mut out[i * V::BYTES..]);
            }
        }
        start = end as usize;
    }
}

#[inline(always)]
pub fn replace<V: Vector>(
    old: &mut [u8],
    new: &[u8],
    changes: &mut Vec<(u32, u8)>,
    room: usize,
) -> usize {
    let mut count = 0;
    let vectors = old
        .chunks_exact_mut(V::BYTES)
        .zip(new.chunks_exact(V::BYTES));
    for (number, (old, new)) in vectors.enumerate() {
        let new = V::load(new);
        let mut lanes = new.differing(V::load(old));
        count += lanes.count_ones() as usize;
        if changes.len() < room {
            if lanes == 0 {
                continue;
            }
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                changes.push(((number * V::BYTES + lane) as u32, old[lane]));
                lanes &= lanes - 1;
            }
        }
        new.store(old);
    }
    count
}

#[inline(always)]
pub fn first_guess<V: Vector>(values: &mut [u8], exits: &[u8]) {
    for (value, &exit) in values.iter_mut().zip(exits) {
        *value = back(exit.max(DRAW));
    }
}
