//! The network that predicts a slot's symbol from its men, in integers.

use std::ops::Range;

use wide::i16x8;

use super::features::{FEATURE_ROWS, SHAPES, tactical_rows};
use super::tactics::RunTactics;
use crate::game::board::Board;
use crate::index::ring::RINGS;
use crate::index::{Layout, Matrix, Run};

/// The most units that the hidden layer can have.
pub const MOST_WIDTH: usize = 16;
/// The network is asked in turn: a near win? a near loss? a draw? a distant win?
pub const DECISIONS: usize = 4;
/// How many of a distance's steps have their own odds of being the last, for wins and for losses.
pub const STAIRS: usize = 8;
/// What stands for 1 in a hidden unit.
pub const HIDDEN_ONE: i32 = 16;
/// What stands for 1 in an output's weight, a bias or a stair.
pub const OUTPUT_ONE: i32 = 256;

/// A model as its file has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Weights {
    /// What each feature row adds to each hidden unit: all the rows of one unit, then of the next.
    pub hidden: Vec<i8>,
    /// What each hidden unit adds to each decision.
    pub outputs: [[i16; MOST_WIDTH]; DECISIONS],
    /// What each decision starts from.
    pub biases: [i16; DECISIONS],
    /// The log-odds that a distance ends at each step, for wins and for losses.
    pub stairs: [[i16; STAIRS]; 2],
}

impl Weights {
    /// The bytes of a model with this many hidden units.
    pub(super) const fn size(width: usize) -> usize {
        2 * (DECISIONS * MOST_WIDTH + DECISIONS + 2 * STAIRS) + width * FEATURE_ROWS
    }

    /// Reads bytes whose number is some [`size`](Self::size).
    pub(super) fn from_bytes(bytes: &[u8]) -> Weights {
        let (fixed, hidden) = bytes.split_at(Weights::size(0));
        let mut weights = Weights {
            hidden: hidden.iter().map(|&byte| byte as i8).collect(),
            ..Weights::default()
        };
        let numbers = (weights.outputs.as_flattened_mut().iter_mut())
            .chain(&mut weights.biases)
            .chain(weights.stairs.as_flattened_mut());
        for (number, &bytes) in numbers.zip(fixed.as_chunks().0) {
            *number = i16::from_le_bytes(bytes);
        }
        weights
    }

    #[cfg(feature = "generate")]
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let numbers = [
            self.outputs.as_flattened(),
            &self.biases,
            self.stairs.as_flattened(),
        ]
        .concat();
        let fixed = numbers.into_iter().flat_map(i16::to_le_bytes);
        fixed
            .chain(self.hidden.iter().map(|&weight| weight as u8))
            .collect()
    }
}

/// Sixteen hidden units, in one half of a cache line.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Units(i16x8, i16x8);

impl Units {
    const ZERO: Units = Units(i16x8::ZERO, i16x8::ZERO);

    fn new(units: [i16; MOST_WIDTH]) -> Units {
        let halves = units.as_chunks().0;
        Units(i16x8::new(halves[0]), i16x8::new(halves[1]))
    }

    #[inline(always)]
    fn plus(self, more: &Units) -> Units {
        Units(self.0 + more.0, self.1 + more.1)
    }
}

/// A model that is ready to predict. No weights can overflow it: thirteen bytes fit a hidden unit,
/// and sixteen products of those fit an output.
pub struct Model {
    board: Board,
    /// `None` for a model without hidden units.
    hidden: Option<Box<[Units; FEATURE_ROWS]>>,
    outputs: [Units; DECISIONS],
    biases: [i32; DECISIONS],
    pub stairs: [[i32; STAIRS]; 2],
}

impl Model {
    pub fn new(board: Board, weights: &Weights) -> Model {
        let units = weights.hidden.as_chunks::<FEATURE_ROWS>().0;
        let row = |row: usize| {
            let mut all = [0; MOST_WIDTH];
            for (weight, unit) in all.iter_mut().zip(units) {
                *weight = unit[row].into();
            }
            Units::new(all)
        };
        let rows = if units.is_empty() { 0 } else { FEATURE_ROWS };
        let logit = |bias: i16| i32::from(bias) * HIDDEN_ONE;
        Model {
            board,
            hidden: (0..rows).map(row).collect::<Vec<_>>().try_into().ok(),
            outputs: weights.outputs.map(Units::new),
            biases: weights.biases.map(logit),
            stairs: weights.stairs.map(|stairs| stairs.map(logit)),
        }
    }

    /// The log-odds of a decision, where `HIDDEN_ONE * OUTPUT_ONE` stands for 1.
    #[inline(always)]
    pub fn logit(&self, units: &Units, decision: usize) -> i32 {
        let weights = &self.outputs[decision];
        self.biases[decision] + (units.0.dot(weights.0) + units.1.dot(weights.1)).reduce_add()
    }

    /// Gives `each` the hidden units of each slot in a range, until it fails. The coder waits on
    /// its own results, so the network costs little when the two share a loop.
    #[inline(always)]
    pub fn predict(
        &self,
        layout: &Layout,
        slots: Range<u64>,
        mut each: impl FnMut(&Units) -> Option<()>,
    ) -> Option<()> {
        let Some(hidden) = &self.hidden else {
            return slots.into_iter().try_for_each(|_| each(&Units::ZERO));
        };
        let mut tactics = RunTactics::EMPTY;
        let mut sectors = [[Units::ZERO; 32]; 8];
        for (number, run) in layout.runs(slots) {
            let matrix = &layout.matrices()[number];
            let outer = RINGS.kinds[matrix.rows].states[run.row];
            let inner = &RINGS.kinds[matrix.columns].states[run.column..][..run.len];
            tactics.find(self.board, outer, RINGS.middles[matrix.middle].ring, inner);
            let shared = gather(hidden, matrix, run, &mut sectors);
            let columns = &SHAPES.kinds[matrix.columns][run.column..][..run.len];
            let rows = tactics.iter().map(tactical_rows);
            for (inner, [threats, room]) in columns.iter().zip(rows) {
                let mut sum = (shared.plus(&hidden[inner.side_row()]))
                    .plus(&hidden[threats])
                    .plus(&hidden[room]);
                for &place in &inner.places {
                    sum = sum.plus(&sectors.as_flattened()[usize::from(place)]);
                }
                each(&Units(sum.0.max(i16x8::ZERO), sum.1.max(i16x8::ZERO)))?;
            }
        }
        Some(())
    }
}

/// The outer and middle rings are the same all along a run. This returns their part of the sum,
/// and finds the 27 rows of weights that each sector has to choose from.
#[inline(never)]
fn gather(
    hidden: &[Units; FEATURE_ROWS],
    matrix: &Matrix,
    run: Run,
    sectors: &mut [[Units; 32]; 8],
) -> Units {
    let shapes = &*SHAPES;
    let middle = RINGS.address(RINGS.middles[matrix.middle].ring, 0);
    let middle = shapes.kinds[middle.kind()][middle.place()];
    let outer = shapes.kinds[matrix.rows][run.row];
    for (gathered, rows) in sectors.iter_mut().zip(shapes.sectors(outer, middle)) {
        for (units, &row) in gathered.iter_mut().zip(rows) {
            *units = hidden[usize::from(row)];
        }
    }
    hidden[outer.side_row()].plus(&hidden[middle.middle_row()])
}
