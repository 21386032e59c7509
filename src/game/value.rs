//! What a position or move is worth with perfect play.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;

use std::str::FromStr;

use super::moves::Move;
use super::quote::is_not;
use crate::{Error, Result};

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

/// What a table counts the way to, beside its outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Distance {
    /// The end of the game: [`Value::plies`].
    End,
    /// The next placement, capture or the end: [`Value::quiet`].
    Capture,
}

impl Distance {
    pub(crate) const ALL: [Distance; 2] = [Distance::End, Distance::Capture];

    /// `"end"` or `"capture"`.
    pub const fn name(self) -> &'static str {
        match self {
            Distance::End => "end",
            Distance::Capture => "capture",
        }
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Distance {
    type Err = Error;

    fn from_str(name: &str) -> Result<Distance> {
        let mut all = Distance::ALL.into_iter();
        all.find(|distance| distance.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| Error::Input(is_not(name, "a distance", "write end or capture")))
    }
}

/// An outcome and, where known, its distances when the winner hurries and the loser delays.
///
/// Values are ordered from worst to best: quick losses, slow losses, the draw, slow wins, quick
/// wins. An unknown distance counts as slower than any known one. Depths count before quiet distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    outcome: Outcome,
    plies: Option<u16>,
    quiet: Option<u16>,
}

impl Value {
    /// The draw, which has no distances.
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
            quiet: None,
        }
    }

    /// An outcome whose distances are not known.
    #[inline]
    pub const fn without_depth(outcome: Outcome) -> Value {
        Value {
            outcome,
            plies: None,
            quiet: None,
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

    /// The quiet plies before the next placement, capture or the end; `None` for a draw, and where
    /// the tables have no quiet distances. Of a move, it is 0 if the move itself places or takes a man.
    #[inline]
    pub const fn quiet(self) -> Option<u16> {
        match self.plies {
            Some(0) => Some(0),
            _ => self.quiet,
        }
    }

    /// [`plies`](Self::plies) or [`quiet`](Self::quiet).
    #[doc(hidden)]
    #[inline]
    pub const fn distance(self, kind: Distance) -> Option<u16> {
        match kind {
            Distance::End => self.plies,
            Distance::Capture => self.quiet(),
        }
    }

    /// This value with one of its distances set, unless it is the draw.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub const fn with(mut self, kind: Distance, plies: u16) -> Value {
        match (self.outcome, kind) {
            (Outcome::Draw, _) => {}
            (_, Distance::End) => self.plies = Some(plies),
            (_, Distance::Capture) => self.quiet = Some(plies),
        }
        self
    }

    /// The value, for its player, of the move that led to a position of this value.
    /// It has no quiet distance, which depends on the move: see [`before`](Self::before).
    #[inline]
    #[must_use]
    pub fn one_ply_earlier(self) -> Value {
        Value {
            outcome: -self.outcome,
            plies: self.plies.and_then(|plies| plies.checked_add(1)),
            quiet: None,
        }
    }

    /// The value of `mv` for its player, if it leads to a position of this value.
    #[inline]
    #[must_use]
    pub fn before(self, mv: Move) -> Value {
        let quiet = match mv.is_quiet() {
            true => self.quiet.and_then(|plies| plies.checked_add(1)),
            false => self.quiet.map(|_| 0),
        };
        Value {
            quiet,
            ..self.one_ply_earlier()
        }
    }

    /// A number that is greater for a better value, going by one distance alone.
    #[inline]
    pub(crate) fn score_by(self, kind: Distance) -> i32 {
        const UNKNOWN: i32 = 1 << 16;
        let urgency = UNKNOWN + 1 - self.distance(kind).map_or(UNKNOWN, i32::from);
        match self.outcome {
            Outcome::Loss => -urgency,
            Outcome::Draw => 0,
            Outcome::Win => urgency,
        }
    }

    #[inline]
    fn score(self) -> (i32, i32, bool) {
        // Of values that differ, no two may compare as equal.
        (
            self.score_by(Distance::End),
            self.score_by(Distance::Capture),
            self.quiet.is_some(),
        )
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

/// `win in 13`, `loss in 0` or `draw`. Without a depth it is `win, quiet 4`, or a bare `win` or
/// `loss` if no quiet ply is known to come.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.plies, self.quiet) {
            (Some(plies), _) => f.pad(&format!("{} in {plies}", self.outcome)),
            (None, Some(quiet @ 1..)) => f.pad(&format!("{}, quiet {quiet}", self.outcome)),
            _ => self.outcome.fmt(f),
        }
    }
}
