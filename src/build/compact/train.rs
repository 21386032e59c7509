//! Fitting a model to samples of a table, by gradient descent.
//!
//! This uses floating point, but only the rounded weights reach a file.

use std::array;

use rand::Rng;
use wide::{f32x4, f32x16};

use crate::game::board::Board;
use crate::store::compact::{
    DECISIONS, FEATURE_ROWS, HIDDEN_ONE, OUTPUT_ONE, ROOM_ROWS, STAIRS, Symbol, Weights,
    feature_rows,
};

/// The first step's size. It falls evenly to nothing.
const FIRST_RATE: f32 = 0.08;
/// Weights that every sample moves take smaller steps: the outputs, and the threats and room.
const OUTPUT_RATE: f32 = 0.02;
const TACTICAL_RATE: f32 = 0.2;
/// The rows before this one are those of sectors and rings.
const FIRST_TACTICAL: usize = 11;
/// Keeps the hidden units active at the start.
const FIRST_BIAS: f32 = 0.3;

/// One slot: its men, the mover's first, and its symbol.
#[derive(Clone, Copy)]
pub struct Example {
    pub men: (u32, u32),
    pub symbol: Symbol,
}

struct Network {
    hidden: Vec<f32x16>,
    outputs: [f32x16; DECISIONS],
    biases: f32x4,
}

/// The decision that is answered with a yes, or `DECISIONS` if none is.
fn last_decision(symbol: Symbol) -> usize {
    usize::from(symbol.step().map_or(symbol.0, |step| symbol.0 - 2 * step))
}

/// The log-odds that each of a chain of questions ends it, given how often each did.
fn chain_odds<const N: usize>(ends: &[u64]) -> [f32; N] {
    array::from_fn(|at| {
        ((ends[at] as f32 + 0.5) / (ends[at + 1..].iter().sum::<u64>() as f32 + 0.5)).ln()
    })
}

/// The weights of `width` hidden units after `steps` of the examples, which are in random order.
pub fn train(
    board: Board,
    examples: &[Example],
    width: usize,
    steps: usize,
    random: &mut impl Rng,
) -> Weights {
    let (mut ends, mut stairs) = ([0; DECISIONS + 1], [[0; STAIRS + 1]; 2]);
    for example in examples {
        let decision = last_decision(example.symbol);
        ends[decision] += 1;
        if let Some(step) = example.symbol.step().map(usize::from) {
            // The last stair is asked again and again.
            let stairs = &mut stairs[usize::from(decision == DECISIONS)];
            stairs[step.min(STAIRS - 1)] += 1;
            stairs[STAIRS] += step.saturating_sub(STAIRS - 1) as u64;
        }
    }
    let mut first_output = |unit: usize| match unit < width {
        true => random.random_range(-0.5..0.5),
        false => 0.0,
    };
    let mut network = Network {
        hidden: vec![f32x16::ZERO; FEATURE_ROWS],
        outputs: array::from_fn(|_| f32x16::new(array::from_fn(&mut first_output))),
        biases: f32x4::new(chain_odds(&ends)),
    };
    if width > 0 {
        // Each position has one row of room, so those serve as the hidden units' biases.
        let biases = array::from_fn(|unit| if unit < width { FIRST_BIAS } else { 0.0 });
        network.hidden[ROOM_ROWS..].fill(f32x16::new(biases));
        for (step, example) in examples.iter().cycle().take(steps).enumerate() {
            network.learn(
                board,
                example,
                FIRST_RATE * (1.0 - step as f32 / steps as f32),
            );
        }
    }
    let fixed = |weight: f32| (weight * OUTPUT_ONE as f32).round() as i16;
    let rows = &network.hidden;
    let unit = |unit: usize| {
        rows.iter()
            .map(move |row| (row.as_array()[unit] * HIDDEN_ONE as f32).round() as i8)
    };
    Weights {
        hidden: (0..width).flat_map(unit).collect(),
        outputs: network.outputs.map(|output| output.to_array().map(fixed)),
        biases: network.biases.to_array().map(fixed),
        stairs: stairs.map(|ends| chain_odds(&ends).map(fixed)),
    }
}

impl Network {
    #[inline]
    fn learn(&mut self, board: Board, example: &Example, rate: f32) {
        let rows = feature_rows(board, example.men.0, example.men.1);
        let sum = rows
            .iter()
            .fold(f32x16::ZERO, |sum, &row| sum + self.hidden[row]);
        let active = sum.fast_max(f32x16::ZERO);
        let output = |at: usize| (active * self.outputs[at]).reduce_add();
        let logits = self.biases + f32x4::new([output(0), output(1), output(2), output(3)]);
        let inverse_chances = (f32x4::ONE
            + (-logits)
                .fast_max(f32x4::splat(-30.0))
                .fast_min(f32x4::splat(30.0))
                .exp())
        .to_array();
        let last = last_decision(example.symbol);
        let (mut errors, mut blame) = ([0.0; DECISIONS], f32x16::ZERO);
        for at in 0..DECISIONS.min(last + 1) {
            errors[at] = rate * (f32::from(at == last) - 1.0 / inverse_chances[at]);
            blame += self.outputs[at] * errors[at];
            self.outputs[at] += active * (OUTPUT_RATE * errors[at]);
        }
        self.biases += f32x4::new(errors) * OUTPUT_RATE;
        let blame = blame & sum.simd_gt(f32x16::ZERO);
        for &row in &rows[..FIRST_TACTICAL] {
            self.hidden[row] += blame;
        }
        for &row in &rows[FIRST_TACTICAL..] {
            self.hidden[row] += blame * TACTICAL_RATE;
        }
    }
}
