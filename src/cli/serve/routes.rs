//! What each path answers. Only `/` and `/api/probe` are promised; `/internal/` is the page's.

use hyper::StatusCode;
use hyper::http::request::Parts;
use serde_json::{Value as Json, json};

use super::database::Database;
use super::query::Query;
use super::response::{Refusal, Response, json_line};
use super::{assets, game, view};
use crate::cli::context::describe_database;
use crate::cli::probe::{answer_json, report::Report};
use crate::cli::stats::TableStats;
use crate::play::player::{Basis, Effort, Player};
use crate::play::search::MAX_DEPTH;
use crate::store::Part;
use crate::{Error, Position, Result};

/// A route's answer, from the request's parameters and body.
type Answer = fn(&Database, &Query, &[u8]) -> Result<Json>;

const READ: &str = "GET, HEAD";
/// The positions that a reply may search where the tables end.
const REPLY_NODES: u64 = 300_000;

pub fn respond(database: &Database, head: &Parts, body: &[u8]) -> Result<Response, Refusal> {
    let allow = |methods: &'static str| {
        let allowed = (methods.split(", ")).any(|method| head.method == method);
        (allowed.then_some(())).ok_or_else(|| Refusal::wrong_method(methods))
    };
    let (methods, parameters, answer): (_, &[&str], Answer) = match head.uri.path() {
        "/api/probe" => (READ, &["position", "moves"], probe),
        "/internal/setup" => (READ, &[], view::setup),
        "/internal/view" => (READ, &["position"], view::view),
        "/internal/move" => (READ, &["position", "move"], view::read_move),
        "/internal/reply" => ("POST", &["position"], reply),
        "/internal/stats" => (READ, &[], stats),
        "/internal/game" => ("POST", &["game"], game::read),
        "/" => return allow(READ).map(|()| assets::page()),
        path => {
            let file = path.strip_prefix("/internal/").and_then(assets::file);
            let routes = "no such route; the page is at /, and values at /api/probe?position=…";
            let file = file.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, routes))?;
            return allow(READ).map(|()| file);
        }
    };
    allow(methods)?;
    let query = head.uri.query().unwrap_or_default();
    Query::read(query, parameters, &database.context)
        .and_then(|query| answer(database, &query, body))
        .map(|answer| json_line(&answer))
        .map_err(|error| Refusal::of(&error, database))
}

fn probe(database: &Database, query: &Query, _: &[u8]) -> Result<Json> {
    let (position, tablebase) = (query.position()?, database.tablebase(query.rules)?);
    if query.switch("moves")? == Some(false) {
        let (value, source) = (tablebase.probe(&position)?, tablebase.source(&position)?);
        return Ok(Report::without_moves(&position, value, source).json(query.notation));
    }
    answer_json(&tablebase, &position, query.notation)
}

/// The move that the tables play, as the engine would choose it. The body has the game's
/// earlier positions, one a line, so that a win without depths does not go round in circles.
fn reply(database: &Database, query: &Query, body: &[u8]) -> Result<Json> {
    let (position, tablebase) = (query.position()?, database.tablebase(query.rules)?);
    let history: Vec<Position> = (String::from_utf8_lossy(body).lines())
        .map(|line| query.notation.parse_position(query.rules, line))
        .collect::<Result<_>>()?;
    let effort = Effort {
        depth: MAX_DEPTH,
        nodes: REPLY_NODES,
        stop: &mut || false,
        ranked: 1,
    };
    let choice = Player::default().choose(&tablebase, &position, &history, effort);
    let &(mv, _) = (choice.moves.first()).ok_or_else(|| Error::Input("the game is over".into()))?;
    Ok(json!({
        "move": query.notation.format_move(mv),
        "searched": matches!(choice.basis, Basis::Searched(_)),
    }))
}

/// The statistics of the tables on disk. One damaged table does not hide the others.
fn stats(database: &Database, query: &Query, _: &[u8]) -> Result<Json> {
    let folder = database.folder(query.rules);
    let (mut tables, mut problems) = (Vec::new(), Vec::new());
    for table in folder.tables(Part::Wdl)? {
        match TableStats::read(query.rules, &folder, table) {
            Ok(stats) => tables.push(stats.json()),
            Err(error) => problems.push(view::problem(database, &error)),
        }
    }
    let command = format!("mlyn generate {} --up-to 5", query.rules.options());
    Ok(json!({
        "database": describe_database(database.path()),
        "command": database.context.with_db_option(&command),
        "tables": tables,
        "problems": problems,
    }))
}
