//! The objects that several answers share.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::record::{Note, Ply};
use crate::{Error, Move, Point, Position, Result, Rules, Side, Switch, Value};

/// A move by the numbers of its points.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Action {
    from: Option<u8>,
    to: Option<u8>,
    capture: Option<u8>,
}

impl Action {
    pub fn of(mv: Move) -> Action {
        let [from, to, capture] = [mv.from(), mv.to(), mv.capture()].map(|at| at.map(Point::index));
        Action { from, to, capture }
    }

    pub fn to_move(self) -> Result<Move> {
        let points = [self.from, self.to, self.capture].map(|at| at.map(Point::new));
        let step = match points {
            [None, None, Some(Some(capture))] => return Ok(Move::take(capture)),
            [None, Some(Some(to)), None | Some(Some(_))] => Move::place(to),
            [Some(Some(from)), Some(Some(to)), None | Some(Some(_))] => Move::slide(from, to),
            _ => {
                return Err(Error::Input(
                    "the request's body has a move with no such points".into(),
                ));
            }
        };
        Ok(points[2]
            .flatten()
            .map_or(step, |capture| step.with_capture(capture)))
    }
}

/// A position of a game, and the move that led to it.
#[derive(Deserialize, Serialize)]
pub struct Stop {
    pub key: String,
    #[serde(skip_deserializing)]
    turn: &'static str,
    pub played: Option<Action>,
    #[serde(default)]
    pub comment: String,
}

impl Stop {
    pub fn new(position: &Position, played: Option<Move>, comment: String) -> Stop {
        Stop {
            key: position.to_string(),
            turn: side_name(position.turn()),
            played: played.map(Action::of),
            comment,
        }
    }

    /// Where a ply of a record leads.
    pub fn after(ply: &Ply) -> Stop {
        Stop::new(&ply.after, Some(ply.mv), comments(&ply.notes))
    }

    /// The move that every stop but the first has.
    pub fn mv(&self) -> Result<Move> {
        let absent = || Error::Input("the request's body has a stop with no move".into());
        self.played.ok_or_else(absent)?.to_move()
    }
}

pub fn comments(notes: &[Note]) -> String {
    let comments = notes.iter().filter_map(|note| match note {
        Note::Comment(text) => Some(text.as_str()),
        _ => None,
    });
    comments.collect::<Vec<_>>().join(" ")
}

pub fn rules_json(rules: Rules) -> Json {
    let entry = |switch: &Switch| (switch.name().to_owned(), json!(rules.setting(switch)));
    let mut query = Map::from_iter([("variant".to_owned(), json!(rules.variant_name()))]);
    query.extend(rules.changes().into_iter().map(|(switch, _)| entry(switch)));
    let lines = Point::all().flat_map(|from| {
        let neighbours = Point::in_mask(rules.board().neighbours(from.mask()));
        (neighbours.filter(move |&to| from < to)).map(move |to| json!([from.index(), to.index()]))
    });
    json!({
        "title": rules.to_string(),
        "query": query,
        "settings": Map::from_iter(Switch::ALL.iter().map(entry)),
        "men": rules.men(),
        "bans": rules.no_return(),
        "counts": rules.rule_set().has_clock(),
        "lines": Json::from_iter(lines),
    })
}

/// The value of a position or of one of its moves. While men are being placed the quiet distance
/// is always 0, and so is left out.
pub fn value_json(value: Option<Value>, at: &Position) -> Json {
    let is_placing = at.hand(at.turn()) > 0 && !at.rules().moves_while_placing();
    json!(value.map(|value| json!({
        "outcome": value.outcome().name(),
        "plies": value.plies(),
        "quiet": value.quiet().filter(|_| value.plies().is_none() && !is_placing),
    })))
}

pub fn side_name(side: Side) -> &'static str {
    match side {
        Side::White => "white",
        Side::Black => "black",
    }
}
