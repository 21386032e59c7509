//! Values as numbers, so that a search can ask "is it at least this good?".

use std::ops::Range;

use crate::{Distance, Move, Outcome};

/// A value for the side to move by one kind of distance, or a goal to compare one with. Higher is
/// better, and 0 is the draw.
///
/// As goals, `DRAW` and `ANY_WIN` can be settled by outcomes alone.
pub type Score = i32;

/// The best value: a win at distance 0.
pub const WON: Score = 1 << 14;
/// Above every value.
pub const UNREACHABLE: Score = WON + 1;
/// The worst value: a loss at distance 0.
pub const LOST: Score = -WON;
/// The draw: as a goal, anything but a loss.
pub const DRAW: Score = 0;
/// Below every win, and above the draw.
pub const ANY_WIN: Score = 1;

/// The score of an outcome at a distance.
#[inline]
pub fn of(outcome: Outcome, distance: u16) -> Score {
    (outcome as Score - Outcome::Draw as Score) * (WON - Score::from(distance))
}

/// The outcome that a score stands for.
#[inline]
pub fn outcome(score: Score) -> Outcome {
    match score {
        ..DRAW => Outcome::Loss,
        DRAW => Outcome::Draw,
        _ => Outcome::Win,
    }
}

/// The distance that a score stands for; `None` for the draw.
#[inline]
pub fn distance(score: Score) -> Option<u16> {
    (score != DRAW).then(|| (WON - score.abs()) as u16)
}

/// The scores of an outcome at any distance.
#[inline]
pub fn any(outcome: Outcome) -> Range<Score> {
    match outcome {
        Outcome::Loss => LOST..DRAW,
        Outcome::Draw => DRAW..ANY_WIN,
        Outcome::Win => ANY_WIN..UNREACHABLE,
    }
}

/// A score by quiet distance, where the clock draws the game after `plies_left` more quiet plies.
#[inline]
pub fn in_time(score: Score, plies_left: u16) -> Score {
    match distance(score) {
        Some(quiet) if quiet < plies_left => score,
        _ => DRAW,
    }
}

/// What a move does to the distance of the position after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It is one ply longer.
    Adds,
    /// It is 0: the move is the placement or capture that a quiet distance counts the way to.
    Resets,
}

impl Effect {
    /// That of a move on this kind of distance.
    #[inline]
    pub fn of(mv: Move, kind: Distance) -> Effect {
        match kind == Distance::End || mv.is_quiet() {
            true => Effect::Adds,
            false => Effect::Resets,
        }
    }

    /// The score of a move, for its player, from that of the position after it.
    #[inline]
    pub fn before(self, reply: Score) -> Score {
        match self {
            Effect::Adds => reply.signum() - reply,
            Effect::Resets => reply.signum() * LOST,
        }
    }

    /// A move reaches `goal` exactly if the position after it falls short of this.
    #[inline]
    pub fn refutation(self, goal: Score) -> Score {
        match (self, goal) {
            (_, ..=LOST) => UNREACHABLE,
            (_, UNREACHABLE..) => LOST,
            (_, DRAW) | (Effect::Resets, ..DRAW) => ANY_WIN,
            (_, ANY_WIN) | (Effect::Resets, _) => DRAW,
            (Effect::Adds, ..DRAW) => 2 - goal,
            (Effect::Adds, _) => -goal,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_reaches_a_goal_unless_the_reply_reaches_its_refutation() {
        let outcomes = [Outcome::Loss, Outcome::Draw, Outcome::Win];
        let values = outcomes.map(|outcome| (0..12).map(move |plies| (outcome, plies)));
        let values: Vec<_> = values.into_iter().flatten().collect();
        for &(result, plies) in &values {
            let reply = of(result, plies);
            assert_eq!(outcome(reply), result);
            assert_eq!(distance(reply).unwrap_or(plies), plies);
            assert!(any(result).contains(&reply));
            for (effect, plies) in [(Effect::Adds, plies + 1), (Effect::Resets, 0)] {
                let moved = effect.before(reply);
                assert_eq!(moved, of(-result, plies));
                let scores = values.iter().map(|&(outcome, plies)| of(outcome, plies));
                for goal in scores.flat_map(|score| [score, score + 1]) {
                    assert_eq!(moved >= goal, reply < effect.refutation(goal));
                }
            }
        }
    }
}
