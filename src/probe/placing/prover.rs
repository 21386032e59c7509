//! One thread's search: does the side to move reach a goal?

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::memo::{Goal, Proofs, hash};
use super::node::Node;
use super::order::Orderer;
use crate::game::board::Board;
use crate::index::TableId;
use crate::probe::compact::Patience;
use crate::probe::pages::{Pages, Slot};
use crate::store::{Outcomes, missing};
use crate::{Error, Outcome, Rules};

/// How many pages a thread keeps at hand, to spare the shared cache's locks.
const PAGES_AT_HAND: usize = 256;
/// How many positions are visited between two questions whether to go on.
const VISITS_PER_POLL: u64 = 1024;
/// Likewise where the tables are compact, and a look-up takes a thousand times as long.
const COMPACT_VISITS_PER_POLL: u64 = 32;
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
    Compact,
    Search,
}

#[derive(Clone, Copy)]
struct Placement {
    after: Node,
    promise: i32,
    /// Its key if it is to be searched, and 0 if a table or the rules give its outcome.
    key: u64,
    /// Whether the other side is known to reach its goal there.
    known: Option<bool>,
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
    candidates: Vec<Placement>,
    orderer: Orderer,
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
            orderer: Orderer::new(rules.board()),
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
                let mut all = Vec::new();
                node.for_each_successor(self.board, |after| all.push(after));
                Ok(all
                    .into_iter()
                    .max_by_key(|&after| self.orderer.promise(node, after)))
            }
        }
    }

    fn reaches(&mut self, node: Node, goal: Goal) -> Result<bool, Halt> {
        match self.ground(node)? {
            Ground::Over(outcome) => Ok(goal.is_met_by(outcome)),
            Ground::Table(table) => Ok(goal.is_met_by(self.look_up(table, node)?)),
            Ground::Compact => self.look_up_compact(node, goal),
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
            Some(table) if self.pages.shelf.source(table)?.is_some() => {
                match self.pages.shelf.is_compact(table)? {
                    true => Ground::Compact,
                    false => Ground::Table(table),
                }
            }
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

    /// This may decode a block for each move, so its result is kept like a proof.
    fn look_up_compact(&mut self, node: Node, goal: Goal) -> Result<bool, Halt> {
        let key = node.key();
        if let Some(reached) = self.proofs.get(key, goal) {
            return Ok(reached);
        }
        self.visits += 1;
        if self.visits >= COMPACT_VISITS_PER_POLL && !(self.poll)(std::mem::take(&mut self.visits))
        {
            return Err(Halt::Stopped);
        }
        let enough = if goal == Goal::Win {
            Outcome::Win
        } else {
            Outcome::Draw
        };
        let position = node.position(self.rules);
        let reached =
            Patience::endless(|patience| self.pages.outcome_up_to(&position, enough, patience))?
                >= enough;
        self.proofs.put(key, goal, reached);
        Ok(reached)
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
        let _ = mark.map(|mark| mark.compare_exchange(key, 0, Relaxed, Relaxed));
        let reached = way?.is_some();
        self.proofs.put(key, goal, reached);
        Ok(reached)
    }

    /// Where a placement leads that reaches the goal, if any does.
    fn way_to(&mut self, node: Node, goal: Goal) -> Result<Option<Node>, Halt> {
        let (first, reply) = (self.candidates.len(), goal.of_reply());
        let way = self
            .list_open_moves(node, reply)
            .and_then(|known| match known {
                Some(_) => Ok(known),
                None => self.try_candidates(node, first, reply),
            });
        self.candidates.truncate(first);
        if let Ok(Some(after)) = way {
            self.orderer.reward(node, after);
        }
        way
    }

    /// Adds to `candidates` the placements that the memo does not settle, unless it knows of one
    /// after which the other side misses `reply`.
    fn list_open_moves(&mut self, node: Node, reply: Goal) -> Result<Option<Node>, Halt> {
        let first = self.candidates.len();
        let candidate = |after| Placement {
            after,
            promise: 0,
            key: 0,
            known: None,
        };
        node.for_each_successor(self.board, |after| self.candidates.push(candidate(after)));
        // The captures lead to one table, and the other placements to another.
        let mut last = None;
        for at in first..self.candidates.len() {
            let after = self.candidates[at].after;
            let captures = after.mover != node.other;
            let is_searched = match last {
                Some((captured, is_searched)) if captured == captures => is_searched,
                _ => {
                    last.insert((captures, matches!(self.ground(after)?, Ground::Search)))
                        .1
                }
            };
            self.candidates[at].key = if is_searched { after.key() } else { 0 };
        }
        // A loop of its own, so that the waits for memory overlap.
        for candidate in self.candidates[first..].iter_mut().filter(|c| c.key != 0) {
            candidate.known = self.proofs.get(candidate.key, reply);
        }
        let mut open = first;
        for at in first..self.candidates.len() {
            let candidate = self.candidates[at];
            if candidate.known == Some(false) {
                return Ok(Some(candidate.after));
            }
            self.candidates[open] = candidate;
            open += usize::from(candidate.known.is_none());
        }
        self.candidates.truncate(open);
        Ok(None)
    }

    /// The first of the candidates from `first` on in which the other side misses `reply`.
    fn try_candidates(
        &mut self,
        node: Node,
        first: usize,
        reply: Goal,
    ) -> Result<Option<Node>, Halt> {
        let (listed, candidates) = (self.candidates.len(), &mut self.candidates[first..]);
        if candidates.len() > 1 {
            candidates
                .iter_mut()
                .for_each(|c| c.promise = self.orderer.promise(node, c.after));
            candidates.sort_unstable_by_key(|candidate| -candidate.promise);
        }
        let mut at = first;
        while let Some(&candidate @ Placement { after, key, .. }) = self.candidates.get(at) {
            // The first move most often settles the matter, so every thread helps with that one.
            let may_wait =
                at > first && at < listed && after.placements() >= FEWEST_PLACEMENTS_TO_SHARE;
            at += 1;
            if may_wait && key != 0 && self.busy.place(key).load(Relaxed) == key {
                self.candidates.push(candidate);
                continue;
            }
            self.orderer.enter(node, after);
            let reached = match key {
                0 => self.reaches(after, reply)?,
                _ => self.search(after, key, reply)?,
            };
            if !reached {
                return Ok(Some(after));
            }
        }
        Ok(None)
    }
}
