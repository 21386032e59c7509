//! A position's answer, printed.

use crate::cli::context::Context;
use crate::cli::failure::Done;
use crate::cli::output::Output;
use crate::study::report::{Report, spoilt_sentence, verdict};
use crate::{Ending, Move, Notation, Outcome, Position, Side, Source, Value};

const NO_DEPTH: &str = "Some depths are unknown, as a .depth or .quiet file is missing; without \
                        them a winning move need not make progress.";

impl Report {
    /// Prints the JSON object, or the board, the value and the moves.
    pub fn print(&self, context: &Context, out: &mut Output) -> Done {
        let notation = context.notation;
        if context.json {
            return out.json(&self.json(notation));
        }
        self.print_summary(&self.position.diagram(notation), context, out)?;
        let row = |&(mv, value): &(Move, Value)| vec![notation.format_move(mv), value.to_string()];
        let mut rows: Vec<_> = self.moves.iter().flatten().map(row).collect();
        for (row, share) in rows.iter_mut().zip(&self.shares) {
            row.push(share.to_string());
        }
        self.print_moves(rows, out)
    }

    /// Prints one answer of many: a single line if there are no moves to list.
    pub fn print_among_others(&self, context: &Context, out: &mut Output) -> Done {
        if context.json {
            self.print(context, out)
        } else if self.moves.is_some() {
            self.print(context, out).and_then(|()| writeln!(out))
        } else {
            let position = context.notation.format_position(&self.position);
            let verdict = verdict(self.position.turn(), self.value);
            let (rules, source) = (self.position.rules(), self.source);
            let spoilt = self.spoilt.map_or("", |_| ", by the count alone");
            writeln!(out, "{position}  # {verdict}{spoilt} ({rules}, {source})")
        }
    }

    /// Prints the game, a drawing of the board, the position as text, and its value.
    pub fn print_summary(&self, board: &str, context: &Context, out: &mut Output) -> Done {
        let notation = context.notation;
        let position = &self.position;
        let rules = position.rules();
        writeln!(out, "{rules}  [{}]\n\n{board}", rules.options())?;
        writeln!(out, "Position  {}", notation.format_position(position))?;
        writeln!(out, "FEN       {}\n", position.fen())?;
        writeln!(out, "{}", situation(position, notation))?;
        let source = match self.source {
            Source::Table => "from the tables",
            Source::Book => "from the opening book",
            Source::Rules => "by the rules",
            Source::Search => "by a search to the tables",
        };
        writeln!(out, "{} ({source}).", verdict(position.turn(), self.value))?;
        if let Some(fresh) = self.spoilt {
            writeln!(out, "{}", spoilt_sentence(position, fresh))?;
        }
        let lacks_depth = |value: Value| {
            value.outcome() != Outcome::Draw && value.plies().or(value.quiet()).is_none()
        };
        let mut moves = self.moves.iter().flatten();
        if (lacks_depth(self.value) || moves.any(|&(_, value)| lacks_depth(value)))
            && !context.is_compact(position.rules())
        {
            writeln!(out, "{NO_DEPTH}")?;
        }
        Ok(())
    }

    /// Prints a row for each move, or group of moves, under a heading.
    pub fn print_moves(&self, rows: Vec<Vec<String>>, out: &mut Output) -> Done {
        if rows.is_empty() {
            return Ok(());
        }
        let turn = self.position.turn();
        let values = || self.moves.iter().flatten().map(|&(_, value)| value);
        let figures = if values().any(|value| value.plies().is_none() && value.quiet() > Some(0)) {
            ", with the quiet plies before the next capture"
        } else if values().all(|value| value.plies().is_none())
            && values().any(|value| value.quiet().is_some())
        {
            ""
        } else {
            ", with plies to the end"
        };
        writeln!(out, "\n{turn}'s moves, best first{figures}:")?;
        out.columns(&rows, usize::MAX)
    }
}

/// Whose turn it is, with the hands and bans; or why the game is over.
fn situation(position: &Position, notation: Notation) -> String {
    let turn = position.turn();
    if let Some(ending) = position.ending() {
        let cause = match ending {
            Ending::FullBoard => "the board is full".into(),
            Ending::TooFewMen => format!("{turn} has fewer than three men"),
            Ending::Blocked => format!("{turn} has no legal move"),
            Ending::Clock => format!(
                "the clock has run out, after {} quiet plies",
                position.count()
            ),
        };
        return format!("The game is over: {cause}.");
    }
    let mut text = if position.capture_pending() {
        format!("{turn} has closed a mill and is to take a man.")
    } else {
        format!("{turn} to move.")
    };
    let [white, black] = Side::BOTH.map(|side| position.hand(side));
    if white + black > 0 {
        text += &format!(" In hand: White {white}, Black {black}.");
    }
    if let Some(limit) = position.clock_limit().filter(|_| position.count() > 0) {
        text += &format!(
            " The count of quiet plies is {}, and {limit} draws.",
            position.count()
        );
    }
    for side in Side::BOTH {
        if let Some(ban) = position.ban(side) {
            let ban = notation.format_move(ban);
            text += &format!(" {side} may not close a mill with {ban} on its next turn.");
        }
    }
    text
}
