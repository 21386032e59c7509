//! Whether a win that no clock limits would outlast the clocks that people play by.

use crate::{Outcome, Position, Result, Tablebase};

/// Tournament Morabaraba's ten moves at three men, read as plies.
const ENDGAME_CLOCK: u16 = 10;
/// The World Mühle federation's limit, which is the shortest in use elsewhere.
const CLOCK: u16 = 40;

/// The option of a usual clock that would run out before the next capture of the win shown, if
/// `count` quiet plies have been played. `None` too if the tables do not show the way.
pub fn outlasted_clock(
    tablebase: &Tablebase,
    position: &Position,
    count: u16,
) -> Result<Option<String>> {
    let men = [position.turn(), !position.turn()].map(|side| position.total_men(side));
    let (option, limit) = match position.rules().diagonals() && men.contains(&3) {
        true => ("--endgame-clock", ENDGAME_CLOCK),
        false => ("--clock", CLOCK),
    };
    let mut position = *position;
    for _ in count.min(limit - 1)..limit {
        let answer = tablebase.best_moves(&position)?;
        let value = answer.value();
        let has_way = value.outcome() != Outcome::Draw && value.plies().or(value.quiet()).is_some();
        match answer.best_move().filter(|mv| has_way && mv.is_quiet()) {
            Some(mv) => position = position.play_unchecked(mv),
            None if count >= limit && has_way && position.game_over().is_none() => break,
            None => return Ok(None),
        }
    }
    Ok(Some(format!("{option} {limit}")))
}
