//! The game that `position` describes.

use super::actions::read_action;
use super::options::EngineOptions;
use super::rejection::Rejection;
use super::request::split_at_word;
use crate::game::FenNotes;
use crate::{Ending, Error, Move, Notation, Position, Rules, Side, Value};

/// A position and how play reached it.
#[derive(Clone)]
pub(super) struct GameSoFar {
    pub position: Position,
    /// What its FEN says beyond the position.
    pub notes: FenNotes,
    /// Each action, with the position before it. A capture is an action of its own.
    pub actions: Vec<(Position, Move)>,
    /// Whether it began from a FEN.
    pub is_set_up: bool,
    /// The last move, if it broke a ban that Sanmill lifts.
    pub sanmill_only: Option<Move>,
    grounds_men_while_placing: bool,
    /// The rules that a set-up position is read under. They may have a clock that ends no game.
    exact_rules: Rules,
}

impl GameSoFar {
    pub fn start(options: &EngineOptions) -> GameSoFar {
        let position = Position::start(options.rules());
        GameSoFar {
            position,
            notes: FenNotes::of(&position),
            actions: Vec::new(),
            is_set_up: false,
            sanmill_only: None,
            grounds_men_while_placing: options.grounds_men_while_placing(),
            exact_rules: options.exact_rules(),
        }
    }

    /// Reads `startpos` or `fen TEXT`.
    pub fn set_up(&mut self, start: &str, notation: Notation) -> Result<(), Rejection> {
        let reject = |code, cause: String| Rejection {
            sequel: "; using the start position",
            ..Rejection::new(code, cause)
        };
        if start.eq_ignore_ascii_case("startpos") {
            return Ok(());
        }
        let Some(("", text)) = split_at_word(start, "fen") else {
            let cause = "write position startpos or position fen FEN, then any moves after moves";
            return Err(reject("invalid_position_command", cause.into()));
        };
        let read = (notation.parse_position_with_notes(self.exact_rules, text)).and_then(
            |(position, notes)| Ok((position.to_builder(self.position.rules()).build()?, notes)),
        );
        (self.position, self.notes) = read.map_err(|e| reject("invalid_fen", e.to_string()))?;
        self.is_set_up = true;
        Ok(())
    }

    /// Plays moves until one is malformed or illegal.
    pub fn play(&mut self, tokens: &[String], notation: Notation) -> Result<(), Rejection> {
        for (index, token) in tokens.iter().enumerate() {
            let reject = |code, error: Error| Rejection {
                sequel: "; ignoring it and the moves after it",
                action: Some((index, token.chars().take(40).collect())),
                ..Rejection::new(code, format!("action {}: {error}", index + 1))
            };
            let mv = read_action(token, notation);
            let mv = mv.map_err(|error| reject("position_history_truncated", error))?;
            let played = self.play_move(mv, notation);
            played.map_err(|error| reject("position_history_illegal_action", error))?;
        }
        Ok(())
    }

    /// Plays an action or a whole move, or changes nothing.
    pub fn play_move(&mut self, mv: Move, notation: Notation) -> crate::Result<()> {
        if self.is_drawn_by_its_fen() {
            let mv = notation.format_move(mv);
            return Err(Error::Input(format!("{mv} is illegal: the game is over")));
        }
        let lifted = self.lifted_for(mv);
        let mut position = lifted.unwrap_or(self.position);
        position.play_action(mv, notation)?;
        if mv.to().is_some() {
            self.sanmill_only = lifted.map(|_| mv);
        }
        let actions = [mv.without_capture(), mv.capture().map(Move::take)];
        for action in actions.into_iter().flatten() {
            let after = position.play_action(action, notation)?;
            self.notes.record(&position, action, &after);
            self.actions.push((position, action));
            position = after;
        }
        self.position = position;
        Ok(())
    }

    /// The position without the mover's ban, if that forbids `mv` and Sanmill would have lifted it.
    fn lifted_for(&self, mv: Move) -> Option<Position> {
        let position = &self.position;
        let is_banned = position.ban(position.turn()) == mv.without_capture();
        (is_banned && position.sanmill_lifts_ban() && position.ban_can_bite(position.turn()))
            .then(|| position.without_ban(position.turn()))
    }

    /// Whether the FEN called the game over, though the rules would play on.
    pub fn is_drawn_by_its_fen(&self) -> bool {
        self.notes.is_over && self.position.ending().is_none()
    }

    /// The value for the side to move, if the game has ended.
    pub fn result(&self) -> Option<Value> {
        (self.position.game_over()).or(self.notes.is_over.then_some(Value::DRAW))
    }

    /// The side that Sanmill names: none at the end, unless a side is blocked.
    pub fn side_to_act(&self) -> Option<Side> {
        let is_named = self.result().is_none() || self.position.ending() == Some(Ending::Blocked);
        is_named.then_some(self.position.turn())
    }

    pub fn fen(&self) -> String {
        let named = self.side_to_act().unwrap_or(Side::White);
        self.notes.fen(&self.position, named)
    }

    /// Whether the client allows one of the position's legal moves.
    pub fn allows(&self, mv: Move) -> bool {
        let position = &self.position;
        let is_flight = mv.from().zip(mv.to()).is_some_and(|(from, to)| {
            position.rules().board().neighbours(from.mask()) & to.mask() == 0
        });
        let is_grounded = self.grounds_men_while_placing && position.hand(position.turn()) > 0;
        !(is_flight && is_grounded || self.is_drawn_by_its_fen())
    }

    /// The positions before this one.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = Position> {
        self.actions.iter().map(|&(before, _)| before)
    }

    /// Each action, between the positions before and after it.
    pub fn steps(&self) -> impl Iterator<Item = (Position, Move, Position)> {
        let later = self.history().skip(1).chain([self.position]);
        (self.actions.iter().zip(later)).map(|(&(before, action), after)| (before, action, after))
    }
}
