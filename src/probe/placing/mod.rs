//! The search across the placing phase, down to the nearest tables on disk.
//!
//! It asks only whether the side to move reaches a win, or a draw, so what it proves is exact.
//! Threads take one position each, and then help with those that are left.

mod huge_pages;
mod memo;
mod node;
mod options;
mod order;
mod prover;

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use bitvec::vec::BitVec;

pub(super) use memo::Memo;
pub use options::{SearchOptions, SearchProgress};

use super::pages::Pages;
use super::shelf::{TABLE_NUMBERS, table_number};
use crate::index::TableId;
use crate::{Move, Outcome, Position, Result, Rules};
use memo::Goal;
use node::Node;
use prover::{Busy, Halt, Prover};

/// A search of fewer placements than this is over before another thread has started.
const FEWEST_PLACEMENTS_FOR_THREADS: u8 = 5;

/// Whether a table's positions are those of a placing phase that leads to the endgames.
pub(super) fn is_searchable(rules: Rules, table: TableId) -> bool {
    table.has_hands() && !rules.moves_while_placing() && table.after_all_placements().is_some()
}

/// Whether every line of play from a table meets one that is on the shelf, while still placing.
pub(super) fn is_grounded(pages: &Pages, rules: Rules, table: TableId) -> Result<bool> {
    let (mut seen, mut waiting): (BitVec, _) = (BitVec::repeat(false, TABLE_NUMBERS), vec![table]);
    let mut verdict = Ok(true);
    while let Some(table) = waiting.pop() {
        if seen.replace(table_number(table), true) || table.is_full() {
            continue;
        }
        match pages.shelf.source(table) {
            Ok(Some(_)) => {}
            Ok(None) if table.mover_hand == 0 || rules.moves_while_placing() => {
                return verdict.and(Ok(false));
            }
            Ok(None) => waiting.extend(table.successors(rules.rule_set())),
            Err(error) if error.would_block() => verdict = Err(error),
            Err(error) => return Err(error),
        }
    }
    verdict
}

/// The search for some positions of grounded tables, within one allowance of time.
pub(super) struct PlacingSearch<'a> {
    rules: Rules,
    pages: &'a Pages,
    memo: &'a Memo,
    options: &'a SearchOptions,
    deadline: Option<Instant>,
    busy: Busy,
    stopped: AtomicBool,
    visited: AtomicU64,
}

/// The positions in hand, and those of their outcomes that are proved.
struct Questions<'a> {
    positions: &'a [Position],
    answers: Vec<OnceLock<Outcome>>,
    next: AtomicUsize,
}

impl<'a> PlacingSearch<'a> {
    pub fn new(
        rules: Rules,
        (pages, memo): (&'a Pages, &'a Memo),
        options: &'a SearchOptions,
    ) -> Self {
        PlacingSearch {
            rules,
            pages,
            memo,
            options,
            deadline: options
                .time
                .and_then(|time| Instant::now().checked_add(time)),
            busy: Busy::new(),
            stopped: AtomicBool::new(false),
            visited: AtomicU64::new(0),
        }
    }

    /// The outcome of each position, or `None` where it was not proved in time.
    pub fn outcomes(&self, positions: &[Position]) -> Result<Vec<Option<Outcome>>> {
        let questions = Questions {
            positions,
            answers: (positions.iter())
                .map(|at| self.recall(at).map_or_else(OnceLock::new, OnceLock::from))
                .collect(),
            next: AtomicUsize::new(0),
        };
        let is_long = |at: &Position| Node::of(at).placements() >= FEWEST_PLACEMENTS_FOR_THREADS;
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let threads = match positions.iter().any(is_long) {
            true => self.options.threads.unwrap_or_else(cores),
            false => 1,
        };
        if self.count(0) && self.watch(&questions) {
            thread::scope(|scope| {
                // A thread that cannot be had only makes the search slower.
                let help =
                    |_| thread::Builder::new().spawn_scoped(scope, || self.work(&questions, false));
                let helpers: Vec<_> = (1..threads).map(help).map_while(Result::ok).collect();
                let own = self.work(&questions, true);
                let join = |helper: thread::ScopedJoinHandle<_>| {
                    helper
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                };
                helpers.into_iter().map(join).fold(own, Result::and)
            })?;
        }
        Ok(questions
            .answers
            .into_iter()
            .map(OnceLock::into_inner)
            .collect())
    }

