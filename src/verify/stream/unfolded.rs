//! A table in memory, a byte for each position, in an order that suits one side's army being fixed.
//!
//! Each of the file's matrices is filled out with the images that the file leaves out, and its
//! cells are regrouped so that those of one fixed army lie together.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::arena::Arena;
use super::armies::{SQUEEZE, thirds};
use super::census::Census;
use super::decode::{Supplier, decode};
use super::grade::Measure;
use crate::Result;
use crate::game::board::points;
use crate::index::ring::{RINGS, Ring};
use crate::index::symmetry::turned;
use crate::index::{Layout, MOST_MEN, Matrix};

/// A thread decodes about this many slots at a time.
pub const BATCH_SLOTS: u64 = 1 << 21;
/// Offsets within this many cells need no checking. Only a transpose has greater ones.
const WINDOW: usize = 1 << u16::BITS;

/// Whose army is fixed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fixed {
    Mover,
    Other,
}

impl Fixed {
    /// The mover's and the other side's from the fixed and the facing, and back again.
    #[inline]
    pub fn order<T>(self, (first, second): (T, T)) -> (T, T) {
        match self {
            Fixed::Mover => (first, second),
            Fixed::Other => (second, first),
        }
    }
}

/// The cells of one matrix.
#[derive(Clone, Copy)]
pub struct Tile {
    /// The turn that takes the position to the matrix.
    pub turn: usize,
    /// The first cell.
    pub first: u32,
    /// For the outer and the inner third: the steps for the place of the fixed men, and for that of
    /// the facing men among the free points.
    pub steps: [[u32; 2]; 2],
}

pub struct Unfolded<'a> {
    pub cells: &'a [u8],
    layout: &'static Layout,
    fixed: Fixed,
    /// The first cell of each matrix, and its steps.
    matrices: Vec<(u32, [[u32; 2]; 2])>,
}

fn cells_of(matrix: &Matrix) -> usize {
    RINGS.size(matrix.rows) * RINGS.size(matrix.columns)
}

/// The bytes that a table takes.
pub fn unfolded_bytes(layout: &Layout) -> usize {
    const COUNTS: usize = MOST_MEN as usize + 1;
    static KNOWN: [[OnceLock<usize>; COUNTS]; COUNTS] =
        [const { [const { OnceLock::new() }; COUNTS] }; COUNTS];
    let known = &KNOWN[usize::from(layout.men().0)][usize::from(layout.men().1)];
    *known.get_or_init(|| layout.matrices().iter().map(cells_of).sum())
}

/// The steps of a matrix's rows and columns, as in [`Tile`].
fn steps(fixed: Fixed, rows: usize, columns: usize) -> [[u32; 2]; 2] {
    let [(_, across), (armies, along)] = [rows, columns].map(|kind| {
        let own = fixed.order(RINGS.kinds[kind].men).0;
        let armies = SQUEEZE.sets[usize::from(own)].len();
        (armies as u32, (RINGS.size(kind) / armies) as u32)
    });
    [[armies * across * along, along], [across * along, 1]]
}

/// The place of the fixed men of one third after a turn, and that of any men who face them.
#[inline]
pub fn places(turn: usize, fixed: u8) -> (u8, impl Fn(u8) -> u8) {
    let (squeeze, fixed) = (&*SQUEEZE, usize::from(turned(turn, fixed)));
    let narrowed = &squeeze.narrowed[fixed];
    let facing = move |men| squeeze.place[usize::from(narrowed[usize::from(turned(turn, men))])];
    (squeeze.place[fixed], facing)
}

#[inline]
fn offset(turn: usize, (fixed, facing): (u8, u8), steps: [u32; 2]) -> u32 {
    let (army, place_of) = places(turn, fixed);
    u32::from(army) * steps[0] + u32::from(place_of(facing)) * steps[1]
}

impl<'a> Unfolded<'a> {
    /// Reads one table, or with [`Measure::Fields`] several of one layout. The census is empty
    /// unless the fixed army is the other side's, as it is for a table under check.
    pub fn read(
        layout: &'static Layout,
        suppliers: &[Supplier],
        measure: Measure,
        fixed: Fixed,
        memory: &'a mut Arena,
    ) -> Result<(Unfolded<'a>, Census)> {
        let memory = memory.bytes(unfolded_bytes(layout))?;
        let (mut rest, mut batches) = (&mut *memory, Vec::new());
        let batch_of = |matrix: &Matrix| matrix.first_slot / BATCH_SLOTS;
        for matrices in layout
            .matrices()
            .chunk_by(|a, b| batch_of(a) == batch_of(b))
        {
            let cells;
            (cells, rest) = rest.split_at_mut(matrices.iter().map(cells_of).sum());
            batches.push((matrices, cells));
        }
        let reading = Unfolding {
            suppliers,
            measure,
            fixed,
        };
        let read = |buffers: &mut _, (matrices, cells)| reading.batch(matrices, cells, buffers);
        // Collected twice, so that the first damaged page is named whichever thread met it.
        let parts: Vec<_> = batches
            .into_par_iter()
            .map_init(Default::default, read)
            .collect();
        let mut census = Census::default();
        for part in parts {
            census.merge(part?);
        }
        let matrices = layout.matrices().iter().scan(0, |next, matrix| {
            let first = std::mem::replace(next, *next + cells_of(matrix) as u32);
            Some((first, steps(fixed, matrix.rows, matrix.columns)))
        });
        let table = Unfolded {
            cells: memory,
            layout,
            fixed,
            matrices: matrices.collect(),
        };
        Ok((table, census))
    }

