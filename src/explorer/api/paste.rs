//! Whatever is pasted into the page: a position, a FEN or a record of games.

use serde_json::{Value as Json, json};

use super::branches::branches;
use super::call::Call;
use super::parts::{Stop, comments, rules_json};
use crate::record::{Game, Record};
use crate::{Error, Notation, Position, Result, Side};

/// The most games of one record that the page offers.
const MAX_GAMES: usize = 1000;
/// The most plies of one game that it shows.
const MAX_PLIES: usize = 2000;
/// The most characters of a name in a game's title.
const MAX_NAME: usize = 60;

/// A pasted text as a list of positions. A position is a game without a title.
pub fn read(call: &Call) -> Result<Json> {
    let record = Record::decode(call.body)?;
    let games = || record.games(call.notation, |tagged| Ok(tagged.unwrap_or(call.rules)));
    // A position may be followed by moves, and is then a game.
    let first = || {
        games()
            .next()
            .filter(|game| follows_a_position(game, record.text()))
    };
    match as_position(record.text()) {
        Ok(None) => {}
        Ok(Some(text)) => match call.notation.parse_position(call.rules, &text) {
            Ok(position) => return Ok(lone(&position)),
            Err(_) if first().is_some() => {}
            Err(error) => return Err(error),
        },
        Err(_) if first().is_some_and(|game| !game.plies.is_empty()) => {}
        Err(error) => return Err(error),
    }
    let number = call.number("game", "a game's number")?.unwrap_or(0);
    let (mut titles, mut chosen, mut notes) = (Vec::new(), None, Vec::new());
    for game in games() {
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
    notes.extend(sanmill_note(&game, call.notation));
    // The page keeps the tags, to write them when the game is saved.
    if let (Some(result), None) = (game.result, game.tag("Result")) {
        game.tags.push(("Result".into(), result.into()));
    }
    let first = Stop::new(&game.start, None, comments(&game.introduction));
    let rest = game.plies.iter().map(Stop::after);
    let branches = branches(&game, call.notation, &mut notes);
    Ok(json!({
        "rules": rules_json(game.start.rules()),
        "titles": titles,
        "number": number,
        "tags": game.tags,
        "stops": Vec::from_iter([first].into_iter().chain(rest)),
        "branches": branches,
        "warnings": notes,
    }))
}

fn lone(position: &Position) -> Json {
    json!({
        "rules": rules_json(position.rules()),
        "titles": [],
        "number": 0,
        "tags": [],
        "stops": [Stop::new(position, None, String::new())],
        "branches": {},
        "warnings": [],
    })
}

/// Whether a text that is no position was read as one and moves, not as a list of placements.
fn follows_a_position(game: &Game, text: &str) -> bool {
    let says_start = (text.split_whitespace()).any(|word| word.eq_ignore_ascii_case("start"));
    match game.start == Position::start(game.start.rules()) {
        true => {
            !game.plies.is_empty()
                && (says_start || text.trim_start().starts_with("- -") || text.contains('/'))
        }
        false => !game.plies.is_empty() || game.fault.is_some(),
    }
}

fn is_turn(word: &str) -> bool {
    ["w", "b", "white", "black", "start"]
        .iter()
        .any(|turn| turn.eq_ignore_ascii_case(word))
}

fn cut_short(limit: usize, things: &str) -> String {
    format!("Only the first {limit} {things} are shown; `mlyn analyse` reads them all.")
}

/// The text without its `#` comments, if it is meant as a position, right or wrong.
fn as_position(text: &str) -> Result<Option<String>> {
    let names_turn = |line: &&str| line.split_whitespace().any(is_turn);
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

fn sanmill_note(game: &Game, notation: Notation) -> Option<String> {
    let index = game.plies.iter().position(|ply| ply.sanmill_only)?;
    let (ply, mv) = (index + 1, notation.format_move(game.plies[index].mv));
    Some(format!(
        "Ply {ply}, {mv}, breaks a no-return ban that only Sanmill lifts."
    ))
}
