//! Scores as Sanmill writes them.

use std::fmt;

use crate::play::lookahead::{Appraisal, MAN};
use crate::{Outcome, Side};

/// Sanmill's scale: 5 for a man, and a forced win above 48.
const MAN_CP: i32 = 5;
const MOST_ESTIMATE_CP: i32 = 48;
const WIN_CP: i32 = 60;

/// A score from White's side.
#[derive(Clone, Copy)]
pub(super) struct WhitesScore {
    /// `cp` or `mate`.
    pub unit: &'static str,
    pub number: i32,
}

impl WhitesScore {
    /// Converts an appraisal that is `mover`'s.
    pub fn new(appraisal: Appraisal, mover: Side) -> WhitesScore {
        let (unit, own) = match appraisal {
            Appraisal::Estimate(points) => {
                let scaled = points * MAN_CP / MAN;
                ("cp", scaled.clamp(-MOST_ESTIMATE_CP, MOST_ESTIMATE_CP))
            }
            Appraisal::Exact(value) => {
                let sign = value.outcome() as i32 - Outcome::Draw as i32;
                match value.plies() {
                    Some(plies) => ("mate", sign * i32::from(plies.div_ceil(2))),
                    None => ("cp", sign * WIN_CP),
                }
            }
        };
        let number = if mover == Side::White { own } else { -own };
        WhitesScore { unit, number }
    }
}

/// `score cp 5`.
impl fmt::Display for WhitesScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "score {} {}", self.unit, self.number)
    }
}
