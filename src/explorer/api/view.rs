//! All that the page shows of a position, so that it needs no rules of its own.

use std::cmp::Reverse;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::call::Call;
use super::parts::{Action, rules_json, side_name, value_json};
use super::tables::GLANCE;
use crate::play::drawing::{Ranking, Share};
use crate::study::report::{spoilt, spoilt_sentence};
use crate::{
    Ending, Error, ErrorKind, Move, Notation, Outcome, Point, Position, Result, Side, Tablebase,
    Value,
};

/// A position and its moves, at once. Unlike a probe it succeeds without tables, and gives what is known.
pub fn view(call: &Call) -> Result<Json> {
    let position = call.position()?;
    let known = Known::of(call, &call.tables.glancing(GLANCE), &position, GLANCE);
    Ok(describe(call, &position, &known, true))
}

/// The same after a search. The position's own value comes far sooner, and is reported first.
pub fn search(call: &Call) -> Result<Json> {
    let position = call.position()?;
    let tablebase = call.tables.searching(&call.report, call.tables.deadline());
    if tablebase.probe(&position).is_ok() {
        // If nobody listens, the search is about to find that out.
        let _ = (call.report)(json!({"view": view(call)?}));
    }
    Ok(describe(
        call,
        &position,
        &Known::of(call, &tablebase, &position, Duration::MAX),
        false,
    ))
}

fn describe(call: &Call, position: &Position, known: &Known, may_search: bool) -> Json {
    let men = Point::all().map(|point| {
        let mut sides = Side::BOTH.into_iter();
        (sides.find(|&side| position.men(side) & point.mask() != 0)).map(side_name)
    });
    let moves = known.moves.iter().map(|&(mv, value, traps)| {
        let mut entry = json!(Action::of(mv));
        entry["move"] = json!(call.notation.format_move(mv));
        entry["after"] = json!(position.play_unchecked(mv).to_string());
        entry["midway"] = json!(before_capture(position, mv).map(|at| texts(&at, call.notation)));
        entry["value"] = value_json(value, position);
        entry["traps"] = json!(
            traps.map(|Share { losing, replies }| json!({"losing": losing, "replies": replies}))
        );
        entry
    });
    let bans = Side::BOTH.into_iter().filter_map(|side| position.ban(side));
    let source = known
        .value
        .and_then(|_| call.tables.glancing(GLANCE).source(position).ok());
    let problem = known.problem.as_ref();
    let searchable = may_search && problem.is_some_and(|error| error.kind() == ErrorKind::Unproved);
    json!({
        "rules": rules_json(call.rules),
        "notation": call.notation.to_string(),
        "edition": call.tables.edition.to_string(),
        "key": position.to_string(),
        "position": call.notation.format_position(position),
        "fen": position.fen(),
        "men": Json::from_iter(men),
        "hands": {"white": position.hand(Side::White), "black": position.hand(Side::Black)},
        "turn": side_name(position.turn()),
        "bans": Json::from_iter(bans.map(Action::of).map(|ban| json!(ban))),
        "pending": position.capture_pending(),
        "count": position.count(),
        "clock": clock(position),
        "ending": ending(position),
        "value": value_json(known.value, position),
        "remark": known.value.and_then(|value| remark(&call.tables.plain, position, value)),
        "source": source.map(|source| source.name()),
        "searchable": searchable,
        "problem": problem.filter(|_| !searchable).map(|error| call.problem(error)),
        "moves": Json::from_iter(moves),
    })
}

fn texts(position: &Position, notation: Notation) -> Json {
    json!({"position": notation.format_position(position), "fen": position.fen()})
}

/// The position once `mv` has closed its mill, if it takes a man.
fn before_capture(position: &Position, mv: Move) -> Option<Position> {
    let to = mv.capture().and(mv.to())?;
    let step = mv
        .from()
        .map_or(Move::place(to), |from| Move::slide(from, to));
    position.play_action(step, Notation::Grid).ok()
}

/// Reads a move, or the part of one before its capture. An illegal one fails with the reason.
pub fn read_move(call: &Call) -> Result<Json> {
    let mv = call.notation.parse_move(call.required("move")?)?;
    call.position()?.play_action(mv, call.notation)?;
    Ok(json!(Action::of(mv)))
}

/// The values that can be had, and the first reason why one cannot.
struct Known {
    value: Option<Value>,
    /// Best first.
    moves: Vec<(Move, Option<Value>, Option<Share>)>,
    problem: Option<Error>,
}

impl Known {
    /// Failing all values, it spends `time` on gathering those that there are.
    fn of(call: &Call, tablebase: &Tablebase, position: &Position, time: Duration) -> Known {
        Known::in_full(tablebase, position)
            .unwrap_or_else(|error| Known::in_part(&call.tables.glancing(time), position, error))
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
        // Tables that contradict each other give no value, as any of them may be the wrong one.
        let value_of = |at: &Position| {
            tablebase
                .probe(at)
                .ok()
                .filter(|_| error.kind() != ErrorKind::WrongValues)
        };
        let value = value_of(position);
        let mut moves: Vec<_> = (position.legal_moves())
            .map(|mv| {
                (
                    mv,
                    value_of(&position.play_unchecked(mv)).map(|value| value.before(mv)),
                    None,
                )
            })
            .collect();
        // An unknown move is a better try than a known loss.
        moves.sort_by_cached_key(|&(mv, value, _)| {
            let worth = (value.unwrap_or(Value::DRAW), value.is_some());
            (Reverse(worth), mv.to_string())
        });
        Known {
            value,
            moves,
            problem: Some(error),
        }
    }
}

fn clock(position: &Position) -> Option<String> {
    let count = position.count();
    match position.clock_limit() {
        Some(limit) if count > 0 || position.hand(position.turn()) == 0 => {
            Some(format!("{count} of {limit} quiet plies"))
        }
        None if count > 0 => Some(format!("count {count}")),
        _ => None,
    }
}

fn ending(position: &Position) -> Option<String> {
    let side = position.turn();
    Some(match position.ending()? {
        Ending::TooFewMen => format!("{side} has fewer than three men."),
        Ending::Blocked => format!("{side} has no legal move."),
        Ending::FullBoard => "The board is full.".into(),
        Ending::Clock => format!(
            "{} plies have passed with no man placed or taken.",
            position.count()
        ),
    })
}

fn remark(tablebase: &Tablebase, position: &Position, value: Value) -> Option<String> {
    if position.ending().is_some() {
        return None;
    } else if let Ok(Some(fresh)) = spoilt(tablebase, position, value) {
        return Some(spoilt_sentence(position, fresh));
    } else if value.outcome() == Outcome::Draw || value.plies().is_some() {
        return None;
    }
    match value.quiet() {
        Some(0) => None,
        Some(1) => Some("1 quiet ply comes before the next capture or the end.".into()),
        Some(plies) => Some(format!(
            "{plies} quiet plies come before the next capture or the end."
        )),
        None if position.hand(position.turn()) > 0 && !position.rules().moves_while_placing() => {
            None
        }
        None if tablebase.is_compact(position) => None,
        None => Some("No distances are on disk, so a winning move need not make progress.".into()),
    }
}
