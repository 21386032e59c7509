//! The probes of an `MlynPosition2`, whose answers have room to grow.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use mlyn::{Answer, Coverage, Ending, Move, Notation, Position, Share, Source, Tablebase, Value};

use crate::position2::MlynPosition2;
use crate::probe::{
    MLYN_MAX_MOVES, MLYN_NO_PLIES, MlynMove, MlynOutcome, MlynValue, bounded_outcome,
};
use crate::search::{MlynSearch, within};
use crate::status::{Failure, MlynError2, MlynStatus, guard, required};
use crate::tablebase::MlynTablebase;

/// Where a value came from. Later versions may add sources.
pub type MlynSource = u8;
/// A table of the database.
pub const MLYN_SOURCE_TABLE: MlynSource = 0;
/// An opening book.
pub const MLYN_SOURCE_BOOK: MlynSource = 1;
/// The rules alone: the game is over, or the pending capture ends it.
pub const MLYN_SOURCE_RULES: MlynSource = 2;
/// A search across the placing phase. Its outcome is exact.
pub const MLYN_SOURCE_SEARCH: MlynSource = 3;

/// Why a game is over. Later versions may add endings.
pub type MlynEnding = u8;
/// The game goes on.
pub const MLYN_ENDING_NONE: MlynEnding = 0;
/// The side to move has fewer than three men.
pub const MLYN_ENDING_TOO_FEW_MEN: MlynEnding = 1;
/// The side to move has no legal move.
pub const MLYN_ENDING_BLOCKED: MlynEnding = 2;
/// The board is full.
pub const MLYN_ENDING_FULL_BOARD: MlynEnding = 3;
/// The count has reached a clock's limit.
pub const MLYN_ENDING_CLOCK: MlynEnding = 4;

/// How much the database holds for a position. A greater number is more.
pub type MlynCoverage = i32;
/// Nothing: its table is missing.
pub const MLYN_COVERAGE_MISSING: MlynCoverage = 0;
/// Its outcome, but no distance.
pub const MLYN_COVERAGE_OUTCOMES: MlynCoverage = 1;
/// Its outcome and quiet distance.
pub const MLYN_COVERAGE_QUIET: MlynCoverage = 2;
/// Its outcome and depth.
pub const MLYN_COVERAGE_DEPTHS: MlynCoverage = 3;

/// What a position is worth to the side to move.
#[repr(C)]
pub struct MlynValue2 {
    /// `MLYN_WIN`, `MLYN_DRAW` or `MLYN_LOSS`.
    pub outcome: MlynOutcome,
    /// The plies to the end when the winner hurries and the loser delays, or `MLYN_NO_PLIES`.
    pub plies: i32,
    /// The quiet plies before the next placement, capture or the end, or `MLYN_NO_PLIES`.
    pub quiet: i32,
    /// Room for later fields.
    pub reserved: [u8; 20],
}

/// A legal move, and what it is worth to its player.
#[repr(C)]
pub struct MlynMove2 {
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
    /// The quiet plies to come, counting this move if it is quiet, or `MLYN_NO_PLIES`.
    pub quiet: i32,
    /// Of a drawing move, how many of its `replies` lose.
    pub losing_replies: u16,
    /// How many replies were counted: 0 except from `mlyn_rank_moves2` and `mlyn_choose_move2`, in
    /// a drawn position, with the tables that the replies lead to.
    pub replies: u16,
    /// Room for later fields.
    pub reserved: [u8; 12],
}

/// A position's value, and every legal move with its value.
#[repr(C)]
pub struct MlynRoot2 {
    /// The value for the side to move.
    pub value: MlynValue2,
    /// How many moves there are; 0 once the game is over.
    pub count: u32,
    /// One of `MLYN_SOURCE_*`.
    pub source: MlynSource,
    /// One of `MLYN_ENDING_*`.
    pub ending: MlynEnding,
    /// Room for later fields.
    pub reserved: [u8; 26],
    /// The moves, best first, and equal ones by name unless `mlyn_rank_moves2` gave them.
    pub moves: [MlynMove2; MLYN_MAX_MOVES],
}

