//! The moves on the page, under other rules and as a record.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::call::Call;
use super::parts::{Stop, rules_json};
use crate::record::{Note, read_games};
use crate::{Error, Notation, Position, Result, Rules, Side, Value};

#[derive(Deserialize)]
struct Replay {
    stops: Vec<Stop>,
    /// The men that a side had under the old rules.
    men: u8,
}

#[derive(Deserialize)]
struct Export {
    stops: Vec<Stop>,
    tags: Vec<(String, String)>,
}

fn split(stops: &[Stop]) -> Result<(&Stop, &[Stop])> {
    stops
        .split_first()
        .ok_or_else(|| Error::Input("the game has no position".into()))
}

/// The same moves under the request's rules, or the reason why these do not allow them.
pub fn replay(call: &Call) -> Result<Json> {
    let Replay { stops, men } = call.json_body()?;
    let (first, rest) = split(&stops)?;
    let mut position = start_under(call.rules, &first.key, men)?;
    let mut replayed = vec![Stop::new(&position, None, first.comment.clone())];
    for (ply, stop) in (1..).zip(rest) {
        let mv = stop.mv()?;
        let refuse = |error| Error::Input(format!("at ply {ply}, {error}"));
        // Only a move that left its capture pending before may do so now.
        position = match stop.key.ends_with(" x") {
            true => position.play_action(mv, call.notation),
            false => position.play_in(mv, call.notation),
        }
        .map_err(refuse)?;
        replayed.push(Stop::new(&position, Some(mv), stop.comment.clone()));
    }
    Ok(json!({"rules": rules_json(call.rules), "stops": replayed}))
}

/// A game's first position. While men are being placed, each side keeps the number it has placed.
fn start_under(rules: Rules, key: &str, old_men: u8) -> Result<Position> {
    let old = Position::parse(rules.with_men(old_men)?, key)?;
    let mut builder = old.to_builder(rules);
    if Side::BOTH.iter().any(|&side| old.hand(side) > 0) {
        for side in Side::BOTH {
            let placed = old_men - old.hand(side);
            let too_many = || Error::Input(format!("{side} has placed {placed} men already"));
            builder = builder.hand(side, rules.men().checked_sub(placed).ok_or_else(too_many)?);
        }
    }
    builder.build()
}

/// The game as a record. It is in grid names, which `analyse` and Sanmill read unasked.
pub fn record(call: &Call) -> Result<Json> {
    let Export { stops, tags } = call.json_body()?;
    let (first, rest) = split(&stops)?;
    let mut text = format!("[FEN \"{}\"]\n", call.position_of(&first.key)?);
    for stop in rest {
        text += &format!("{} ", stop.mv()?);
    }
    let game = read_games(text.as_bytes(), call.rules, Notation::Grid)?.pop();
    let mut game = game.ok_or_else(|| Error::Input("the game has no moves".into()))?;
    if let Some(fault) = game.fault.take() {
        return Err(fault);
    }
    game.tags = tags;
    let note =
        |stop: &Stop| (!stop.comment.is_empty()).then(|| Note::Comment(stop.comment.clone()));
    game.introduction.extend(note(first));
    // A capture that was played apart has joined the move before it.
    let mut plies = 0_usize;
    for stop in rest {
        plies += usize::from(stop.mv()?.to().is_some() || plies == 0);
        if let Some(ply) = game.plies.get_mut(plies - 1) {
            ply.notes.extend(note(stop));
        }
    }
    let end = game.end();
    game.result = end.game_over().map(|value| match end.turn() {
        _ if value == Value::DRAW => "1/2-1/2",
        Side::White => "0-1",
        Side::Black => "1-0",
    });
    Ok(json!({"text": game.to_text(Notation::Grid)}))
}
