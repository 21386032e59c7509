//! Ranking and unranking: the slot of each arrangement of men in a table's files.

use std::sync::OnceLock;

use super::ring::{Address, BLOCK, KINDS, RINGS, Ring};
use crate::game::board::points;

/// The most men that a side can have.
pub const MOST_MEN: u8 = 12;

/// The positions with one middle ring, and one kind each of outer and inner ring.
#[derive(Clone, Copy, Debug)]
pub struct Matrix {
    /// The class of the middle ring.
    pub middle: usize,
    /// The kind of the outer ring. It is never after `columns`.
    pub rows: usize,
    /// The kind of the inner ring.
    pub columns: usize,
    /// The slot of its first position.
    pub first_slot: u64,
    kept: &'static KeptRows,
}

/// Where a position stands in a table's matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    /// The class of the middle ring.
    pub middle: usize,
    /// The outer ring.
    pub row: Address,
    /// The inner ring.
    pub column: Address,
}

/// The part of one row that has slots: from a column to the row's end.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// The slot of its first position.
    pub slot: u64,
    /// The row.
    pub row: usize,
    /// The first column.
    pub column: usize,
    /// How many slots it has.
    pub len: usize,
}

/// The rows of one kind that are least under a middle ring's own symmetries.
#[derive(Debug)]
struct KeptRows {
    rows: Vec<u16>,
    /// By row: how many kept rows come before it, and how many slots they skip in a square.
    before: Vec<(u32, u32)>,
    skipped_in_square: u32,
}

impl KeptRows {
    fn of(fixing: u8, kind: usize) -> &'static KeptRows {
        // Only ten sets of turns are groups, so few of these are ever filled.
        static ALL: [OnceLock<Vec<KeptRows>>; 256] = [const { OnceLock::new() }; 256];
        let kinds = || (0..KINDS).map(|kind| KeptRows::new(fixing, kind)).collect();
        &ALL[usize::from(fixing)].get_or_init(kinds)[kind]
    }

    fn new(fixing: u8, kind: usize) -> KeptRows {
        let (mut rows, mut before, mut skipped) = (Vec::new(), Vec::new(), 0);
        for (row, &ring) in RINGS.kinds[kind].states.iter().enumerate() {
            before.push((rows.len() as u32, skipped));
            if points(fixing.into()).all(|turn| RINGS.address(ring, turn as usize).place() >= row) {
                rows.push(row as u16);
                skipped += (row - row % BLOCK) as u32;
            }
        }
        KeptRows {
            rows,
            before,
            skipped_in_square: skipped,
        }
    }
}

impl Cell {
    /// The cell of a position's outer and inner rings after one of the turns that orient its middle.
    #[inline]
    pub fn new(middle: u16, outer: Ring, inner: Ring, turn: usize) -> Cell {
        let (outer, inner) = (RINGS.address(outer, turn), RINGS.address(inner, turn));
        Cell {
            middle: middle.into(),
            row: outer.min(inner),
            column: outer.max(inner),
        }
    }
}

impl Matrix {
    /// Whether both rings are of one kind, so that the matrix equals its transpose.
    #[inline]
    pub fn is_square(&self) -> bool {
        self.rows == self.columns
    }

    /// The mover's and the other side's men at a row and column.
    #[inline]
    pub fn men(&self, row: usize, column: usize) -> (u32, u32) {
        Ring::join([
            RINGS.kinds[self.rows].states[row],
            RINGS.middles[self.middle].ring,
            RINGS.kinds[self.columns].states[column],
        ])
    }

    /// How many slots it has.
    pub fn slots(&self) -> u64 {
        let skipped = self.kept.skipped_in_square * u32::from(self.is_square());
        (self.kept.rows.len() * RINGS.size(self.columns)) as u64 - u64::from(skipped)
    }

    /// Its runs, in slot order.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        self.kept.rows.iter().map(|&row| self.run(row.into()))
    }

    #[inline]
    fn run(&self, row: usize) -> Run {
        let width = RINGS.size(self.columns);
        let (rows_before, skipped) = self.kept.before[row];
        let (column, skipped) = if self.is_square() {
            (row - row % BLOCK, skipped)
        } else {
            (0, 0)
        };
        Run {
            slot: self.first_slot + u64::from(rows_before * width as u32 - skipped),
            row,
            column,
            len: width - column,
        }
    }
}

/// The index of all the tables with given numbers of men on the board.
///
/// Symmetric positions have one rank. About 2% of the slots are surplus: they repeat a position
/// that ranks elsewhere, and hold its value.
#[derive(Debug)]
pub struct Layout {
    men: (u8, u8),
    matrices: Vec<Matrix>,
    /// By middle class and kind of row.
    numbers: Vec<[u16; KINDS]>,
    slots: u64,
}

