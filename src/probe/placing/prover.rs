//! One thread's search: does the side to move reach a goal?

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::memo::{Goal, Proofs, hash};
use super::node::Node;
use super::order::promise;
use crate::game::board::{Board, points};
use crate::index::TableId;
use crate::probe::pages::{Pages, Slot};
use crate::store::{Outcomes, missing};
use crate::{Error, Outcome, Rules};

/// How many pages a thread keeps at hand, to spare the shared cache's locks.
const PAGES_AT_HAND: usize = 256;
/// How many positions are visited between two questions whether to go on.
const VISITS_PER_POLL: u64 = 4096;
/// Nearer to the end of placing, two threads in one position lose less than parting them costs.
const FEWEST_PLACEMENTS_TO_SHARE: u8 = 5;

/// Why a search ended without an answer.
pub enum Halt {
    Stopped,
    Failed(Box<Error>),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error.into())
    }
}

/// The positions that some thread is searching now, so that the others try them last.
pub struct Busy([AtomicU64; 1024]);

impl Busy {
    pub fn new() -> Busy {
        Busy([const { AtomicU64::new(0) }; 1024])
    }

    fn place(&self, key: u64) -> &AtomicU64 {
        &self.0[(hash(key) >> 54) as usize]
    }
}

/// Where the outcomes of one table's positions come from.
#[derive(Clone, Copy)]
enum Ground {
    Over(Outcome),
    Table(TableId),
    Search,
}

#[derive(Clone, Copy)]
struct Candidate {
    after: Node,
    promise: i32,
    /// Its key, if it is to be searched.
    key: u64,
}

pub struct Prover<'a> {
    rules: Rules,
    board: Board,
    pages: &'a Pages,
    proofs: Proofs<'a>,
    busy: &'a Busy,
    /// Is told of more visits, and says whether to go on.
    poll: &'a dyn Fn(u64) -> bool,
    visits: u64,
    at_hand: Vec<Option<(u64, Arc<Outcomes>)>>,
    /// The moves of every position on the way to the one in hand.
    candidates: Vec<Candidate>,
}

impl Goal {
    #[inline]
    fn is_met_by(self, outcome: Outcome) -> bool {
        outcome == Outcome::Win || outcome == Outcome::Draw && self == Goal::Draw
    }
}

