//! Printing the analysis of one game, for people or as JSON.

use serde_json::json;

use crate::cli::context::Context;
use crate::cli::failure::Done;
use crate::cli::output::{Output, counted, note};
use crate::index::TableId;
use crate::record::{Game, Ply};
use crate::study::analysis::{Mistake, Verdict};
use crate::study::annotate::{SANMILL_ONLY, some_moves};
use crate::{Outcome, Position, Side, Value};

const UNKNOWN: &str = "unknown";

pub(super) struct Report<'a> {
    context: &'a Context,
    game: &'a Game,
    number: usize,
}

/// A tag's value, without the characters that would steer a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn row(out: &mut Output, [ply, side, mv, before, after, best]: [&str; 6]) -> Done {
    let row = format!("{ply:>4}  {side:5}  {mv:10}  {before:11}  {after:11}  {best}");
    writeln!(out, "{}", row.trim_end())
}

/// `ply 3`, `plies 3, 8` or `plies 3, 8 to 40`.
fn list_plies(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    });
    let word = if numbers.len() == 1 { "ply" } else { "plies" };
    format!("{word} {}", runs.collect::<Vec<_>>().join(", "))
}

impl<'a> Report<'a> {
    pub fn new(context: &'a Context, game: &'a Game, number: usize) -> Report<'a> {
        Report {
            context,
            game,
            number,
        }
    }

    fn is_shown_as_text(&self) -> bool {
        !self.context.json && (self.game.fault.is_none() || !self.game.plies.is_empty())
    }

    pub fn heading(&self, out: &mut Output) -> Done {
        if !self.is_shown_as_text() {
            return Ok(());
        }
        let (game, number) = (self.game, self.number);
        let mut parts = vec![game.start.rules().to_string()];
        let players = Side::BOTH.map(|side| game.player(side));
        if players != [None; 2] {
            parts.push(
                players
                    .map(|name| printable(name.unwrap_or("?")))
                    .join(" against "),
            );
        }
        let result = game.result.or(game.tag("Result"));
        parts.extend(result.filter(|&result| result != "*").map(printable));
        let gap = if number > 1 { "\n" } else { "" };
        writeln!(out, "{gap}Game {number}: {}", parts.join(", "))?;
        if game.start != Position::start(game.start.rules()) {
            writeln!(
                out,
                "From {}",
                self.context.notation.format_position(&game.start)
            )?;
        }
        row(out, ["ply", "side", "move", "before", "after", "best"])
    }

    pub fn ply(&self, out: &mut Output, number: usize, ply: &Ply, verdict: &Verdict) -> Done {
        let notation = self.context.notation;
        let (mv, side) = (notation.format_move(ply.mv), ply.before.turn().to_string());
        let mistake = verdict.mistake();
        if self.context.json {
            let value = |value: Option<Value>| {
                let outcome = value.map_or(UNKNOWN, |value| value.outcome().name());
                json!({"outcome": outcome, "plies": value.and_then(Value::plies)})
            };
            let best = verdict.best.iter().map(|&mv| notation.format_move(mv));
            let mut line = json!({
                "ply": number,
                "move": mv,
                "before": value(verdict.before),
                "after": value(verdict.after),
                "best": best.collect::<Vec<_>>(),
                "game": self.number,
                "side": side.to_ascii_lowercase(),
                "position": notation.format_position(&ply.before),
                "mistake": mistake.map(Mistake::name),
            });
            if ply.sanmill_only {
                line["flag"] = json!(SANMILL_ONLY);
            }
            return out.json(&line);
        }
        let [before, after] = [verdict.before, verdict.after]
            .map(|value| value.map_or(UNKNOWN.into(), |value| value.to_string()));
        let mut best = some_moves(&verdict.best, notation);
        let remarks = [
            mistake.map(|mistake| format!("threw away a {}", mistake.thrown_away())),
            ply.sanmill_only.then(|| SANMILL_ONLY.into()),
            (ply.after.capture_pending()).then(|| "the record ends before its capture".into()),
        ];
        for remark in remarks.into_iter().flatten() {
            best += &format!("  ({remark})");
        }
        let marked = mv + mistake.map_or("", Mistake::mark);
        let number = number.to_string();
        row(
            out,
            [&number, &side, &marked, &before, &after, best.trim_start()],
        )
    }

    pub fn summary(&self, out: &mut Output, verdicts: &[Verdict]) -> Done {
        if !self.is_shown_as_text() {
            self.note_unknown(verdicts);
            return Ok(());
        }
        for side in Side::BOTH {
            writeln!(out, "{side}: {}", self.record_of(side, verdicts))?;
        }
        let values = verdicts.iter().flat_map(|v| [v.before, v.after]).flatten();
        if (values.filter(|&value| value != Value::DRAW)).any(|value| value.plies().is_none()) {
            writeln!(
                out,
                "A .depth file is missing, so a winning move need not make progress."
            )?;
        }
        let mut advice = self.advice(verdicts).into_iter();
        advice.try_for_each(|line| writeln!(out, "{line}"))
    }

    /// Where stdout is not for people, the commands that build what is missing go to stderr.
    pub fn note_unknown(&self, verdicts: &[Verdict]) {
        for line in self.advice(verdicts) {
            note(format_args!("game {}: {line}", self.number));
        }
    }

    fn record_of(&self, side: Side, verdicts: &[Verdict]) -> String {
        let plies = (1..).zip(self.game.plies.iter().zip(verdicts));
        let own: Vec<(usize, &Verdict)> = plies
            .filter(|(_, (ply, _))| ply.before.turn() == side)
            .map(|(number, (_, verdict))| (number, verdict))
            .collect();
        let unknown = own.iter().filter(|(_, v)| !v.is_known()).count();
        let mut parts = Vec::new();
        for (outcome, many) in [(Outcome::Win, "wins"), (Outcome::Draw, "draws")] {
            let lost = |verdict: &Verdict| verdict.mistake().map(Mistake::thrown_away);
            let numbers = own.iter().filter(|(_, v)| lost(v) == Some(outcome));
            let numbers: Vec<usize> = numbers.map(|&(number, _)| number).collect();
            if !numbers.is_empty() {
                let count = counted(numbers.len() as u64, outcome.name(), many);
                parts.push(format!("threw away {count} ({})", list_plies(&numbers)));
            }
        }
        if parts.is_empty() && unknown < own.len() {
            let known = if unknown > 0 { "known " } else { "" };
            parts.push(format!("no {known}mistake"));
        }
        parts.extend((unknown > 0).then(|| format!("{unknown} unknown")));
        parts.insert(0, counted(own.len() as u64, "ply", "plies"));
        parts.join(", ")
    }

    /// Which plies are unknown, and how to build their tables: all, or only the cheaper endgame.
    fn advice(&self, verdicts: &[Verdict]) -> Vec<String> {
        let numbered = (1..).zip(verdicts);
        let unknown = numbered.filter(|(_, verdict)| verdict.missing.is_some());
        let unknown: Vec<usize> = unknown.map(|(number, _)| number).collect();
        // A table needs those of all later plies, so one command builds the rest of the game.
        let build_from = |number: usize| {
            let position = &self.game.plies[number - 1].before;
            let table = TableId::of(position).map_or("--all".into(), |id| format!("--table {id}"));
            let command = format!("mlyn generate {} {table}", position.rules().options());
            self.context.with_db_option(&command)
        };
        let Some(&first) = unknown.first() else {
            return Vec::new();
        };
        let mut advice = vec![format!(
            "The book and the tables do not cover {}; build the rest with `{}`",
            list_plies(&unknown),
            build_from(first)
        )];
        let is_endgame = |number: &&usize| {
            let position = &self.game.plies[**number - 1].before;
            Side::BOTH.map(|side| position.hand(side)) == [0; 2]
        };
        if let Some(&endgame) = unknown.iter().find(is_endgame).filter(|&&ply| ply != first) {
            let command = build_from(endgame);
            advice.push(format!(
                "For the plies from {endgame} on, `{command}` is enough"
            ));
        }
        advice
    }
}
