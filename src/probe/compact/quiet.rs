//! Finding a quiet distance by search, between the bounds that a compact table gives.
//!
//! The one question is whether the winner can force, within some quiet plies, the end or a capture
//! or placement that keeps the win. Every position here has a count of 0.

use rustc_hash::FxHashMap;

use super::effort::{Patience, Unsettled, Waiting};
use super::hope::Hope;
use crate::index::TableId;
use crate::probe::pages::Pages;
use crate::{Outcome, Position, Result, Side};

/// The memo starts afresh past this many positions.
const MOST_REMEMBERED: usize = 1 << 19;
/// A search of this many plies without tables costs less than decoding a block.
const CHEAP_PLIES: u16 = 3;
/// Nor is one of more plies than this worth its cost.
const MOST_HOPED_PLIES: u16 = 10;
/// What a position that may need a block counts for against a bounded look-up.
const VISITS_PER_BLOCK: u32 = 64;
/// The distance of a position that the winner does not win.
const NEVER: u16 = u16::MAX;

/// What is known of a position's quiet distance.
#[derive(Clone, Copy)]
struct Known {
    least: u16,
    most: u16,
    /// Whether the winner does win it.
    is_won: bool,
    is_read: bool,
}

impl Known {
    const NOTHING: Known = Known {
        least: 0,
        most: NEVER,
        is_won: false,
        is_read: false,
    };

    fn settles(self, plies: u16) -> Option<bool> {
        (plies < self.least || plies >= self.most).then_some(plies >= self.most)
    }
}

/// A search among the positions of one pair of twins, for one winner.
pub struct QuietSearch<'a> {
    pages: &'a Pages,
    winner: Side,
    hope: Hope,
    memo: FxHashMap<Position, Known>,
}

impl QuietSearch<'_> {
    pub fn new(pages: &Pages, winner: Side) -> QuietSearch<'_> {
        QuietSearch {
            pages,
            winner,
            hope: Hope::new(winner),
            memo: FxHashMap::default(),
        }
    }

    /// Whether a position that the winner wins has a quiet distance of at most `plies`.
    pub fn is_within(
        &mut self,
        position: &Position,
        plies: u16,
        patience: &mut Patience,
    ) -> Result<bool, Unsettled> {
        self.reaches(&position.with_count(0), plies, true, patience)
    }

    /// Whether the winner wins, and within `plies`. `is_won` is true only if the first is known.
    fn reaches(
        &mut self,
        position: &Position,
        plies: u16,
        is_won: bool,
        patience: &mut Patience,
    ) -> Result<bool, Unsettled> {
        if let Some(end) = position.game_over() {
            return Ok(end.outcome() == Outcome::Loss && position.turn() != self.winner);
        }
        let mut known = self.memo.get(position).copied().unwrap_or(Known::NOTHING);
        if let Some(reached) = known.settles(plies) {
            return Ok(reached);
        }
        known.is_won |= is_won;
        let unbanned = position.without_bans();
        if plies <= CHEAP_PLIES && !self.hope.remains(&unbanned, plies, patience)? {
            return Ok(false);
        }
        patience.spend(VISITS_PER_BLOCK)?;
        let mut may_be_far = true;
        if !position.has_ban() {
            may_be_far = self.read(position, plies, &mut known)?;
        }
        let reached = match known.settles(plies) {
            Some(reached) => reached,
            None if !may_be_far
                && plies <= MOST_HOPED_PLIES
                && !self.hope.remains(&unbanned, plies, patience)? =>
            {
                false
            }
            None => self.try_moves(position, plies, known.is_won, patience)?,
        };
        match reached {
            true => known.most = known.most.min(plies),
            false => known.least = known.least.max(plies.saturating_add(1)),
        }
        if self.memo.len() >= MOST_REMEMBERED {
            self.memo.clear();
        }
        self.memo.insert(*position, known);
        Ok(reached)
    }

    /// Adds what the position's own slot says, if it has one and that can tell anything. Returns
    /// whether the slots of the next positions are a better guide than a search without tables.
    fn read(&self, position: &Position, plies: u16, known: &mut Known) -> Result<bool> {
        let table = TableId::of(position).expect("only a finished game has no table");
        let Some(file) = self.pages.shelf.compact(table)? else {
            return Ok(true);
        };
        let wins = position.turn() == self.winner;
        let far_from = file.grading().far_from[usize::from(!wins)];
        if !known.is_read && (!known.is_won || plies.saturating_add(1) >= far_from) {
            let symbol = self.pages.symbol(
                &file,
                position.men(position.turn()),
                position.men(!position.turn()),
            )?;
            known.is_read = true;
            known.is_won = symbol.outcome() == if wins { Outcome::Win } else { Outcome::Loss };
            let range = if known.is_won {
                file.distances(symbol)
            } else {
                NEVER..=NEVER
            };
            (known.least, known.most) = (
                known.least.max(*range.start()),
                known.most.min(*range.end()),
            );
        }
        Ok(plies >= far_from || wins && table == table.twin())
    }

    fn try_moves(
        &mut self,
        position: &Position,
        plies: u16,
        is_won: bool,
        patience: &mut Patience,
    ) -> Result<bool, Unsettled> {
        let wins = position.turn() == self.winner;
        // Every move of a lost position loses.
        let all_lose = is_won && !wins;
        let quiet = || position.legal_moves().filter(|mv| mv.is_quiet());
        if plies == 0 && !wins && quiet().next().is_some() {
            return Ok(false);
        }
        for mv in position
            .legal_moves()
            .filter(|mv| !mv.is_quiet() && !all_lose)
        {
            // The winner's capture must leave a loss, and each of the loser's a win.
            let enough = if wins { Outcome::Draw } else { Outcome::Win };
            let misses =
                self.pages
                    .outcome_up_to(&position.play_unchecked(mv), enough, patience)?
                    < enough;
            if misses {
                return Ok(wins);
            }
        }
        let mut waiting = Waiting::default();
        for mv in quiet().take_while(|_| plies > 0) {
            let next = position.play_unchecked(mv).with_count(0);
            let reached = self.reaches(&next, plies - 1, all_lose, patience);
            // A proof needs all the loser's moves, but only one of the winner's.
            let reached = if wins {
                Some(reached?)
            } else {
                waiting.note(reached)?
            };
            if reached == Some(wins) {
                return Ok(wins);
            }
        }
        waiting.or(!wins)
    }
}
