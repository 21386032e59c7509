//! Whose strategy is wanted.

use crate::{Error, Outcome, Position, Result, Side, Tablebase};

/// The side that wins a position. A draw is bad input.
pub fn winner_of(tablebase: &Tablebase, position: &Position) -> Result<Side> {
    match tablebase.probe_outcome(position)? {
        Outcome::Win => Ok(position.turn()),
        Outcome::Loss => Ok(!position.turn()),
        Outcome::Draw => Err(Error::Input(format!(
            "this position is a draw in {}, so neither side has a winning strategy; \
             `mlyn probe` shows which moves lose",
            position.rules()
        ))),
    }
}
