//! Looking a table over, to choose how it is coded and to draw the examples for its model.

use rand::Rng;
use rand::seq::SliceRandom;

use super::source::{GradedTable, SourceTable};
use super::train::Example;
use crate::Result;
use crate::store::compact::{BLOCK_SLOTS, Grading, Symbol};
use crate::store::{page_count, page_slots};

const SURVEYED_PAGES: usize = 128;
/// Distant wins or losses may be this share of the slots, for each bit that an outcome takes
/// without a model. Where outcomes are cheap so are look-ups, and a search can go further.
const FAR_SHARE_PER_BIT: f64 = 0.008;
/// This many of them cost next to nothing in any table.
const FEW_SLOTS: f64 = 30_000.0;
/// The nearest that a distant win and a distant loss can be. Wins are mostly even, and losses odd.
const NEAREST_FAR: [u16; 2] = [5, 4];
/// The plies beyond those that may be left to a search, with diagonals and without.
const MOST_FURTHER: [u16; 2] = [4, 6];
/// A search reads a slot every two plies, and ends at the edge of a step. With an even step it could
/// miss every edge, and go all the way to the capture.
const STEP: u8 = 3;
/// Under a clock this short, so many positions hang on their exact distance that it is kept.
const SHORT_CLOCK: u8 = 20;
/// The hidden units that repay their weights, by the bytes of the outcomes without a model.
const WIDTHS: [(f64, usize); 4] = [(5e6, 16), (1.5e6, 8), (3e5, 4), (4e4, 2)];
const MOST_EXAMPLES: u64 = 8 << 20;

/// How a table is to be coded.
pub struct Survey {
    pub grading: Grading,
    pub usual: Symbol,
    pub width: usize,
}

impl Survey {
    pub fn of(source: &SourceTable) -> Result<Survey> {
        let (table, rules) = (source.table.id(), source.header.rules);
        let counts = source.header.stats.classes;
        let shares = [counts.win, counts.loss, counts.draw]
            .map(|count| count as f64 / counts.total().max(1) as f64);
        let bits: f64 = shares
            .iter()
            .filter(|&&share| share > 0.0)
            .map(|share| -share * share.log2())
            .sum();
        let (longest, tails) = (source.longest(), tails(source)?);
        let rare = (FAR_SHARE_PER_BIT * bits).max(FEW_SLOTS / table.layout().slots() as f64);
        let far_from = |lost: usize| {
            let furthest = NEAREST_FAR[lost] + MOST_FURTHER[usize::from(!rules.diagonals())];
            let is_rare = |&quiet: &u16| tails[lost][usize::from(quiet)] <= rare;
            // In a table that is its own twin, the wins are one ply from the losses.
            match lost == 0 && table == table.twin() {
                true => longest[0] + 1,
                false => (NEAREST_FAR[lost]..furthest)
                    .step_by(2)
                    .find(is_rare)
                    .unwrap_or(furthest),
            }
        };
        let has_short_clock = rules
            .clock_limit(table.totals())
            .is_some_and(|limit| limit <= SHORT_CLOCK);
        let usual = (0..3)
            .max_by(|&a, &b| shares[a].total_cmp(&shares[b]))
            .unwrap_or(0);
        let grading = Grading {
            far_from: [far_from(0), far_from(1)],
            step: if has_short_clock { 1 } else { STEP },
        };
        let far: f64 = (0..2)
            .filter_map(|lost| tails[lost].get(usize::from(grading.far_from[lost])))
            .sum();
        let far_bits = if far > 0.0 { -far * far.log2() } else { 0.0 };
        let bytes = (bits + far_bits) * table.layout().slots() as f64 / 8.0;
        Ok(Survey {
            grading,
            usual: Symbol(usual as u8),
            width: WIDTHS
                .iter()
                .find(|&&(least, _)| bytes >= least)
                .map_or(0, |&(_, width)| width),
        })
    }

    /// Slots from all over the table, in random order. The blocks that take no room have none.
    pub fn examples(
        &self,
        table: &GradedTable,
        random: &mut impl Rng,
        watch: &dyn Fn() -> Result<()>,
    ) -> Result<Vec<Example>> {
        let id = table.source.table.id();
        let layout = id.layout();
        // Odd, as the images of a ring come in eights.
        let stride = layout.slots().div_ceil(MOST_EXAMPLES) | 1;
        let pages = match self.width {
            0 => page_count(id).div_ceil(SURVEYED_PAGES),
            _ => 1,
        };
        let mut examples = Vec::new();
        for page in (0..page_count(id)).step_by(pages) {
            let (symbols, slots) = (table.page(page)?, page_slots(id, page));
            let is_coded: Vec<bool> = symbols
                .chunks(BLOCK_SLOTS)
                .map(|block| !self.usual.fills(block))
                .collect();
            let mut next = slots.start + random.random_range(0..stride);
            for (number, run) in layout.runs(slots.clone()) {
                while next < run.slot + run.len as u64 {
                    let at = (next - slots.start) as usize;
                    if is_coded[at / BLOCK_SLOTS] {
                        let column = run.column + (next - run.slot) as usize;
                        let men = layout.matrices()[number].men(run.row, column);
                        examples.push(Example {
                            men,
                            symbol: symbols[at],
                        });
                    }
                    next += stride;
                }
            }
            watch()?;
        }
        examples.shuffle(random);
        Ok(examples)
    }
}

/// For wins and for losses, the share of the slots that are at least each distance away, in some of
/// the pages.
fn tails(source: &SourceTable) -> Result<[[f64; 256]; 2]> {
    let pages = page_count(source.table.id());
    let mut counts = [[0_u64; 256]; 4];
    if source.longest() != [0; 2] {
        for page in (0..pages).step_by(pages.div_ceil(SURVEYED_PAGES)) {
            source.for_each_value(page, true, |bits, quiet| {
                counts[bits % 4][usize::from(quiet)] += 1
            })?;
        }
    }
    let total = counts.as_flattened().iter().sum::<u64>().max(1) as f64;
    Ok([1, 2].map(|bits| {
        std::array::from_fn(|quiet| counts[bits][quiet..].iter().sum::<u64>() as f64 / total)
    }))
}
