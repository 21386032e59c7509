//! What each path answers. Only `/` and `/api/probe` are promised; `/internal/` is the page's.

use serde_json::{Value as Json, json};

use super::query::Query;
use super::{game, view};
use crate::explorer::database::Database;
use crate::play::lookahead::MAX_DEPTH;
use crate::play::player::{Allowance, Basis, Player};
use crate::store::Part;
use crate::study::report::{Report, answer_json};
use crate::study::table_stats::TableStats;
use crate::{Error, Position, Result};

/// A route's answer, from the request's parameters and body.
type Answer = fn(&Database, &Query, &[u8]) -> Result<Json>;

/// The positions that a reply may search where the tables end.
const REPLY_NODES: u64 = 300_000;

pub struct Route {
    /// Whether a request brings a body, and so is a POST.
    pub takes_body: bool,
    parameters: &'static [&'static str],
    answer: Answer,
}

impl Route {
    pub fn at(path: &str) -> Option<Route> {
        let (takes_body, parameters, answer): (_, &[&str], Answer) = match path {
            "/api/probe" => (false, &["position", "moves"], probe),
            "/internal/setup" => (false, &[], view::setup),
            "/internal/view" => (false, &["position"], view::view),
            "/internal/move" => (false, &["position", "move"], view::read_move),
            "/internal/reply" => (true, &["position"], reply),
            "/internal/stats" => (false, &[], stats),
            "/internal/game" => (true, &["game"], game::read),
            _ => return None,
        };
        Some(Route {
            takes_body,
            parameters,
            answer,
        })
    }

    /// The answer to `query`, which is the part of an address after its `?`.
    pub fn answer(&self, database: &Database, query: &str, body: &[u8]) -> Result<Json> {
        let query = Query::read(query, self.parameters, database)?;
        (self.answer)(database, &query, body)
    }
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
    let allowance = Allowance {
        depth: MAX_DEPTH,
        nodes: REPLY_NODES,
        stop: &mut || false,
        ranked: 1,
    };
    let choice = Player::default().choose(&tablebase, &position, &history, allowance);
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
        "database": database.wording.contents(database.path()),
        "command": database.wording.command(&command),
        "tables": tables,
        "problems": problems,
    }))
}
