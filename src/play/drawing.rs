//! Ordering the drawing moves by how easily the other side can go wrong after them.

use std::fmt;

use crate::{Answer, Error, Lookup, Move, Outcome, Position, Result, Tablebase, Value};

/// How many of the replies to a drawing move lose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Share {
    /// The replies that lose.
    pub losing: u32,
    /// All the replies; none if the move fills the board.
    pub replies: u32,
}

impl Share {
    /// The share, from 0 to 1.
    pub fn fraction(self) -> f64 {
        f64::from(self.losing) / f64::from(self.replies.max(1))
    }
}

/// `3 of 12 replies lose (25%)`.
impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Share { losing, replies }, percent) = (self, 100.0 * self.fraction());
        write!(f, "{losing} of {replies} replies lose ({percent:.0}%)")
    }
}

/// A position's moves, best first, with the drawing moves of a drawn position ordered by share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranking {
    /// Every legal move, with its value for its player.
    pub moves: Vec<(Move, Value)>,
    /// The shares of the first moves. A drawing move has none if a reply leads to a missing table.
    pub shares: Vec<Share>,
}

impl Ranking {
    /// Ranks the moves of `answer`, which is for `position`. Equal shares keep their order.
    pub fn of(tablebase: &Tablebase, position: &Position, answer: &Answer) -> Result<Ranking> {
        let mut moves = answer.moves().to_vec();
        let draws = moves.iter().take_while(|(_, value)| *value == Value::DRAW);
        let mut draws: Vec<(Move, Option<Share>)> = draws.map(|&(mv, _)| (mv, None)).collect();
        // All before the first failure is passed on, so that a slow storage can fetch side by side.
        let found: Vec<_> = (draws.iter())
            .map(|&(mv, _)| share_after(tablebase, &position.play_unchecked(mv)))
            .collect();
        for ((_, share), found) in draws.iter_mut().zip(found) {
            *share = found?;
        }
        let size = |share: &Option<Share>| share.map_or(-1.0, Share::fraction);
        draws.sort_by(|(_, a), (_, b)| size(b).total_cmp(&size(a)));
        for (slot, &(mv, _)) in moves.iter_mut().zip(&draws) {
            slot.0 = mv;
        }
        let shares = draws.iter().map_while(|&(_, share)| share).collect();
        Ok(Ranking { moves, shares })
    }

    /// The share of one of its moves.
    pub(super) fn share_of(&self, mv: Move) -> Option<Share> {
        let place = self.moves.iter().position(|&(listed, _)| listed == mv)?;
        self.shares.get(place).copied()
    }
}

impl Tablebase {
    /// [`best_moves`](Self::best_moves) in the order of the `mlyn` command: in a drawn position,
    /// the drawing moves that leave the largest share of losing replies come first.
    ///
    /// The shares are those of the first moves. A drawing move has none if a reply leads to a
    /// missing table. They cost a second ply of look-ups.
    pub fn ranked_moves(&self, position: &Position) -> Result<(Answer, Vec<Share>)> {
        let answer = self.best_moves(position)?;
        let Ranking { moves, shares } = Ranking::of(self, position, &answer)?;
        Ok((answer.reordered(moves), shares))
    }
}

/// The share of a position's moves that lose, unless one of them leads to a missing table.
fn share_after(tablebase: &Tablebase, position: &Position) -> Result<Option<Share>> {
    let (mut share, mut under_a_ban) = (Share::default(), Vec::new());
    let mut fetched = Ok(());
    for reply in position.legal_moves() {
        let next = position.play_unchecked(reply);
        share.replies += 1;
        match tablebase.outcome(&next) {
            Ok(Lookup::Known(outcome)) => share.losing += u32::from(outcome == Outcome::Win),
            Ok(Lookup::NeedsSearch) => under_a_ban.push(next),
            Ok(Lookup::NotCovered) => return Ok(None),
            Err(error) if error.would_block() => fetched = Err(error),
            Err(error) => return Err(error),
        }
    }
    fetched?;
    for value in tablebase.probe_many_outcomes(&under_a_ban) {
        match value {
            Err(Error::Missing { .. }) => return Ok(None),
            value => share.losing += u32::from(value?.outcome() == Outcome::Win),
        }
    }
    Ok(Some(share))
}