impl<'a> Prover<'a> {
    pub fn new(
        rules: Rules,
        (pages, proofs): (&'a Pages, Proofs<'a>),
        busy: &'a Busy,
        poll: &'a dyn Fn(u64) -> bool,
    ) -> Prover<'a> {
        Prover {
            rules,
            board: rules.board(),
            pages,
            proofs,
            busy,
            poll,
            visits: 0,
            at_hand: vec![None; PAGES_AT_HAND],
            candidates: Vec::new(),
        }
    }

    /// The best outcome for the side that can move to any of these positions.
    pub fn best_of(&mut self, choices: &[Node]) -> Result<Outcome, Halt> {
        for (goal, outcome) in [(Goal::Win, Outcome::Win), (Goal::Draw, Outcome::Draw)] {
            for &after in choices {
                if !self.reaches(after, goal.of_reply())? {
                    return Ok(outcome);
                }
            }
        }
        Ok(Outcome::Loss)
    }

    /// The outcome for the side to move.
    pub fn outcome(&mut self, node: Node) -> Result<Outcome, Halt> {
        Ok(if self.reaches(node, Goal::Win)? {
            Outcome::Win
        } else if self.reaches(node, Goal::Draw)? {
            Outcome::Draw
        } else {
            Outcome::Loss
        })
    }

    /// Where a placement leads that keeps this outcome; in a loss, the most promising one.
    pub fn keeping(&mut self, node: Node, outcome: Outcome) -> Result<Option<Node>, Halt> {
        match outcome {
            Outcome::Win => self.way_to(node, Goal::Win),
            Outcome::Draw => self.way_to(node, Goal::Draw),
            Outcome::Loss => {
                let first = self.list_moves(node);
                let best = self.candidates.drain(first..).max_by_key(|c| c.promise);
                Ok(best.map(|candidate| candidate.after))
            }
        }
    }

    fn reaches(&mut self, node: Node, goal: Goal) -> Result<bool, Halt> {
        match self.ground(node)? {
            Ground::Over(outcome) => Ok(goal.is_met_by(outcome)),
            Ground::Table(table) => Ok(goal.is_met_by(self.look_up(table, node)?)),
            Ground::Search => self.search(node, node.key(), goal),
        }
    }

    #[inline]
    fn ground(&self, node: Node) -> Result<Ground, Halt> {
        Ok(match node.table() {
            None => Ground::Over(Outcome::Loss),
            Some(table) if table.is_full() => match self.rules.rule_set().full_board_loses() {
                true => Ground::Over(Outcome::Loss),
                false => Ground::Over(Outcome::Draw),
            },
            Some(table) if self.pages.shelf.source(table)?.is_some() => Ground::Table(table),
            Some(table) if table.mover_hand == 0 => return Err(missing(self.rules, table).into()),
            Some(_) => Ground::Search,
        })
    }

    #[inline]
    fn look_up(&mut self, table: TableId, node: Node) -> Result<Outcome, Halt> {
        self.visits += 1;
        let slot = Slot::of_men(table, node.mover, node.other);
        let page = match &mut self.at_hand[(hash(slot.order()) >> 32) as usize % PAGES_AT_HAND] {
            Some((order, page)) if *order == slot.order() => page,
            place => {
                let page = self
                    .pages
                    .outcomes(slot)?
                    .ok_or_else(|| missing(self.rules, table))?;
                &place.insert((slot.order(), page)).1
            }
        };
        Ok(page.get(slot.offset as usize))
    }

    fn search(&mut self, node: Node, key: u64, goal: Goal) -> Result<bool, Halt> {
        if let Some(reached) = self.proofs.get(key, goal) {
            return Ok(reached);
        }
        self.visits += 1;
        if self.visits >= VISITS_PER_POLL && !(self.poll)(std::mem::take(&mut self.visits)) {
            return Err(Halt::Stopped);
        }
        let mark = (node.placements() >= FEWEST_PLACEMENTS_TO_SHARE).then(|| self.busy.place(key));
        mark.inspect(|mark| mark.store(key, Relaxed));
        let way = self.way_to(node, goal);
        mark.map(|mark| mark.compare_exchange(key, 0, Relaxed, Relaxed));
        let reached = way?.is_some();
        self.proofs.put(key, goal, reached);
        Ok(reached)
    }

    /// Adds every placement to `candidates`, and says where they start.
    fn list_moves(&mut self, node: Node) -> usize {
        let (first, board) = (self.candidates.len(), self.board);
        let removable = board.removable(node.other);
        let capturing = if removable == 0 {
            0
        } else {
            board.closing(node.mover) & node.empty()
        };
        let mut add = |after: Node| {
            let promise = promise(board, after);
            self.candidates.push(Candidate {
                after,
                promise,
                key: 0,
            });
        };
        for to in points(capturing) {
            points(removable).for_each(|man| add(node.after(1 << to, 1 << man)));
        }
        points(node.empty() & !capturing).for_each(|to| add(node.after(1 << to, 0)));
        first
    }

    /// Where a placement leads that reaches the goal, if any does.
    fn way_to(&mut self, node: Node, goal: Goal) -> Result<Option<Node>, Halt> {
        let first = self.list_moves(node);
        let way = self.try_candidates(first, goal.of_reply());
        self.candidates.truncate(first);
        way
    }

    /// The first of the candidates from `first` on in which the other side misses `reply`.
    fn try_candidates(&mut self, first: usize, reply: Goal) -> Result<Option<Node>, Halt> {
        self.candidates[first..].sort_unstable_by_key(|candidate| -candidate.promise);
        // One look-up may spare a whole search, so every move gets that first.
        let mut open = first;
        for at in first..self.candidates.len() {
            let mut candidate = self.candidates[at];
            let known = match self.ground(candidate.after)? {
                Ground::Over(outcome) => Some(reply.is_met_by(outcome)),
                Ground::Table(table) => {
                    Some(reply.is_met_by(self.look_up(table, candidate.after)?))
                }
                Ground::Search => {
                    candidate.key = candidate.after.key();
                    self.proofs.get(candidate.key, reply)
                }
            };
            match known {
                Some(false) => return Ok(Some(candidate.after)),
                Some(true) => {}
                None => (self.candidates[open], open) = (candidate, open + 1),
            }
        }
        self.candidates.truncate(open);
        let mut at = first;
        while let Some(&candidate @ Candidate { after, key, .. }) = self.candidates.get(at) {
            // The first move most often settles the matter, so every thread helps with that one.
            if at > first && at < open && self.busy.place(key).load(Relaxed) == key {
                self.candidates.push(candidate);
            } else if !self.search(after, key, reply)? {
                return Ok(Some(after));
            }
            at += 1;
        }
        Ok(None)
    }
}
