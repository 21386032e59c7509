//! The conditions that look at a position's neighbours.

use super::conditions::Zugzwang;
use crate::{Move, Outcome, Position, Result, Side, Tablebase, Value};

/// If the position is a mutual zugzwang of this kind, the one with the other side to move, and its value.
pub(super) fn zugzwang(
    tablebase: &Tablebase,
    position: &Position,
    outcome: Outcome,
    kind: Zugzwang,
) -> Result<Option<(Position, Value)>> {
    let passed = Position::from_masks(
        position.rules(),
        Side::BOTH.map(|side| position.men(side)),
        Side::BOTH.map(|side| position.hand(side)),
        !position.turn(),
        &[],
        false,
    )?;
    let other = tablebase.probe_outcome(&passed)?;
    let is_zugzwang = match kind {
        Zugzwang::Any => outcome < -other,
        Zugzwang::Full => (outcome, other) == (Outcome::Loss, Outcome::Loss),
    };
    let value = is_zugzwang.then(|| tablebase.probe(&passed)).transpose()?;
    Ok(value.map(|value| (passed, value)))
}

/// The one move that keeps the outcome, if there are others and none of them does.
pub(super) fn only_move(
    tablebase: &Tablebase,
    position: &Position,
    outcome: Outcome,
) -> Result<Option<Move>> {
    let (mut good, mut any_bad) = (None, false);
    for mv in position.legal_moves() {
        if -tablebase.probe_outcome(&position.play_unchecked(mv))? < outcome {
            any_bad = true;
        } else if good.replace(mv).is_some() {
            return Ok(None);
        }
    }
    Ok(good.filter(|_| any_bad))
}
