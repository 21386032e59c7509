//! Writing a tree of moves as one game with variations.

use super::game::{Game, Note, Ply};
use crate::{Move, Notation, Position, Side};

/// A whole ply, and those that may follow it. The first of them is the main line.
#[derive(Debug)]
pub struct Branch {
    /// The move, with its capture.
    pub mv: Move,
    /// What the record says after it. It has no braces.
    pub comment: Option<String>,
    /// The moves that may come next.
    pub next: Vec<Branch>,
}

impl Game {
    /// The game whose first moves are `branches`. They must be legal, as must all that follow.
    pub fn from_tree(start: Position, mut branches: &[Branch], notation: Notation) -> Game {
        let mut game = Game::new(1);
        game.start = start;
        let mut ply = usize::from(start.turn() == Side::Black);
        while let [main, others @ ..] = branches {
            let mut notes = Vec::from_iter(main.comment.clone().map(Note::Comment));
            notes.extend(
                others
                    .iter()
                    .map(|other| Note::Variation(variation(other, ply, notation))),
            );
            let before = game.end();
            game.plies.push(Ply {
                before,
                mv: main.mv,
                after: before.play_unchecked(main.mv),
                line: 1,
                sanmill_only: false,
                notes,
            });
            (branches, ply) = (&main.next, ply + 1);
        }
        game
    }
}

/// A branch in brackets, on a line of its own. `ply` is 0 for White's first move.
fn variation(first: &Branch, first_ply: usize, notation: Notation) -> String {
    let mut text = format!("\n{}(", " ".repeat(first_ply));
    let (mut branches, mut ply, mut needs_number) = (std::slice::from_ref(first), first_ply, true);
    while let [main, others @ ..] = branches {
        if ply > first_ply {
            text.push(' ');
        }
        match ply % 2 {
            0 => text += &format!("{}. ", ply / 2 + 1),
            _ if needs_number => text += &format!("{}... ", ply / 2 + 1),
            _ => {}
        }
        text += &notation.format_move(main.mv);
        if let Some(comment) = &main.comment {
            text += &format!(" {{{comment}}}");
        }
        text.extend(
            others
                .iter()
                .map(|other| format!(" {}", variation(other, ply, notation))),
        );
        (branches, ply, needs_number) = (&main.next, ply + 1, !others.is_empty());
    }
    text + ")"
}