/// `mlyn_probe_outcome`, at the position's count. It never searches.
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_probe_outcome2(
    tablebase: Option<&MlynTablebase>,
    position: Option<&MlynPosition2>,
    outcome: Option<&mut MaybeUninit<MlynOutcome>>,
    error: Option<&mut MaybeUninit<MlynError2>>,
) -> MlynStatus {
    guard(error, || {
        let (tablebase, position) = checked(tablebase, position)?;
        required("outcome", outcome)?.write(bounded_outcome(tablebase, &position)?);
        Ok(())
    })
}

/// The outcome and distances for the side to move. `search` may be null, for none.
///
/// # Safety
///
/// Any `search->on_progress` keeps to what `MlynSearch` says of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mlyn_probe2(
    tablebase: Option<&MlynTablebase>,
    position: Option<&MlynPosition2>,
    search: Option<&MlynSearch>,
    value: Option<&mut MaybeUninit<MlynValue2>>,
    error: Option<&mut MaybeUninit<MlynError2>>,
) -> MlynStatus {
    guard(error, || {
        let (tablebase, position) = checked(tablebase, position)?;
        let value = required("value", value)?;
        // SAFETY: the caller answers for the callback.
        let found = unsafe { within(search, tablebase, |tables| tables.probe(&position)) }?;
        value.write(MlynValue2::new(&position, found));
        Ok(())
    })
}

/// The value of a position and of every legal move, best first. `search` may be null, for none.
///
/// # Safety
///
/// Any `search->on_progress` keeps to what `MlynSearch` says of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mlyn_probe_root2(
    tablebase: Option<&MlynTablebase>,
    position: Option<&MlynPosition2>,
    search: Option<&MlynSearch>,
    root: Option<&mut MaybeUninit<MlynRoot2>>,
    error: Option<&mut MaybeUninit<MlynError2>>,
) -> MlynStatus {
    guard(error, || {
        let notation = required("tablebase", tablebase)?.notation;
        let (tablebase, position) = checked(tablebase, position)?;
        let root = required("root", root)?;
        // SAFETY: the caller answers for the callback.
        let answer = unsafe { within(search, tablebase, |tables| tables.best_moves(&position)) }?;
        root.write(MlynRoot2::new(&position, &answer, &[], notation));
        Ok(())
    })
}

/// `mlyn_probe_root2` in the order of the `mlyn` command: in a drawn position, the drawing moves
/// that leave the largest share of losing replies come first. That costs a second ply of look-ups.
///
/// # Safety
///
/// Any `search->on_progress` keeps to what `MlynSearch` says of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mlyn_rank_moves2(
    tablebase: Option<&MlynTablebase>,
    position: Option<&MlynPosition2>,
    search: Option<&MlynSearch>,
    root: Option<&mut MaybeUninit<MlynRoot2>>,
    error: Option<&mut MaybeUninit<MlynError2>>,
) -> MlynStatus {
    guard(error, || {
        let notation = required("tablebase", tablebase)?.notation;
        let (tablebase, position) = checked(tablebase, position)?;
        let root = required("root", root)?;
        // SAFETY: the caller answers for the callback.
        let (answer, shares) =
            unsafe { within(search, tablebase, |tables| tables.ranked_moves(&position)) }?;
        root.write(MlynRoot2::new(&position, &answer, &shares, notation));
        Ok(())
    })
}

/// One move that perfect play may choose. `search` may be null, for none.
///
/// Where a search is needed, this is far quicker than `mlyn_probe_root2`; elsewhere it is that
/// call's first move. A finished game is `MLYN_BAD_INPUT`.
///
/// # Safety
///
/// Any `search->on_progress` keeps to what `MlynSearch` says of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mlyn_best_move2(
    tablebase: Option<&MlynTablebase>,
    position: Option<&MlynPosition2>,
    search: Option<&MlynSearch>,
    best: Option<&mut MaybeUninit<MlynMove2>>,
    error: Option<&mut MaybeUninit<MlynError2>>,
) -> MlynStatus {
    guard(error, || {
        let notation = required("tablebase", tablebase)?.notation;
        let (tablebase, position) = checked(tablebase, position)?;
        let best = required("best", best)?;
        // SAFETY: the caller answers for the callback.
        let found = unsafe { within(search, tablebase, |tables| tables.best_move(&position)) }?;
        let (mv, value) = found.ok_or_else(no_move)?;
        best.write(MlynMove2::new(mv, value, None, notation));
        Ok(())
    })
}

