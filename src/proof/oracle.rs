//! What the tables say of a proof's positions.
//!
//! A position's rank is 0 if it is to be left by a placement or capture. Up to a stage's `deepest`
//! rank it is half the depth, and the rest is quiet distance. A quiet move must shorten the measure
//! of its rank, so no line meets a position twice. Depths rank only stages where no clock runs, so no
//! line outlasts a clock that the start's own value has allowed for.

use std::sync::{Mutex, PoisonError};

use super::distance::{DistanceSearch, has_winning_exit};
use super::guide::Guide;
use super::key::{Key, Keys, Stage, has_ban};
use crate::index::TableId;
use crate::{Error, ErrorKind, Move, Outcome, Position, Result, Tablebase, Value};

/// A capture may make the win this many plies longer. Captures merge lines, and slides multiply them.
const DETOUR: u16 = 2;

/// The tables, for the positions of one stage.
pub struct Oracle<'a> {
    tablebase: &'a Tablebase,
    pub guide: Guide<'a>,
    pub keys: &'a Keys,
    pub stage: Stage,
    /// The highest rank that stands for a depth.
    pub deepest: u8,
    search: Mutex<DistanceSearch>,
}

impl<'a> Oracle<'a> {
    pub fn new(
        tablebase: &'a Tablebase,
        guide: Guide<'a>,
        keys: &'a Keys,
        stage: Stage,
    ) -> Result<Oracle<'a>> {
        let Stage { hands, men } = stage;
        let clock = (keys.rules.rule_set()).clock_limit([stage.total(0), stage.total(1)]);
        // Without both tables, a change of measure could go in circles.
        let has_depths = match TableId::new(men[0], men[1], hands[0], hands[1]) {
            Some(table) if clock.is_none() => guide.knows(table)? && guide.knows(table.twin())?,
            _ => false,
        };
        Ok(Oracle {
            tablebase,
            guide,
            keys,
            stage,
            deepest: if has_depths { u8::MAX } else { 0 },
            search: Mutex::default(),
        })
    }

    /// Whether some move of a won position places or takes a man, and the position's rank.
    pub fn rank(&self, key: Key) -> Result<(bool, u8)> {
        let position = &self.keys.position(self.stage, key, self.keys.winner);
        let has_exit = position.legal_moves().any(|mv| !mv.is_quiet());
        let must_exit = || !position.legal_moves().any(Move::is_quiet);
        if has_exit && (must_exit() || ends_at_once(position)) {
            return Ok((true, 0));
        }
        // A distance under a ban takes a long search, so there any winning capture will do.
        if has_ban(key) && has_winning_exit(self.tablebase, position, |_| Ok(true))? {
            return Ok((true, 0));
        }
        if self.deepest > 0
            && let Some(depth) = self.guide.depth(position, Outcome::Win)?
            && depth.div_ceil(2) <= self.deepest.into()
        {
            let exits = has_exit && self.has_exit_within(position, depth + DETOUR)?;
            return Ok((has_exit, if exits { 0 } else { depth.div_ceil(2) as u8 }));
        }
        let quiet = if has_ban(key) {
            self.least_quiet_rank(position)?
        } else {
            let value = self.tablebase.probe(position)?;
            match value.outcome() {
                Outcome::Win => self.quiet_distance(position, value, u8::MAX)?,
                _ => None,
            }
        };
        let rank = quiet.and_then(|quiet| match quiet {
            0 => Some(0),
            _ => quiet.checked_add(self.deepest),
        });
        Ok((has_exit, rank.ok_or_else(|| contradiction(position))?))
    }

    /// Whether a placement or capture wins, and in at most `plies` as far as the guide knows.
    fn has_exit_within(&self, position: &Position, plies: u16) -> Result<bool> {
        has_winning_exit(self.tablebase, position, |after| {
            Ok((self.guide.endurance(after)?).is_none_or(|depth| depth < plies))
        })
    }

    fn is_lost(&self, position: &Position) -> Result<bool> {
        Ok(self.tablebase.probe_outcome(position)? == Outcome::Loss)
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
                best = (self.lost_within(&after, limit)?.map(|plies| plies + 1)).or(best);
            }
        }
        Ok(best)
    }

    /// The position of a key that a move of this stage leads to.
    pub fn position_after(&self, key: Key) -> Position {
        (self.keys).position(self.stage.after(key), key, !self.keys.winner)
    }

    /// Whether the move of this rank that leads to `after` wins and makes progress.
    pub fn is_good(&self, rank: u8, after: Key) -> Result<bool> {
        let position = &self.position_after(after);
        if rank == 0 {
            return self.is_lost(position);
        }
        if rank > self.deepest {
            return Ok(self
                .lost_within(position, rank - self.deepest - 1)?
                .is_some());
        }
        let depth = self.guide.depth(position, Outcome::Loss)?;
        Ok(depth.is_some_and(|depth| depth / 2 < rank.into())
            && (!self.keys.rules.rule_set().has_clock() || self.is_lost(position)?))
    }

    /// The quiet distance that the tables hold for a key after a move, bans aside, or else 0.
    pub fn stored_quiet_distance(&self, after: Key) -> Result<u16> {
        let position = &self.position_after(after).without_bans();
        Ok(self.tablebase.probe(position)?.quiet().unwrap_or(0))
    }

    /// The quiet distance of a position, if it is lost within `limit`.
    fn lost_within(&self, position: &Position, limit: u8) -> Result<Option<u8>> {
        let value = self.tablebase.probe(position)?;
        match value.outcome() {
            Outcome::Loss => self.quiet_distance(position, value, limit),
            _ => Ok(None),
        }
    }

    /// The quiet distance of a position of this value, if it is at most `limit`.
    fn quiet_distance(&self, position: &Position, value: Value, limit: u8) -> Result<Option<u8>> {
        let Some(plies) = value.quiet().or(value.plies().filter(|&plies| plies == 0)) else {
            if self.tablebase.is_compact_at(position)? {
                return (self.tablebase).compact_distance(position, self.keys.winner, limit);
            }
            let mut search = self.search.lock().unwrap_or_else(PoisonError::into_inner);
            return search.distance((self.tablebase, self.keys), position, limit);
        };
        Ok(u8::try_from(plies).ok().filter(|&plies| plies <= limit))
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
