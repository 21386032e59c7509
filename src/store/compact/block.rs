//! Coding one block of symbols with a range coder, a yes or no at a time.

use std::borrow::Borrow;
use std::num::NonZeroU16;
use std::ops::Range;

use constriction::backends::Cursor;
use constriction::stream::Decode;
use constriction::stream::model::{DecoderModel, EncoderModel, EntropyModel};
use constriction::stream::queue::RangeDecoder;

use super::model::{DECISIONS, Model, STAIRS, Units};
use super::symbol::Symbol;
use crate::index::Layout;

/// How many slots are coded together, so that one of them costs the time of all before it.
pub const BLOCK_SLOTS: usize = 512;
/// Chances are counted in parts of two to this power.
const PRECISION: usize = 16;
/// Log-odds are rounded down to sixty-fourths, and kept within this many of them.
const MOST_SIXTY_FOURTHS: i32 = 704;
/// A surprise of 1 moves the log-odds of the block's later slots by an eighth.
const DRIFT_SHIFT: u32 = 7;

/// The chance of a yes by its log-odds: the logistic function, made without floating point.
static CHANCES: [NonZeroU16; 2 * MOST_SIXTY_FOURTHS as usize + 1] = {
    /// `exp(-1/64)`, times two to the 32nd.
    const RATIO: u64 = 4_228_380_000;
    let (middle, mut odds, mut at) = (MOST_SIXTY_FOURTHS as usize, 1 << 32, 0);
    let mut chances = [NonZeroU16::MIN; 2 * MOST_SIXTY_FOURTHS as usize + 1];
    while at <= middle {
        let chance = ((odds << PRECISION) / (odds + (1 << 32))) as u16;
        chances[middle - at] = NonZeroU16::new(chance).unwrap();
        chances[middle + at] = NonZeroU16::new(chance.wrapping_neg()).unwrap();
        odds = (odds * RATIO) >> 32;
        at += 1;
    }
    chances
};

/// The chance of a yes, which takes the lower part of the coder's range.
#[derive(Clone, Copy)]
struct Chance(NonZeroU16);

impl Chance {
    #[inline(always)]
    fn of(logit: i32) -> Chance {
        let rounded = (logit >> 6).clamp(-MOST_SIXTY_FOURTHS, MOST_SIXTY_FOURTHS);
        Chance(CHANCES[(rounded + MOST_SIXTY_FOURTHS) as usize])
    }

    /// Where an answer's part of the range starts, and its size.
    #[inline(always)]
    fn part(self, yes: bool) -> (u16, NonZeroU16) {
        let rest = NonZeroU16::new(self.0.get().wrapping_neg()).unwrap_or(NonZeroU16::MIN);
        if yes {
            (0, self.0)
        } else {
            (self.0.get(), rest)
        }
    }
}

impl EntropyModel<PRECISION> for Chance {
    type Symbol = bool;
    type Probability = u16;
}

impl EncoderModel<PRECISION> for Chance {
    #[inline(always)]
    fn left_cumulative_and_probability(&self, yes: impl Borrow<bool>) -> Option<(u16, NonZeroU16)> {
        Some(self.part(*yes.borrow()))
    }
}

impl DecoderModel<PRECISION> for Chance {
    #[inline(always)]
    fn quantile_function(&self, quantile: u16) -> (bool, u16, NonZeroU16) {
        let yes = quantile < self.0.get();
        // Most answers are foreseeable, so a branch lets the next question start before the coder's
        // division is done. Without the hint this is compiled to a conditional move, which waits.
        let (start, size) = match yes {
            true => self.part(true),
            false => {
                std::hint::black_box(());
                self.part(false)
            }
        };
        (yes, start, size)
    }
}

/// One direction of the range coder.
trait Coder {
    /// The answer to one question. An encoder is told it, and a decoder fails on impossible words.
    fn code(&mut self, chance: Chance, known: bool) -> Option<bool>;
}

