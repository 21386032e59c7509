//! The three probes of an `MlynPosition`.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use mlyn::{Lookup, Move, Notation, Outcome, Position, Tablebase, Value};

use crate::position::{MLYN_NO_POINT, MlynPosition, number};
use crate::status::{
    Failure, MLYN_MISSING, MLYN_NEEDS_SEARCH, MlynError, MlynStatus, guard, required,
};
use crate::tablebase::MlynTablebase;
use crate::text;

/// How the game ends with perfect play. Negate it for the other side.
pub type MlynOutcome = i32;
/// The other side can force a win.
pub const MLYN_LOSS: MlynOutcome = -1;
/// Neither side can force a win.
pub const MLYN_DRAW: MlynOutcome = 0;
/// The side to move can force a win.
pub const MLYN_WIN: MlynOutcome = 1;

/// Stands for a distance of a draw, and for one that the tables do not hold.
pub const MLYN_NO_PLIES: i32 = -1;

/// No position has more moves: 40 slides and 12 placements, each taking any of 12 men.
pub const MLYN_MAX_MOVES: usize = 624;

/// What a position is worth to the side to move.
#[repr(C)]
pub struct MlynValue {
    /// `MLYN_WIN`, `MLYN_DRAW` or `MLYN_LOSS`.
    pub outcome: MlynOutcome,
    /// The plies to the end when the winner hurries and the loser delays, or `MLYN_NO_PLIES`.
    pub plies: i32,
}

/// A legal move, and what it is worth to its player.
#[repr(C)]
pub struct MlynMove {
    /// The point that the man leaves; `MLYN_NO_POINT` for a placement or a lone capture.
    pub from: u8,
    /// The point that the man lands on; `MLYN_NO_POINT` for a lone capture.
    pub to: u8,
    /// The point of the man that is taken, or `MLYN_NO_POINT`.
    pub capture: u8,
    /// The move as a string, such as "g4-g1xb2".
    pub name: [c_char; 9],
    /// `MLYN_WIN`, `MLYN_DRAW` or `MLYN_LOSS`.
    pub outcome: MlynOutcome,
    /// The plies to the end, counting this move, or `MLYN_NO_PLIES`.
    pub plies: i32,
}

/// A position's value, and every legal move with its value.
#[repr(C)]
pub struct MlynRoot {
    /// The value for the side to move.
    pub value: MlynValue,
    /// How many moves there are; 0 once the game is over.
    pub count: u32,
    /// The moves, best first, and equal ones by name.
    pub moves: [MlynMove; MLYN_MAX_MOVES],
}

/// The outcome for the side to move, in bounded time, for use inside a search.
///
/// It returns `MLYN_NEEDS_SEARCH` under a no-return ban, and `MLYN_MISSING` where there is no
/// table. Both are cheap: a missing table is remembered until `mlyn_refresh`.
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_probe_outcome(
    tablebase: Option<&MlynTablebase>,
    position: Option<&MlynPosition>,
    outcome: Option<&mut MaybeUninit<MlynOutcome>>,
    error: Option<&mut MaybeUninit<MlynError>>,
) -> MlynStatus {
    guard(error, || {
        let (tablebase, position) = checked(tablebase, position)?;
        required("outcome", outcome)?.write(bounded_outcome(tablebase, &position)?);
        Ok(())
    })
}

#[inline]
pub(crate) fn bounded_outcome(
    tablebase: &Tablebase,
    position: &Position,
) -> Result<MlynOutcome, Failure> {
    match tablebase.outcome(position)? {
        Lookup::Known(known) => Ok(sign(known)),
        Lookup::NeedsSearch => Err(Failure::new(
            MLYN_NEEDS_SEARCH,
            "a no-return ban is in force; search on, or call mlyn_probe",
        )),
        _ => Err(Failure::new(
            MLYN_MISSING,
            "the position's table is missing; mlyn_probe names it",
        )),
    }
}

/// The outcome and plies for the side to move. Under a no-return ban it searches.
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_probe(
    tablebase: Option<&MlynTablebase>,
    position: Option<&MlynPosition>,
    value: Option<&mut MaybeUninit<MlynValue>>,
    error: Option<&mut MaybeUninit<MlynError>>,
) -> MlynStatus {
    guard(error, || {
        let (tablebase, position) = checked(tablebase, position)?;
        required("value", value)?.write(tablebase.probe(&position)?.into());
        Ok(())
    })
}

/// The value of a position and of every legal move, best first. Play `root->moves[0]`.
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_probe_root(
    tablebase: Option<&MlynTablebase>,
    position: Option<&MlynPosition>,
    root: Option<&mut MaybeUninit<MlynRoot>>,
    error: Option<&mut MaybeUninit<MlynError>>,
) -> MlynStatus {
    guard(error, || {
        let notation = required("tablebase", tablebase)?.notation;
        let (tablebase, position) = checked(tablebase, position)?;
        let root = required("root", root)?;
        let answer = tablebase.best_moves(&position)?;
        let mut moves = [MlynMove::UNUSED; MLYN_MAX_MOVES];
        for (index, &(mv, value)) in answer.moves().iter().enumerate() {
            moves[index] = MlynMove::new(mv, value.into(), notation);
        }
        root.write(MlynRoot {
            value: answer.value().into(),
            count: answer.moves().len() as u32,
            moves,
        });
        Ok(())
    })
}

#[inline]
fn checked<'a>(
    tablebase: Option<&'a MlynTablebase>,
    position: Option<&MlynPosition>,
) -> Result<(&'a Tablebase, Position), Failure> {
    let tablebase = required("tablebase", tablebase)?;
    let parts = required("position", position)?.parts(tablebase.rules_without_count()?)?;
    Ok((&tablebase.tables, parts.build()?))
}

fn sign(outcome: Outcome) -> MlynOutcome {
    match outcome {
        Outcome::Loss => MLYN_LOSS,
        Outcome::Draw => MLYN_DRAW,
        Outcome::Win => MLYN_WIN,
    }
}

impl From<Value> for MlynValue {
    fn from(value: Value) -> MlynValue {
        MlynValue {
            outcome: sign(value.outcome()),
            plies: value.plies().map_or(MLYN_NO_PLIES, i32::from),
        }
    }
}

impl MlynMove {
    pub(crate) const UNUSED: MlynMove = MlynMove {
        from: MLYN_NO_POINT,
        to: MLYN_NO_POINT,
        capture: MLYN_NO_POINT,
        name: [0; 9],
        outcome: MLYN_DRAW,
        plies: MLYN_NO_PLIES,
    };

    pub(crate) fn new(
        mv: Move,
        MlynValue { outcome, plies }: MlynValue,
        notation: Notation,
    ) -> MlynMove {
        MlynMove {
            from: number(mv.from()),
            to: number(mv.to()),
            capture: number(mv.capture()),
            name: text::to_array(&notation.format_move(mv)),
            outcome,
            plies,
        }
    }
}
