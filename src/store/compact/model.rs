//! The network that predicts a slot's symbol from its men, in integers.

use std::ops::Range;

use wide::{i16x8, i32x4};

use super::features::{FEATURE_ROWS, SHAPES, tactical_rows};
use crate::game::board::Board;
use crate::index::ring::{RINGS, Ring};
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
/// The most columns that a row has.
const MOST_COLUMNS: usize = 560;

/// The log-odds of each decision, where `HIDDEN_ONE * OUTPUT_ONE` stands for 1.
pub type Logits = [i32; DECISIONS];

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
struct Units(i16x8, i16x8);

impl Units {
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
    biases: Logits,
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

    /// The log-odds of each slot in a range.
    pub fn predict(&self, layout: &Layout, slots: Range<u64>) -> Vec<Logits> {
        let mut logits = vec![self.biases; (slots.end - slots.start) as usize];
        let Some(hidden) = &self.hidden else {
            return logits;
        };
        let mut tactics = [[0; MOST_COLUMNS]; 2];
        let mut sectors = [[Units::new([0; MOST_WIDTH]); 32]; 8];
        for (number, run) in layout.runs(slots.clone()) {
            let matrix = &layout.matrices()[number];
            let logits = &mut logits[(run.slot - slots.start) as usize..][..run.len];
            self.find_tactics(matrix, run, &mut tactics);
            self.add_network(hidden, (matrix, run), &tactics, &mut sectors, logits);
        }
        logits
    }

    fn find_tactics(&self, matrix: &Matrix, run: Run, tactics: &mut [[u32; MOST_COLUMNS]; 2]) {
        let (mover, other) = matrix.men(run.row, run.column);
        let inner = &RINGS.kinds[matrix.columns].states[run.column..][..run.len];
        let [threats, room] = tactics;
        for (
            (threats, room),
            &Ring {
                mover: own,
                other: theirs,
            },
        ) in threats.iter_mut().zip(room).zip(inner)
        {
            let with = |men: u32, inner: u8| men & 0xFFFF | u32::from(inner) << 16;
            [*threats, *room] = tactical_rows(self.board, with(mover, own), with(other, theirs));
        }
    }

    /// The outer and middle rings are the same all along a run, so their part is added once, and each
    /// sector has only 27 rows of weights to choose from.
    fn add_network(
        &self,
        hidden: &[Units; FEATURE_ROWS],
        (matrix, run): (&Matrix, Run),
        [threats, room]: &[[u32; MOST_COLUMNS]; 2],
        sectors: &mut [[Units; 32]; 8],
        logits: &mut [Logits],
    ) {
        let shapes = &*SHAPES;
        let middle = RINGS.address(RINGS.middles[matrix.middle].ring, 0);
        let middle = shapes.kinds[middle.kind()][middle.place()];
        let outer = shapes.kinds[matrix.rows][run.row];
        for (gathered, rows) in sectors.iter_mut().zip(shapes.sectors(outer, middle)) {
            for (units, &row) in gathered.iter_mut().zip(rows) {
                *units = hidden[usize::from(row)];
            }
        }
        let shared = hidden[outer.side_row()].plus(&hidden[middle.middle_row()]);
        let columns = &shapes.kinds[matrix.columns][run.column..];
        for (((logits, inner), &threats), &room) in
            logits.iter_mut().zip(columns).zip(threats).zip(room)
        {
            let sector = |at: usize| &sectors[at][usize::from(inner.triples[at] % 32)];
            let sum = (shared.plus(&hidden[inner.side_row()]))
                .plus(&hidden[threats as usize])
                .plus(&hidden[room as usize]);
            let sum = sum
                .plus(sector(0))
                .plus(sector(1))
                .plus(sector(2))
                .plus(sector(3));
            let sum = sum
                .plus(sector(4))
                .plus(sector(5))
                .plus(sector(6))
                .plus(sector(7));
            let active = Units(sum.0.max(i16x8::ZERO), sum.1.max(i16x8::ZERO));
            let output =
                |at: usize| active.0.dot(self.outputs[at].0) + active.1.dot(self.outputs[at].1);
            let [a, b, c, d] = i32x4::transpose([output(0), output(1), output(2), output(3)]);
            *logits = (i32x4::new(*logits) + a + b + c + d).to_array();
        }
    }
}