impl Coder for RangeDecoder<u16, u64, Cursor<u16, &[u16]>> {
    #[inline(always)]
    fn code(&mut self, chance: Chance, _: bool) -> Option<bool> {
        self.decode_symbol(chance).ok()
    }
}

#[cfg(feature = "generate")]
impl Coder for constriction::stream::queue::RangeEncoder<u16, u64> {
    #[inline(always)]
    fn code(&mut self, chance: Chance, known: bool) -> Option<bool> {
        constriction::stream::Encode::encode_symbol(self, known, chance).ok()?;
        Some(known)
    }
}

/// Asks one question. The slots of a block are alike, so `drift` learns how they defy the model.
#[inline(always)]
fn ask(coder: &mut impl Coder, logit: i32, drift: &mut i32, known: bool) -> Option<bool> {
    let chance = Chance::of(logit + (*drift >> DRIFT_SHIFT));
    let yes = coder.code(chance, known)?;
    *drift += (i32::from(yes) << PRECISION) - i32::from(chance.0.get());
    Some(yes)
}

/// Codes the symbol of a slot that has these hidden units.
#[inline(always)]
fn code_slot(
    coder: &mut impl Coder,
    (model, units): (&Model, &Units),
    drifts: &mut [i32; DECISIONS],
    known: Symbol,
) -> Option<Symbol> {
    let logit = |decision| model.logit(units, decision);
    Some(
        if ask(coder, logit(0), &mut drifts[0], known == Symbol::NEAR_WIN)? {
            Symbol::NEAR_WIN
        } else if ask(coder, logit(1), &mut drifts[1], known == Symbol::NEAR_LOSS)? {
            Symbol::NEAR_LOSS
        } else if ask(coder, logit(2), &mut drifts[2], known == Symbol::DRAW)? {
            Symbol::DRAW
        } else {
            let lost = u8::from(!ask(coder, logit(3), &mut drifts[3], known.0 % 2 == 1)?);
            let (stairs, mut far) = (&model.stairs[usize::from(lost)], Symbol::FAR_WIN.0 + lost);
            let mut stair = 0;
            while !coder.code(Chance::of(stairs[stair]), known.0 == far)? {
                far = far.checked_add(2)?;
                stair = (stair + 1).min(STAIRS - 1);
            }
            Symbol(far)
        },
    )
}

/// Codes the `symbols` of some slots, which a decoder overwrites.
#[inline(always)]
fn code(
    coder: &mut impl Coder,
    model: &Model,
    layout: &Layout,
    slots: Range<u64>,
    symbols: &mut [Symbol],
) -> Option<()> {
    let (mut drifts, mut symbols) = ([0; DECISIONS], symbols.iter_mut());
    model.predict(
        layout,
        slots,
        #[inline(always)]
        |units| {
            let symbol = symbols.next()?;
            *symbol = code_slot(coder, (model, units), &mut drifts, *symbol)?;
            Some(())
        },
    )
}

/// The symbols that these words stand for, unless no encoder could have written them.
pub fn decode(
    model: &Model,
    layout: &Layout,
    slots: Range<u64>,
    words: &[u16],
) -> Option<Vec<Symbol>> {
    let Ok(mut decoder) = RangeDecoder::<u16, u64, _>::from_compressed(words);
    let mut symbols = vec![Symbol::DRAW; (slots.end - slots.start) as usize];
    code(&mut decoder, model, layout, slots, &mut symbols)?;
    Some(symbols)
}

/// The words of a block: one or more.
#[cfg(feature = "generate")]
pub fn encode(model: &Model, layout: &Layout, slots: Range<u64>, symbols: &[Symbol]) -> Vec<u16> {
    let mut encoder = constriction::stream::queue::RangeEncoder::<u16, u64>::new();
    code(&mut encoder, model, layout, slots, &mut symbols.to_vec())
        .expect("every answer has a chance");
    let Ok(mut words) = encoder.into_compressed();
    // A decoder reads zeros past the end.
    while words.len() > 1 && words.last() == Some(&0) {
        words.pop();
    }
    words
}
