//! What a position or move is worth with perfect play.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;

/// How the game ends for the side to move, ordered from worst to best. `-outcome` is the other
/// side's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// The other side can force a win.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// The side to move can force a win.
    Win,
}

impl Outcome {
    /// `"loss"`, `"draw"` or `"win"`.
    pub const fn name(self) -> &'static str {
        match self {
            Outcome::Loss => "loss",
            Outcome::Draw => "draw",
            Outcome::Win => "win",
        }
    }
}

impl Neg for Outcome {
    type Output = Outcome;

    #[inline]
    fn neg(self) -> Outcome {
        match self {
            Outcome::Loss => Outcome::Win,
            Outcome::Draw => Outcome::Draw,
            Outcome::Win => Outcome::Loss,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// An outcome and, where known, the plies to the end when the winner hurries and the loser delays.
///
/// Values are ordered from worst to best: quick losses, slow losses, the draw, slow wins, quick
/// wins. An unknown depth counts as slower than any known one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    outcome: Outcome,
    plies: Option<u16>,
}

impl Value {
    /// The draw, which has no depth.
    pub const DRAW: Value = Value::without_depth(Outcome::Draw);

    /// The value of a game that ends after `plies`: a win if that is odd, else a loss.
    #[inline]
    pub const fn in_plies(plies: u16) -> Value {
        let outcome = if plies % 2 == 1 {
            Outcome::Win
        } else {
            Outcome::Loss
        };
        Value {
            outcome,
            plies: Some(plies),
        }
    }

    /// An outcome whose depth is not known.
    #[inline]
    pub const fn without_depth(outcome: Outcome) -> Value {
        Value {
            outcome,
            plies: None,
        }
    }

    /// Win, draw or loss.
    #[inline]
    pub const fn outcome(self) -> Outcome {
        self.outcome
    }

    /// The plies to the end of the game; `None` for a draw, and where depths are not on disk.
    #[inline]
    pub const fn plies(self) -> Option<u16> {
        self.plies
    }

    /// The value, for its player, of the move that led to a position of this value.
    #[inline]
    #[must_use]
    pub fn one_ply_earlier(self) -> Value {
        Value {
            outcome: -self.outcome,
            plies: self.plies.and_then(|plies| plies.checked_add(1)),
        }
    }

    #[inline]
    fn score(self) -> i32 {
        const UNKNOWN: i32 = 1 << 16;
        let urgency = UNKNOWN + 1 - self.plies.map_or(UNKNOWN, i32::from);
        match self.outcome {
            Outcome::Loss => -urgency,
            Outcome::Draw => 0,
            Outcome::Win => urgency,
        }
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Value) -> Ordering {
        self.score().cmp(&other.score())
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// `win in 13`, `loss in 0`, `draw`, or a bare `win` or `loss` without a depth.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.plies {
            Some(plies) => f.pad(&format!("{} in {plies}", self.outcome)),
            None => self.outcome.fmt(f),
        }
    }
}
