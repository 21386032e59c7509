//! Values as bytes, and what a move does to them.

use crate::game::RuleSet;
use crate::index::TableId;
use crate::{Distance, Outcome};

/// How many armies are checked side by side.
pub const LANES: usize = 32;
/// A byte for each of them.
pub type Lanes = wide::u8x32;

/// How many tables' outcomes fit in a byte.
pub const FIELDS: usize = 4;
/// A grade stops counting here. The few slots that are as far are checked one by one.
pub const FAR: u8 = 126;
/// The worst grade, which is also that of a side with no move. A loss at distance `d` is `LOST + d`.
pub const LOST: u8 = 1;
/// The grade of a draw.
pub const DRAWN: u8 = 128;
/// The best grade. A win at distance `d` is `WON - d`.
pub const WON: u8 = 255;

const LOW_BITS: u8 = 0x55;

/// What the bytes of a pass stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The outcomes of up to [`FIELDS`] tables whose mover must place: 0 a loss, 1 a draw, 3 a win.
    Fields,
    /// A grade with no distance.
    Outcome,
    /// A grade with the byte that the files store for this distance.
    Of(Distance),
}

impl Measure {
    /// The distance that it reads.
    pub fn distance(self) -> Option<Distance> {
        match self {
            Measure::Of(kind) => Some(kind),
            _ => None,
        }
    }

    /// What is read of a table that a placement or a capture leads to.
    pub fn after_reset(self) -> Measure {
        match self {
            Measure::Of(Distance::Capture) => Measure::Outcome,
            _ => self,
        }
    }

    /// The byte of an outcome at distance 0, in the first field.
    pub fn byte(self, outcome: Outcome) -> u8 {
        let bytes = match self {
            Measure::Fields => [0, 1, 3],
            _ => [LOST, DRAWN, WON],
        };
        match outcome {
            Outcome::Loss => bytes[0],
            Outcome::Draw => bytes[1],
            Outcome::Win => bytes[2],
        }
    }

    /// The outcome and the distance that a byte gives a table.
    pub fn read(self, byte: u8, field: usize) -> (Outcome, u16) {
        let (outcome, stored) = match (self, byte) {
            (Measure::Fields, _) => match byte >> (2 * field) & 3 {
                0 => (Outcome::Loss, 0),
                1 => (Outcome::Draw, 0),
                _ => (Outcome::Win, 0),
            },
            (_, DRAWN) => (Outcome::Draw, 0),
            (_, ..DRAWN) => (Outcome::Loss, byte.saturating_sub(LOST)),
            _ => (Outcome::Win, WON - byte),
        };
        (outcome, self.plies(outcome, stored))
    }

    /// The distance that a file's byte stands for.
    pub fn plies(self, outcome: Outcome, stored: u8) -> u16 {
        match self {
            Measure::Of(Distance::End) => {
                2 * u16::from(stored) + u16::from(outcome == Outcome::Win)
            }
            _ => stored.into(),
        }
    }

    /// What a placement or a capture does.
    pub fn reset(self) -> Backup {
        match self {
            Measure::Fields => Backup::Fields,
            Measure::Of(Distance::End) => Backup::Counted {
                to_win: 0,
                limit: u8::MAX,
            },
            _ => Backup::Reset,
        }
    }

    /// What a quiet move in `table` does.
    pub fn quiet(self, rules: RuleSet, table: TableId) -> Backup {
        match self {
            Measure::Of(Distance::Capture) => Backup::Counted {
                to_win: 1,
                limit: rules.clock_limit(table.totals()).unwrap_or(u8::MAX),
            },
            _ => self.reset(),
        }
    }
}

/// From the value of a position to that of a move into it.
#[derive(Clone, Copy, Debug)]
pub enum Backup {
    /// Each field's outcome is reversed.
    Fields,
    /// The outcome is reversed, at distance 0.
    Reset,
    /// A loss is one further than the win it leads to, and a win `to_win` further than the loss:
    /// depths are stored halved. Whatever reaches `limit` is a draw.
    Counted { to_win: u8, limit: u8 },
}

impl Backup {
    #[inline]
    pub fn before(self, reply: u8) -> u8 {
        match self {
            Backup::Fields => (!reply & LOW_BITS) << 1 | !reply >> 1 & LOW_BITS,
            Backup::Reset => settled(reply).wrapping_neg(),
            Backup::Counted { to_win, limit } => {
                let (distance, wins) = match reply < DRAWN {
                    true => (reply.wrapping_sub(LOST).wrapping_add(to_win), true),
                    false => (reply.wrapping_neg(), false),
                };
                let kept = distance.min(FAR);
                let grade = if wins { WON - kept } else { LOST + kept };
                if reply == DRAWN || distance >= limit {
                    DRAWN
                } else {
                    grade
                }
            }
        }
    }

