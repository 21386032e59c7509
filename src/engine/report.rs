//! Scores, actions and states as Sanmill writes them.

use serde_json::{Value as Json, json};

use super::line::Line;
use crate::play::lookahead::{Appraisal, MAN};
use crate::play::player::Choice;
use crate::{Move, Notation, Outcome, Position, Side};

/// Sanmill's scale: 5 for a man, and a forced win above 48.
const MAN_CP: i32 = 5;
const MOST_ESTIMATE_CP: i32 = 48;
const WIN_CP: i32 = 60;

/// `cp` or `mate` and its number, from White's side, for a score that is `mover`'s.
pub(super) fn score(score: Appraisal, mover: Side) -> (&'static str, i32) {
    let (kind, number) = match score {
        Appraisal::Estimate(points) => {
            let scaled = points * MAN_CP / MAN;
            ("cp", scaled.clamp(-MOST_ESTIMATE_CP, MOST_ESTIMATE_CP))
        }
        Appraisal::Exact(value) => {
            let sign = value.outcome() as i32 - Outcome::Draw as i32;
            match value.plies() {
                Some(plies) => ("mate", sign * i32::from(plies.div_ceil(2))),
                None => ("cp", sign * WIN_CP),
            }
        }
    };
    (
        kind,
        if mover == Side::White {
            number
        } else {
            -number
        },
    )
}

/// The part of a move that is sent first: a capture is an action of its own.
pub(super) fn first_action(mv: Move) -> Move {
    mv.without_capture().unwrap_or(mv)
}

pub(super) fn legal_actions(position: &Position, notation: Notation) -> Vec<String> {
    let actions = position.legal_moves().map(first_action);
    let mut names: Vec<String> = actions.map(|mv| notation.format_move(mv)).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn side_name(side: Side) -> String {
    side.to_string().to_ascii_lowercase()
}

/// Adds the fields that say whether the game is over, and why.
fn with_outcome(mut object: Json, position: &Position) -> Json {
    let over = position.game_over().map(|value| value.outcome());
    let (reason, code) = match over {
        None => ("ongoing", "ongoing"),
        Some(Outcome::Draw) => ("drawFullBoard", "draw_full_board"),
        _ if position.total_men(position.turn()) < 3 => {
            ("loseFewerThanThree", "lose_fewer_than_three")
        }
        _ => ("loseNoLegalMoves", "lose_no_legal_moves"),
    };
    let winner = (over == Some(Outcome::Loss)).then_some(!position.turn());
    object["terminal"] = json!(over.is_some());
    object["winner"] = json!(winner.map(side_name));
    object["winner_code"] = json!(winner.map(|side| side as u8));
    object["outcome_reason"] = json!(reason);
    object["outcome_reason_code"] = json!(code);
    object
}

fn status(position: &Position) -> &'static str {
    position.game_over().map_or("ok", |_| "terminal")
}

/// The answer to `statejson`.
pub(super) fn state(line: Option<&Line>, notation: Notation) -> Json {
    let Some(line @ Line { position, .. }) = line else {
        let unavailable = "position_unavailable";
        return json!({"protocol_version": 1, "status": unavailable, "code": unavailable});
    };
    let (turn, pending) = (position.turn(), position.capture_pending());
    let (phase, action) = match (position.game_over(), position.hand(turn)) {
        (Some(_), _) => ("game_over", "game_over"),
        (None, 0) => ("moving", "select"),
        (None, _) => ("placing", "place"),
    };
    let later = line.history.iter().skip(1).chain([position]);
    let steps = line.history.iter().zip(later);
    let plies = steps.filter(|(before, after)| before.turn() != after.turn());
    let state = json!({
        "protocol_version": 1,
        "status": status(position),
        "history_origin": if line.is_set_up { "fresh_setup" } else { "game_start" },
        "fen": position.fen(),
        "side_to_move": side_name(turn),
        "phase": phase,
        "action": if pending { "remove" } else { action },
        "pending_removal": pending,
        "pending_removal_count": u8::from(pending),
        "pending_removals": Side::BOTH.map(|side| u8::from(pending && side == turn)),
        "legal_actions": legal_actions(position, notation),
        "action_token_count": line.history.len(),
        "logical_ply_count": plies.count(),
    });
    with_outcome(state, position)
}

/// The answer to `go logical`.
pub(super) fn logical_turn(position: &Position, choice: &Choice, notation: Notation) -> Json {
    let best = choice.moves.first();
    let mv = best.map(|&(mv, _)| mv);
    let after = mv.map_or(*position, |mv| position.play_unchecked(mv));
    let actions = mv.map(|mv| [mv.without_capture(), mv.capture().map(Move::take)]);
    let actions = actions.into_iter().flatten().flatten();
    let name = |point| notation.point_name(point);
    let parts = |mv: Move| {
        let [from, to, capture] = [mv.from(), mv.to(), mv.capture()].map(|at| at.map(name));
        json!({"from": from, "to": to, "capture": capture})
    };
    let (kind, number) = best.map(|&(_, own)| score(own, position.turn())).unzip();
    let turn = json!({
        "protocol_version": 1,
        "status": status(position),
        "full_turn_actions": actions.map(|mv| notation.format_move(mv)).collect::<Vec<_>>(),
        "logical_move_id": mv.map(|mv| notation.format_move(mv)),
        "model_action": mv.map(parts),
        "logical_ply_delta": u8::from(mv.is_some()),
        "resulting_fen": after.fen(),
        "resulting_side_to_move": side_name(after.turn()),
        "completed_depth": choice.depth,
        "score_kind": kind,
        "score": number,
        "score_perspective": "white",
        "total_nodes": choice.nodes,
    });
    with_outcome(turn, &after)
}
