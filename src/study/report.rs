//! A position's answer, and its JSON.

use serde_json::{Value as Json, json};

use crate::play::drawing::{Ranking, Share};
use crate::{Answer, Move, Notation, Outcome, Position, Result, Side, Source, Tablebase, Value};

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
        Some(1) => format!("{winner} wins in 1 ply"),
        Some(plies) => format!("{winner} wins in {plies} plies"),
    }
}

/// What is said of one position.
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
}
