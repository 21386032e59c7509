//! What the clocks and repetition did to a game.

use rustc_hash::FxHashMap;

use crate::record::{Game, Ply};
use crate::{Ending, Error, Outcome, Position, Result, Side, Tablebase};

/// How a ply bears on the rules that draw a long game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawRemark {
    /// The position before it is drawn only by its count: with a fresh one, this side would win.
    SpoiltWin(Side),
    /// It gave up a win only by being too slow: with a fresh count it would still win.
    LetClockRunOut,
    /// It brought the count to the limit, which ends the game.
    ClockDraw,
    /// It led to a position for the third time. The values know no rule of repetition.
    ThirdRepetition,
}

impl DrawRemark {
    /// Every remark.
    pub const ALL: [DrawRemark; 5] = [
        DrawRemark::SpoiltWin(Side::White),
        DrawRemark::SpoiltWin(Side::Black),
        DrawRemark::LetClockRunOut,
        DrawRemark::ClockDraw,
        DrawRemark::ThirdRepetition,
    ];

    /// Its name in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            DrawRemark::SpoiltWin(Side::White) => "count-spoils-white-win",
            DrawRemark::SpoiltWin(Side::Black) => "count-spoils-black-win",
            DrawRemark::LetClockRunOut => "let-clock-run-out",
            DrawRemark::ClockDraw => "clock-draw",
            DrawRemark::ThirdRepetition => "third-repetition",
        }
    }

    /// The remark for people.
    pub const fn words(self) -> &'static str {
        match self {
            DrawRemark::SpoiltWin(Side::White) => "White would win but for the count",
            DrawRemark::SpoiltWin(Side::Black) => "Black would win but for the count",
            DrawRemark::LetClockRunOut => "let the clock run out",
            DrawRemark::ClockDraw => "drawn by the clock",
            DrawRemark::ThirdRepetition => "third repetition",
        }
    }

    /// The remarks on each ply of a game, from the tablebase of its rules.
    pub fn of_each<'a>(
        tablebase: &'a Tablebase,
        game: &'a Game,
    ) -> impl Iterator<Item = Result<Vec<DrawRemark>>> + 'a {
        let key = |position: &Position| position.with_count(0).without_idle_bans();
        let mut visits = FxHashMap::from_iter([(key(&game.start), 1_u32)]);
        game.plies.iter().map(move |ply| {
            let mut remarks = on_the_clock(tablebase, ply)?;
            let visit = visits.entry(key(&ply.after)).or_default();
            *visit += 1;
            remarks.extend((*visit == 3).then_some(DrawRemark::ThirdRepetition));
            Ok(remarks)
        })
    }
}

fn on_the_clock(tablebase: &Tablebase, ply: &Ply) -> Result<Vec<DrawRemark>> {
    let spoilt = winner_but_for_count(tablebase, &ply.before)?;
    let mut remarks = Vec::from_iter(spoilt.map(DrawRemark::SpoiltWin));
    if winner_but_for_count(tablebase, &ply.after)? == Some(ply.before.turn())
        && outcome(tablebase, &ply.before)? == Some(Outcome::Win)
    {
        remarks.push(DrawRemark::LetClockRunOut);
    }
    remarks.extend((ply.after.ending() == Some(Ending::Clock)).then_some(DrawRemark::ClockDraw));
    Ok(remarks)
}

/// The side that would win a drawn position if its count were 0.
fn winner_but_for_count(tablebase: &Tablebase, position: &Position) -> Result<Option<Side>> {
    if position.count() == 0 || outcome(tablebase, position)? != Some(Outcome::Draw) {
        return Ok(None);
    }
    Ok(match outcome(tablebase, &position.with_count(0))? {
        Some(Outcome::Win) => Some(position.turn()),
        Some(Outcome::Loss) => Some(!position.turn()),
        _ => None,
    })
}

fn outcome(tablebase: &Tablebase, position: &Position) -> Result<Option<Outcome>> {
    match tablebase.probe_outcome(position) {
        Err(Error::Missing { .. }) => Ok(None),
        outcome => outcome.map(Some),
    }
}
