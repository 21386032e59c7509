//! States and whole turns as Sanmill's JSON has them.

use serde_json::{Value as Json, json};

use super::actions::first_action;
use super::game_so_far::GameSoFar;
use super::go::Go;
use super::options::EngineOptions;
use super::scores::WhitesScore;
use crate::play::player::Choice;
use crate::{Ending, Move, Notation, Outcome, Position, Side};

pub(super) fn legal_actions(game: &GameSoFar, notation: Notation) -> Vec<String> {
    let moves = game.position.legal_moves().filter(|&mv| game.allows(mv));
    let mut names: Vec<String> = (moves.map(|mv| notation.format_move(first_action(mv)))).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn side_name(side: Side) -> String {
    side.to_string().to_ascii_lowercase()
}

/// Adds the fields that say whether the game is over, and why.
fn with_outcome(mut object: Json, game: &GameSoFar) -> Json {
    let (position, result) = (&game.position, game.result());
    let is_lost = result.is_some_and(|value| value.outcome() == Outcome::Loss);
    let (reason, code) = match position.ending() {
        Some(Ending::TooFewMen) => ("loseFewerThanThree", "lose_fewer_than_three"),
        Some(Ending::Blocked) => ("loseNoLegalMoves", "lose_no_legal_moves"),
        Some(Ending::FullBoard) if is_lost => ("loseFullBoard", "lose_full_board"),
        Some(Ending::FullBoard) => ("drawFullBoard", "draw_full_board"),
        Some(Ending::Clock) if position.clock_limit() == position.rules().clock() => {
            ("drawFiftyMove", "draw_fifty_move")
        }
        Some(Ending::Clock) => ("drawEndgameFiftyMove", "draw_endgame_fifty_move"),
        None if result.is_some() => ("draw", "draw"),
        None => ("ongoing", "ongoing"),
    };
    let winner = is_lost.then_some(!position.turn());
    object["terminal"] = json!(result.is_some());
    object["winner"] = json!(winner.map(side_name));
    object["winner_code"] = json!(winner.map(|side| side as u8));
    object["outcome_reason"] = json!(reason);
    object["outcome_reason_code"] = json!(code);
    object
}

fn status(game: &GameSoFar) -> &'static str {
    game.result().map_or("ok", |_| "terminal")
}

/// The positions that Sanmill compares for a repetition: those after each quiet ply since the last
/// placement or capture.
fn repetition_window(game: &GameSoFar) -> Vec<(u32, u32, Side)> {
    let key = |at: Position| (at.men(Side::White), at.men(Side::Black), at.turn());
    let mut window = Vec::new();
    for (_, action, after) in game.steps() {
        if action.from().is_none() {
            window.clear();
        } else if !after.capture_pending() {
            window.push(key(after));
        }
    }
    window
}

/// The answer to `statejson` after a position was rejected with `code`.
pub(super) fn unavailable(code: &str) -> Json {
    json!({
        "protocol_version": 1,
        "status": "position_unavailable",
        "code": "position_unavailable",
        "message": "the last position was rejected",
        "position_error_code": code,
    })
}

/// The answer to `statejson`.
pub(super) fn state(game: &GameSoFar, options: &EngineOptions, notation: Notation) -> Json {
    let position = &game.position;
    let (turn, pending) = (position.turn(), position.capture_pending());
    let (phase, action) = match game.result() {
        Some(_) if position.ending() == Some(Ending::TooFewMen) => ("game_over", "remove"),
        Some(_) => ("game_over", "game_over"),
        None if game.notes.is_placing(position) => ("placing", "place"),
        None => ("moving", "select"),
    };
    let mut plies = [0; 2];
    for (before, _, after) in game.steps() {
        plies[before.turn() as usize] += u32::from(before.turn() != after.turn());
    }
    let mut window = repetition_window(game);
    window.retain(|_| options.has_repetition_rule());
    let repeats = window.iter().filter(|&key| Some(key) == window.last());
    let state = json!({
        "protocol_version": 1,
        "status": status(game),
        "ruleset_id": if options.has_default_rules() { "nmm" } else { "custom" },
        "history_origin": if game.is_set_up { "fresh_setup" } else { "game_start" },
        "fen": game.fen(),
        "side_to_move": game.side_to_act().map(side_name),
        "phase": phase,
        "action": if pending { "remove" } else { action },
        "pending_removal": pending,
        "pending_removal_count": u8::from(pending),
        "pending_removals": Side::BOTH.map(|side| u8::from(pending && side == turn)),
        "legal_actions": legal_actions(game, notation),
        "action_token_count": game.actions.len(),
        "logical_ply_count": plies[0] + plies[1],
        "logical_plies_by_side": plies,
        "no_capture_count": game.notes.quiet,
        "repetition_current_count": repeats.count(),
        "repetition_history_length": window.len(),
        "snapshot_history_length": game.actions.len(),
    });
    with_outcome(state, game)
}

/// The answer to `go logical`. There is no choice once the game is over.
pub(super) fn logical_turn(
    game: &GameSoFar,
    choice: Option<&Choice>,
    go: &Go,
    notation: Notation,
) -> Json {
    let best = choice.and_then(|choice| choice.moves.first());
    let mut after = game.clone();
    let mv = (best.map(|&(mv, _)| mv)).filter(|&mv| after.play_move(mv, notation).is_ok());
    let actions = after.actions[game.actions.len()..].iter();
    let actions: Vec<String> = (actions.map(|&(_, mv)| notation.format_move(mv))).collect();
    let name = |point| notation.point_name(point);
    let parts = |mv: Move| {
        let [from, to, capture] = [mv.from(), mv.to(), mv.capture()].map(|at| at.map(name));
        json!({"from": from, "to": to, "capture": capture})
    };
    let score = best.map(|&(_, own)| WhitesScore::new(own, game.position.turn()));
    let (depth, nodes) = choice.map_or((0, 0), |choice| (choice.depth, choice.nodes));
    // Clients hold the count against the budget, which the first ply and look-ups are free of.
    let nodes = nodes.min(go.most_nodes());
    let turn = json!({
        "protocol_version": 1,
        "status": status(game),
        "full_turn_actions": actions,
        "logical_move_id": mv.map(|mv| notation.format_move(mv)),
        "model_action": mv.map(parts),
        "logical_ply_delta": u8::from(mv.is_some()),
        "resulting_fen": after.fen(),
        "resulting_side_to_move": after.side_to_act().map(side_name),
        "effective_depth": go.most_depth(),
        "completed_depth": depth,
        "score_kind": score.map(|score| score.unit),
        "score": score.map(|score| score.number),
        "score_perspective": "white",
        "node_budget": go.nodes,
        "primary_nodes": nodes,
        "removal_nodes": 0,
        "total_nodes": nodes,
        "search_calls": u8::from(mv.is_some()),
    });
    with_outcome(turn, &after)
}
