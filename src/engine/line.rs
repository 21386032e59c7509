//! The game that `position` describes.

use super::command::split_at_word;
use crate::record::lift_for_sanmill;
use crate::{Move, Notation, Position, Rules};

/// A position and how play reached it.
pub(super) struct Line {
    pub position: Position,
    /// The position before each action. A capture is an action of its own.
    pub history: Vec<Position>,
    /// Whether it began from a FEN.
    pub is_set_up: bool,
    /// The last move, if it broke a ban that Sanmill lifts.
    pub sanmill_only: Option<Move>,
}

/// Why a command cannot be carried out.
pub(super) struct Refusal {
    /// What the strict policy calls it.
    pub code: &'static str,
    pub cause: String,
    /// What is done instead without the strict policy.
    pub sequel: &'static str,
    /// The move at fault, and its place in the list from 0.
    pub action: Option<(usize, String)>,
}

impl Refusal {
    pub fn new(code: &'static str, cause: impl ToString) -> Refusal {
        Refusal {
            code,
            cause: cause.to_string(),
            sequel: "",
            action: None,
        }
    }

    pub fn no_position() -> Refusal {
        let cause = "the last position was rejected; send another, or ucinewgame";
        Refusal::new("position_unavailable", cause)
    }
}

impl Line {
    pub fn start(rules: Rules) -> Line {
        Line {
            position: Position::start(rules),
            history: Vec::new(),
            is_set_up: false,
            sanmill_only: None,
        }
    }

    /// Reads `startpos` or `fen TEXT`.
    pub fn set_up(&mut self, start: &str, notation: Notation) -> Result<(), Refusal> {
        let refuse = |code, cause: String| Refusal {
            sequel: "; using the start position",
            ..Refusal::new(code, cause)
        };
        if start.eq_ignore_ascii_case("startpos") {
            return Ok(());
        }
        let Some(("", text)) = split_at_word(start, "fen") else {
            let cause = "write position startpos or position fen FEN, then any moves after moves";
            return Err(refuse("position_protocol_error", cause.into()));
        };
        let position = notation.parse_position(self.position.rules(), text);
        self.position = position.map_err(|e| refuse("position_invalid_fen", e.to_string()))?;
        self.is_set_up = true;
        Ok(())
    }

    /// Plays moves until one is malformed or illegal.
    pub fn play(&mut self, moves: &[String], notation: Notation) -> Result<(), Refusal> {
        for (index, token) in moves.iter().enumerate() {
            let refuse = |code, error: crate::Error| Refusal {
                sequel: "; ignoring it and the moves after it",
                action: Some((index, token.chars().take(40).collect())),
                ..Refusal::new(code, format!("action {}: {error}", index + 1))
            };
            let mv = notation.parse_move(token);
            let mv = mv.map_err(|error| refuse("position_history_truncated", error))?;
            let lifted = lift_for_sanmill(&self.position, mv);
            let next = lifted.unwrap_or(self.position).play_action(mv, notation);
            let next = next.map_err(|error| refuse("position_history_illegal_action", error))?;
            if mv.to().is_some() {
                self.sanmill_only = lifted.map(|_| mv);
            }
            self.history.push(self.position);
            self.position = next;
        }
        Ok(())
    }
}
