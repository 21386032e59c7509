//! Counting a table's values as it is read.

use rayon::prelude::*;

use super::armies::SQUEEZE;
use super::decode::FarSlot;
use super::grade::{FAR, Measure};
use crate::Outcome;
use crate::game::board::{Board, points};
use crate::index::ring::{RINGS, Ring};
use crate::index::symmetry::{SYMMETRIES, image};
use crate::index::{Layout, Matrix, Stats};
use crate::verify::recount::count_of;

/// What was seen of the table under check.
pub struct Census {
    /// By byte.
    positions: [u64; 256],
    /// By byte, the positions and the pairs of a position and another symmetry that keeps it. By
    /// Burnside's lemma that is 16 times the classes.
    kept: [u64; 256],
    pub far: Vec<FarSlot>,
    /// A slot that differs from another slot of the same position.
    pub torn: Option<u64>,
}

impl Default for Census {
    fn default() -> Census {
        Census {
            positions: [0; 256],
            kept: [0; 256],
            far: Vec::new(),
            torn: None,
        }
    }
}

impl Census {
    /// Adds the census of later slots.
    pub(super) fn merge(&mut self, later: Census) {
        for byte in 0..256 {
            self.positions[byte] += later.positions[byte];
            self.kept[byte] += later.kept[byte];
        }
        self.far.extend(later.far);
        self.torn = self.torn.or(later.torn);
    }

    /// Counts a whole matrix, given the cells that each of its symmetries takes its rows and
    /// columns to. In a square, every second symmetry exchanges the two.
    pub(super) fn count(&mut self, cells: &[u8], images: &[[Vec<u32>; 2]], is_square: bool) {
        // Equal bytes are common, and would wait for each other at one counter.
        let mut counters = [[0u32; 256]; 8];
        let (eights, rest) = cells.as_chunks::<8>();
        for eight in eights {
            for (counter, &byte) in counters.iter_mut().zip(eight) {
                counter[usize::from(byte)] += 1;
            }
        }
        rest.iter()
            .for_each(|&byte| counters[0][usize::from(byte)] += 1);
        let weight = (SYMMETRIES / images.len()) as u64;
        for byte in 0..256 {
            let cells: u32 = counters.iter().map(|counter| counter[byte]).sum();
            self.positions[byte] += weight * u64::from(cells);
            self.kept[byte] += weight * u64::from(cells);
        }
        let [rows, columns] = &images[0];
        let mut keep = |cell: u32| self.kept[usize::from(cells[cell as usize])] += weight;
        for (number, [new_rows, new_columns]) in images.iter().enumerate().skip(1) {
            if is_square && number % 2 == 1 {
                // A row becomes a column, so only the cell in that column can stay.
                let mut column_at = vec![0; 1 + columns.iter().fold(0, |a, &b| b.max(a)) as usize];
                (0..)
                    .zip(columns)
                    .for_each(|(column, &at)| column_at[at as usize] = column);
                for (&row, &turned) in rows.iter().zip(new_rows) {
                    let column: u16 = column_at[turned as usize];
                    if new_columns[usize::from(column)] == row {
                        keep(row + turned);
                    }
                }
            } else {
                let unmoved = |old: &[u32], new: &[u32]| -> Vec<u32> {
                    let pairs = old.iter().zip(new).filter(|(old, new)| old == new);
                    pairs.map(|(&old, _)| old).collect()
                };
                let columns = unmoved(columns, new_columns);
                for row in unmoved(rows, new_rows) {
                    columns.iter().for_each(|column| keep(row + column));
                }
            }
        }
    }

    /// The statistics of one of the tables that were read.
    pub fn stats(&self, layout: &Layout, measure: Measure, field: usize) -> Stats {
        let mut stats = Stats::default();
        let mut lengthen = |outcome, from: u16, to: u16, positions: u64| {
            stats.distance_total += positions * u64::from(to - from);
            match outcome {
                Outcome::Win => stats.longest_win = stats.longest_win.max(Some(to)),
                Outcome::Loss => stats.longest_loss = stats.longest_loss.max(Some(to)),
                Outcome::Draw => {}
            }
        };
        for byte in (0..256).filter(|&byte| self.positions[byte] > 0) {
            let (outcome, plies) = measure.read(byte as u8, field);
            *count_of(&mut stats.positions, outcome) += self.positions[byte];
            *count_of(&mut stats.classes, outcome) += self.kept[byte];
            lengthen(outcome, 0, plies, self.positions[byte]);
        }
        for &(slot, outcome, stored) in &self.far {
            let (mover, other) = layout.unrank(slot);
            // A surplus slot repeats a class that is counted where it ranks.
            if layout.rank(mover, other) == slot {
                let keeps = |&s: &usize| (image(s, mover), image(s, other)) == (mover, other);
                let positions = SYMMETRIES / (0..SYMMETRIES).filter(keeps).count();
                let [counted, plies] = [FAR, stored].map(|byte| measure.plies(outcome, byte));
                lengthen(outcome, counted, plies, positions as u64);
            }
        }
        let classes = &mut stats.classes;
        for count in [&mut classes.win, &mut classes.draw, &mut classes.loss] {
            *count /= SYMMETRIES as u64;
        }
        stats
    }
}

/// How many slots give the mover a slide that starts a ban, and how many give both sides one.
pub fn slots_with_shuttles(board: Board, layout: &Layout) -> [u64; 2] {
    let add = |a: [u64; 2], b: [u64; 2]| [a[0] + b[0], a[1] + b[1]];
    let matrices = layout.matrices().par_iter();
    (matrices.map(|matrix| shuttles_in(board, matrix))).reduce(|| [0; 2], add)
}

fn shuttles_in(board: Board, matrix: &Matrix) -> [u64; 2] {
    let squeeze = &*SQUEEZE;
    let (rows, columns) = (&RINGS.kinds[matrix.rows], &RINGS.kinds[matrix.columns]);
    let middle = RINGS.middles[matrix.middle].ring;
    // For each army of a side, by its outer and then its inner men: the points it could shuttle to.
    let targets = |outer: u8, middle: u8, inner: u8| -> Vec<Vec<u32>> {
        let of_army = |men: u32| {
            let from = |at: u32| board.neighbours(1 << at) & board.closing(men ^ 1 << at) & !men;
            points(board.in_mills(men)).fold(0, |all, at| all | from(at))
        };
        let row = |&outer: &u8| {
            let inners = squeeze.sets[usize::from(inner)].iter();
            (inners.map(|&inner| of_army(u32::from_le_bytes([outer, middle, inner, 0])))).collect()
        };
        squeeze.sets[usize::from(outer)].iter().map(row).collect()
    };
    let movers = targets(rows.men.0, middle.mover, columns.men.0);
    let others = targets(rows.men.1, middle.other, columns.men.1);
    let place = |men: u8| usize::from(squeeze.place[usize::from(men)]);
    let mut counts = [0; 2];
    for run in matrix.runs() {
        let outer = rows.states[run.row];
        let (movers, others) = (&movers[place(outer.mover)], &others[place(outer.other)]);
        let empty =
            |inner: Ring| u32::from_le_bytes([outer.empty(), middle.empty(), inner.empty(), 0]);
        if movers.iter().all(|&targets| targets == 0) {
            continue;
        }
        for &inner in &columns.states[run.column..] {
            let mover = movers[place(inner.mover)] & empty(inner) != 0;
            let other = others[place(inner.other)] & empty(inner) != 0;
            counts[0] += u64::from(mover);
            counts[1] += u64::from(mover & other);
        }
    }
    counts
}