impl Layout {
    /// The layout for these men on the board, at most 12 a side, built on first use.
    pub fn of(mover: u8, other: u8) -> &'static Layout {
        const COUNTS: usize = MOST_MEN as usize + 1;
        static ALL: [[OnceLock<Layout>; COUNTS]; COUNTS] =
            [const { [const { OnceLock::new() }; COUNTS] }; COUNTS];
        ALL[usize::from(mover)][usize::from(other)].get_or_init(|| Layout::new(mover, other))
    }

    fn new(mover: u8, other: u8) -> Layout {
        let (mut matrices, mut slots) = (Vec::new(), 0);
        let mut numbers = vec![[u16::MAX; KINDS]; RINGS.middles.len()];
        for (middle, class) in RINGS.middles.iter().enumerate() {
            let in_middle = class.ring.men();
            for (rows, kind) in RINGS.kinds.iter().enumerate() {
                let rest = mover
                    .checked_sub(in_middle.0 + kind.men.0)
                    .zip(other.checked_sub(in_middle.1 + kind.men.1));
                let columns = rest.and_then(|men| RINGS.kind_with(men));
                let Some(columns) = columns.filter(|&columns| columns >= rows) else {
                    continue;
                };
                let matrix = Matrix {
                    middle,
                    rows,
                    columns,
                    first_slot: slots,
                    kept: KeptRows::of(class.fixing, rows),
                };
                numbers[middle][rows] = matrices.len() as u16;
                slots += matrix.slots();
                matrices.push(matrix);
            }
        }
        matrices.shrink_to_fit();
        Layout {
            men: (mover, other),
            matrices,
            numbers,
            slots,
        }
    }

    /// The men on the board of the mover and of the other side.
    pub fn men(&self) -> (u8, u8) {
        self.men
    }

    /// How many slots a table has.
    pub fn slots(&self) -> u64 {
        self.slots
    }

    /// The memory that it keeps for as long as the process lives.
    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.matrices[..]) + size_of_val(&self.numbers[..])) as u64
    }

    /// The matrices, in slot order.
    #[inline]
    pub fn matrices(&self) -> &[Matrix] {
        &self.matrices
    }

    /// The number of the matrix with this middle class and kind of row.
    #[inline]
    pub fn number(&self, middle: usize, rows: usize) -> usize {
        self.numbers[middle][rows].into()
    }

    /// The number of the matrix that holds a slot.
    pub fn number_holding(&self, slot: u64) -> usize {
        self.matrices.partition_point(|m| m.first_slot <= slot) - 1
    }

    /// The slot of a position. The sets must be apart, and hold this layout's numbers of men.
    #[inline]
    pub fn rank(&self, mover: u32, other: u32) -> u64 {
        let [outer, middle, inner] = Ring::split(mover, other);
        let orientation = RINGS.orient(middle);
        let cell_after = |turn| Cell::new(orientation.class, outer, inner, turn as usize);
        let further_turns = points(orientation.turns.into()).skip(1);
        let cell = further_turns
            .map(cell_after)
            .fold(cell_after(orientation.turn.into()), Ord::min);
        let run = self.matrices[self.number(cell.middle, cell.row.kind())].run(cell.row.place());
        run.slot + (cell.column.place() - run.column) as u64
    }

    /// The mover's and the other side's men in a slot, which must be less than `slots()`.
    pub fn unrank(&self, slot: u64) -> (u32, u32) {
        let matrix = &self.matrices[self.number_holding(slot)];
        let rows = &matrix.kept.rows;
        let after = rows.partition_point(|&row| matrix.run(row.into()).slot <= slot);
        let run = matrix.run(rows[after - 1].into());
        matrix.men(run.row, run.column + (slot - run.slot) as usize)
    }

    /// The runs that overlap a range of slots, cut to it, each with the number of its matrix.
    pub fn runs(&self, slots: std::ops::Range<u64>) -> impl Iterator<Item = (usize, Run)> {
        let (start, end) = (slots.start, slots.end);
        (self.number_holding(start)..self.matrices.len())
            .flat_map(|number| self.matrices[number].runs().map(move |run| (number, run)))
            .skip_while(move |(_, run)| run.slot + run.len as u64 <= start)
            .take_while(move |(_, run)| run.slot < end)
            .map(move |(number, run)| {
                let slot = run.slot.max(start);
                let cut = Run {
                    slot,
                    row: run.row,
                    column: run.column + (slot - run.slot) as usize,
                    len: (end.min(run.slot + run.len as u64) - slot) as usize,
                };
                (number, cut)
            })
    }

    /// The men in each slot of a range, in order: a faster `unrank` for whole pages.
    pub fn unrank_range(&self, slots: std::ops::Range<u64>) -> impl Iterator<Item = (u32, u32)> {
        self.runs(slots).flat_map(|(number, run)| {
            let matrix = &self.matrices[number];
            (run.column..run.column + run.len).map(move |column| matrix.men(run.row, column))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::index::symmetry::{SYMMETRIES, image};

    #[test]
    fn every_class_of_a_small_table_has_its_own_slot() {
        let layout = Layout::of(3, 3);
        let mut ranks = HashSet::new();
        for (slot, men) in (0..).zip(layout.unrank_range(0..layout.slots())) {
            assert_eq!(layout.unrank(slot), men);
            ranks.insert(layout.rank(men.0, men.1));
        }
        assert_eq!(ranks.len(), 169_626);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn rank_and_unrank_agree_under_every_symmetry(
            order in Just((0..24).collect::<Vec<u32>>()).prop_shuffle(),
            movers in 0..=MOST_MEN,
            others in 0..=MOST_MEN,
        ) {
            let set = |points: &[u32]| points.iter().map(|point| 1 << point).sum::<u32>();
            let (mover, other) = (set(&order[..movers.into()]), set(&order[12..][..others.into()]));
            let layout = Layout::of(movers, others);
            let slot = layout.rank(mover, other);
            let images: Vec<_> = (0..SYMMETRIES).map(|s| (image(s, mover), image(s, other))).collect();
            prop_assert!(images.contains(&layout.unrank(slot)));
            for (mover, other) in images {
                prop_assert_eq!(layout.rank(mover, other), slot);
            }
        }
    }
}
