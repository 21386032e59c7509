//! A table's statistics, from its pages and its symmetric positions.

use std::ops::Add;

use rayon::prelude::*;

use super::code::{DRAW, refuse_overflow};
use super::grid::Packing;
use super::rings::{Lists, ring_points};
use super::simd::CodeCounts;
use super::solver::Solver;
use super::stages::Solved;
use crate::index::ring::RINGS;
use crate::index::symmetry::{SYMMETRIES, TURNS};
use crate::index::{Counts, Matrix, Stats};
use crate::{Distance, Result};

/// What some pages add to a table's statistics. Its `classes` are not yet known, and its
/// distances are in steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct PageCounts(Stats);

impl PageCounts {
    /// Counts `slots` codes that each stand for `weight` positions.
    pub(super) fn new(tally: CodeCounts, slots: usize, weight: u64) -> PageCounts {
        PageCounts(Stats {
            positions: Counts {
                win: weight * tally.wins,
                draw: weight * (slots as u64 - tally.wins - tally.losses),
                loss: weight * tally.losses,
            },
            classes: Counts::default(),
            longest_win: tally.longest_win,
            longest_loss: tally.longest_loss,
            distance_total: weight * tally.steps,
        })
    }

    /// Takes back positions that were counted too often.
    pub(super) fn without(mut self, PageCounts(excess): PageCounts) -> PageCounts {
        self.0.positions.win -= excess.positions.win;
        self.0.positions.draw -= excess.positions.draw;
        self.0.positions.loss -= excess.positions.loss;
        self.0.distance_total -= excess.distance_total;
        self
    }
}

impl Add for PageCounts {
    type Output = PageCounts;

    fn add(self, more: PageCounts) -> PageCounts {
        PageCounts(self.0 + more.0)
    }
}

impl Solver {
    /// Completes the counts of all a table's pages, and refuses a depth that overflowed.
    pub fn statistics(&self, solved: &Solved, PageCounts(mut stats): PageCounts) -> Result<Stats> {
        let (layout, values) = (solved.item.table().layout(), &solved.slab);
        // Burnside's lemma: the classes are the mean number of positions that a symmetry fixes.
        let matrices = layout.matrices().par_iter().zip(values.pieces());
        let fixed =
            matrices.map(|(matrix, cells)| fixed_positions(matrix, cells, solved.item.packing()));
        let all = stats.positions + fixed.reduce(Counts::default, Add::add);
        let [win, draw, loss] = [all.win, all.draw, all.loss].map(|n| n / SYMMETRIES as u64);
        stats.classes = Counts { win, draw, loss };
        if self.distance == Distance::End {
            stats.longest_win = stats.longest_win.map(|steps| 2 * steps + 1);
            stats.longest_loss = stats.longest_loss.map(|steps| 2 * steps);
            stats.distance_total = 2 * stats.distance_total + stats.positions.win;
            refuse_overflow(stats.longest_win >= Some(253))?;
        }
        Ok(solved.far.correct_stats(stats))
    }
}

/// Counts each position of a matrix once for every symmetry but the identity that fixes it.
fn fixed_positions(matrix: &Matrix, cells: &[u8], packing: Packing) -> Counts {
    let fixing = RINGS.middles[matrix.middle].fixing;
    let middles = TURNS as u64 / u64::from(fixing.count_ones());
    let mut counts = Counts::default();
    let mut count =
        |row: usize, column: usize, weight| match packing.get(cells, matrix.columns, (row, column))
        {
            DRAW => counts.draw += weight,
            ..DRAW => counts.win += weight,
            _ => counts.loss += weight,
        };
    for turn in ring_points(fixing).map(usize::from) {
        let images = |kind| {
            Lists::of(kind).images[turn]
                .iter()
                .map(|&at| usize::from(at))
        };
        if turn != 0 {
            let fixed = |kind| (0..).zip(images(kind)).filter(|(at, image)| at == image);
            let columns: Vec<usize> = fixed(matrix.columns).map(|(at, _)| at).collect();
            let weight = if matrix.is_square() {
                middles
            } else {
                2 * middles
            };
            for (row, _) in fixed(matrix.rows) {
                columns
                    .iter()
                    .for_each(|&column| count(row, column, weight));
            }
        }
        if matrix.is_square() {
            let images: Vec<usize> = images(matrix.rows).collect();
            for (row, &column) in images.iter().enumerate() {
                if images[column] == row {
                    count(row, column, middles);
                }
            }
        }
    }
    counts
}
