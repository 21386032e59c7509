//! The scoreboard, for people and as JSON.

use std::io::{self, Write};

use molkky::{Game, Played, Rules, Side, Standing, Throw, Turn};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

/// A throw, and the board that it left.
pub fn throw(out: &mut impl Write, game: &Game, played: Played) -> io::Result<()> {
    let (number, who) = (game.history().len(), thrower(game, played.turn));
    write!(out, "\nThrow {number}, {who}: {}", played.throw)?;
    match played.throw.points() {
        0 => writeln!(out)?,
        points if played.overshot => writeln!(out, " (+{points}, over 50: back to 25)")?,
        points => writeln!(out, " (+{points})")?,
    }
    board(out, game)
}

/// The scores, then the winner or the call for the next throw.
pub fn board(out: &mut impl Write, game: &Game) -> io::Result<()> {
    let widths = game.sides().iter().map(|side| side.name().width());
    let column = widths.fold(0, usize::max);
    for (name, standing) in rows(game) {
        let padding = " ".repeat(column - name.width());
        let note = match standing.misses() {
            _ if standing.is_out() => "  out",
            1 if game.rules() == Rules::Molkky => "  1 miss",
            2 if game.rules() == Rules::Molkky => "  2 misses",
            _ => "",
        };
        writeln!(out, "  {name}{padding} {:3}{note}", standing.score())?;
    }
    if let Some(winner) = game.winner() {
        writeln!(out, "Winner: {}", winner.name())?;
    }
    game.turn().map_or(Ok(()), |turn| call(out, game, turn))
}

fn call(out: &mut impl Write, game: &Game, turn: Turn) -> io::Result<()> {
    let previous_round = game.history().last().map(|last| last.turn.extra_round);
    if game.rules() == Rules::Molkkout && previous_round != Some(turn.extra_round) {
        if turn.extra_round > 0 {
            writeln!(out, "Level: extra throws, round {}", turn.extra_round)?;
        }
        let turns = game.rest_of_round().into_iter();
        let order: Vec<String> = turns.map(|turn| thrower(game, turn)).collect();
        writeln!(out, "Order: {}", order.join(", "))?;
    }
    let extra = if turn.extra_round > 0 {
        ", extra throw"
    } else {
        ""
    };
    writeln!(out, "Next: {}{extra}", thrower(game, turn))?;
    if let Some(throws) = winning_throws(game) {
        writeln!(out, "To win: {throws}")?;
    }
    Ok(())
}

/// `Ann`, or `Bo (Reds)` for a member of a team.
pub fn thrower(game: &Game, turn: Turn) -> String {
    match names(game, turn) {
        (side, player) if side == player => player.into(),
        (side, player) => format!("{player} ({side})"),
    }
}

fn winning_throws(game: &Game) -> Option<String> {
    if game.would_win(0) {
        return Some("any throw, even a miss".into());
    }
    let pins = game.rules().pins();
    let wins = |points: &u8| game.would_win((*points).into());
    let alone = either(pins.iter().copied().filter(wins))?;
    // A count of pins is never worth more than the highest pin, so it cannot be the only way.
    Some(match either((2..=pins.len() as u8).filter(wins)) {
        Some(counts) => format!("pin {alone} alone, or any {counts} pins"),
        None => format!("pin {alone} alone"),
    })
}

/// `8`, `8 or 10`, `8, 10 or 12`.
fn either(numbers: impl Iterator<Item = u8>) -> Option<String> {
    let words: Vec<String> = numbers.map(|number| number.to_string()).collect();
    Some(match words.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} or {last}", others.join(", ")),
    })
}

/// A throw from the given line of a sheet, and the board that it left.
pub fn json(game: &Game, line: usize, played: Played) -> Value {
    let by_side = |field: fn(Standing) -> u32| -> Value {
        rows(game).map(|(name, row)| (name, field(row))).collect()
    };
    let out = rows(game).filter_map(|(name, row)| row.is_out().then_some(name));
    let next = game.turn().map(|turn| {
        let (side, player) = names(game, turn);
        json!({"side": side, "player": player, "extra_round": turn.extra_round})
    });
    let (side, player) = names(game, played.turn);
    json!({
        "throw": game.history().len(),
        "line": line,
        "side": side,
        "player": player,
        "extra_round": played.turn.extra_round,
        "pins": played.throw.pins().collect::<Value>(),
        "fault": played.throw == Throw::FAULT,
        "points": played.throw.points(),
        "scores": by_side(Standing::score),
        "misses": by_side(Standing::misses),
        "out": out.collect::<Value>(),
        "next": next,
        "winner": game.winner().map(Side::name),
    })
}

fn rows(game: &Game) -> impl Iterator<Item = (&str, Standing)> {
    let names = game.sides().iter().map(Side::name);
    names.zip(game.standings().iter().copied())
}

fn names(game: &Game, turn: Turn) -> (&str, &str) {
    let side = &game.sides()[turn.side];
    (side.name(), &side.players()[turn.player])
}
