//! A position's answer, and its JSON.

use serde_json::{Value as Json, json};

use crate::play::drawing::{Ranking, Share};
use crate::{
    Answer, Error, Move, Notation, Outcome, Position, Result, Side, Source, Tablebase, Value,
};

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
        None => match value.quiet() {
            None | Some(0) => format!("{winner} wins"),
            Some(1) => format!("{winner} wins, with 1 quiet ply to come"),
            Some(quiet) => format!("{winner} wins, with {quiet} quiet plies to come"),
        },
        Some(0) => format!("{winner} has won"),
        Some(1) => format!("{winner} wins in 1 ply"),
        Some(plies) => format!("{winner} wins in {plies} plies"),
    }
}

/// The value that a position of this `value` has at a count of 0, if the count alone draws it.
pub fn spoilt(tablebase: &Tablebase, position: &Position, value: Value) -> Result<Option<Value>> {
    if value != Value::DRAW || position.count() == 0 {
        return Ok(None);
    }
    match tablebase.probe(&position.with_count(0)) {
        // A finished game has its value without any table.
        Err(Error::Missing { .. }) => Ok(None),
        fresh => Ok(Some(fresh?).filter(|&fresh| fresh != Value::DRAW)),
    }
}

/// Says that the count has spoilt a win, given the position's value at a count of 0.
pub fn spoilt_sentence(position: &Position, fresh: Value) -> String {
    let winner = if fresh.outcome() == Outcome::Win {
        position.turn()
    } else {
        !position.turn()
    };
    let left = u16::from(position.clock_limit().unwrap_or(0))
        .saturating_sub(position.count().saturating_add(1));
    let needs = fresh
        .quiet()
        .map_or("more".into(), |quiet| quiet.to_string());
    format!(
        "The count alone spoils {winner}'s win: of quiet plies it needs {needs}, and the clock leaves {left}."
    )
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
    /// If the count alone makes it a draw: its value at a count of 0.
    pub spoilt: Option<Value>,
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
            spoilt: spoilt(tablebase, position, answer.value())?,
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
            spoilt: None,
        }
    }

    /// This report, saying whether the count alone makes its position a draw.
    pub fn with_spoilt(mut self, tablebase: &Tablebase) -> Result<Report> {
        self.spoilt = spoilt(tablebase, &self.position, self.value)?;
        Ok(self)
    }

    /// The object that `probe --json` prints.
    pub fn json(&self, notation: Notation) -> Json {
        let mut object = json!({
            "rules": self.position.rules().rule_set().name(),
            "position": notation.format_position(&self.position),
            "source": self.source.name(),
            "outcome": self.value.outcome().name(),
            "plies": self.value.plies(),
            "quiet": self.value.quiet_of(&self.position),
        });
        if let Some(moves) = &self.moves {
            let describe = |&(mv, value): &(Move, Value)| {
                json!({
                    "move": notation.format_move(mv),
                    "outcome": value.outcome().name(),
                    "plies": value.plies(),
                    "quiet": value.quiet_of_move(mv),
                })
            };
            object["moves"] = moves.iter().map(describe).collect();
            for (index, share) in self.shares.iter().enumerate() {
                object["moves"][index]["losing_share"] = share.fraction().into();
            }
        }
        if let Some(fresh) = self.spoilt {
            object["spoilt"] = json!({"outcome": fresh.outcome().name(), "quiet": fresh.quiet()});
        }
        object["fen"] = self.position.fen().into();
        object
    }
}
