//! Choosing a move: from the book and the tables where they cover a position, else by search.

use std::collections::HashMap;

use super::drawing::{Ranking, Share};
use super::lookahead::{Appraisal, Lookahead};
use super::progress::Roadmap;
use crate::{Answer, Error, Lookup, Move, Outcome, Position, Source, Tablebase, Value};

/// The depth of the search that picks among wins of unknown length.
const DEPTH_WITHOUT_DEPTHS: u16 = 5;
/// A plan is not followed into a position that the game has had this often.
const MOST_PLANNED_VISITS: u32 = 2;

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
    /// It is perfect: a quickest win, a slowest loss, or the draw with the most losing replies.
    Perfect(Source, Option<Share>),
    /// It keeps the outcome, but depths are missing.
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

/// A player, who keeps a plan and remembers where it has been while it wins without depths.
#[derive(Debug, Default)]
pub struct Player {
    visits: HashMap<Position, u32>,
    plan: Roadmap,
}

impl Player {
    /// Chooses a move. `history` holds the game's earlier positions, where they are known.
    pub fn choose(
        &mut self,
        tablebase: &Tablebase,
        position: &Position,
        history: &[Position],
        mut allowance: Allowance,
    ) -> Choice {
        let ranked = tablebase.best_moves(position).and_then(|answer| {
            Ranking::of(tablebase, position, &answer).map(|ranked| (answer, ranked))
        });
        let (answer, ranked) = match ranked {
            Ok(found) => found,
            Err(error) => return search(tablebase, position, error, allowance),
        };
        let moves = ranked
            .moves
            .iter()
            .map(|&(mv, value)| (mv, Appraisal::Exact(value)));
        let mut choice = Choice {
            moves: moves.collect(),
            basis: Basis::Perfect(answer.source(), ranked.shares.first().copied()),
            depth: 1,
            nodes: ranked.moves.len() as u64,
        };
        if lacks_depths(&answer) {
            choice.basis = Basis::NoDepths(answer.source());
            let moves = self.candidates(tablebase, position, &answer, history, &mut allowance);
            let blind = Lookahead {
                probe: &|_, _| None,
                stop: allowance.stop,
                depth: DEPTH_WITHOUT_DEPTHS,
                nodes: allowance.nodes,
                ranked: 1,
            };
            let found = blind.run(position, &moves);
            let best = found.moves[0].0;
            choice.moves.sort_by_key(|&(mv, _)| mv != best);
            (choice.depth, choice.nodes) = (found.depth, found.nodes);
            if answer.value().outcome() == Outcome::Win {
                *self
                    .visits
                    .entry(position.play_unchecked(best))
                    .or_default() += 1;
            }
        }
        choice
    }

    /// The moves that keep the outcome. In a win, those of a plan; failing that, those that lead
    /// where the game has been least often, so that no cycle goes on for ever.
    fn candidates(
        &mut self,
        tablebase: &Tablebase,
        position: &Position,
        answer: &Answer,
        history: &[Position],
        allowance: &mut Allowance,
    ) -> Vec<Move> {
        let outcome = answer.value().outcome();
        let keeping = (answer.moves().iter()).filter(|(_, value)| value.outcome() == outcome);
        let moves: Vec<Move> = keeping.map(|&(mv, _)| mv).collect();
        if outcome != Outcome::Win {
            return moves;
        }
        if self.plan.best(position, &moves).is_empty() {
            self.plan = Roadmap::make(tablebase, position, allowance.nodes, allowance.stop);
        }
        let staleness = |mv: Move| {
            let after = position.play_unchecked(mv);
            let played = history.iter().filter(|&&earlier| earlier == after).count() as u32;
            played + self.visits.get(&after).unwrap_or(&0)
        };
        let mut planned = self.plan.best(position, &moves);
        planned.retain(|&mv| staleness(mv) < MOST_PLANNED_VISITS);
        if !planned.is_empty() {
            return planned;
        }
        let least = moves.iter().map(|&mv| staleness(mv)).min();
        let fresh = moves.into_iter().filter(|&mv| Some(staleness(mv)) == least);
        fresh.collect()
    }
}

/// Whether no move can be shown to be the quickest win or the slowest loss.
fn lacks_depths(answer: &Answer) -> bool {
    let Some(&(_, best)) = answer.moves().first() else {
        return false;
    };
    let is_exact = best == Value::in_plies(1) || best == answer.value() && best.plies().is_some();
    best != Value::DRAW && !is_exact
}

fn search(
    tablebase: &Tablebase,
    position: &Position,
    error: Error,
    allowance: Allowance,
) -> Choice {
    let is_sound = matches!(error, Error::Missing { .. });
    let probe = |position: &Position, ply: u16| {
        let lookup = is_sound.then(|| tablebase.outcome(position).ok())??;
        let outcome = match lookup {
            Lookup::NotCovered => return None,
            // The move to be played gets its depth, and the search that a ban needs.
            _ if ply == 1 => return tablebase.probe(position).ok(),
            lookup => lookup.known()?,
        };
        Some(Value::without_depth(outcome))
    };
    let search = Lookahead {
        probe: &probe,
        stop: allowance.stop,
        depth: allowance.depth,
        nodes: allowance.nodes,
        ranked: allowance.ranked,
    };
    let found = search.run(position, &position.legal_moves().collect::<Vec<_>>());
    Choice {
        moves: found.moves,
        basis: Basis::Searched(error),
        depth: found.depth,
        nodes: found.nodes,
    }
}
