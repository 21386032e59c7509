//! The position that has a count, and room to grow.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use mlyn::{Position, Rules};

use crate::position::{MlynBan, MlynPosition, move_of};
use crate::status::{Failure, MlynError2, MlynStatus, guard, required, zeroed};
use crate::tablebase::MlynTablebase;
use crate::text;

/// A position under any rules. Zero it first: it then has no men, no bans and White to move.
#[repr(C)]
pub struct MlynPosition2 {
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
    /// The quiet plies just played: those that neither placed nor took a man. Only clocks read it.
    pub count: u16,
    /// Room for later fields. It must be zero.
    pub reserved: [u8; 30],
}

/// `mlyn_parse_position` with a count, as in "a1,d1,g4 b2,c3,d3 w 0 0 q7".
///
/// # Safety
///
/// `text` ends in NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mlyn_parse_position2(
    tablebase: Option<&MlynTablebase>,
    text: *const c_char,
    position: Option<&mut MaybeUninit<MlynPosition2>>,
    error: Option<&mut MaybeUninit<MlynError2>>,
) -> MlynStatus {
    guard(error, || {
        let MlynTablebase { tables, notation } = required("tablebase", tablebase)?;
        let rules = tables.rules();
        // SAFETY: the caller promises a string, and it is not kept beyond the call.
        let text = text::utf8("text", unsafe { text::read("text", text) }?)?;
        required("position", position)?.write(notation.parse_position(rules, text)?.into());
        Ok(())
    })
}

/// `mlyn_play`, which also keeps the count.
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_play2(
    tablebase: Option<&MlynTablebase>,
    position: Option<&mut MlynPosition2>,
    from: u8,
    to: u8,
    capture: u8,
    error: Option<&mut MaybeUninit<MlynError2>>,
) -> MlynStatus {
    guard(error, || {
        let MlynTablebase { tables, notation } = required("tablebase", tablebase)?;
        let rules = tables.rules();
        let position = required("position", position)?;
        let mv = move_of(from, to, capture)?;
        *position = position.checked(rules)?.play_in(mv, *notation)?.into();
        Ok(())
    })
}

impl MlynPosition2 {
    /// The library's position, if the rules allow this one.
    #[inline]
    pub(crate) fn checked(&self, rules: Rules) -> Result<Position, Failure> {
        zeroed("position", &self.reserved)?;
        let without_count = MlynPosition {
            men: self.men,
            hands: self.hands,
            turn: self.turn,
            capture_pending: self.capture_pending,
            bans: self.bans,
        };
        Ok(without_count.parts(rules)?.count(self.count).build()?)
    }
}

impl From<Position> for MlynPosition2 {
    fn from(position: Position) -> MlynPosition2 {
        let without_count = MlynPosition::from(position);
        MlynPosition2 {
            men: without_count.men,
            hands: without_count.hands,
            turn: without_count.turn,
            capture_pending: without_count.capture_pending,
            bans: without_count.bans,
            count: position.count(),
            reserved: [0; _],
        }
    }
}
