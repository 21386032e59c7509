//! Values as numbers, so that a search can ask "is it at least this good?".

use crate::{Outcome, Value};

/// A value for the side to move, or a goal to compare one with. Higher is better, and 0 is the draw.
///
/// As goals, `DRAW` and `ANY_WIN` can be settled by outcomes alone.
pub type Score = i32;

/// Above every value: no position is won in 0 plies.
pub const UNREACHABLE: Score = 1 << 14;
/// The worst value.
pub const LOST: Score = -UNREACHABLE;
/// The draw: as a goal, anything but a loss.
pub const DRAW: Score = 0;
/// Below every win, and above the draw.
pub const ANY_WIN: Score = 1;

/// The score of a game that ends after `plies`.
#[inline]
pub fn in_plies(plies: u16) -> Score {
    let score = UNREACHABLE - Score::from(plies);
    if plies % 2 == 1 { score } else { -score }
}

/// The value that a score stands for.
pub fn to_value(score: Score) -> Value {
    match score {
        DRAW => Value::DRAW,
        _ => Value::in_plies((UNREACHABLE - score.abs()) as u16),
    }
}

/// A move reaches `goal` exactly if the position after it falls short of this.
#[inline]
pub fn refutation(goal: Score) -> Score {
    match goal {
        ..DRAW => 2 - goal,
        DRAW => ANY_WIN,
        ANY_WIN => DRAW,
        _ => -goal,
    }
}

/// The goal that a position of this value reaches, and the next one, which it does not.
#[inline]
pub fn window(value: Value) -> (Score, Score) {
    match (value.plies().map(in_plies), value.outcome()) {
        (Some(score), _) => (score, score + 1),
        (None, Outcome::Loss) => (LOST, DRAW),
        (None, Outcome::Draw) => (DRAW, ANY_WIN),
        (None, Outcome::Win) => (ANY_WIN, UNREACHABLE),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_reaches_a_goal_unless_the_reply_reaches_its_refutation() {
        let values = || (0..12).map(Value::in_plies).chain([Value::DRAW]);
        let bare = [Outcome::Win, Outcome::Loss].map(Value::without_depth);
        let goals = values().chain(bare).map(window);
        for goal in goals.flat_map(<[Score; 2]>::from) {
            for after in values() {
                let (reply, _) = window(after);
                let (moved, _) = window(after.one_ply_earlier());
                assert_eq!(to_value(reply), after);
                assert_eq!(moved >= goal, reply < refutation(goal), "{after}, {goal}");
            }
        }
    }
}
