use std::cmp::Ordering;

use crate::rules::Schedule;
use crate::side::folded;
use crate::{Error, Rules, Side, Throw};

pub(crate) const MAX_SIDES: usize = 100;
const TARGET: u32 = 50;
const SCORE_AFTER_OVERSHOOT: u32 = 25;
const MISSES_TO_GO_OUT: u32 = 3;

/// A side's row on the scoreboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    score: u32,
    misses: u32,
    throws: usize,
    out: bool,
}

impl Standing {
    /// The side's points.
    pub fn score(self) -> u32 {
        self.score
    }

    /// Misses and faults since the side last felled a pin.
    pub fn misses(self) -> u32 {
        self.misses
    }

    /// Whether three misses in a row have put the side out.
    pub fn is_out(self) -> bool {
        self.out
    }
}

/// Who throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// An index into [`Game::sides`].
    pub side: usize,
    /// An index into that side's [`Side::players`].
    pub player: usize,
    /// In a mölkkout, which round of extra throws this is, from 1. Otherwise 0.
    pub extra_round: usize,
}

/// A throw that has been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// Who threw.
    pub turn: Turn,
    /// What fell.
    pub throw: Throw,
    /// Whether it took the side over 50, and so back to 25.
    pub overshot: bool,
    before: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    ToThrow(usize),
    WonBy(usize),
}

/// A game or a mölkkout, from its first throw to its winner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    rules: Rules,
    sides: Vec<Side>,
    standings: Vec<Standing>,
    history: Vec<Played>,
    state: State,
}

impl Game {
    /// Starts a game. The sides throw in this order; in a mölkkout the first is team A.
    pub fn new(rules: Rules, sides: Vec<Side>) -> Result<Self, Error> {
        check_side_count(rules, sides.len())?;
        for (index, side) in sides.iter().enumerate() {
            check_name_is_free(&sides[..index], side)?;
        }
        Ok(Self {
            rules,
            standings: vec![Standing::default(); sides.len()],
            sides,
            history: Vec::new(),
            state: State::ToThrow(0),
        })
    }

    /// Which game this is.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The sides, in throwing order.
    pub fn sides(&self) -> &[Side] {
        &self.sides
    }

    /// The scoreboard, in the order of [`Game::sides`].
    pub fn standings(&self) -> &[Standing] {
        &self.standings
    }

    /// The throws so far.
    pub fn history(&self) -> &[Played] {
        &self.history
    }

    /// The side that has won, once the game is over.
    pub fn winner(&self) -> Option<&Side> {
        match self.state {
            State::WonBy(side) => Some(&self.sides[side]),
            State::ToThrow(_) => None,
        }
    }

    /// Who throws next, until the game is over.
    pub fn turn(&self) -> Option<Turn> {
        match self.state {
            State::ToThrow(side) => Some(self.turn_of(side)),
            State::WonBy(_) => None,
        }
    }

    /// Scores the next throw. A refused throw changes nothing.
    pub fn throw(&mut self, throw: Throw) -> Result<Played, Error> {
        let side = match self.state {
            State::ToThrow(side) => side,
            State::WonBy(side) => return Err(Error::GameOver(self.sides[side].name().into())),
        };
        if let Some(pin) = throw.pins().find(|pin| !self.rules.pins().contains(pin)) {
            return Err(Error::PinNotInMolkkout(pin));
        }
        let (turn, before) = (self.turn_of(side), self.standings[side]);
        let points = throw.points();
        let full_game = self.rules == Rules::Molkky;
        let overshot = full_game && before.score + points > TARGET;
        let misses = if points == 0 { before.misses + 1 } else { 0 };
        self.standings[side] = Standing {
            score: if overshot {
                SCORE_AFTER_OVERSHOOT
            } else {
                before.score + points
            },
            misses,
            throws: before.throws + 1,
            out: full_game && misses == MISSES_TO_GO_OUT,
        };
        self.state = match self.rules {
            Rules::Molkky => self.after_molkky_throw(side),
            Rules::Molkkout => self.after_molkkout_throw(self.history.len()),
        };
        let played = Played {
            turn,
            throw,
            overshot,
            before,
        };
        self.history.push(played);
        Ok(played)
    }

    /// Takes back the last throw, if there is one.
    pub fn undo(&mut self) -> Option<Played> {
        let played = self.history.pop()?;
        self.standings[played.turn.side] = played.before;
        self.state = State::ToThrow(played.turn.side);
        Some(played)
    }

    /// Whether a throw worth `points` would win now for the side that makes it.
    pub fn would_win(&self, points: u32) -> bool {
        let State::ToThrow(side) = self.state else {
            return false;
        };
        let total = self.standings[side].score.saturating_add(points);
        match self.rules {
            Rules::Molkky => total == TARGET,
            Rules::Molkkout => {
                self.schedule().ends_round(self.history.len())
                    && total > self.standings[1 - side].score
            }
        }
    }

    /// In a mölkkout, the turns left before the totals are next compared. Otherwise empty.
    pub fn rest_of_round(&self) -> Vec<Turn> {
        let (Rules::Molkkout, Some(next)) = (self.rules, self.turn()) else {
            return Vec::new();
        };
        let schedule = self.schedule();
        (self.history.len()..)
            .take_while(|&throw| schedule.round(throw) == next.extra_round)
            .map(|throw| {
                let side = Schedule::side(throw);
                // Each pair of throws holds one by each team.
                let player = throw / 2 % self.sides[side].players().len();
                Turn {
                    side,
                    player,
                    ..next
                }
            })
            .collect()
    }

    fn turn_of(&self, side: usize) -> Turn {
        Turn {
            side,
            player: self.standings[side].throws % self.sides[side].players().len(),
            extra_round: match self.rules {
                Rules::Molkky => 0,
                Rules::Molkkout => self.schedule().round(self.history.len()),
            },
        }
    }

    fn schedule(&self) -> Schedule {
        let sizes = self.sides.iter().map(|side| side.players().len());
        Schedule {
            larger_team: sizes.fold(1, usize::max),
        }
    }

    fn after_molkky_throw(&self, thrower: usize) -> State {
        if self.standings[thrower].score == TARGET {
            return State::WonBy(thrower);
        }
        let mut still_in = (thrower + 1..self.sides.len())
            .chain(0..=thrower)
            .filter(|&side| !self.standings[side].out);
        let next = still_in.next().unwrap_or(thrower);
        match still_in.next() {
            Some(_) => State::ToThrow(next),
            None => State::WonBy(next),
        }
    }

    fn after_molkkout_throw(&self, throw: usize) -> State {
        let compared = self.schedule().ends_round(throw);
        match self.standings[0].score.cmp(&self.standings[1].score) {
            Ordering::Greater if compared => State::WonBy(0),
            Ordering::Less if compared => State::WonBy(1),
            _ => State::ToThrow(Schedule::side(throw + 1)),
        }
    }
}

pub(crate) fn check_side_count(rules: Rules, count: usize) -> Result<(), Error> {
    match (rules, count) {
        (_, 2) | (Rules::Molkky, 3..=MAX_SIDES) => Ok(()),
        (Rules::Molkky, _) => Err(Error::SideCount(count)),
        (Rules::Molkkout, _) => Err(Error::MolkkoutSideCount(count)),
    }
}

pub(crate) fn check_name_is_free(others: &[Side], side: &Side) -> Result<(), Error> {
    let name = folded(side.name());
    if others.iter().any(|other| folded(other.name()) == name) {
        return Err(Error::SideTwice(side.name().into()));
    }
    Ok(())
}
