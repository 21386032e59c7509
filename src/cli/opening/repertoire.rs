//! `opening --repertoire`: the winner's one move against each defence, as a record.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::line::{extended, numbered};
use crate::cli::failure::{Done, Failure};
use crate::cli::output::{Output, counted, grouped};
use crate::cli::prober::Prober;
use crate::proof::winner_of;
use crate::record::{Branch, Game, Note};
use crate::{Error, Move, Point, Position, Side, Value};

/// The most moves in a record, which keeps it well within what `analyse` reads.
const MOST_MOVES: usize = 500_000;

struct Node {
    position: Position,
    /// The node that this one follows, and the move that does so. The root has none.
    parent: Option<(usize, Move)>,
    children: Vec<usize>,
    /// The node where play goes on from the same position, up to symmetry.
    transposes_to: Option<usize>,
}

struct Repertoire<'a> {
    prober: &'a Prober<'a>,
    played: Vec<Move>,
    nodes: Vec<Node>,
    /// The positions that the winner has moved to, each with its node and that move's value.
    met: FxHashMap<Position, (usize, Value)>,
}

/// Prints the record for `plies` plies from the position that `played` leads to.
pub fn print(
    position: Position,
    played: Vec<Move>,
    plies: u8,
    prober: &Prober,
    out: &mut Output,
) -> Done {
    let winner = winner_of(&prober.tablebase, &position);
    prober.display.clear();
    let winner = winner.map_err(|error| prober.fail(&position, &error))?;
    let root = Node {
        position,
        parent: None,
        children: Vec::new(),
        transposes_to: None,
    };
    let mut repertoire = Repertoire {
        prober,
        played,
        nodes: vec![root],
        met: FxHashMap::default(),
    };
    let grown = repertoire.grow(winner, plies);
    prober.display.clear();
    grown?;
    let (notation, start) = (prober.context.notation, Position::start(position.rules()));
    let mut game = Game::from_tree(start, &repertoire.branches(), notation);
    game.tags
        .push(("Event".into(), format!("A winning repertoire for {winner}")));
    game.introduction.push(Note::Comment(format!(
        "{winner} wins. One move against each defence for {}. Symmetric defences are given once, \
         and a line stops where it meets another or its mirror image.",
        counted(plies.into(), "ply", "plies")
    )));
    write!(out, "{}", game.to_text(notation).replace(" \n", "\n"))
}

impl Repertoire<'_> {
    fn grow(&mut self, winner: Side, plies: u8) -> Done {
        let mut left = plies;
        let mut level = vec![0];
        if self.nodes[0].position.turn() == winner {
            let best = self.best_move(&self.nodes[0].position)?;
            level = Vec::from_iter(best.and_then(|best| self.answer(0, best)));
            left -= 1;
        }
        while left > 0 {
            let done = plies - left;
            self.prober.display.label(format!("ply {}", done + 2));
            let mut defended = Vec::new();
            for node in level {
                defended.push((node, defences(&self.nodes[node].position)));
            }
            let count = defended.iter().map(|(_, moves)| moves.len()).sum::<usize>();
            if self.nodes.len() + count * usize::from(left.min(2)) > MOST_MOVES {
                return Err(Error::Input(format!(
                    "--repertoire {plies} gives more than the limit of {} moves; give {done}, or \
                     start after more moves",
                    grouped(MOST_MOVES as u64)
                ))
                .into());
            }
            level = Vec::new();
            for (node, moves) in defended {
                level.extend(self.defend(node, &moves, left > 1)?);
            }
            left = left.saturating_sub(2);
        }
        Ok(())
    }

    /// Adds a node's defences, the most stubborn first. Returns those of their answers that are new.
    fn defend(
        &mut self,
        node: usize,
        moves: &[Move],
        with_answers: bool,
    ) -> Result<Vec<usize>, Failure> {
        let mut lines = Vec::new();
        for &mv in moves {
            let after = self.nodes[node].position.play_unchecked(mv);
            lines.push((
                mv,
                if with_answers {
                    self.best_move(&after)?
                } else {
                    None
                },
            ));
        }
        lines.sort_by_key(|(_, best)| Reverse(best.and_then(|(_, value)| value.plies())));
        let add = |(mv, best): (Move, Option<(Move, Value)>)| {
            let defence = self.add(node, mv);
            self.answer(defence, best?)
        };
        Ok(lines.into_iter().filter_map(add).collect())
    }

    fn best_move(&self, position: &Position) -> Result<Option<(Move, Value)>, Failure> {
        self.prober.tablebase.best_move(position).map_err(|error| {
            self.prober.display.clear();
            Failure::Error(error)
        })
    }

    /// Adds the best move, or one as good that meets another line. Returns its node if it is new.
    fn answer(&mut self, node: usize, (best, value): (Move, Value)) -> Option<usize> {
        let position = self.nodes[node].position;
        let meeting = |mv: Move| {
            let &(other, known) = self.met.get(&position.play_unchecked(mv).canonical())?;
            let is_as_good = mv == best || known == value && !mv.is_quiet();
            is_as_good.then_some((mv, other))
        };
        if let Some((mv, other)) = position.legal_moves().find_map(meeting) {
            let child = self.add(node, mv);
            self.nodes[child].transposes_to = Some(other);
            return None;
        }
        let child = self.add(node, best);
        self.met
            .insert(self.nodes[child].position.canonical(), (child, value));
        Some(child)
    }

    fn add(&mut self, parent: usize, mv: Move) -> usize {
        let (child, position) = (
            self.nodes.len(),
            self.nodes[parent].position.play_unchecked(mv),
        );
        self.nodes[parent].children.push(child);
        self.nodes.push(Node {
            position,
            parent: Some((parent, mv)),
            children: Vec::new(),
            transposes_to: None,
        });
        child
    }

    /// The whole plies from the empty board to a node.
    fn line(&self, node: usize) -> Vec<Move> {
        let steps = std::iter::successors(self.nodes[node].parent, |&(parent, _)| {
            self.nodes[parent].parent
        });
        let mut moves: Vec<Move> = steps.map(|(_, mv)| mv).collect();
        moves.reverse();
        extended(self.played.clone(), &moves)
    }

    /// The tree from the empty board.
    fn branches(&self) -> Vec<Branch> {
        let unfinished = usize::from(self.nodes[0].position.capture_pending());
        let before = self.played.iter().rev().skip(unfinished);
        before.fold(self.branches_from(0), |next, &mv| {
            vec![Branch {
                mv,
                comment: None,
                next,
            }]
        })
    }

    fn branches_from(&self, node: usize) -> Vec<Branch> {
        let branch = |&child: &usize| {
            let goes_on = |&other: &usize| !self.nodes[other].children.is_empty();
            let other_line = |other| numbered(&self.line(other), self.prober.context.notation);
            Some(Branch {
                mv: self.line(child).pop()?,
                comment: (self.nodes[child].transposes_to.filter(goes_on))
                    .map(|other| format!("as {}", other_line(other))),
                next: self.branches_from(child),
            })
        };
        self.nodes[node]
            .children
            .iter()
            .filter_map(branch)
            .collect()
    }
}

/// One move to each position that can follow, up to symmetry, by name.
fn defences(position: &Position) -> Vec<Move> {
    let mut moves: Vec<Move> = position.legal_moves().collect();
    moves.sort_by_key(|mv| [mv.from(), mv.to(), mv.capture()].map(|at| at.map(Point::coordinates)));
    let mut seen = FxHashSet::default();
    moves.retain(|&mv| seen.insert(position.play_unchecked(mv).canonical()));
    moves
}
