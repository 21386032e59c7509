//! Printing the analysis of one game, for people or as JSON.

use serde_json::json;

use super::advice::{advice, list_plies};
use crate::cli::context::Context;
use crate::cli::failure::Done;
use crate::cli::output::{Output, counted, note};
use crate::game::printable;
use crate::record::Game;
use crate::study::analysis::{Mistake, Verdict};
use crate::study::annotate::{SANMILL_ONLY, some_moves, worth_saying};
use crate::study::draw_rules::DrawRemark;
use crate::{Move, Outcome, Position, Side, Value};

const UNKNOWN: &str = "unknown";
/// The least width of a column of values, which holds any depth.
const VALUE_WIDTH: usize = 11;

pub(super) struct Report<'a> {
    context: &'a Context,
    game: &'a Game,
    number: usize,
}

fn shown(value: Option<Value>) -> String {
    value.map_or(UNKNOWN.into(), |value| value.to_string())
}

fn row(out: &mut Output, width: usize, [ply, side, mv, before, after, best]: [&str; 6]) -> Done {
    let row = format!("{ply:>4}  {side:5}  {mv:10}  {before:width$}  {after:width$}  {best}");
    writeln!(out, "{}", row.trim_end())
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
        Ok(())
    }

    /// Prints the plies that were judged, which are the game's first.
    pub fn plies(&self, out: &mut Output, judged: &[(Verdict, Vec<DrawRemark>)]) -> Done {
        let values = judged
            .iter()
            .flat_map(|(verdict, _)| [verdict.before, verdict.after]);
        let width = values
            .map(|value| shown(value).len())
            .fold(VALUE_WIDTH, usize::max);
        if self.is_shown_as_text() {
            row(
                out,
                width,
                ["ply", "side", "move", "before", "after", "best"],
            )?;
        }
        (0..judged.len()).try_for_each(|index| self.ply(out, width, judged, index))
    }

    fn ply(
        &self,
        out: &mut Output,
        width: usize,
        judged: &[(Verdict, Vec<DrawRemark>)],
        index: usize,
    ) -> Done {
        let ((verdict, on_draws), earlier) = (&judged[index], &judged[..index]);
        let (number, ply) = (index + 1, &self.game.plies[index]);
        let notation = self.context.notation;
        let (mv, side) = (notation.format_move(ply.mv), ply.before.turn().to_string());
        let mistake = verdict.mistake();
        if self.context.json {
            let value = |value: Option<Value>, quiet: Option<u16>| {
                let outcome = value.map_or(UNKNOWN, |value| value.outcome().name());
                json!({"outcome": outcome, "plies": value.and_then(Value::plies), "quiet": quiet})
            };
            let quiet_of_played = |value: Value| match ply.after.capture_pending() {
                true => value.quiet_of(&ply.after),
                false => value.quiet_of_move(ply.mv),
            };
            let best = verdict.best.iter().map(|&mv| notation.format_move(mv));
            let mut line = json!({
                "ply": number,
                "move": mv,
                "before": value(verdict.before, verdict.before.and_then(|v| v.quiet_of(&ply.before))),
                "after": value(verdict.after, verdict.after.and_then(quiet_of_played)),
                "best": best.collect::<Vec<_>>(),
                "game": self.number,
                "side": side.to_ascii_lowercase(),
                "position": notation.format_position(&ply.before),
                "mistake": mistake.map(Mistake::name),
            });
            if !on_draws.is_empty() {
                line["remarks"] = on_draws.iter().map(|remark| remark.name()).collect();
            }
            if ply.sanmill_only {
                line["flag"] = json!(SANMILL_ONLY);
            }
            return out.json(&line);
        }
        let [before, after] = [verdict.before, verdict.after].map(shown);
        let mut best = some_moves(&verdict.best, notation);
        let remarks = [
            mistake.map(|mistake| format!("threw away a {}", mistake.thrown_away())),
            ply.sanmill_only.then(|| SANMILL_ONLY.into()),
            (ply.after.capture_pending()).then(|| "the record ends before its capture".into()),
        ];
        let on_draws = worth_saying(on_draws, earlier.last().map_or(&[], |(_, remarks)| remarks));
        for remark in remarks
            .into_iter()
            .flatten()
            .chain(on_draws.map(String::from))
        {
            best += &format!("  ({remark})");
        }
        let marked = mv + mistake.map_or("", Mistake::mark);
        let number = number.to_string();
        row(
            out,
            width,
            [&number, &side, &marked, &before, &after, best.trim_start()],
        )
    }

    pub fn summary(&self, out: &mut Output, verdicts: &[&Verdict]) -> Done {
        if !self.is_shown_as_text() {
            self.note_advice(verdicts);
            return Ok(());
        }
        for side in Side::BOTH {
            writeln!(out, "{side}: {}", self.record_of(side, verdicts))?;
        }
        let is_bare =
            |value: Value| value != Value::DRAW && value.plies().or(value.quiet()).is_none();
        let mut plies = self.game.plies.iter().zip(verdicts);
        // A placement makes progress by itself.
        if plies.any(|(ply, v)| {
            v.before.is_some_and(is_bare) && ply.before.legal_moves().any(Move::is_quiet)
        }) && !self.context.is_compact(self.game.plies[0].before.rules())
        {
            writeln!(
                out,
                "A file of distances is missing, so a winning move need not make progress."
            )?;
        }
        let mut advice = advice(self.context, self.game, verdicts).into_iter();
        advice.try_for_each(|line| writeln!(out, "{line}"))
    }

    /// Where stdout is not for people, the commands that build what is missing go to stderr.
    pub fn note_advice(&self, verdicts: &[&Verdict]) {
        for line in advice(self.context, self.game, verdicts) {
            note(format_args!("game {}: {line}", self.number));
        }
    }

    fn record_of(&self, side: Side, verdicts: &[&Verdict]) -> String {
        let plies = (1..).zip(self.game.plies.iter().zip(verdicts));
        let own: Vec<(usize, &Verdict)> = plies
            .filter(|(_, (ply, _))| ply.before.turn() == side)
            .map(|(number, (_, verdict))| (number, *verdict))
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
}
