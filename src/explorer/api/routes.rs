//! What each path answers. Only `/api/probe` is promised; `/internal/` is the page's.

use serde_json::{Value as Json, json};

use super::backend::Backend;
use super::call::{Call, MAX_BODY_BYTES};
use super::parts::rules_json;
use super::tables::{GLANCE, Reporter};
use super::{judge, line, paste, view};
use crate::index::TableId;
use crate::store::{missing, missing_endgames};
use crate::study::report::{Report, answer_json};
use crate::study::table_stats::TableStats;
use crate::{Error, Notation, PlayOptions, Point, Position, Result, Rules, Switch};

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub struct Route {
    /// Whether a request brings a body, and so is a POST.
    pub takes_body: bool,
    /// Whether it may take long, and reports on its way.
    pub reports: bool,
    parameters: &'static [&'static str],
    answer: fn(&Call) -> Result<Json>,
}

impl Route {
    pub fn at(path: &str) -> Option<Route> {
        let get = |parameters, answer| Route {
            takes_body: false,
            reports: false,
            parameters,
            answer,
        };
        let post = |parameters, answer| Route {
            takes_body: true,
            ..get(parameters, answer)
        };
        let long = |route| Route {
            reports: true,
            ..route
        };
        Some(match path {
            "/api/probe" => get(&["position", "moves"], probe),
            "/internal/setup" => get(&[], setup),
            "/internal/view" => get(&["position", "key"], view::view),
            "/internal/search" => long(get(&["key"], view::search)),
            "/internal/move" => get(&["key", "move"], view::read_move),
            "/internal/reply" => long(post(&["key", "search", "effort"], reply)),
            "/internal/stats" => get(&[], stats),
            "/internal/game" => post(&["game"], paste::read),
            "/internal/judge" => long(post(&[], judge::judge)),
            "/internal/replay" => post(&[], line::replay),
            "/internal/record" => post(&[], line::record),
            _ => return None,
        })
    }

    /// The answer to `query`, which is the part of an address after its `?`.
    pub fn answer(
        self,
        backend: &dyn Backend,
        query: &str,
        body: &[u8],
        report: Reporter,
    ) -> Result<Json> {
        (self.answer)(&Call::read(backend, self.parameters, query, body, report)?)
    }
}

fn probe(call: &Call) -> Result<Json> {
    let (position, tablebase) = (call.position()?, call.tables.searching(&call.report, None));
    if call.is_on("moves")? {
        return answer_json(&tablebase, &position, call.notation);
    }
    let (value, source) = (tablebase.probe(&position)?, tablebase.source(&position)?);
    Ok(Report::without_moves(&position, value, source)
        .with_spoilt(&tablebase)?
        .json(call.notation))
}

/// What does not change while the page is open.
fn setup(call: &Call) -> Result<Json> {
    let points = Point::all().map(|point| {
        let (file, rank) = point.coordinates();
        let [grid, rings] = [Notation::Grid, Notation::Rings].map(|names| names.point_name(point));
        json!({"names": {"grid": grid, "rings": rings}, "x": file, "y": 6 - rank})
    });
    let switches = Switch::ALL.iter().map(|switch| {
        let numbers = switch
            .numbers()
            .into_iter()
            .flatten()
            .map(|number| number.to_string());
        let choices: Vec<String> = switch.words().map(String::from).chain(numbers).collect();
        json!({"name": switch.name(), "help": switch.help(), "choices": choices})
    });
    let mut variants: Vec<Rules> = Rules::variants().map(|(_, rules)| rules).collect();
    if !variants.contains(&call.rules) {
        variants.push(call.rules);
    }
    Ok(json!({
        "notation": call.notation.to_string(),
        "points": Json::from_iter(points),
        "variants": Json::from_iter(variants.into_iter().map(rules_json)),
        "switches": Json::from_iter(switches),
        "limit": MAX_BODY_BYTES,
    }))
}

/// The move that the tables play, as the engine would choose it. The body has the keys of the
/// game's earlier positions, one a line, so that a win does not go round in circles.
fn reply(call: &Call) -> Result<Json> {
    let position = call.position()?;
    let history: Vec<Position> = (String::from_utf8_lossy(call.body).lines())
        .map(|key| call.position_of(key))
        .collect::<Result<_>>()?;
    let tablebase = match call.is_on("search")? {
        true => call.tables.searching(&call.report, call.tables.deadline()),
        false => call.tables.glancing(GLANCE),
    };
    let options = (call.number("effort", "a number of positions")?.into_iter())
        .fold(PlayOptions::new().guess(true), PlayOptions::effort);
    let chosen = tablebase.choose_move(&position, &history, &options)?;
    let chosen = chosen.ok_or_else(|| Error::Input("the game is over".into()))?;
    Ok(json!({
        "move": call.notation.format_move(chosen.mv()),
        "guessed": chosen.source().is_none(),
    }))
}

/// The statistics of the tables on disk. One damaged table does not hide the others.
fn stats(call: &Call) -> Result<Json> {
    let rules = call.rules;
    let (folder, present) = call.backend.inventory(rules)?;
    let (mut tables, mut problems) = (Vec::new(), Vec::new());
    for table in present {
        match TableStats::read(rules, &folder, table) {
            Ok(stats) => tables.push(stats.json()),
            Err(error) => problems.push(call.problem(&error)),
        }
    }
    // No search crosses a placing phase in which men may slide.
    let lack = if rules.moves_while_placing() {
        missing
    } else {
        missing_endgames
    };
    let first =
        TableId::of(&Position::start(rules)).filter(|_| tables.is_empty() && problems.is_empty());
    Ok(json!({
        "database": call.backend.contents(),
        "advice": first.map(|table| call.problem(&lack(rules, table))),
        "tables": tables,
        "problems": problems,
    }))
}
