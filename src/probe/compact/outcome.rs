//! The outcome of a position in a compact database: from its slot, or from those of its moves.

use super::effort::{Patience, Unsettled, Waiting};
use super::quiet::QuietSearch;
use crate::index::TableId;
use crate::probe::bans::{BanSearch, is_plain};
use crate::probe::pages::{Detail, Pages};
use crate::store::compact::CompactFile;
use crate::store::missing;
use crate::{Distance, Outcome, Position, Result, Value};

/// What each move of a position without a slot counts for against a bounded look-up.
const VISITS_PER_MOVE: u32 = 4;

impl Pages {
    /// The value of a position of a compact table at its count, as if it had no bans.
    pub(in crate::probe) fn compact_value(
        &self,
        position: &Position,
        table: TableId,
    ) -> Result<Value> {
        let outcome = Patience::endless(|patience| {
            self.outcome_up_to(&position.without_bans(), Outcome::Win, patience)
        })?;
        Ok(match table.has_quiet_moves(position.rules().rule_set()) {
            true => Value::without_depth(outcome),
            false => Value::without_depth(outcome).with(Distance::Capture, 0),
        })
    }

    /// The outcome of a position without a pending capture. If that is `enough` or better, the
    /// result may be any outcome from `enough` up to it, which is quicker to find.
    pub(in crate::probe) fn outcome_up_to(
        &self,
        position: &Position,
        enough: Outcome,
        patience: &mut Patience,
    ) -> Result<Outcome, Unsettled> {
        if let Some(end) = position.game_over() {
            return Ok(end.outcome());
        }
        if !is_plain(position) {
            return self.banned_outcome(position, enough, patience);
        }
        let table = TableId::of(position).expect("only a finished game has no table");
        if !self.shelf.is_compact(table)? {
            return Ok(self
                .value(position, self.locate(position)?, Detail::Outcome)?
                .outcome());
        }
        match self.shelf.compact(table)? {
            Some(file) => self.outcome_in_slot(&file, position, patience),
            None if self.shelf.compact(table.twin())?.is_some() => {
                self.outcome_by_moves(position, enough, patience)
            }
            // The file has gone since it was seen.
            None => Err(missing(position.rules(), table).into()),
        }
    }

    fn outcome_in_slot(
        &self,
        file: &CompactFile,
        position: &Position,
        patience: &mut Patience,
    ) -> Result<Outcome, Unsettled> {
        let side = position.turn();
        let symbol = self.symbol(file, position.men(side), position.men(!side))?;
        let (outcome, count) = (symbol.outcome(), position.count());
        let is_counted = count > 0
            && outcome != Outcome::Draw
            && file.table().has_quiet_moves(position.rules().rule_set());
        let Some(limit) = position.clock_limit().filter(|_| is_counted) else {
            return Ok(outcome);
        };
        let (plies_left, distances) = (u16::from(limit) - 1 - count, file.distances(symbol));
        let winner = if outcome == Outcome::Win { side } else { !side };
        let is_in_time = *distances.end() <= plies_left
            || *distances.start() <= plies_left
                && QuietSearch::new(self, winner).is_within(position, plies_left, patience)?;
        Ok(if is_in_time { outcome } else { Outcome::Draw })
    }

    fn outcome_by_moves(
        &self,
        position: &Position,
        enough: Outcome,
        patience: &mut Patience,
    ) -> Result<Outcome, Unsettled> {
        let mut replies: Vec<(bool, Position)> = (position.legal_moves())
            .map(|mv| (mv.is_quiet(), position.play_unchecked(mv)))
            .collect();
        // A capture is the likeliest to be enough, but one that starts a ban may need a search.
        replies.sort_by_key(|(is_quiet, reply)| (reply.has_ban(), *is_quiet));
        let (mut best, mut waiting) = (Outcome::Loss, Waiting::default());
        for (_, reply) in &replies {
            patience.spend(VISITS_PER_MOVE)?;
            let reply = waiting.note(self.outcome_up_to(reply, -best, patience))?;
            best = reply.map_or(best, |reply| best.max(-reply));
            if best >= enough {
                return Ok(best);
            }
        }
        waiting.or(best)
    }

    fn banned_outcome(
        &self,
        position: &Position,
        enough: Outcome,
        patience: &mut Patience,
    ) -> Result<Outcome, Unsettled> {
        // A ban only hurts its owner, so the other side has at least what it would without.
        if position.ban(position.turn()).is_none() {
            let unbanned = self.outcome_up_to(&position.without_bans(), enough, patience)?;
            if unbanned >= enough {
                return Ok(unbanned);
            }
        }
        patience.spend(u32::MAX)?;
        Ok(BanSearch::new(self)
            .value(position, Detail::Outcome)?
            .outcome())
    }
}