    /// An outcome that was proved before, which even a search that is stopped at once can give.
    fn recall(&self, position: &Position) -> Option<Outcome> {
        if position.capture_pending() {
            return None;
        }
        let (proofs, key) = (self.memo.proofs(), Node::of(position).key());
        match [Goal::Win, Goal::Draw].map(|goal| proofs.get(key, goal)) {
            [Some(true), _] => Some(Outcome::Win),
            [Some(false), Some(true)] => Some(Outcome::Draw),
            [_, Some(false)] => Some(Outcome::Loss),
            _ => None,
        }
    }

    /// A placement that keeps a position's proved outcome, unless time runs out.
    pub fn keeping(&self, position: &Position, outcome: Outcome) -> Result<Option<Move>> {
        let node = Node::of(position);
        let nothing_new = Questions {
            positions: &[],
            answers: Vec::new(),
            next: AtomicUsize::new(0),
        };
        let poll = |visits| self.count(visits) && self.watch(&nothing_new);
        match self.prover(&poll).keeping(node, outcome) {
            Ok(after) => Ok(after.and_then(|after| node.move_to(after))),
            Err(Halt::Stopped) => Ok(None),
            Err(Halt::Failed(error)) => Err(*error),
        }
    }

    fn prover<'p>(&'p self, poll: &'p dyn Fn(u64) -> bool) -> Prover<'p> {
        Prover::new(
            self.rules,
            (self.pages, self.memo.proofs()),
            &self.busy,
            poll,
        )
    }

    /// One thread's share. The caller's thread also keeps the watcher informed.
    fn work(&self, questions: &Questions, is_caller: bool) -> Result<()> {
        let in_hand = Cell::new(0);
        let is_open = |number: usize| questions.answers[number].get().is_none();
        let poll = |visits| {
            self.count(visits) && (!is_caller || self.watch(questions)) && is_open(in_hand.get())
        };
        let (mut prover, count) = (self.prover(&poll), questions.positions.len());
        let mut ending = Ok(());
        let fresh = std::iter::repeat_with(|| questions.next.fetch_add(1, Relaxed));
        for number in fresh.take_while(|&number| number < count).chain(0..count) {
            if self.stopped.load(Relaxed) || !is_open(number) {
                continue;
            }
            in_hand.set(number);
            let position = &questions.positions[number];
            let outcome = if position.capture_pending() {
                let after = |mv| Node::of(&position.play_unchecked(mv));
                prover.best_of(&position.legal_moves().map(after).collect::<Vec<_>>())
            } else {
                prover.outcome(Node::of(position))
            };
            match outcome {
                Ok(outcome) => drop(questions.answers[number].set(outcome)),
                Err(Halt::Stopped) => {}
                Err(Halt::Failed(error)) if error.would_block() => ending = Err(*error),
                Err(Halt::Failed(error)) => {
                    self.stopped.store(true, Relaxed);
                    return Err(*error);
                }
            }
        }
        ending
    }

    /// Adds to the positions visited, and says whether there is time to go on.
    fn count(&self, visits: u64) -> bool {
        self.visited.fetch_add(visits, Relaxed);
        self.go_on_unless(
            self.deadline
                .is_some_and(|deadline| Instant::now() >= deadline),
        )
    }

    /// Tells the watcher, and says whether to go on.
    fn watch(&self, questions: &Questions) -> bool {
        let Some(watcher) = &self.options.watcher else {
            return true;
        };
        let progress = SearchProgress {
            proved: questions.answers.iter().filter_map(OnceLock::get).count(),
            total: questions.answers.len().max(1),
            visited: self.visited.load(Relaxed),
        };
        self.go_on_unless(watcher(&progress).is_break())
    }

    fn go_on_unless(&self, stop: bool) -> bool {
        !(self.stopped.fetch_or(stop, Relaxed) || stop)
    }
}
