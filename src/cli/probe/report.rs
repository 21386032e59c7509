//! A position's answer, as JSON and for people.

use serde_json::{Value as Json, json};

use crate::cli::context::Context;
use crate::cli::failure::Done;
use crate::cli::output::{Output, counted};
use crate::play::drawing::{Ranking, Share};
use crate::{Answer, Move, Notation, Outcome, Position, Result, Side, Source, Tablebase, Value};

const NO_DEPTH: &str = "Some depths are unknown, as a .depth file is missing; without them a \
                        winning move need not make progress.";

/// The object that `probe --json` prints.
pub fn answer_json(tablebase: &Tablebase, position: &Position, notation: Notation) -> Result<Json> {
    let answer = tablebase.best_moves(position)?;
    Ok(Report::with_shares(tablebase, position, &answer)?.json(notation))
}

/// `White wins in 13 plies`, `Black wins` or `Draw`, for a value from the side of `turn`.
pub fn verdict(turn: Side, value: Value) -> String {
    let winner = match value.outcome() {
        Outcome::Win => turn,
        Outcome::Loss => !turn,
        Outcome::Draw => return "Draw".into(),
    };
    match value.plies() {
        None => format!("{winner} wins"),
        Some(0) => format!("{winner} has won"),
        Some(plies) => format!("{winner} wins in {}", counted(plies.into(), "ply", "plies")),
    }
}

/// What is printed for one position.
pub struct Report {
    /// The position.
    pub position: Position,
    /// Its value for the side to move.
    pub value: Value,
    /// Where that came from.
    pub source: Source,
    /// Its moves, best first, unless they were left out.
    pub moves: Option<Vec<(Move, Value)>>,
    /// For the first of those moves, if they draw: how many of the replies lose.
    pub shares: Vec<Share>,
}

impl Report {
    /// A position with all its moves.
    pub fn new(position: &Position, answer: &Answer) -> Report {
        Report {
            moves: Some(answer.moves().to_vec()),
            ..Report::without_moves(position, answer.value(), answer.source())
        }
    }

    /// A position with all its moves, the drawing ones by their share of losing replies.
    pub fn with_shares(
        tablebase: &Tablebase,
        position: &Position,
        answer: &Answer,
    ) -> Result<Report> {
        let Ranking { moves, shares } = Ranking::of(tablebase, position, answer)?;
        Ok(Report {
            moves: Some(moves),
            shares,
            ..Report::without_moves(position, answer.value(), answer.source())
        })
    }

    /// A position with only its value.
    pub fn without_moves(position: &Position, value: Value, source: Source) -> Report {
        Report {
            position: *position,
            value,
            source,
            moves: None,
            shares: Vec::new(),
        }
    }

    /// The object that `probe --json` prints.
    pub fn json(&self, notation: Notation) -> Json {
        let mut object = json!({
            "rules": self.position.rules().rule_set().name(),
            "position": notation.format_position(&self.position),
            "source": self.source.name(),
            "outcome": self.value.outcome().name(),
            "plies": self.value.plies(),
        });
        if let Some(moves) = &self.moves {
            let describe = |&(mv, value): &(Move, Value)| {
                json!({
                    "move": notation.format_move(mv),
                    "outcome": value.outcome().name(),
                    "plies": value.plies(),
                })
            };
            object["moves"] = moves.iter().map(describe).collect();
            for (index, share) in self.shares.iter().enumerate() {
                object["moves"][index]["losing_share"] = share.fraction().into();
            }
        }
        object["fen"] = self.position.fen().into();
        object
    }

    /// Prints the JSON object, or the board, the value and the moves.
    pub fn print(&self, context: &Context, out: &mut Output) -> Done {
        let notation = context.notation;
        if context.json {
            return out.json(&self.json(notation));
        }
        self.print_summary(&self.position.diagram(notation), notation, out)?;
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
            writeln!(out, "{position}  # {verdict} ({rules}, {source})")
        }
    }

    /// Prints the game, a drawing of the board, the position as text, and its value.
    pub fn print_summary(&self, board: &str, notation: Notation, out: &mut Output) -> Done {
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
        };
        writeln!(out, "{} ({source}).", verdict(position.turn(), self.value))?;
        let lacks_depth =
            |value: Value| value.outcome() != Outcome::Draw && value.plies().is_none();
        let mut moves = self.moves.iter().flatten();
        if lacks_depth(self.value) || moves.any(|&(_, value)| lacks_depth(value)) {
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
        writeln!(out, "\n{turn}'s moves, best first, with plies to the end:")?;
        out.columns(&rows, usize::MAX)
    }
}

/// Whose turn it is, with the hands and bans; or why the game is over.
fn situation(position: &Position, notation: Notation) -> String {
    let turn = position.turn();
    if position.game_over().is_some() {
        let cause = match (position.empty(), position.total_men(turn)) {
            (0, _) => "the board is full".into(),
            (_, ..3) => format!("{turn} has fewer than three men"),
            _ => format!("{turn} has no legal move"),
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
    for side in Side::BOTH {
        if let Some(ban) = position.ban(side) {
            let ban = notation.format_move(ban);
            text += &format!(" {side} may not close a mill with {ban} on its next turn.");
        }
    }
    text
}
