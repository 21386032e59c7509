//! Many probes at once, sorted by page so that each page is decoded once.

use super::search::{Search, is_plain};
use super::{Answer, Tablebase, table_of};
use crate::store::Part;
use crate::{Move, Position, Result, Value};

impl Tablebase {
    /// [`probe`](Self::probe) for each position, in their order.
    #[doc(hidden)]
    pub fn probe_many(&self, positions: &[Position]) -> Vec<Result<Value>> {
        self.values(positions, Part::Depth, &mut Search::new(&self.pages))
    }

    /// [`probe_many`](Self::probe_many) without reading any depth from a table.
    #[doc(hidden)]
    pub fn probe_many_outcomes(&self, positions: &[Position]) -> Vec<Result<Value>> {
        self.values(positions, Part::Wdl, &mut Search::new(&self.pages))
    }

    /// [`best_moves`](Self::best_moves) for each position, in their order.
    #[doc(hidden)]
    pub fn best_moves_many(&self, positions: &[Position]) -> Vec<Result<Answer>> {
        let mut search = Search::new(&self.pages);
        let values = self.values(positions, Part::Depth, &mut search);
        let successors: Vec<Position> = (positions.iter().zip(&values))
            .filter(|(_, value)| value.is_ok())
            .flat_map(|(position, _)| position.legal_moves().map(|mv| position.play_unchecked(mv)))
            .collect();
        let mut replies = (self.values(&successors, Part::Depth, &mut search)).into_iter();
        let answer = |(position, value): (&Position, Result<Value>)| {
            let value = value?;
            // All of a position's replies are taken, even after one that failed.
            let replies: Vec<_> = position.legal_moves().zip(&mut replies).collect();
            let moves = (replies.into_iter())
                .map(|(mv, reply)| Ok((mv, reply?.one_ply_earlier())))
                .collect::<Result<Vec<_>>>()?;
            self.check_agreement(position, value, &moves)?;
            Ok(Answer::new(value, self.source(position)?, moves))
        };
        positions.iter().zip(values).map(answer).collect()
    }

    fn values(
        &self,
        positions: &[Position],
        part: Part,
        search: &mut Search,
    ) -> Vec<Result<Value>> {
        let mut values = Vec::with_capacity(positions.len());
        let mut waiting = Vec::with_capacity(positions.len());
        for (index, position) in positions.iter().enumerate() {
            values.push(self.check_rules(position).and_then(|()| {
                match position.game_over() {
                    Some(value) => return Ok(value),
                    None if position.capture_pending() => waiting.push((None, index)),
                    None => waiting.push((Some(self.pages.locate(position)?), index)),
                }
                // Replaced below.
                Ok(Value::DRAW)
            }));
        }
        waiting.sort_unstable_by_key(|&(slot, _)| slot.map(|slot| slot.order()));
        for (slot, index) in waiting {
            let position = positions[index].without_idle_bans();
            values[index] = match slot.filter(|_| is_plain(&position)) {
                Some(slot) => self.pages.value_of(&position, slot, part),
                None => search.value(&position, part),
            };
        }
        values
    }

    /// Refuses a value that its best move does not repeat: one of the tables is wrong.
    fn check_agreement(
        &self,
        position: &Position,
        value: Value,
        moves: &[(Move, Value)],
    ) -> Result<()> {
        let values = || moves.iter().map(|&(_, value)| value);
        let Some(best) = values().max() else {
            return Ok(());
        };
        let lacks_depth = |other: Value| other == Value::without_depth(value.outcome());
        let comparable = !lacks_depth(value) && !values().any(lacks_depth);
        if best == value || best.outcome() == value.outcome() && !comparable {
            return Ok(());
        }
        let table = table_of(position).map(|table| self.pages.shelf.table(table));
        let file = table.transpose()?.flatten();
        Err(crate::Error::Damaged {
            file: file.map_or_else(|| "the database".into(), |file| file.wdl.name().into()),
            reason: format!(
                "{position} is a {value}, but its best move gives a {best}; this table or one \
                 that it leads to is wrong, and `mlyn verify` will say which"
            ),
        })
    }
}
