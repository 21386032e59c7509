//! Values and answers for many positions at once, sorted by page so that each is decoded once.

use super::answer::{Answer, Source};
use super::bans::{BanSearch, is_plain};
use super::pages::Detail;
use super::tablebase::{Tablebase, table_to_read, while_placing};
use crate::index::TableId;
use crate::{Distance, Error, ErrorKind, Move, Position, Result, Value};

impl Tablebase {
    /// The value of a position and of every legal move, best first.
    pub fn best_moves(&self, position: &Position) -> Result<Answer> {
        self.best_moves_many(&[*position]).remove(0)
    }

    /// One move that perfect play may choose, with its value; `None` once the game is over.
    ///
    /// It is the first of [`best_moves`](Self::best_moves), except where those need a search.
    /// There it is any move that keeps the outcome, which is far quicker to find.
    pub fn best_move(&self, position: &Position) -> Result<Option<(Move, Value)>> {
        let is_missing = |mv| {
            self.needs_search(&position.play_unchecked(mv))
                .unwrap_or(false)
        };
        self.check_rules(position)?;
        let places = position.hand(position.turn()) > 0 && !position.capture_pending();
        if places && position.legal_moves().any(is_missing) {
            return self.searched_move(position).map(Some);
        }
        Ok(self.best_moves(position)?.moves().first().copied())
    }

    /// [`probe`](Self::probe) for each position, in their order. It is faster than one by one.
    pub fn probe_many(&self, positions: &[Position]) -> Vec<Result<Value>> {
        self.values_or_searched(positions, Detail::Full)
    }

    /// [`probe_many`](Self::probe_many) without reading any distance that is not needed.
    pub fn probe_many_outcomes(&self, positions: &[Position]) -> Vec<Result<Value>> {
        let values = self
            .values_or_searched(positions, Detail::Outcome)
            .into_iter();
        values
            .map(|value| Ok(Value::without_depth(value?.outcome())))
            .collect()
    }

    /// [`best_moves`](Self::best_moves) for each position, in their order.
    pub fn best_moves_many(&self, positions: &[Position]) -> Vec<Result<Answer>> {
        let mut bans = BanSearch::new(self.pages());
        let values = self.values(positions, Detail::Full, &mut bans);
        let is_wanted = |position, value: &Result<Value>| {
            value.is_ok() || self.needs_search(position).unwrap_or(false)
        };
        let successors: Vec<Vec<Position>> = (positions.iter().zip(&values))
            .map(|(position, value)| {
                let wanted = is_wanted(position, value);
                let moves = position.legal_moves().take_while(|_| wanted);
                moves.map(|mv| position.play_unchecked(mv)).collect()
            })
            .collect();
        let mut replies = self
            .values(&successors.concat(), Detail::Full, &mut bans)
            .into_iter();
        let answer = |((position, value), successors): ((_, Result<Value>), Vec<Position>)| {
            let replies: Vec<_> = replies.by_ref().take(successors.len()).collect();
            match value {
                Err(error) if successors.is_empty() => {
                    Err(self.with_cheapest_build(position, error))
                }
                value => self.answer(position, value.ok(), &successors, replies),
            }
        };
        positions
            .iter()
            .zip(values)
            .zip(successors)
            .map(answer)
            .collect()
    }

    /// Searches for the replies that no table gave. `stored` is the position's value, if one did.
    fn answer(
        &self,
        position: &Position,
        stored: Option<Value>,
        successors: &[Position],
        mut replies: Vec<Result<Value>>,
    ) -> Result<Answer> {
        self.search_for(successors, &mut replies)?;
        let knows_quiet = stored.is_none_or(|value| value.quiet().is_some())
            || successors.iter().any(|at| self.is_searched(at));
        let value_of_move = |(mv, reply): (Move, Result<Value>)| {
            let reply = reply?;
            // The table that a move leads to may have no quiet distances of its own.
            let quiet = if mv.is_quiet() {
                reply.quiet().map(|quiet| quiet + 1)
            } else {
                Some(0)
            };
            let value = reply.before(mv);
            Ok((
                mv,
                quiet
                    .filter(|_| knows_quiet)
                    .map_or(value, |quiet| value.with(Distance::Capture, quiet)),
            ))
        };
        let mut replies: Vec<_> = position.legal_moves().zip(replies).collect();
        // Of several missing tables, the build of the one with most men gives the others too.
        replies.sort_by_key(|(mv, _)| mv.capture().is_some());
        let mut moves = replies
            .into_iter()
            .map(value_of_move)
            .collect::<Result<Vec<_>>>()?;
        let Some(mut value) = stored else {
            let best = moves.iter().map(|(_, value)| value.outcome()).max();
            let value = while_placing(best.expect("a side with a man to place has a move"));
            return Ok(Answer::new(value, Source::Search, moves));
        };
        self.check_agreement(position, value, &moves)?;
        let is_bare = value != Value::DRAW && value == Value::without_depth(value.outcome());
        if let Some(table) = table_to_read(position).filter(|_| is_bare)
            && self.pages().shelf.has_compact(table)?
        {
            value = (self.pages()).add_quiet_distances(position, table, value, &mut moves)?;
        }
        Ok(Answer::new(value, self.source(position)?, moves))
    }

    fn values_or_searched(&self, positions: &[Position], detail: Detail) -> Vec<Result<Value>> {
        let values = self.values(positions, detail, &mut BanSearch::new(self.pages()));
        let searched = |(position, value): (_, Result<Value>)| {
            value.or_else(|error| self.searched_value(position, error))
        };
        positions.iter().zip(values).map(searched).collect()
    }

    fn values(
        &self,
        positions: &[Position],
        detail: Detail,
        bans: &mut BanSearch,
    ) -> Vec<Result<Value>> {
        let mut values = Vec::with_capacity(positions.len());
        let mut waiting = Vec::with_capacity(positions.len());
        for (index, position) in positions.iter().enumerate() {
            values.push(self.check_rules(position).and_then(|()| {
                match position.game_over() {
                    Some(value) => return Ok(value),
                    None if position.capture_pending() => waiting.push((None, index)),
                    None => waiting.push((Some(self.pages().locate(position)?), index)),
                }
                // Replaced below.
                Ok(Value::DRAW)
            }));
        }
        waiting.sort_unstable_by_key(|&(slot, _)| slot.map(|slot| slot.order()));
        for (slot, index) in waiting {
            let position = positions[index].without_idle_bans();
            values[index] = match slot.filter(|_| is_plain(&position)) {
                Some(slot) => self.pages().value(&position, slot, detail),
                None => bans.value(&position, detail),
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
        let contradiction = |kind| {
            let best = values().max_by_key(|value| value.score_by(kind))?;
            let lacks =
                |other: Value| other.outcome() == value.outcome() && other.distance(kind).is_none();
            let comparable = !lacks(value) && !values().any(lacks);
            let differs = comparable && best.distance(kind) != value.distance(kind);
            (differs || best.outcome() != value.outcome()).then_some(best)
        };
        let Some(best) = Distance::ALL.into_iter().find_map(contradiction) else {
            return Ok(());
        };
        let name = TableId::of(position).map(|table| self.pages().shelf.file_name(table));
        Err(Error::damaged(
            ErrorKind::WrongValues,
            name.transpose()?.flatten().unwrap_or("the database".into()),
            format!(
                "{position} is a {value}, but its best move gives a {best}; this table or one \
                 that it leads to is wrong, and `mlyn verify` will say which"
            ),
        ))
    }
}
