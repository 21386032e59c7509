//! The engine's move.

use std::mem::MaybeUninit;

use mlyn::{PlayOptions, Position, Rules, Value};

use crate::list;
use crate::position::flag;
use crate::position2::MlynPosition2;
use crate::probe::MlynOutcome;
use crate::probe2::{MlynMove2, checked, no_move};
use crate::search::{MlynSearch, within};
use crate::status::{Failure, MlynError2, MlynStatus, guard, required, zeroed};
use crate::tablebase::MlynTablebase;

/// The outcome of a move that is a guess.
pub const MLYN_UNKNOWN: MlynOutcome = -128;
/// The effort with which a draw goes by its share of losing replies alone, and a loss is the slowest.
pub const MLYN_NO_EFFORT: i32 = -1;

/// How `mlyn_choose_move2` picks among the moves that keep the outcome. A zeroed one has the defaults.
#[repr(C)]
pub struct MlynPlay {
    /// Varies the choice among equal moves, unless it is 0. One seed serves a whole game.
    pub seed: u64,
    /// Null, or the game's earlier positions. With them a win steers clear of a third repetition,
    /// and a draw tries new traps.
    pub history: *const MlynPosition2,
    /// How many those are.
    pub history_count: u32,
    /// About how many positions may be visited to find where the other side may go wrong; 0 for
    /// 200,000, or `MLYN_NO_EFFORT`.
    pub effort: i32,
    /// 1 to play a lost position for the likeliest escape, and not for the slowest loss.
    pub escape: u8,
    /// 1 to let a short search pick the move where a table is missing. Its outcome is then
    /// `MLYN_UNKNOWN`, and it may lose.
    pub guess: u8,
    /// Room for later fields. It must be zero.
    pub reserved: [u8; 38],
}

/// The move that the engine would play. `play` and `search` may be null.
///
/// It keeps the outcome. In a win it makes progress, and in a draw it is the move after which a
/// fallible opponent is likeliest to go wrong. A finished game is `MLYN_BAD_INPUT`.
///
/// # Safety
///
/// Any `play->history` has `history_count` items, and any `search->on_progress` keeps to what
/// `MlynSearch` says of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mlyn_choose_move2(
    tablebase: Option<&MlynTablebase>,
    position: Option<&MlynPosition2>,
    play: Option<&MlynPlay>,
    search: Option<&MlynSearch>,
    chosen: Option<&mut MaybeUninit<MlynMove2>>,
    error: Option<&mut MaybeUninit<MlynError2>>,
) -> MlynStatus {
    guard(error, || {
        let notation = required("tablebase", tablebase)?.notation;
        let (tablebase, position) = checked(tablebase, position)?;
        let chosen = required("chosen", chosen)?;
        let (options, history) = match play {
            // SAFETY: the caller promises the history.
            Some(play) => (play.options()?, unsafe { play.history(position.rules()) }?),
            None => (PlayOptions::new(), Vec::new()),
        };
        let choose = |tables: &mlyn::Tablebase| tables.choose_move(&position, &history, &options);
        // SAFETY: the caller answers for the callback.
        let found = unsafe { within(search, tablebase, choose) }?.ok_or_else(no_move)?;
        let value = found.value().unwrap_or(Value::DRAW);
        let mv = MlynMove2::new(found.mv(), value, found.share(), notation);
        let outcome = found.value().map_or(MLYN_UNKNOWN, |_| mv.outcome);
        chosen.write(MlynMove2 { outcome, ..mv });
        Ok(())
    })
}

impl MlynPlay {
    fn options(&self) -> Result<PlayOptions, Failure> {
        zeroed("play", &self.reserved)?;
        let options = (PlayOptions::new().seed(self.seed))
            .escape(flag("play.escape", self.escape)?)
            .guess(flag("play.guess", self.guess)?);
        match self.effort {
            0 => Ok(options),
            MLYN_NO_EFFORT => Ok(options.effort(0)),
            effort @ 1.. => Ok(options.effort(effort.cast_unsigned())),
            effort => Err(Failure::input(format!(
                "play.effort is {effort}, not a number of positions, 0 or MLYN_NO_EFFORT"
            ))),
        }
    }

    /// # Safety
    ///
    /// `history` is null or has `history_count` items.
    unsafe fn history(&self, rules: Rules) -> Result<Vec<Position>, Failure> {
        // SAFETY: the caller promises it, and it is not kept beyond the call.
        let history = unsafe { list::read("play.history", self.history, self.history_count) }?;
        let check = |(index, earlier): (usize, &MlynPosition2)| {
            (earlier.checked(rules)).map_err(|fault| fault.of(&format!("play.history[{index}]")))
        };
        history.iter().enumerate().map(check).collect()
    }
}