    /// The cells with these fixed and facing men in the middle third, and so many of each in the
    /// outer and in the inner.
    #[inline]
    pub fn tile(&self, middle: (u8, u8), counts: [(u8, u8); 2]) -> Tile {
        let (mover, other) = self.fixed.order(middle);
        let orientation = RINGS.orient(Ring { mover, other });
        let kind = |men| {
            RINGS
                .kind_with(self.fixed.order(men))
                .expect("the armies are apart")
        };
        let (outer, inner) = (kind(counts[0]), kind(counts[1]));
        let rows = outer.min(inner);
        let number = self.layout.number(orientation.class.into(), rows);
        let (first, mut steps) = self.matrices[number];
        if outer > inner {
            steps.reverse();
        }
        Tile {
            turn: orientation.turn.into(),
            first,
            steps,
        }
    }

    /// The cell of one position.
    #[inline]
    pub fn cell(&self, fixed: u32, facing: u32) -> usize {
        let (fixed, facing) = (thirds(fixed), thirds(facing));
        let counts = |n: usize| (fixed[n].count_ones() as u8, facing[n].count_ones() as u8);
        let Tile { turn, first, steps } = self.tile((fixed[1], facing[1]), [counts(0), counts(2)]);
        let offset = |n: usize| offset(turn, (fixed[n], facing[n]), steps[n / 2]);
        (first + offset(0) + offset(2)) as usize
    }
}

struct Unfolding<'a> {
    suppliers: &'a [Supplier],
    measure: Measure,
    fixed: Fixed,
}

impl Unfolding<'_> {
    fn batch(
        &self,
        matrices: &[Matrix],
        mut cells: &mut [u8],
        [buffer, scratch]: &mut [Vec<u8>; 2],
    ) -> Result<Census> {
        let last = &matrices[matrices.len() - 1];
        let slots = matrices[0].first_slot..last.first_slot + last.slots();
        let mut census = Census::default();
        let far = (self.fixed == Fixed::Other).then_some(&mut census.far);
        let first = decode(self.suppliers, self.measure, slots, buffer, far)?;
        for matrix in matrices {
            let own;
            (own, cells) = cells.split_at_mut(cells_of(matrix));
            let stored = &buffer[(matrix.first_slot - first) as usize..];
            // Scattered stores are quick only in the cache.
            scratch.resize(scratch.len().max(own.len() + WINDOW), 0);
            self.unfold(matrix, stored, scratch, &mut census);
            own.copy_from_slice(&scratch[..own.len()]);
        }
        Ok(census)
    }

    /// Writes each slot of a matrix to the cells of all its images.
    fn unfold(&self, matrix: &Matrix, stored: &[u8], cells: &mut [u8], census: &mut Census) {
        let steps = steps(self.fixed, matrix.rows, matrix.columns);
        let offsets = |kind: usize, turn, steps| -> Vec<u32> {
            let men = RINGS.kinds[kind].states.iter();
            men.map(|ring| self.fixed.order((ring.mover, ring.other)))
                .map(|men| offset(turn, men, steps))
                .collect()
        };
        // For each symmetry of the matrix, the identity first: where it takes each row and column.
        let mut images = Vec::new();
        for turn in points(RINGS.middles[matrix.middle].fixing.into()) {
            for exchanged in 0..=usize::from(matrix.is_square()) {
                images.push([
                    offsets(matrix.rows, turn as usize, steps[exchanged]),
                    offsets(matrix.columns, turn as usize, steps[1 - exchanged]),
                ]);
            }
        }
        let runs = || {
            let start = |slot| (slot - matrix.first_slot) as usize;
            (matrix.runs()).map(move |run| (run, &stored[start(run.slot)..][..run.len]))
        };
        for [rows, columns] in &images {
            match columns
                .iter()
                .map(|&at| u16::try_from(at))
                .collect::<Result<Vec<_>, _>>()
            {
                Ok(columns) => runs().for_each(|(run, bytes)| {
                    let window = cells[rows[run.row] as usize..].first_chunk_mut();
                    scatter(
                        bytes,
                        &columns[run.column..],
                        window.expect("the scratch has room"),
                    );
                }),
                Err(_) => runs().for_each(|(run, bytes)| {
                    for (&byte, &column) in bytes.iter().zip(&columns[run.column..]) {
                        cells[(rows[run.row] + column) as usize] = byte;
                    }
                }),
            }
        }
        if self.fixed == Fixed::Mover {
            return;
        }
        // Two slots of one class wrote to the same cells, so if they differ one was overwritten.
        let [rows, columns] = &images[0];
        for (run, bytes) in runs().filter(|_| images.len() > 1) {
            let kept = |column: &u32| cells[(rows[run.row] + column) as usize];
            let pairs = (run.slot..).zip(bytes).zip(&columns[run.column..]);
            if let Some(((slot, _), _)) =
                pairs.into_iter().find(|&((_, &byte), at)| kept(at) != byte)
            {
                census.torn.get_or_insert(slot);
            }
        }
        census.count(&cells[..cells_of(matrix)], &images, matrix.is_square());
    }
}

#[inline]
fn scatter(bytes: &[u8], offsets: &[u16], cells: &mut [u8; WINDOW]) {
    let ((eights, bytes), (offset_eights, offsets)) =
        (bytes.as_chunks::<8>(), offsets.as_chunks::<8>());
    for (bytes, offsets) in eights.iter().zip(offset_eights) {
        (0..8).for_each(|n| cells[usize::from(offsets[n])] = bytes[n]);
    }
    bytes
        .iter()
        .zip(offsets)
        .for_each(|(&byte, &at)| cells[usize::from(at)] = byte);
}
