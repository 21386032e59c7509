//! The moves that a record with variations has in each of its positions.

use std::collections::BTreeMap;

use super::parts::Stop;
use crate::Notation;
use crate::game::quote;
use crate::record::Game;

/// The most moves of a record's variations that the page offers. It keeps them in its history.
/// Five moves of a repertoire fit.
const MAX_MOVES: usize = 30_000;

/// For the key of a position, the stops that the record goes on to.
pub type Branches = BTreeMap<String, Vec<Stop>>;

/// The branches of a game, none if it has no variation. What is left out is told in `warnings`.
pub fn branches(game: &Game, notation: Notation, warnings: &mut Vec<String>) -> Branches {
    let (mut branches, mut moves, mut has_warned) = (Branches::new(), 0, false);
    for (text, mut variation) in game.variations(notation) {
        if variation.fault.is_some() && !std::mem::replace(&mut has_warned, true) {
            warnings.push(format!(
                "The variation {} has something that cannot be played, and stops there.",
                quote(&text)
            ));
        }
        if moves == 0 && !variation.plies.is_empty() {
            add(&mut branches, game);
        }
        let room = MAX_MOVES - moves;
        let is_cut = variation.plies.len() > room;
        variation.plies.truncate(room);
        moves += variation.plies.len();
        add(&mut branches, &variation);
        if is_cut {
            warnings.push(format!(
                "Only the first {MAX_MOVES} moves of the variations are shown."
            ));
            break;
        }
    }
    branches
}

fn add(branches: &mut Branches, line: &Game) {
    for ply in &line.plies {
        let (stops, stop) = (
            branches.entry(ply.before.to_string()).or_default(),
            Stop::after(ply),
        );
        if stops.iter().all(|known| known.key != stop.key) {
            stops.push(stop);
        }
    }
}