    /// [`before`](Self::before) for a whole row.
    pub fn apply(self, row: &mut [Lanes]) {
        let [lost, drawn, far, low] = [LOST, DRAWN, FAR, LOW_BITS].map(Lanes::splat);
        let (row, zero) = (row.iter_mut(), Lanes::ZERO);
        match self {
            Backup::Fields => row.for_each(|reply| {
                let not_drawn = !*reply & low;
                *reply = (not_drawn + not_drawn) | (!*reply >> 1u32 & low);
            }),
            Backup::Reset => row.for_each(|reply| {
                *reply = reply
                    .simd_eq(drawn)
                    .select(drawn, reply.simd_lt(drawn) | lost);
            }),
            Backup::Counted { to_win, limit } => row.for_each(|reply| {
                let wins = reply.simd_lt(drawn);
                let distance = wins.select(*reply - lost + Lanes::splat(to_win), zero - *reply);
                let grade = wins.select(!distance.min(far), lost + distance.min(far));
                let draws = reply.simd_eq(drawn) | distance.simd_ge(Lanes::splat(limit));
                *reply = draws.select(drawn, grade);
            }),
        }
    }
}

/// A grade without its distance.
#[inline]
pub fn settled(grade: u8) -> u8 {
    match grade {
        ..DRAWN => LOST,
        DRAWN => DRAWN,
        _ => WON,
    }
}

/// How the bytes of a [`Measure`] compare. 0 is no better than any, and 255 no worse.
pub trait Comparison {
    /// The value of having no move.
    const LOST: u8;
    fn better(a: Lanes, b: Lanes) -> Lanes;
    fn worse(a: u8, b: u8) -> u8;
}

/// The order of grades.
pub struct ByGrade;

impl Comparison for ByGrade {
    const LOST: u8 = LOST;

    #[inline]
    fn better(a: Lanes, b: Lanes) -> Lanes {
        a.max(b)
    }

    #[inline]
    fn worse(a: u8, b: u8) -> u8 {
        a.min(b)
    }
}

/// The order of each field.
pub struct ByField;

impl Comparison for ByField {
    const LOST: u8 = 0;

    #[inline]
    fn better(a: Lanes, b: Lanes) -> Lanes {
        a | b
    }

    #[inline]
    fn worse(a: u8, b: u8) -> u8 {
        a & b
    }
}

/// A byte for each lane.
pub fn each_lane(byte: impl Fn(usize) -> u8) -> Lanes {
    Lanes::new(std::array::from_fn(byte))
}

/// All ones or all zeros.
#[inline(always)]
pub fn mask(set: bool) -> u8 {
    u8::from(set).wrapping_neg()
}

/// A bit for each lane that is not 0.
#[inline(always)]
pub fn non_zero(lanes: Lanes) -> u32 {
    !lanes.simd_eq(Lanes::ZERO).to_bitmask()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rules;

    #[test]
    fn a_ply_does_to_a_grade_what_it_does_to_its_value() {
        let table = "4-3".parse().unwrap();
        let clocked = Rules::NINE.with_clock(Some(10)).unwrap();
        for (rules, kind, limit) in [
            (Rules::NINE, Distance::End, u16::MAX),
            (Rules::NINE, Distance::Capture, u16::MAX),
            (clocked, Distance::Capture, 10),
        ] {
            let measure = Measure::Of(kind);
            for grade in LOST..=WON {
                let (outcome, plies) = measure.read(grade, 0);
                let expected = match outcome == Outcome::Draw || plies + 1 >= limit {
                    true => (Outcome::Draw, 0),
                    false => (-outcome, (plies + 1).min(measure.plies(-outcome, FAR))),
                };
                let moved = measure.quiet(rules.rule_set(), table).before(grade);
                assert_eq!(measure.read(moved, 0), expected);
                let reset = Backup::Reset.before(grade);
                assert_eq!(Measure::Outcome.read(reset, 0), (-outcome, 0));
                for backup in [
                    measure.quiet(rules.rule_set(), table),
                    Backup::Reset,
                    Backup::Fields,
                ] {
                    let mut row = [Lanes::splat(grade)];
                    backup.apply(&mut row);
                    assert_eq!(row, [Lanes::splat(backup.before(grade))]);
                }
            }
        }
    }
}
