//! The names of tables, and the tables that each one's moves lead to.

use std::fmt;
use std::str::FromStr;

use super::layout::{Layout, MOST_MEN};
use crate::game::RuleSet;
use crate::{Error, Position, Result, Rules};

const FEWEST_MEN: u8 = 3;

/// A table, named `m-o-mh-oh`. Each side has 3 to 12 men, board and hand together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId {
    /// Men on the board of the side to move.
    pub mover: u8,
    /// Men on the board of the other side.
    pub other: u8,
    /// Men in the mover's hand.
    pub mover_hand: u8,
    /// Men in the other side's hand.
    pub other_hand: u8,
}

impl TableId {
    /// The table with these men, unless a side has fewer than 3 or more than 12.
    pub fn new(mover: u8, other: u8, mover_hand: u8, other_hand: u8) -> Option<TableId> {
        let fits = |board: u8, hand| (FEWEST_MEN..=MOST_MEN).contains(&board.saturating_add(hand));
        (fits(mover, mover_hand) && fits(other, other_hand)).then_some(TableId {
            mover,
            other,
            mover_hand,
            other_hand,
        })
    }

    /// The table with these [`counts`](Self::counts).
    pub fn from_counts([mover, other, mover_hand, other_hand]: [u8; 4]) -> Option<TableId> {
        TableId::new(mover, other, mover_hand, other_hand)
    }

    /// The table that holds a position's men and hands, unless the mover has fewer than three.
    #[inline]
    pub fn of(position: &Position) -> Option<TableId> {
        let (mover, other) = (position.turn(), !position.turn());
        let on_board = |side| position.men(side).count_ones() as u8;
        TableId::new(
            on_board(mover),
            on_board(other),
            position.hand(mover),
            position.hand(other),
        )
    }

    /// The four numbers of its name.
    #[inline]
    pub fn counts(self) -> [u8; 4] {
        [self.mover, self.other, self.mover_hand, self.other_hand]
    }

    /// The men of the mover and of the other side, board and hand together.
    pub fn totals(self) -> [u8; 2] {
        [self.mover + self.mover_hand, self.other + self.other_hand]
    }

    /// The rule set that keeps this table for `rules`: they differ in nothing that bears on it.
    pub fn home(self, rules: RuleSet) -> RuleSet {
        rules.governing(self.totals())
    }

    /// Whether its mover may slide or fly, so that its quiet distances need not all be 0.
    pub fn has_quiet_moves(self, rules: RuleSet) -> bool {
        self.after_moving(rules).is_some()
    }

    /// The endgame that follows if the sides place in turn and take nothing, unless one side runs
    /// out of men to place too soon.
    pub fn after_all_placements(self) -> Option<TableId> {
        match self.has_hands() {
            true => self.after_placing()?.after_all_placements(),
            false => Some(self),
        }
    }

    /// The empty board of a game with this many men.
    pub fn start(men: u8) -> Option<TableId> {
        TableId::new(0, 0, men, men)
    }

    /// The tables with no men in hand and at most `men` a side.
    pub fn endgames(men: u8) -> impl Iterator<Item = TableId> {
        let counts = FEWEST_MEN..=men.min(MOST_MEN);
        counts
            .clone()
            .flat_map(move |m| counts.clone().filter_map(move |o| TableId::new(m, o, 0, 0)))
    }

    /// Refuses a table whose positions these rules do not allow.
    pub fn check(self, rules: Rules) -> Result<()> {
        let (men, most) = (self.most_men(), rules.men());
        if men > most {
            return Err(Error::Input(format!(
                "table {self} gives a side {men} men, but a side has {most} in {rules}; see \
             --variant and --men"
            )));
        }
        if rules.no_return() && !matches!(self.mover_hand.checked_sub(self.other_hand), Some(0 | 1))
        {
            return Err(Error::Input(format!(
                "there is no table {self} in {rules}: with no-return on, the hands are equal or the \
             mover has one more"
            )));
        }
        Ok(())
    }

    /// Its index.
    pub fn layout(self) -> &'static Layout {
        Layout::of(self.mover, self.other)
    }

    /// The men of the side that has more, board and hand together.
    pub fn most_men(self) -> u8 {
        (self.mover + self.mover_hand).max(self.other + self.other_hand)
    }

    /// Whether either side has men in hand.
    pub fn has_hands(self) -> bool {
        self.mover_hand + self.other_hand > 0
    }

    /// Whether every point is taken, which ends the game.
    pub fn is_full(self) -> bool {
        self.mover + self.other == 24
    }

    /// The same men with the other side to move: where a quiet slide or flight leads.
    pub fn twin(self) -> TableId {
        TableId {
            mover: self.other,
            other: self.mover,
            mover_hand: self.other_hand,
            other_hand: self.mover_hand,
        }
    }

    /// Where a placement that takes no man leads, if the mover has a man to place.
    pub fn after_placing(self) -> Option<TableId> {
        let hand = self.mover_hand.checked_sub(1)?;
        TableId::new(self.other, self.mover + 1, self.other_hand, hand)
    }

    /// Where a slide or flight that takes no man leads, if the mover may make one.
    pub fn after_moving(self, rules: RuleSet) -> Option<TableId> {
        let may_move = (self.mover_hand == 0 || rules.moves_while_placing())
            && self.mover > 0
            && !self.is_full();
        may_move.then(|| self.twin())
    }

    /// This table with one of the mover's men taken, unless no mill can take one or that ends the game.
    pub fn after_capture(self) -> Option<TableId> {
        let left = self.mover.checked_sub(1).filter(|_| self.other >= 3)?;
        TableId::new(left, self.other, self.mover_hand, self.other_hand)
    }

    /// Whether the mover's men fly instead of sliding.
    pub fn flies(self, rules: RuleSet) -> bool {
        rules.flying() && self.mover + self.mover_hand == FEWEST_MEN
    }

    /// Whether play can return to this table, so that it is solved together with its twin.
    pub fn is_cyclic(self, rules: RuleSet) -> bool {
        self.after_moving(rules).is_some() && self.twin().after_moving(rules).is_some()
    }

    /// Every table that one ply can lead to.
    pub fn successors(self, rules: RuleSet) -> impl Iterator<Item = TableId> {
        let quiet = self
            .after_placing()
            .into_iter()
            .chain(self.after_moving(rules));
        quiet.flat_map(|table| [table].into_iter().chain(table.after_capture()))
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mover, other) = (self.mover, self.other);
        f.pad(&format!(
            "{mover}-{other}-{}-{}",
            self.mover_hand, self.other_hand
        ))
    }
}

impl FromStr for TableId {
    type Err = Error;

    fn from_str(name: &str) -> Result<TableId> {
        let counts: Option<Vec<u8>> = name.trim().split('-').map(|n| n.parse().ok()).collect();
        let table = match counts.as_deref() {
            Some(&[mover, other]) => TableId::new(mover, other, 0, 0),
            Some(&[mover, other, hand, other_hand]) => TableId::new(mover, other, hand, other_hand),
            _ => {
                return Err(Error::Input(format!(
                    "{name:?} is not a table name; write the men on the board and then in hand, \
                     the mover's first, as in 6-4 or 2-3-7-6"
                )));
            }
        };
        table.ok_or_else(|| {
            Error::Input(format!(
                "there is no table {name}: each side has 3 to 12 men, board and hand together"
            ))
        })
    }
}
