//! All that the page shows of a position, so that it needs no rules of its own.
//!
//! page/types.js describes these objects.

use std::cmp::Reverse;

use serde_json::{Map, Value as Json, json};

use super::query::Query;
use crate::explorer::database::Database;
use crate::play::drawing::{Ranking, Share};
use crate::study::analysis::Verdict;
use crate::{
    Error, Move, Notation, Outcome, Point, Position, Result, Rules, Side, Tablebase, Value,
};

/// The most bytes of a request's body.
pub const MAX_BODY_BYTES: usize = 1 << 20;

/// What does not change while the page is open.
pub fn setup(database: &Database, query: &Query, _: &[u8]) -> Result<Json> {
    let points = Point::all().map(|point| {
        let (file, rank) = point.coordinates();
        json!({"name": query.notation.point_name(point), "x": file, "y": 6 - rank})
    });
    let mut variants: Vec<Rules> = Rules::variants().map(|(_, rules)| rules).collect();
    if !variants.contains(&database.rules) {
        variants.push(database.rules);
    }
    Ok(json!({
        "notation": query.notation.to_string(),
        "points": Json::from_iter(points),
        "variants": Json::from_iter(variants.into_iter().map(rules_json)),
        "limit": MAX_BODY_BYTES,
    }))
}

/// A position and its moves. Unlike a probe it succeeds without tables, and gives what is known.
pub fn view(database: &Database, query: &Query, _: &[u8]) -> Result<Json> {
    let (position, notation) = (query.position()?, query.notation);
    let tablebase = database.tablebase(query.rules)?;
    let known = Known::of(&tablebase, &position);
    let moves = known.moves.iter().map(|&(mv, value, traps)| {
        let verdict = Verdict {
            before: known.value,
            after: value,
            best: Vec::new(),
            missing: None,
        };
        let mut entry = move_json(mv, &position.play_unchecked(mv), &verdict, notation);
        entry["traps"] = json!(
            traps.map(|Share { losing, replies }| json!({"losing": losing, "replies": replies}))
        );
        entry
    });
    let men = Point::all().map(|point| {
        let mut sides = Side::BOTH.into_iter();
        (sides.find(|&side| position.men(side) & point.mask() != 0)).map(side_name)
    });
    let bans = Side::BOTH.into_iter().filter_map(|side| position.ban(side));
    let source = known.value.and_then(|_| tablebase.source(&position).ok());
    Ok(json!({
        "rules": rules_json(query.rules),
        "position": notation.format_position(&position),
        "fen": position.fen(),
        "start": position == Position::start(query.rules),
        "men": Json::from_iter(men),
        "hands": {"white": position.hand(Side::White), "black": position.hand(Side::Black)},
        "turn": side_name(position.turn()),
        "bans": Json::from_iter(bans.map(action_json)),
        "pending": position.capture_pending(),
        "ending": ending(&position),
        "value": value_json(known.value),
        "source": source.map(|source| source.name()),
        "problem": known.problem.as_ref().map(|error| problem(database, error)),
        "moves": Json::from_iter(moves),
    }))
}

/// Reads a move, or the part of one before its capture. An illegal one fails with the reason.
pub fn read_move(_: &Database, query: &Query, _: &[u8]) -> Result<Json> {
    let mv = query.notation.parse_move(query.required("move")?)?;
    query.position()?.play_action(mv, query.notation)?;
    Ok(action_json(mv))
}

/// The values that the tables and books have, and the first reason why they lack one.
struct Known {
    value: Option<Value>,
    /// Best first.
    moves: Vec<(Move, Option<Value>, Option<Share>)>,
    problem: Option<Error>,
}

impl Known {
    fn of(tablebase: &Tablebase, position: &Position) -> Known {
        Known::in_full(tablebase, position)
            .unwrap_or_else(|error| Known::in_part(tablebase, position, error))
    }

    fn in_full(tablebase: &Tablebase, position: &Position) -> Result<Known> {
        let answer = tablebase.best_moves(position)?;
        let Ranking { moves, shares } = Ranking::of(tablebase, position, &answer)?;
        let mut shares = shares.into_iter();
        Ok(Known {
            value: Some(answer.value()),
            moves: moves
                .into_iter()
                .map(|(mv, value)| (mv, Some(value), shares.next()))
                .collect(),
            problem: None,
        })
    }

    fn in_part(tablebase: &Tablebase, position: &Position, error: Error) -> Known {
        let value_of = |mv| tablebase.probe(&position.play_unchecked(mv)).ok();
        let mut moves: Vec<_> = (position.legal_moves())
            .map(|mv| (mv, value_of(mv).map(Value::one_ply_earlier), None))
            .collect();
        // An unknown move is a better try than a known loss.
        moves.sort_by_cached_key(|&(mv, value, _)| {
            let worth = (value.unwrap_or(Value::DRAW), value.is_some());
            (Reverse(worth), mv.to_string())
        });
        Known {
            value: tablebase.probe(position).ok(),
            moves,
            problem: Some(error),
        }
    }
}

fn ending(position: &Position) -> Option<String> {
    let side = position.turn();
    Some(match position.game_over()?.outcome() {
        Outcome::Draw => "The board is full.".into(),
        _ if position.total_men(side) < 3 => format!("{side} has fewer than three men."),
        _ => format!("{side} has no legal move."),
    })
}

/// Why values are unknown, with the command that builds them if they are only missing.
pub fn problem(database: &Database, error: &Error) -> Json {
    match error {
        Error::Missing { table, command, .. } => json!({
            "message": format!("Some values need table {table}, which this builds:"),
            "command": database.wording.command(command),
        }),
        _ => json!({"message": error.to_string(), "command": null}),
    }
}

pub fn rules_json(rules: Rules) -> Json {
    let options = rules.options();
    let query = (options
        .split("--")
        .filter_map(|option| option.split_once(' ')))
    .map(|(name, value)| (name.to_owned(), json!(value.trim())));
    let lines = Point::all().flat_map(|from| {
        let neighbours = Point::in_mask(rules.board().neighbours(from.mask()));
        (neighbours.filter(move |&to| from < to)).map(move |to| json!([from.index(), to.index()]))
    });
    json!({
        "title": rules.to_string(),
        "query": Map::from_iter(query),
        "bans": rules.no_return(),
        "lines": Json::from_iter(lines),
    })
}

pub fn move_json(mv: Move, after: &Position, verdict: &Verdict, notation: Notation) -> Json {
    let mut entry = action_json(mv);
    entry["move"] = json!(notation.format_move(mv));
    entry["after"] = json!(notation.format_position(after));
    entry["value"] = value_json(verdict.after);
    entry["mark"] = json!(verdict.mistake().map(|mistake| mistake.mark()));
    entry
}

fn action_json(mv: Move) -> Json {
    let [from, to, capture] = [mv.from(), mv.to(), mv.capture()].map(|at| at.map(Point::index));
    json!({"from": from, "to": to, "capture": capture})
}

pub fn value_json(value: Option<Value>) -> Json {
    json!(value.map(|value| json!({"outcome": value.outcome().name(), "plies": value.plies()})))
}

pub fn side_name(side: Side) -> &'static str {
    match side {
        Side::White => "white",
        Side::Black => "black",
    }
}
