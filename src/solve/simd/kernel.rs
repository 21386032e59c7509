//! The kernel that every stage runs, and the two steps around it in a sweep.

use super::vector::{LINE, Vector};
use crate::solve::code::{DRAW, back};

/// How many masks over the columns an offer can choose from.
pub const FILTERS: usize = 90;
/// About how many cache lines ahead the kernel fetches.
const LINES_AHEAD: usize = 96;

/// A matrix that moves lead to.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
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

/// The offers to one matrix.
pub struct Offers {
    /// In the order they were made, so source by source. Only the first `count` are real.
    pub list: Vec<Offer>,
    /// How many there are.
    pub count: usize,
    by_row: Vec<Offer>,
    row_ends: Vec<u32>,
}

impl Offers {
    /// Room for this many.
    pub fn new(room: usize) -> Offers {
        let list = vec![Offer::default(); room];
        Offers {
            by_row: list.clone(),
            list,
            count: 0,
            row_ends: Vec::new(),
        }
    }

    fn group_by_row(&mut self, rows: usize) {
        self.row_ends.clear();
        self.row_ends.resize(rows, 0);
        let (next, by_row) = (&mut self.row_ends[..], &mut self.by_row[..]);
        for offer in &self.list[..self.count] {
            next[usize::from(offer.row)] += 1;
        }
        let mut total = 0;
        for next in &mut *next {
            total += std::mem::replace(next, total);
        }
        for &offer in &self.list[..self.count] {
            let next = &mut next[usize::from(offer.row)];
            by_row[*next as usize] = offer;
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

/// `filters` has a row for each filter, which tells the width of all the rows.
#[inline(always)]
pub fn best<V: Vector>(
    out: &mut [u8],
    offers: &mut Offers,
    sources: &[Operand],
    filters: &[u8],
    finish: Finish,
) {
    // A row of known width stays in registers. These are all the widths that kinds have.
    match filters.len() / FILTERS / LINE {
        1 => by_source::<V, 1>(out, offers, sources, filters, finish),
        2 => by_source::<V, 2>(out, offers, sources, filters, finish),
        3 => by_source::<V, 3>(out, offers, sources, filters, finish),
        5 => by_row::<V, 5>(out, offers, sources, filters, finish),
        7 => by_row::<V, 7>(out, offers, sources, filters, finish),
        _ => by_row::<V, 9>(out, offers, sources, filters, finish),
    }
}

pub type Row<const LINES: usize> = [[u8; LINE]; LINES];

#[inline(always)]
pub fn rows<const LINES: usize>(cells: &[u8]) -> &[Row<LINES>] {
    cells.as_chunks().0.as_chunks().0
}

/// The kernel's step: `best = max(best, shuffle(row) & filter)`, in the same part of each line.
#[inline(always)]
fn raise<V: Vector, const LINES: usize>(
    best: &mut [V; LINES],
    [row, order, filter]: [&Row<LINES>; 3],
    part: usize,
) {
    for line in 0..LINES {
        let lined_up = V::load(&row[line][part..]).shuffle(V::load(&order[line][part..]));
        best[line] = best[line].max(lined_up.and(V::load(&filter[line][part..])));
    }
}

#[inline(always)]
fn load<V: Vector, const LINES: usize>(row: &Row<LINES>, part: usize) -> [V; LINES] {
    let mut vectors = [V::zero(); LINES];
    for line in 0..LINES {
        vectors[line] = V::load(&row[line][part..]);
    }
    vectors
}

#[inline(always)]
fn prefetch<V: Vector, const LINES: usize>(sources: &[Operand], offer: Option<&Offer>) {
    if let Some(offer) = offer {
        let cells = sources[usize::from(offer.source)].cells;
        let row = cells
            .as_ptr()
            .wrapping_add(usize::from(offer.after) * LINES * LINE);
        for line in 0..LINES {
            V::prefetch(row.wrapping_add(line * LINE));
        }
    }
}

/// For narrow rows, where sorting the offers would cost more than making them.
#[inline(always)]
fn by_source<V: Vector, const LINES: usize>(
    out: &mut [u8],
    offers: &Offers,
    sources: &[Operand],
    filters: &[u8],
    finish: Finish,
) {
    if finish != Finish::Improve {
        out.fill(0);
    }
    let (offers, filters) = (&offers.list[..offers.count], rows::<LINES>(filters));
    let (targets, _) = out.as_chunks_mut::<LINE>().0.as_chunks_mut::<LINES>();
    let mut at = 0;
    for (number, source) in sources.iter().enumerate() {
        let (cells, order) = (rows::<LINES>(source.cells), &rows::<LINES>(source.order)[0]);
        while let Some(offer) = offers
            .get(at)
            .filter(|offer| usize::from(offer.source) == number)
        {
            prefetch::<V, LINES>(sources, offers.get(at + LINES_AHEAD / LINES));
            let target = &mut targets[usize::from(offer.row)];
            let step = [
                &cells[usize::from(offer.after)],
                order,
                &filters[usize::from(offer.filter)],
            ];
            for part in 0..LINE / V::BYTES {
                let mut best = load::<V, LINES>(target, part * V::BYTES);
                raise(&mut best, step, part * V::BYTES);
                for line in 0..LINES {
                    best[line].store(&mut target[line][part * V::BYTES..]);
                }
            }
            at += 1;
        }
    }
    if finish == Finish::Value {
        out.iter_mut().for_each(|best| *best = back(*best));
    }
}

/// For wide rows: all the offers to a row are made before it is written, once.
#[inline(always)]
fn by_row<'a, V: Vector, const LINES: usize>(
    out: &mut [u8],
    offers: &mut Offers,
    sources: &[Operand<'a>],
    filters: &[u8],
    finish: Finish,
) {
    let (targets, _) = out.as_chunks_mut::<LINE>().0.as_chunks_mut::<LINES>();
    offers.group_by_row(targets.len());
    let (sorted, filters) = (&offers.by_row[..offers.count], rows::<LINES>(filters));
    let cut = |source: &Operand<'a>| (rows::<LINES>(source.cells), &rows::<LINES>(source.order)[0]);
    let matrices: Vec<_> = sources.iter().map(cut).collect();
    let mut start = 0;
    for (target, &end) in targets.iter_mut().zip(&offers.row_ends) {
        for part in 0..LINE / V::BYTES {
            let part = part * V::BYTES;
            let mut best = [V::zero(); LINES];
            if finish == Finish::Improve {
                best = load(target, part);
            }
            for at in start..end as usize {
                if part == 0 {
                    prefetch::<V, LINES>(sources, sorted.get(at + LINES_AHEAD / LINES));
                }
                let Offer {
                    after,
                    source,
                    filter,
                    ..
                } = sorted[at];
                let (cells, order) = matrices[usize::from(source)];
                raise(
                    &mut best,
                    [
                        &cells[usize::from(after)],
                        order,
                        &filters[usize::from(filter)],
                    ],
                    part,
                );
            }
            for line in 0..LINES {
                let value = if finish == Finish::Value {
                    best[line].back()
                } else {
                    best[line]
                };
                value.store(&mut target[line][part..]);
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
