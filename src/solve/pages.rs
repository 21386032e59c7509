//! From a table in memory to the contents of its pages, and back.

use std::ops::Range;

use rayon::prelude::*;

use super::code::{DRAW, LOST, WON};
use super::grid::{Packing, stride};
use super::item::Item;
use super::pass::{Pass, Shape, Sheet};
use super::rings::{Filter, Lists, ring_points};
use super::simd::{Finish, Kernel, LINE};
use super::slab::Slab;
use super::solver::Solver;
use super::stages::Solved;
use super::statistics::PageCounts;
use crate::Result;
use crate::index::ring::{BLOCK, RINGS};
use crate::index::symmetry::SYMMETRIES;
use crate::index::{Matrix, Run};
use bitvec::vec::BitVec;

const WIDEST_ROW: usize = 9 * LINE;

/// A thread's memory for making pages.
pub struct PageWriter {
    kernel: Kernel,
    codes: Vec<u8>,
    /// Copies of the codes that stand for 16, 8, 4, 2 and 1 positions; none of the first.
    by_weight: [Vec<u8>; 5],
    outcomes: Vec<u8>,
    distances: Vec<u8>,
}

impl PageWriter {
    /// The outcomes, the distances if they are wanted, and the counts of a range of slots.
    pub fn page(
        &mut self,
        solved: &Solved,
        slots: Range<u64>,
        with_distances: bool,
    ) -> (&[u8], &[u8], PageCounts) {
        let (table, values, first_slot) = (solved.item.table(), &solved.slab, slots.start);
        let (layout, packing, mut unfolded) =
            (table.layout(), solved.item.packing(), [0; WIDEST_ROW]);
        self.codes.clear();
        self.by_weight.iter_mut().for_each(Vec::clear);
        for (number, run) in layout.runs(slots) {
            let matrix = &layout.matrices()[number];
            let mut row = &values.piece(number)[run.row * packing.stride(matrix.columns)..];
            if packing == Packing::Folded {
                let codes = &mut unfolded[..stride(matrix.columns)];
                self.kernel
                    .unfold(codes, row, RINGS.size(matrix.columns), [WON, DRAW, LOST]);
                row = codes;
            }
            self.add(matrix, run, &row[run.column..][..run.len]);
        }
        let count = |codes: &[u8], weight: usize| {
            PageCounts::new(self.kernel.tally(codes), codes.len(), weight as u64)
        };
        let mut counts = count(&self.codes, SYMMETRIES);
        for (halvings, codes) in self.by_weight.iter().enumerate() {
            if !codes.is_empty() {
                counts = counts.without(count(codes, SYMMETRIES - (SYMMETRIES >> halvings)));
            }
        }
        let slots = self.codes.len();
        self.codes.resize(slots.next_multiple_of(LINE), DRAW);
        self.outcomes.resize(self.codes.len() / 4, 0);
        self.kernel.pack_outcomes(&self.codes, &mut self.outcomes);
        let mut decided = 0;
        if with_distances {
            self.distances.resize(self.codes.len(), 0);
            decided = self.kernel.pack_steps(&self.codes, &mut self.distances);
            let slots = (first_slot..)
                .zip(&self.codes)
                .filter(|(_, code)| **code != DRAW);
            (solved.far).correct_page(
                table,
                &mut self.distances[..decided],
                slots.map(|(slot, _)| slot),
            );
        }
        (
            &self.outcomes[..slots.div_ceil(4)],
            &self.distances[..decided],
            counts,
        )
    }

    fn add(&mut self, matrix: &Matrix, run: Run, codes: &[u8]) {
        self.codes.extend_from_slice(codes);
        let images = &Lists::of(matrix.rows).images;
        let turns = ring_points(RINGS.middles[matrix.middle].fixing);
        let fixing =
            turns.filter(|&turn| usize::from(images[usize::from(turn)][run.row]) == run.row);
        let halvings = fixing.count().ilog2() as usize;
        // A square keeps both halves of the blocks on its diagonal.
        let diagonal_end = (run.row / BLOCK + 1) * BLOCK * usize::from(matrix.is_square());
        let (diagonal, rest) = codes.split_at(diagonal_end.saturating_sub(run.column).min(run.len));
        if !diagonal.is_empty() {
            self.by_weight[halvings + 1].extend_from_slice(diagonal);
        }
        if halvings > 0 {
            self.by_weight[halvings].extend_from_slice(rest);
        }
    }
}

/// Reads a table's codes in slot order, a page at a time.
struct PageReader<F> {
    read_page: F,
    page: Option<u64>,
    codes: Vec<u8>,
}

