//! What a compact table keeps of a slot.

use std::ops::RangeInclusive;

use zerocopy::{Immutable, IntoBytes};

use crate::game::Outcome;

/// An outcome, and for a distant win or loss the step that its quiet distance lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoBytes, Immutable)]
#[repr(transparent)]
pub struct Symbol(pub u8);

impl Symbol {
    /// A win whose quiet distance is left to a search.
    pub const NEAR_WIN: Symbol = Symbol(0);
    /// Likewise a loss.
    pub const NEAR_LOSS: Symbol = Symbol(1);
    /// The draw.
    pub const DRAW: Symbol = Symbol(2);
    /// The first step of distant wins. Those of losses and wins follow in turn.
    pub const FAR_WIN: Symbol = Symbol(3);

    /// The outcome for the side to move.
    #[inline]
    pub fn outcome(self) -> Outcome {
        match self {
            Symbol::NEAR_WIN => Outcome::Win,
            Symbol::NEAR_LOSS => Outcome::Loss,
            Symbol::DRAW => Outcome::Draw,
            Symbol(far) if far % 2 == 1 => Outcome::Win,
            _ => Outcome::Loss,
        }
    }

    /// Whether these are all this symbol. It has no early exit, so that it is vectorised.
    pub fn fills(self, symbols: &[Symbol]) -> bool {
        symbols
            .iter()
            .fold(0, |seen, symbol| seen | (symbol.0 ^ self.0))
            == 0
    }

    /// Of a distant win or loss, the number of its step.
    #[inline]
    pub fn step(self) -> Option<u8> {
        self.0.checked_sub(Symbol::FAR_WIN.0).map(|far| far / 2)
    }
}

/// How a table turns quiet distances into symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grading {
    /// The least distance of a distant win, and of a distant loss.
    pub far_from: [u16; 2],
    /// How many distances each step has.
    pub step: u8,
}

impl Grading {
    /// The symbol of a value, unless its distance has too many steps.
    pub fn symbol(self, outcome: Outcome, quiet: u16) -> Option<Symbol> {
        let lost = u8::from(outcome == Outcome::Loss);
        match quiet.checked_sub(self.far_from[usize::from(lost)]) {
            _ if outcome == Outcome::Draw => Some(Symbol::DRAW),
            None => Some(Symbol(lost)),
            Some(beyond) => {
                let step = u8::try_from(beyond / u16::from(self.step)).ok()?;
                (step.checked_mul(2)?.checked_add(Symbol::FAR_WIN.0 + lost)).map(Symbol)
            }
        }
    }

    /// The quiet distances that a won or lost symbol stands for.
    #[inline]
    pub fn distances(self, symbol: Symbol) -> RangeInclusive<u16> {
        let far_from = self.far_from[usize::from(symbol.outcome() == Outcome::Loss)];
        let Some(step) = symbol.step() else {
            return 0..=far_from.saturating_sub(1);
        };
        let least = far_from.saturating_add(u16::from(step) * u16::from(self.step));
        least..=least.saturating_add(u16::from(self.step) - 1)
    }
}
