//! Making progress in a won game with outcomes alone.
//!
//! A capture or a placement cannot be undone, so forcing one while keeping the win is progress. The
//! won positions around the game are explored, nearest first, and solved backwards from those
//! moves until the game's own position is reached.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::{Move, Outcome, Position, Tablebase};

/// The most moves that one plan looks at, which bounds its memory.
const MOST_MOVES: u64 = 4_000_000;

/// Won positions, up to symmetry, each with the plies in which it can force progress.
#[derive(Debug, Default)]
pub(super) struct Roadmap {
    plies: FxHashMap<Position, u32>,
}

struct Waypoint {
    position: Position,
    parents: Vec<usize>,
    /// How many more successors must be solved: one of the winner's, or all of the loser's.
    waiting: usize,
    /// The plies through the slowest successor counted so far.
    plies: u32,
    is_solved: bool,
    /// Whether it is in the queue, or has been expanded.
    is_met: bool,
}

#[derive(Default)]
struct Neighbourhood {
    nodes: Vec<Waypoint>,
    numbers: FxHashMap<Position, usize>,
    queue: VecDeque<usize>,
}

/// The position after a move, unless the move is progress in itself.
fn after_quiet(position: &Position, mv: Move) -> Option<Position> {
    let after = position.play_unchecked(mv);
    let is_quiet = mv.is_quiet() && after.game_over().is_none();
    is_quiet.then(|| after.canonical())
}

impl Roadmap {
    /// Those of the `winning` moves that force progress soonest; none if the plan knows no way.
    pub fn best(&self, position: &Position, winning: &[Move]) -> Vec<Move> {
        let plies = |mv| after_quiet(position, mv).map_or(Some(&0), |after| self.plies.get(&after));
        let least = winning.iter().filter_map(|&mv| plies(mv)).min();
        let best = winning
            .iter()
            .filter(|&&mv| least.is_some() && plies(mv) == least);
        best.copied().collect()
    }

    /// Plans from a won position, until that succeeds, `most_moves` are tried or `stop` says so.
    pub fn make(
        tablebase: &Tablebase,
        start: &Position,
        most_moves: u64,
        stop: &mut dyn FnMut() -> bool,
    ) -> Roadmap {
        let mut graph = Neighbourhood::default();
        let root = graph.number(start.canonical());
        graph.meet(root);
        let mut tried = 0;
        while !graph.nodes[root].is_solved && tried < most_moves.min(MOST_MOVES) && !stop() {
            let Some(next) = graph.next_needed() else {
                break;
            };
            let position = graph.nodes[next].position;
            let is_winner = position.turn() == start.turn();
            let mut is_open = |&mv: &Move| {
                tried += 1;
                let reply = || tablebase.probe_outcome(&position.play_unchecked(mv));
                !is_winner || reply().is_ok_and(|reply| reply == Outcome::Loss)
            };
            let mut captures = position.legal_moves().filter(|mv| mv.capture().is_some());
            let successors: Vec<_> = if is_winner && captures.any(|mv| is_open(&mv)) {
                vec![None]
            } else {
                let moves = position.legal_moves().filter(is_open);
                moves.map(|mv| after_quiet(&position, mv)).collect()
            };
            graph.expand(next, is_winner, &successors);
        }
        let solved = graph.nodes.into_iter().filter(|node| node.is_solved);
        let plies = solved.map(|node| (node.position, node.plies)).collect();
        Roadmap { plies }
    }
}

impl Neighbourhood {
    fn number(&mut self, position: Position) -> usize {
        *self.numbers.entry(position).or_insert_with(|| {
            self.nodes.push(Waypoint {
                position,
                parents: Vec::new(),
                waiting: 0,
                plies: 0,
                is_solved: false,
                is_met: false,
            });
            self.nodes.len() - 1
        })
    }

    fn meet(&mut self, number: usize) {
        if !std::mem::replace(&mut self.nodes[number].is_met, true) {
            self.queue.push_back(number);
        }
    }

    /// The next node to expand, passing over those that only solved nodes lead to.
    fn next_needed(&mut self) -> Option<usize> {
        loop {
            let number = self.queue.pop_front()?;
            let parents = &self.nodes[number].parents;
            if parents.is_empty() || parents.iter().any(|&at| !self.nodes[at].is_solved) {
                return Some(number);
            }
            self.nodes[number].is_met = false;
        }
    }

    /// Links a node to its successors, where `None` stands for progress.
    fn expand(&mut self, parent: usize, is_winner: bool, successors: &[Option<Position>]) {
        self.nodes[parent].waiting = if is_winner { 1 } else { successors.len() };
        let mut solved = Vec::new();
        for successor in successors {
            match successor.map(|position| self.number(position)) {
                None => solved.push((parent, 0)),
                Some(child) if self.nodes[child].is_solved => {
                    solved.push((parent, self.nodes[child].plies));
                }
                Some(child) => {
                    self.nodes[child].parents.push(parent);
                    self.meet(child);
                }
            }
        }
        solved.sort_unstable();
        let mut news = VecDeque::from(solved);
        while let Some((number, plies)) = news.pop_front() {
            let node = &mut self.nodes[number];
            if node.is_solved {
                continue;
            }
            node.plies = node.plies.max(plies + 1);
            node.waiting -= 1;
            if node.waiting == 0 {
                node.is_solved = true;
                news.extend(node.parents.iter().map(|&parent| (parent, node.plies)));
            }
        }
    }
}
