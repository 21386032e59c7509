//! The lines that answer a plain `go`.

use std::path::Path;

use super::actions::first_action;
use super::game_so_far::GameSoFar;
use super::scores::WhitesScore;
use crate::play::lookahead::Appraisal;
use crate::play::player::{Basis, Choice};
use crate::{Ending, ErrorKind, Notation, Outcome, Side, Value};

/// The `top` best actions, and then the line with `bestmove`.
pub(super) fn announcement(
    choice: &Choice,
    mover: Side,
    top: u64,
    notation: Notation,
) -> Vec<String> {
    let mut actions: Vec<(String, WhitesScore)> = Vec::new();
    for &(mv, appraisal) in &choice.moves {
        let action = notation.format_move(first_action(mv));
        if actions.iter().all(|(listed, _)| *listed != action) {
            actions.push((action, WhitesScore::new(appraisal, mover)));
        }
    }
    let ranks = (1..=top).zip(&actions);
    let ranks =
        ranks.map(|(rank, (action, score))| format!("info topn rank {rank} move {action} {score}"));
    let (depth, nodes) = (choice.depth, choice.nodes);
    let best = (actions.first()).map(|(action, score)| {
        format!("info depth {depth} {score} nodes {nodes} bestmove {action}")
    });
    ranks.chain(best).collect()
}

/// The line with `bestmove` for a game that has ended with this value for the side to move.
pub(super) fn last_word(game: &GameSoFar, result: Value) -> String {
    let score = WhitesScore::new(Appraisal::Exact(result), game.position.turn());
    let word = match game.position.ending() {
        None | Some(Ending::Clock) => "draw",
        Some(_) => "none",
    };
    format!("info depth 1 {score} nodes 0 bestmove {word}")
}

fn plies(count: u16, kind: &str) -> String {
    format!("{count} {kind}{}", if count == 1 { "ply" } else { "plies" })
}

fn verdict(value: Value, side: Side) -> String {
    let length = match (value.plies(), value.quiet()) {
        (Some(count), _) => format!(" in {}", plies(count, "")),
        (None, Some(count @ 1..)) => format!(", with {} to come", plies(count, "quiet ")),
        (None, _) => String::new(),
    };
    match value.outcome() {
        Outcome::Win => format!("{side} wins{length}"),
        Outcome::Draw => "a draw".into(),
        Outcome::Loss => format!("{side} loses{length}"),
    }
}

/// Where a move came from, for people.
pub(super) fn explanation(choice: &Choice, mover: Side, database: &Path) -> String {
    let verdict = match choice.moves.first() {
        Some(&(_, Appraisal::Exact(value))) => verdict(value, mover),
        _ => String::new(),
    };
    match &choice.basis {
        Basis::Perfect(source, None) => format!("{source}: {verdict}"),
        Basis::Perfect(source, Some(share)) => format!("{source}: {verdict}; {share}"),
        Basis::Detour(source) => format!("{source}: {verdict}; this way avoids a third repetition"),
        Basis::Escape(source) => format!("{source}: {verdict}; this is the likeliest escape"),
        Basis::NoDepths(source) => format!(
            "{source}: {verdict}; a .depth file is missing, so this move keeps the outcome but \
             need not make progress"
        ),
        Basis::Searched(error) if error.kind() == ErrorKind::Unproved => {
            format!("not proved in time, so a short search answers: {error}")
        }
        Basis::Searched(error) => format!(
            "not covered by the book or the tables in {}, so a short search answers: {error}",
            database.display()
        ),
    }
}
