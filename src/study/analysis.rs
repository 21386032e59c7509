//! What each ply of a game did to its value.

use crate::record::{Game, Ply};
use crate::{Error, Move, Outcome, Result, Tablebase, Value};

/// A ply that made the outcome worse for its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// A win became a draw.
    WinToDraw,
    /// A win became a loss.
    WinToLoss,
    /// A draw became a loss.
    DrawToLoss,
}

impl Mistake {
    /// `win-to-draw`, `win-to-loss` or `draw-to-loss`.
    pub const fn name(self) -> &'static str {
        match self {
            Mistake::WinToDraw => "win-to-draw",
            Mistake::WinToLoss => "win-to-loss",
            Mistake::DrawToLoss => "draw-to-loss",
        }
    }

    /// `?` if the game is still drawn, and `??` if it is lost.
    pub const fn mark(self) -> &'static str {
        match self {
            Mistake::WinToDraw => "?",
            Mistake::WinToLoss | Mistake::DrawToLoss => "??",
        }
    }

    /// The outcome that was given up.
    pub const fn thrown_away(self) -> Outcome {
        match self {
            Mistake::WinToDraw | Mistake::WinToLoss => Outcome::Win,
            Mistake::DrawToLoss => Outcome::Draw,
        }
    }
}

/// What the book and the tables say of one ply.
///
/// Both values are its player's and count the ply itself, so they are equal after a best move.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The value of the position that it was played in, if known.
    pub before: Option<Value>,
    /// The value of the move that was played, if known.
    pub after: Option<Value>,
    /// Every move with the best value; none unless all the moves are known.
    pub best: Vec<Move>,
    /// The first missing table that left any of these unknown.
    pub missing: Option<Error>,
}

impl Verdict {
    /// Judges a ply with the tablebase of its game's rules. A missing table is not an error.
    pub fn of(tablebase: &Tablebase, ply: &Ply) -> Result<Verdict> {
        Verdict::given(tablebase, ply, true)
    }

    /// A search that has failed is not made again: `try_after` is false if the next ply's did.
    fn given(tablebase: &Tablebase, ply: &Ply, try_after: bool) -> Result<Verdict> {
        let mut missing = None;
        let reply = match try_after {
            true => known(tablebase.probe(&ply.after), &mut missing)?,
            false => None,
        };
        let mut own_missing = None;
        let before = known(tablebase.probe(&ply.before), &mut own_missing)?;
        let answer = match before {
            Some(_) => known(tablebase.best_moves(&ply.before), &mut own_missing)?,
            None => None,
        };
        let moves = answer.as_ref().map_or(&[][..], |answer| answer.moves());
        let listed = moves.iter().find(|(mv, _)| *mv == ply.mv);
        let best = moves.iter().take_while(|(_, value)| *value == moves[0].1);
        // While its capture is pending, the turn has not passed.
        let played = |reply: Value| match ply.after.capture_pending() {
            true => reply,
            false => reply.before(ply.mv),
        };
        Ok(Verdict {
            before,
            after: listed.map(|&(_, value)| value).or(reply.map(played)),
            best: best.map(|&(mv, _)| mv).collect(),
            missing: own_missing.or(missing),
        })
    }

    /// What the ply threw away, if anything.
    pub fn mistake(&self) -> Option<Mistake> {
        match (self.before?.outcome(), self.after?.outcome()) {
            (Outcome::Win, Outcome::Draw) => Some(Mistake::WinToDraw),
            (Outcome::Win, Outcome::Loss) => Some(Mistake::WinToLoss),
            (Outcome::Draw, Outcome::Loss) => Some(Mistake::DrawToLoss),
            _ => None,
        }
    }

    /// Whether both values are known, so that a mistake would show.
    pub fn is_known(&self) -> bool {
        self.before.is_some() && self.after.is_some()
    }
}

fn known<T>(answer: Result<T>, missing: &mut Option<Error>) -> Result<Option<T>> {
    match answer {
        Err(error @ Error::Missing { .. }) => {
            missing.get_or_insert(error);
            Ok(None)
        }
        answer => answer.map(Some),
    }
}

/// The verdict on each ply of a game, from the tablebase of its rules.
pub fn analyse(tablebase: &Tablebase, game: &Game) -> Result<Vec<Verdict>> {
    analyse_each(tablebase, game, |_| {}).into_iter().collect()
}

/// [`analyse`], with an error only for the plies that a damaged table touches.
///
/// It goes from the last ply to the first, so that each search finds the next ply's proofs, and
/// tells `on_ply` the number of each as it begins.
pub fn analyse_each(
    tablebase: &Tablebase,
    game: &Game,
    mut on_ply: impl FnMut(usize),
) -> Vec<Result<Verdict>> {
    let mut verdicts: Vec<Result<Verdict>> = Vec::with_capacity(game.plies.len());
    for (index, ply) in game.plies.iter().enumerate().rev() {
        on_ply(index + 1);
        let next_is_unknown = matches!(verdicts.last(), Some(Ok(next)) if next.before.is_none());
        verdicts.push(Verdict::given(tablebase, ply, !next_is_unknown));
    }
    verdicts.reverse();
    verdicts
}
