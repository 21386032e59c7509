//! Whatever is pasted into the page: a position, a FEN or a record of games.

use serde_json::{Value as Json, json};

use super::query::Query;
use super::view::{move_json, problem, rules_json, side_name, value_json};
use crate::explorer::database::Database;
use crate::record::{Game, Note, Record};
use crate::study::analysis::analyse;
use crate::{Error, Notation, Position, Result, Side, Value};

/// The most games of one record that the page offers.
const MAX_GAMES: usize = 1000;
/// The most plies of one game that it shows.
const MAX_PLIES: usize = 2000;
/// The most characters of a name in a game's title.
const MAX_NAME: usize = 60;

/// A pasted text as a list of positions with their values. A position is a game without a title.
pub fn read(database: &Database, query: &Query, body: &[u8]) -> Result<Json> {
    let record = Record::decode(body)?;
    if let Some(text) = as_position(record.text())? {
        let position = query.notation.parse_position(query.rules, &text)?;
        return Ok(json!({
            "rules": rules_json(query.rules),
            "titles": [],
            "number": 0,
            "stops": [stop(&position, None, &[], query.notation)],
            "problems": [],
        }));
    }
    let number = query.number("game", "a game's number")?.unwrap_or(0);
    let (mut titles, mut chosen, mut notes) = (Vec::new(), None, Vec::new());
    for game in record.games(query.notation, |tagged| Ok(tagged.unwrap_or(query.rules))) {
        if titles.len() == MAX_GAMES {
            notes.push(cut_short(MAX_GAMES, "games"));
            break;
        }
        titles.push(title(&game));
        if titles.len() - 1 == number {
            chosen = Some(game);
        }
    }
    let mut game = chosen.ok_or_else(|| {
        Error::Input(match titles.len() {
            0 => "there is no position or game in this text".into(),
            count => format!("game: the record has {count}, numbered from 0"),
        })
    })?;
    if let Some(fault) = game.fault.take() {
        if game.plies.is_empty() && titles.len() == 1 {
            return Err(fault);
        }
        notes.push(fault.to_string());
    }
    if game.plies.len() > MAX_PLIES {
        game.plies.truncate(MAX_PLIES);
        notes.push(cut_short(MAX_PLIES, "plies"));
    }
    notes.append(&mut game.warnings);
    let mut problems: Vec<Json> = (notes.into_iter())
        .map(|note| problem(database, &Error::Input(note)))
        .collect();
    let stops = stops(database, &game, query.notation, &mut problems)?;
    Ok(json!({
        "rules": rules_json(game.start.rules()),
        "titles": titles,
        "number": number,
        "stops": stops,
        "problems": problems,
    }))
}

fn cut_short(limit: usize, things: &str) -> String {
    format!("Only the first {limit} {things} are shown; `mlyn analyse` reads them all.")
}

/// The text without its `#` comments, if it is meant as a position, right or wrong.
fn as_position(text: &str) -> Result<Option<String>> {
    let names_turn = |line: &&str| {
        let words = ["w", "b", "white", "black", "start"];
        (line.split_whitespace()).any(|word| words.iter().any(|w| w.eq_ignore_ascii_case(word)))
    };
    let lines: Vec<&str> = (text.lines())
        .map(|line| line.split_once('#').map_or(line, |(before, _)| before))
        .collect();
    let text = lines.join(" ");
    if text.contains(['[', '{', ';', '%', '.']) {
        return Ok(None);
    }
    // Without its turn, a position would pass for a list of placements.
    let is_list = |word: &str| word.trim_matches(',').contains(',');
    let two_lists = text.split_whitespace().map(is_list).eq([true, true]);
    match lines.into_iter().filter(names_turn).count() {
        0 if !two_lists => Ok(None),
        0 | 1 => Ok(Some(text)),
        count => Err(Error::Input(format!(
            "these are {count} positions; paste one, or give them all to `mlyn probe --file`"
        ))),
    }
}

fn title(game: &Game) -> String {
    let name = |side: Side| match game.player(side) {
        Some(name) => name.chars().take(MAX_NAME).collect(),
        None => side.to_string(),
    };
    let result = game.result.or(game.tag("Result"));
    let result = result.filter(|result| ["1-0", "0-1", "1/2-1/2"].contains(result));
    let result = result.map_or(String::new(), |result| format!(", {result}"));
    format!("{} – {}{result}", name(Side::White), name(Side::Black))
}

fn stops(
    database: &Database,
    game: &Game,
    notation: Notation,
    problems: &mut Vec<Json>,
) -> Result<Vec<Json>> {
    let tablebase = database.tablebase(game.start.rules())?;
    let verdicts = analyse(&tablebase, game)?;
    let value = |position| tablebase.probe(position).ok();
    let mut stops = vec![stop(
        &game.start,
        value(&game.start),
        &game.introduction,
        notation,
    )];
    for (ply, verdict) in game.plies.iter().zip(&verdicts) {
        let mut next = stop(&ply.after, value(&ply.after), &ply.notes, notation);
        next["played"] = move_json(ply.mv, &ply.after, verdict, notation);
        next["best"] = (verdict.best.iter().map(|&mv| notation.format_move(mv))).collect();
        stops.push(next);
    }
    if let Some(index) = game.plies.iter().position(|ply| ply.sanmill_only) {
        let (ply, mv) = (index + 1, notation.format_move(game.plies[index].mv));
        let note = format!("Ply {ply}, {mv}, breaks a no-return ban that only Sanmill lifts.");
        problems.push(problem(database, &Error::Input(note)));
    }
    let missing = verdicts.iter().find_map(|verdict| verdict.missing.as_ref());
    problems.extend(missing.map(|error| problem(database, error)));
    Ok(stops)
}

fn stop(position: &Position, value: Option<Value>, notes: &[Note], notation: Notation) -> Json {
    let comments = notes.iter().filter_map(|note| match note {
        Note::Comment(text) => Some(text.as_str()),
        _ => None,
    });
    json!({
        "position": notation.format_position(position),
        "turn": side_name(position.turn()),
        "value": value_json(value),
        "played": null,
        "best": [],
        "comment": comments.collect::<Vec<_>>().join(" "),
    })
}