impl<F: Fn(usize, &mut [u8]) -> Result<()>> PageReader<F> {
    fn read(&mut self, mut slot: u64, mut out: &mut [u8]) -> Result<()> {
        let page_slots = self.codes.len() as u64;
        while !out.is_empty() {
            let start = self
                .page
                .map_or(u64::MAX, |page| slot.wrapping_sub(page * page_slots));
            if start >= page_slots {
                self.page = Some(slot / page_slots);
                (self.read_page)((slot / page_slots) as usize, &mut self.codes)?;
                continue;
            }
            let part;
            (part, out) = out.split_at_mut(out.len().min((page_slots - start) as usize));
            part.copy_from_slice(&self.codes[start as usize..][..part.len()]);
            slot += part.len() as u64;
        }
        Ok(())
    }

    fn read_matrix(&mut self, pass: &mut Pass, matrix: &Matrix, out: &mut [u8]) -> Result<()> {
        if RINGS.middles[matrix.middle].fixing == 1 && !matrix.is_square() {
            return self.read_runs(matrix, out);
        }
        pass.with_sheet(Sheet::VALUES, |_, kept| self.read_runs(matrix, kept))?;
        fill_copies(pass, matrix, out);
        Ok(())
    }

    fn read_runs(&mut self, matrix: &Matrix, out: &mut [u8]) -> Result<()> {
        let stride = stride(matrix.columns);
        matrix.runs().try_for_each(|run| {
            let row = &mut out[run.row * stride..];
            row[..run.column].fill(0);
            self.read(run.slot, &mut row[run.column..][..run.len])
        })
    }
}

impl Solver {
    /// Memory for one thread to make pages with.
    pub fn page_writer(&self) -> PageWriter {
        PageWriter {
            kernel: self.kernel,
            codes: Vec::new(),
            by_weight: Default::default(),
            outcomes: Vec::new(),
            distances: Vec::new(),
        }
    }

    /// Turns one page's outcomes, and its half depths if the solver reads those, into `codes`,
    /// which has room for a whole page.
    pub fn unpack_page(&self, codes: &mut [u8], outcomes: &[u8], halves: Option<&[u8]>) {
        match halves {
            Some(halves) => self.kernel.unpack(codes, outcomes, halves),
            None => self.kernel.unpack_outcomes(codes, outcomes),
        }
    }

    /// Fills a table from its pages. `read_page` gives the codes of one.
    pub fn restore(
        &self,
        item: Item,
        values: &mut Slab,
        page_slots: usize,
        read_page: impl Fn(usize, &mut [u8]) -> Result<()> + Sync,
    ) -> Result<()> {
        let layout = item.table().layout();
        // A page on the border of two shares is read twice, so they are as large as balance allows.
        let shares = 16 * rayon::current_num_threads() as u64;
        let share_slots = (layout.slots() / shares).max(8 * page_slots as u64);
        let mut matrices: Vec<_> = layout.matrices().iter().zip(values.pieces_mut()).collect();
        let share = |matrix: &Matrix| matrix.first_slot / share_slots;
        let shares = matrices.chunk_by_mut(|a, b| share(a.0) == share(b.0));
        shares.par_bridge().try_for_each(|share| {
            let (read_page, codes) = (&read_page, vec![0; page_slots]);
            let mut reader = PageReader {
                read_page,
                page: None,
                codes,
            };
            self.with_pass(Packing::Codes, |pass| {
                share
                    .iter_mut()
                    .try_for_each(|(matrix, out)| match item.packing() {
                        Packing::Codes => reader.read_matrix(pass, matrix, out),
                        Packing::Folded => pass.with_sheet(Sheet::LANDINGS, |pass, codes| {
                            reader.read_matrix(pass, matrix, codes)?;
                            self.kernel.fold(out, codes, RINGS.size(matrix.columns));
                            Ok(())
                        }),
                    })
            })
        })
    }
}

/// Makes a whole matrix from the part that has slots, which is in [`Sheet::VALUES`].
fn fill_copies(pass: &mut Pass, matrix: &Matrix, out: &mut [u8]) {
    let shape = Shape::of(matrix);
    let images = &Lists::of(matrix.rows).images;
    let mut filled: BitVec = BitVec::repeat(false, RINGS.size(matrix.rows));
    let mut kept = filled.clone();
    matrix.runs().for_each(|run| kept.set(run.row, true));
    for turn in ring_points(RINGS.middles[matrix.middle].fixing).map(usize::from) {
        let steps = ((0..).zip(&images[turn]))
            .filter(|&(row, &image)| kept[image as usize] && !filled.replace(row as usize, true))
            .map(|(row, _)| (row, row, Filter::ALL));
        pass.offer_sheet(Sheet::VALUES, (matrix.rows, turn), steps);
    }
    if matrix.is_square() {
        pass.run_into(shape, Sheet::FOUND);
        pass.transpose(shape, Sheet::FOUND, Sheet::TURNED);
        pass.include_sheet(shape, Sheet::FOUND);
        pass.include_sheet(shape, Sheet::TURNED);
    }
    pass.run(shape, out, Finish::Best);
}
