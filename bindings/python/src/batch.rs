//! `probe_many`, in steps short enough for Ctrl-C to be seen between them.

use std::ops::Range;

use mlyn::{Error, Move, Outcome, Point, Position, Result, Rules, Side, Tablebase};

use crate::position::both_sides;

/// The outcome of a position whose table is missing.
pub const UNKNOWN: i8 = i8::MIN;
pub const NO_PLIES: [u8; 2] = (-1i16).to_le_bytes();
const NO_BAN: [u8; 2] = [u8::MAX; 2];

/// Positions in a step. The more there are, the more of them share each decoded page.
const PLAIN_STEP: usize = 1 << 18;
/// Each position with a ban takes a search, as may each with men in hand.
const SEARCHED_STEP: usize = 16;

/// One position, laid out as `ROW` in `mlyn/_arrays.py`.
pub type Row = [u8; 18];
const HANDS: Range<usize> = 9..11;
const BANS: Range<usize> = 12..16;

pub struct Batch<'a> {
    rows: &'a [Row],
    depths: bool,
    allow_missing: bool,
    /// The numbers of the rows, those that take no search first.
    order: Vec<usize>,
    plain: usize,
    done: usize,
    /// An `int8` for each row.
    pub outcomes: Vec<u8>,
    /// A little-endian `int16` for each row.
    pub plies: Vec<[u8; 2]>,
    /// Likewise.
    pub quiet: Vec<[u8; 2]>,
}

impl<'a> Batch<'a> {
    pub fn new(rows: &'a [u8], depths: bool, allow_missing: bool, searches: bool) -> Batch<'a> {
        let rows: &[Row] = rows.as_chunks().0;
        let is_plain = |row: &Row| {
            row[BANS] == *[NO_BAN; 2].as_flattened() && (!searches || row[HANDS] == [0, 0])
        };
        let (mut order, searched): (Vec<_>, Vec<_>) =
            (0..rows.len()).partition(|&index| is_plain(&rows[index]));
        let plain = order.len();
        order.extend(searched);
        Batch {
            rows,
            depths,
            allow_missing,
            order,
            plain,
            done: 0,
            outcomes: vec![UNKNOWN.cast_unsigned(); rows.len()],
            plies: vec![NO_PLIES; rows.len()],
            quiet: vec![NO_PLIES; rows.len()],
        }
    }

    /// Probes the next rows, and says whether any are left.
    pub fn advance(&mut self, tables: &Tablebase) -> Result<bool> {
        let end = if self.done < self.plain {
            self.plain.min(self.done + PLAIN_STEP)
        } else {
            self.order.len().min(self.done + SEARCHED_STEP)
        };
        let step = &self.order[self.done..end];
        let mut positions = Vec::with_capacity(step.len());
        for &index in step {
            positions.push(position_at(tables.rules(), self.rows, index)?);
        }
        let values = if self.depths {
            tables.probe_many(&positions)
        } else {
            tables.probe_many_outcomes(&positions)
        };
        for ((&index, position), value) in step.iter().zip(&positions).zip(values) {
            let value = match value {
                Err(Error::Missing { .. }) if self.allow_missing => continue,
                value => value?,
            };
            self.outcomes[index] = outcome_byte(value.outcome());
            if self.depths {
                self.plies[index] = value.plies().map_or(NO_PLIES, u16::to_le_bytes);
                self.quiet[index] = value.quiet_of(position).map_or(NO_PLIES, u16::to_le_bytes);
            }
        }
        self.done = end;
        Ok(end < self.order.len())
    }
}

/// An outcome as an `int8`.
pub fn outcome_byte(outcome: Outcome) -> u8 {
    let sign: i8 = match outcome {
        Outcome::Loss => -1,
        Outcome::Draw => 0,
        Outcome::Win => 1,
    };
    sign.cast_unsigned()
}

/// The position in one of the rows, or an error that gives its index.
pub fn position_at(rules: Rules, rows: &[Row], index: usize) -> Result<Position> {
    unpack(rules, rows[index]).map_err(|error| Error::Input(format!("position {index}: {error}")))
}

fn unpack(rules: Rules, row: Row) -> Result<Position> {
    let word = |at: usize| [row[at], row[at + 1], row[at + 2], row[at + 3]];
    let men = [0, 4].map(|at| u32::from_le_bytes(word(at)));
    let [turn, white_hand, black_hand, pending] = word(8);
    let turn = Side::BOTH[usize::from(turn != 0)];
    let bans = [ban([row[12], row[13]])?, ban([row[14], row[15]])?];
    let hands = [white_hand, black_hand];
    let count = u16::from_le_bytes([row[16], row[17]]);
    let parts = both_sides(rules, men, hands, bans)?.turn(turn).count(count);
    parts.capture_pending(pending != 0).build()
}

fn ban(points: [u8; 2]) -> Result<Option<Move>> {
    match points.map(Point::new) {
        [Some(from), Some(to)] => Ok(Some(Move::slide(from, to))),
        _ if points == NO_BAN => Ok(None),
        _ => Err(Error::Input(
            "a ban is two points from 0 to 23, or -1 twice for none".into(),
        )),
    }
}
