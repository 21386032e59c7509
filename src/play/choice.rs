//! What a player is allowed for one move, and what it answers.

use super::drawing::Share;
use super::lookahead::Appraisal;
use crate::{Error, Move, Outcome, Source, Value};

/// The limits of a search, should one be needed.
pub struct Allowance<'a> {
    /// The greatest depth.
    pub depth: u16,
    /// The most positions to visit.
    pub nodes: u64,
    /// Asked now and then whether to stop.
    pub stop: &'a mut dyn FnMut() -> bool,
    /// How many of the best moves are wanted.
    pub ranked: usize,
}

/// Why a move was chosen.
#[derive(Debug)]
pub enum Basis {
    /// It keeps the outcome, and in a win it makes progress. A draw may come with the share of
    /// losing replies.
    Perfect(Source, Option<Share>),
    /// It wins, where a quicker move would allow a third repetition.
    Detour(Source),
    /// It loses like every other, but is the likeliest to be answered badly.
    Escape(Source),
    /// It keeps the outcome, but distances are missing.
    NoDepths(Source),
    /// The tablebase gave this error, so it was searched for.
    Searched(Error),
}

/// The move to play, and the next best.
#[derive(Debug)]
pub struct Choice {
    /// The moves, best first, each with its score for the mover. None if the game is over.
    pub moves: Vec<(Move, Appraisal)>,
    /// Why the first was chosen.
    pub basis: Basis,
    /// The depth that was searched; 1 for a look-up.
    pub depth: u16,
    /// The positions visited.
    pub nodes: u64,
}

impl Choice {
    pub(super) fn looked_up(moves: &[(Move, Value)], basis: Basis) -> Choice {
        let exact = |&(mv, value)| (mv, Appraisal::Exact(value));
        Choice {
            moves: moves.iter().map(exact).collect(),
            basis,
            depth: 1,
            nodes: moves.len() as u64,
        }
    }

    pub(super) fn put_first(&mut self, best: Move) {
        self.moves.sort_by_key(|&(mv, _)| mv != best);
    }

    /// The moves that have this outcome, in order, with their values.
    pub(super) fn values_with(&self, outcome: Outcome) -> impl Iterator<Item = (Move, Value)> {
        self.moves.iter().filter_map(move |&(mv, own)| match own {
            Appraisal::Exact(value) if value.outcome() == outcome => Some((mv, value)),
            _ => None,
        })
    }

    pub(super) fn with_outcome(&self, outcome: Outcome) -> Vec<Move> {
        self.values_with(outcome).map(|(mv, _)| mv).collect()
    }
}
