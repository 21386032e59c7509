//! What the tables say of a proof's positions.
//!
//! A position's rank is 0 if a placement or capture wins, and else its quiet distance, or half its
//! depth. A quiet move must shorten that. So no line meets a position twice, and none outlasts a
//! clock that the start's own value has allowed for.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::distance::{DistanceSearch, has_winning_exit};
use super::key::{Key, Keys, Stage, has_ban};
use crate::index::TableId;
use crate::store::missing_distances;
use crate::{Distance, Error, ErrorKind, Move, Outcome, Position, Result, Tablebase, Value};

/// The tables, for the positions of one stage.
pub struct Oracle<'a> {
    tablebase: &'a Tablebase,
    pub keys: &'a Keys,
    pub stage: Stage,
    has_depths: OnceLock<bool>,
    search: Mutex<DistanceSearch>,
}

impl<'a> Oracle<'a> {
    pub fn new(tablebase: &'a Tablebase, keys: &'a Keys, stage: Stage) -> Oracle<'a> {
        Oracle {
            tablebase,
            keys,
            stage,
            has_depths: OnceLock::new(),
            search: Mutex::default(),
        }
    }

    /// Whether some move of a won position places or takes a man, and the position's rank.
    pub fn rank(&self, key: Key) -> Result<(bool, u8)> {
        let position = &self.keys.position(self.stage, key, self.keys.winner);
        let has_exit = position.legal_moves().any(|mv| !mv.is_quiet());
        let must_exit = || !position.legal_moves().any(Move::is_quiet);
        if has_exit && (must_exit() || ends_at_once(position)) {
            return Ok((true, 0));
        }
        if (has_ban(key) || self.has_depths()?) && has_winning_exit(self.tablebase, position)? {
            return Ok((true, 0));
        }
        let rank = match has_ban(key) && !self.has_depths()? {
            true => self.least_quiet_rank(position)?,
            false => {
                let value = self.tablebase.probe(position)?;
                let is_won = value.outcome() == Outcome::Win;
                if is_won {
                    self.distance(position, value, u8::MAX)?
                } else {
                    None
                }
            }
        };
        Ok((has_exit, rank.ok_or_else(|| contradiction(position))?))
    }

    /// The quiet distance of a banned position that no capture wins. To probe it would look up
    /// every move, where this stops at one that cannot be beaten.
    fn least_quiet_rank(&self, position: &Position) -> Result<Option<u8>> {
        let quiet = position.legal_moves().filter(|mv| mv.is_quiet());
        let after = quiet.map(|mv| position.play_unchecked(mv).with_count(0));
        let (cornered, free): (Vec<_>, Vec<_>) =
            after.partition(|at| !at.legal_moves().any(Move::is_quiet));
        let mut best = None;
        for (positions, unbeatable) in [(cornered, 1), (free, 2)] {
            for after in positions {
                if best.is_some_and(|best| best <= unbeatable) {
                    break;
                }
                let limit = best.map_or(u8::MAX - 1, |best| best - 2);
                best = self
                    .lost_within(&after, limit)?
                    .map(|(_, plies)| plies + 1)
                    .or(best);
            }
        }
        Ok(best)
    }

    /// If the move of this rank that leads to `after` wins and makes progress, about the value there.
    pub fn judge(&self, rank: u8, after: Key) -> Result<Option<Value>> {
        let position = &self
            .keys
            .position(self.stage.after(after), after, !self.keys.winner);
        if rank > 0 {
            return Ok(self
                .lost_within(position, rank - 1)?
                .map(|(value, _)| value));
        }
        // The distances only guide the choice here, and under a ban they would take a long search.
        let value = self.tablebase.probe(&position.without_bans())?;
        let is_settled = match value.outcome() {
            Outcome::Loss => !position.has_ban(),
            _ => position.ban(position.turn()).is_none(),
        };
        let is_lost = match is_settled {
            true => value.outcome(),
            false => self.tablebase.probe_outcome(position)?,
        } == Outcome::Loss;
        Ok(is_lost.then_some(value))
    }

    /// The value and distance of a position, if it is lost within `limit`.
    fn lost_within(&self, position: &Position, limit: u8) -> Result<Option<(Value, u8)>> {
        let value = self.tablebase.probe(position)?;
        if value.outcome() != Outcome::Loss {
            return Ok(None);
        }
        Ok(self
            .distance(position, value, limit)?
            .map(|distance| (value, distance)))
    }

    /// A position's distance in the units of a rank, if it is at most `limit`.
    fn distance(&self, position: &Position, value: Value, limit: u8) -> Result<Option<u8>> {
        let distance = if value.plies() == Some(0) {
            0
        } else if self.has_depths()? {
            let table = TableId::of(position).expect("both sides have three men");
            let missing = || missing_distances(position.rules(), table, Distance::End);
            value.plies().ok_or_else(missing)?.div_ceil(2)
        } else if let Some(quiet) = value.quiet() {
            quiet
        } else {
            let mut search = self.search.lock().unwrap_or_else(PoisonError::into_inner);
            return search.distance((self.tablebase, self.keys), position, limit);
        };
        Ok(u8::try_from(distance)
            .ok()
            .filter(|&distance| distance <= limit))
    }

    /// Whether both of the stage's tables have depths: a change of measure could go in circles.
    fn has_depths(&self) -> Result<bool> {
        if let Some(&known) = self.has_depths.get() {
            return Ok(known);
        }
        let Stage { hands, men } = self.stage;
        let Some(table) = TableId::new(men[0], men[1], hands[0], hands[1]) else {
            return Ok(false);
        };
        let knows = |table| self.tablebase.knows(table, Distance::End);
        let found =
            !self.keys.rules.rule_set().has_clock() && knows(table)? && knows(table.twin())?;
        Ok(*self.has_depths.get_or_init(|| found))
    }
}

/// Whether the side to move can take one of the other's last three men.
pub fn ends_at_once(position: &Position) -> bool {
    position.total_men(!position.turn()) == 3
        && position.legal_moves().any(|mv| mv.capture().is_some())
}

/// The error for a position that the tables called won on the way to it, and then do not win.
pub fn contradiction(position: &Position) -> Error {
    Error::damaged(
        ErrorKind::WrongValues,
        "the database",
        format!(
            "{position} should be won, but no move wins it and makes progress; a table is wrong, \
             and `mlyn verify` will say which"
        ),
    )
}
