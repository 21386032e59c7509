//! One game of a record, once it has been replayed.

use crate::{Error, Move, Position, Rules, Side};

/// A game: its tags, and its main line up to the end or the first fault.
#[derive(Debug)]
#[non_exhaustive]
pub struct Game {
    /// The line of the file that it begins on, from 1.
    pub line: u32,
    /// Each tag's name and value, in order.
    pub tags: Vec<(String, String)>,
    /// Where play begins. Its rules are the game's.
    pub start: Position,
    /// The rules that its `Variant` tag and its settings name, if any.
    pub own_rules: Option<Rules>,
    /// The comments before the first move.
    pub introduction: Vec<Note>,
    /// The main line.
    pub plies: Vec<Ply>,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`, if the moves end with one.
    pub result: Option<&'static str>,
    /// What was passed over and may matter, such as a variant that is not known.
    pub warnings: Vec<String>,
    /// Why the main line stops early. The message gives the line and, for a move, the ply.
    pub fault: Option<Error>,
}

/// One player's whole turn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ply {
    /// The position that it was played in.
    pub before: Position,
    /// The move, with its capture.
    pub mv: Move,
    /// The position that it led to. A capture is pending there if the record stops before it.
    pub after: Position,
    /// The line of the file that it stands on, from 1.
    pub line: u32,
    /// Whether it breaks a ban that Sanmill would have lifted, and was played for that reason.
    pub sanmill_only: bool,
    /// What follows it in the record.
    pub notes: Vec<Note>,
}

/// Something that a record says about a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// `$1` to `$255`; the first six are also written `! ? !! ?? !? ?!`.
    Glyph(u8),
    /// A comment, without its braces.
    Comment(String),
    /// A variation as text, with its brackets. [`Game::variations`] plays its moves.
    Variation(String),
}

impl Game {
    pub(super) fn new(line: u32) -> Game {
        Game {
            line,
            tags: Vec::new(),
            start: Position::start(Rules::default()),
            own_rules: None,
            introduction: Vec::new(),
            plies: Vec::new(),
            result: None,
            warnings: Vec::new(),
            fault: None,
        }
    }

    /// The value of the tag with this name, in either letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let mut tags = self.tags.iter();
        let found = tags.find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// The name of a side's player, if the record gives one.
    pub fn player(&self, side: Side) -> Option<&str> {
        let name = self.tag(&side.to_string());
        name.filter(|name| !matches!(name.trim(), "" | "?"))
    }

    /// The position after the last ply.
    pub fn end(&self) -> Position {
        self.plies.last().map_or(self.start, |ply| ply.after)
    }
}
