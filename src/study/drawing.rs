//! Ordering the drawing moves by how easily the other side can go wrong after them.

use std::cmp::Ordering;

use crate::probe::Answer;
use crate::{Error, Move, Outcome, Position, Result, Tablebase, Value};

/// How many of the replies to a drawing move lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// A legal move with what is known of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranked {
    /// The move.
    pub mv: Move,
    /// Its value for its player.
    pub value: Value,
    /// For a drawing move in a drawn position, unless a reply leads to a missing table.
    pub share: Option<Share>,
}

/// An answer's moves in its own order, without shares.
pub fn unranked(answer: &Answer) -> Vec<Ranked> {
    let ranked = |&(mv, value)| Ranked {
        mv,
        value,
        share: None,
    };
    answer.moves().iter().map(ranked).collect()
}

/// The moves of `answer`, which is for `position`, with the drawing moves of a drawn position
/// ordered by their share of losing replies. Equal shares keep their order, and unknown ones go last.
pub fn rank(tablebase: &Tablebase, position: &Position, answer: &Answer) -> Result<Vec<Ranked>> {
    let mut moves = unranked(answer);
    let draws = moves.iter().take_while(|m| m.value == Value::DRAW).count();
    let mut replies = Vec::new();
    let mut counts = Vec::with_capacity(draws);
    for ranked in &moves[..draws] {
        let (after, earlier) = (position.play_unchecked(ranked.mv), replies.len());
        replies.extend(after.legal_moves().map(|reply| after.play_unchecked(reply)));
        counts.push(replies.len() - earlier);
    }
    let mut values = tablebase.probe_many_outcomes(&replies).into_iter();
    for (ranked, count) in moves.iter_mut().zip(counts) {
        ranked.share = share_of(values.by_ref().take(count))?;
    }
    let fraction = |ranked: &Ranked| ranked.share.map(Share::fraction);
    moves[..draws]
        .sort_by(|a, b| (fraction(b).partial_cmp(&fraction(a))).unwrap_or(Ordering::Equal));
    Ok(moves)
}

/// Takes the value after each reply, which is the drawing side's again.
fn share_of(values: impl Iterator<Item = Result<Value>>) -> Result<Option<Share>> {
    let (mut losing, mut replies, mut complete) = (0, 0, true);
    for value in values {
        replies += 1;
        match value {
            Ok(value) => losing += u32::from(value.outcome() == Outcome::Win),
            Err(Error::Missing { .. }) => complete = false,
            Err(error) => return Err(error),
        }
    }
    Ok(complete.then_some(Share { losing, replies }))
}
