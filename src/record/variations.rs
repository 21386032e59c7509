//! Playing the variations of a game, which reading it keeps as text.

use super::game::{Game, Note};
use super::{main_line, split};
use crate::{Notation, Position};

impl Game {
    /// Each variation at any depth, in the record's order: its text, and a game that starts where
    /// it branches off. The lines that such a game names are not the file's.
    pub fn variations(&self, notation: Notation) -> impl Iterator<Item = (String, Game)> {
        let mut waiting = Vec::new();
        self.push_variations(&mut waiting);
        std::iter::from_fn(move || {
            let (start, text) = waiting.pop()?;
            let mut game = Game::new(1);
            game.start = start;
            let inside = text
                .strip_prefix('(')
                .and_then(|rest| rest.strip_suffix(')'));
            if let Some(tokens) = split::games(inside.unwrap_or(&text)).next() {
                game.fault = main_line::play(&mut game, &tokens, notation).err();
            }
            game.push_variations(&mut waiting);
            Some((text, game))
        })
    }

    /// Adds this game's own variations to a stack, the first on top.
    fn push_variations(&self, stack: &mut Vec<(Position, String)>) {
        let plies = self.plies.iter().map(|ply| (ply.before, &ply.notes));
        for (start, notes) in std::iter::once((self.start, &self.introduction))
            .chain(plies)
            .rev()
        {
            stack.extend(notes.iter().rev().filter_map(|note| match note {
                Note::Variation(text) => Some((start, text.clone())),
                _ => None,
            }));
        }
    }
}
