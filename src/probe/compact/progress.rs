//! The quiet distances that put a compact database's moves in an order that makes progress.

use super::effort::Patience;
use super::quiet::QuietSearch;
use crate::index::TableId;
use crate::probe::answer::name_order;
use crate::probe::bans::is_plain;
use crate::probe::pages::Pages;
use crate::{Distance, Error, ErrorKind, Move, Outcome, Position, Result, Value};

/// No table has a longer quiet distance than a byte holds, and bans add two plies at most.
const LONGEST: u16 = 257;

impl Pages {
    /// Gives a won or lost position of `table` its quiet distance, and so its captures and
    /// placements, and the first of its quickest wins or all of its losses.
    pub(in crate::probe) fn add_quiet_distances(
        &self,
        position: &Position,
        table: TableId,
        value: Value,
        moves: &mut [(Move, Value)],
    ) -> Result<Value> {
        let (outcome, side) = (value.outcome(), position.turn());
        let with_quiet = |value: Value, plies| value.with(Distance::Capture, plies);
        moves.sort_by_key(|&(mv, _)| name_order(mv));
        let wins_at_once = moves
            .iter()
            .any(|(mv, own)| !mv.is_quiet() && own.outcome() == Outcome::Win);
        let mut open = Vec::new();
        for (mv, own) in moves.iter_mut() {
            if !mv.is_quiet() {
                *own = with_quiet(*own, 0);
            } else if own.outcome() == outcome && !wins_at_once {
                open.push((position.play_unchecked(*mv), own));
            }
        }
        let mut search = QuietSearch::new(self, if outcome == Outcome::Win { side } else { !side });
        let mut quiet = 0;
        while !open.is_empty() && quiet < LONGEST {
            let mut left = Vec::new();
            for (next, own) in open {
                if !Patience::endless(|patience| search.is_within(&next, quiet, patience))? {
                    left.push((next, own));
                    continue;
                }
                *own = with_quiet(*own, quiet + 1);
                if outcome == Outcome::Win {
                    left.clear();
                    break;
                }
            }
            (open, quiet) = (left, quiet + 1);
        }
        let file = self.shelf.compact(table)?;
        let mut is_allowed = open.is_empty();
        if let Some(file) = file
            .as_ref()
            .filter(|_| is_plain(&position.without_idle_bans()))
        {
            let symbol = self.symbol(file, position.men(side), position.men(!side))?;
            is_allowed &= file.distances(symbol).contains(&quiet);
        }
        if is_allowed {
            return Ok(with_quiet(value, quiet));
        }
        Err(Error::damaged(
            ErrorKind::WrongValues,
            file.as_ref().map_or("the database", |file| file.name()),
            format!(
                "the moves of {position} do not give it the quiet distance that the tables state; \
                 verify their source, and pack it again"
            ),
        ))
    }
}
