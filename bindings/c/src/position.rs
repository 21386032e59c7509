//! Positions and moves as plain structs.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use mlyn::{Move, Point, Position, PositionBuilder, Rules, Side};

use crate::status::{Failure, MlynError, MlynStatus, guard, required};
use crate::tablebase::MlynTablebase;
use crate::text;

/// The side that moves first, and its index in each pair.
pub const MLYN_WHITE: u8 = 0;
/// The side that moves second, and its index in each pair.
pub const MLYN_BLACK: u8 = 1;
/// Stands where a move has no such point.
pub const MLYN_NO_POINT: u8 = 255;

/// The slide that no-return forbids a side on its next turn.
///
/// For no ban, both fields are 0 or both are `MLYN_NO_POINT`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MlynBan {
    /// Where the banned man stands.
    pub from: u8,
    /// The point that it may not slide back to.
    pub to: u8,
}

/// A position under rules with no clock. A zeroed one has no men, no bans and White to move.
#[repr(C)]
pub struct MlynPosition {
    /// The masks of White's and Black's men on the board.
    pub men: [u32; 2],
    /// How many men White and Black have yet to place.
    pub hands: [u8; 2],
    /// `MLYN_WHITE` or `MLYN_BLACK`.
    pub turn: u8,
    /// 1 if the side to move has closed a mill and has yet to take a man, else 0.
    pub capture_pending: u8,
    /// White's and Black's bans.
    pub bans: [MlynBan; 2],
}

/// Reads a position: text such as "a1,d1,g4 b2,c3,d3 w", "start", or a Sanmill FEN.
///
/// # Safety
///
/// `text` ends in NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mlyn_parse_position(
    tablebase: Option<&MlynTablebase>,
    text: *const c_char,
    position: Option<&mut MaybeUninit<MlynPosition>>,
    error: Option<&mut MaybeUninit<MlynError>>,
) -> MlynStatus {
    guard(error, || {
        let tablebase = required("tablebase", tablebase)?;
        let (rules, notation) = (tablebase.rules_without_count()?, &tablebase.notation);
        // SAFETY: the caller promises a string, and it is not kept beyond the call.
        let text = text::utf8("text", unsafe { text::read("text", text) }?)?;
        required("position", position)?.write(notation.parse_position(rules, text)?.into());
        Ok(())
    })
}

/// Plays a move in `position`, or says why it is illegal. The points are as in `MlynMove`.
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_play(
    tablebase: Option<&MlynTablebase>,
    position: Option<&mut MlynPosition>,
    from: u8,
    to: u8,
    capture: u8,
    error: Option<&mut MaybeUninit<MlynError>>,
) -> MlynStatus {
    guard(error, || {
        let tablebase = required("tablebase", tablebase)?;
        let (rules, notation) = (tablebase.rules_without_count()?, &tablebase.notation);
        let position = required("position", position)?;
        let mv = move_of(from, to, capture)?;
        *position = position
            .parts(rules)?
            .build()?
            .play_in(mv, *notation)?
            .into();
        Ok(())
    })
}

/// The move with these points.
pub(crate) fn move_of(from: u8, to: u8, capture: u8) -> Result<Move, Failure> {
    let capture = point("capture", capture)?;
    let mv = match (point("from", from)?, point("to", to)?, capture) {
        (Some(from), Some(to), _) => Move::slide(from, to),
        (None, Some(to), _) => Move::place(to),
        (None, None, Some(capture)) => Move::take(capture),
        (_, None, _) => {
            let cause = "to is MLYN_NO_POINT, which is only for a lone capture";
            return Err(Failure::input(cause.into()));
        }
    };
    Ok(capture.map_or(mv, |capture| mv.with_capture(capture)))
}

impl MlynPosition {
    /// Its fields, which the rules have yet to check.
    #[inline]
    pub(crate) fn parts(&self, rules: Rules) -> Result<PositionBuilder, Failure> {
        let mut parts = Position::builder(rules)
            .turn(Side::BOTH[usize::from(flag("position.turn", self.turn)?)])
            .capture_pending(flag("position.capture_pending", self.capture_pending)?);
        for side in Side::BOTH {
            parts = (parts.men(side, self.men[side as usize]))
                .hand(side, self.hands[side as usize])
                .ban(side, self.ban(side)?);
        }
        Ok(parts)
    }

    #[inline]
    fn ban(&self, side: Side) -> Result<Option<Move>, Failure> {
        let (index, MlynBan { from, to }) = (side as usize, self.bans[side as usize]);
        if from == to && matches!(from, 0 | MLYN_NO_POINT) {
            return Ok(None);
        }
        let cause = match (Point::new(from), Point::new(to)) {
            (Some(from), Some(to)) if self.men[index] & from.mask() != 0 => {
                return Ok(Some(Move::slide(from, to)));
            }
            (Some(from), Some(_)) => format!("{side} has no man on {from}"),
            _ => format!("its points are {from} and {to}, but points run from 0 to 23"),
        };
        Err(Failure::input(format!("position.bans[{index}]: {cause}")))
    }
}

impl From<Position> for MlynPosition {
    fn from(position: Position) -> MlynPosition {
        let ban = |side| {
            let ban = position.ban(side);
            MlynBan {
                from: number(ban.and_then(Move::from)),
                to: number(ban.and_then(Move::to)),
            }
        };
        MlynPosition {
            men: Side::BOTH.map(|side| position.men(side)),
            hands: Side::BOTH.map(|side| position.hand(side)),
            turn: position.turn() as u8,
            capture_pending: position.capture_pending().into(),
            bans: Side::BOTH.map(ban),
        }
    }
}

/// A point's number, or `MLYN_NO_POINT`.
pub(crate) fn number(point: Option<Point>) -> u8 {
    point.map_or(MLYN_NO_POINT, Point::index)
}

fn point(name: &str, number: u8) -> Result<Option<Point>, Failure> {
    match Point::new(number) {
        None if number != MLYN_NO_POINT => Err(Failure::input(format!(
            "{name} is {number}, not a point from 0 to 23 or MLYN_NO_POINT"
        ))),
        point => Ok(point),
    }
}

/// The field of this name, which is 0 or 1.
#[inline]
pub(crate) fn flag(field: &str, value: u8) -> Result<bool, Failure> {
    match value {
        0 | 1 => Ok(value == 1),
        _ => Err(Failure::input(format!("{field} is {value}, not 0 or 1"))),
    }
}