/// How much the position's own table holds. No page is decoded.
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_coverage2(
    tablebase: Option<&MlynTablebase>,
    position: Option<&MlynPosition2>,
    coverage: Option<&mut MaybeUninit<MlynCoverage>>,
    error: Option<&mut MaybeUninit<MlynError2>>,
) -> MlynStatus {
    guard(error, || {
        let (tablebase, position) = checked(tablebase, position)?;
        required("coverage", coverage)?.write(match tablebase.coverage(&position)? {
            Coverage::Missing => MLYN_COVERAGE_MISSING,
            Coverage::Quiet => MLYN_COVERAGE_QUIET,
            Coverage::Depths => MLYN_COVERAGE_DEPTHS,
            _ => MLYN_COVERAGE_OUTCOMES,
        });
        Ok(())
    })
}

pub(crate) fn no_move() -> Failure {
    Failure::input("the game is over, so there is no move".into())
}

#[inline]
pub(crate) fn checked<'a>(
    tablebase: Option<&'a MlynTablebase>,
    position: Option<&MlynPosition2>,
) -> Result<(&'a Tablebase, Position), Failure> {
    let tablebase = &required("tablebase", tablebase)?.tables;
    let position = required("position", position)?.checked(tablebase.rules())?;
    Ok((tablebase, position))
}

fn source_number(source: Source) -> MlynSource {
    match source {
        Source::Table => MLYN_SOURCE_TABLE,
        Source::Book => MLYN_SOURCE_BOOK,
        Source::Rules => MLYN_SOURCE_RULES,
        Source::Search => MLYN_SOURCE_SEARCH,
        _ => MlynSource::MAX,
    }
}

fn ending_number(ending: Ending) -> MlynEnding {
    match ending {
        Ending::TooFewMen => MLYN_ENDING_TOO_FEW_MEN,
        Ending::Blocked => MLYN_ENDING_BLOCKED,
        Ending::FullBoard => MLYN_ENDING_FULL_BOARD,
        Ending::Clock => MLYN_ENDING_CLOCK,
        _ => MlynEnding::MAX,
    }
}

impl MlynValue2 {
    fn new(position: &Position, value: Value) -> MlynValue2 {
        let MlynValue { outcome, plies } = value.into();
        MlynValue2 {
            outcome,
            plies,
            quiet: value.quiet_of(position).map_or(MLYN_NO_PLIES, i32::from),
            reserved: [0; _],
        }
    }
}

impl MlynRoot2 {
    fn new(
        position: &Position,
        answer: &Answer,
        shares: &[Share],
        notation: Notation,
    ) -> MlynRoot2 {
        let mut moves = [const { MlynMove2::extending(MlynMove::UNUSED, MLYN_NO_PLIES) }; _];
        for (index, &(mv, value)) in answer.moves().iter().enumerate() {
            moves[index] = MlynMove2::new(mv, value, shares.get(index).copied(), notation);
        }
        MlynRoot2 {
            value: MlynValue2::new(position, answer.value()),
            count: answer.moves().len() as u32,
            source: source_number(answer.source()),
            ending: position.ending().map_or(MLYN_ENDING_NONE, ending_number),
            reserved: [0; _],
            moves,
        }
    }
}

impl MlynMove2 {
    pub(crate) fn new(
        mv: Move,
        value: Value,
        share: Option<Share>,
        notation: Notation,
    ) -> MlynMove2 {
        let quiet = value.quiet_of_move(mv).map_or(MLYN_NO_PLIES, i32::from);
        let share = share.unwrap_or_default();
        MlynMove2 {
            losing_replies: share.losing as u16,
            replies: share.replies as u16,
            ..MlynMove2::extending(MlynMove::new(mv, value.into(), notation), quiet)
        }
    }

    const fn extending(mv: MlynMove, quiet: i32) -> MlynMove2 {
        MlynMove2 {
            from: mv.from,
            to: mv.to,
            capture: mv.capture,
            name: mv.name,
            outcome: mv.outcome,
            plies: mv.plies,
            quiet,
            losing_replies: 0,
            replies: 0,
            reserved: [0; _],
        }
    }
}
