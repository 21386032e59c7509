//! Reading one line of the protocol.

use super::go::Go;
use crate::game::quote;
use crate::{Error, Result};

/// The longest line that is read.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// A line from the client. Positions and moves stay text, as their meaning depends on the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// A blank line, or a command that asks for nothing here.
    Nothing,
    /// `uci`
    Uci,
    /// `isready`
    IsReady,
    /// `ucinewgame`
    NewGame,
    /// `setoption name NAME [value VALUE]`
    SetOption {
        /// The option's name, as it was typed.
        name: String,
        /// Its value; empty for a button.
        value: String,
    },
    /// `position startpos|fen TEXT [moves ...]`
    Position {
        /// What stands between `position` and `moves`.
        start: String,
        /// The moves to play from there.
        moves: Vec<String>,
    },
    /// `go ...`
    Go(Go),
    /// `stop` or `ponderhit`
    Stop,
    /// `fen`
    Fen,
    /// `moves`
    Moves,
    /// `eval`
    Eval,
    /// `statejson`
    State,
    /// `d`
    Draw,
    /// `quit`
    Quit,
}

impl Request {
    /// Reads a line, without its end. Keywords may be in either letter case.
    pub fn parse(line: &[u8]) -> Result<Request> {
        if line.len() > MAX_LINE_BYTES {
            let message = format!("the line is longer than the limit of {MAX_LINE_BYTES} bytes");
            return Err(Error::Input(message));
        }
        let line = String::from_utf8_lossy(line);
        let line = line.trim_start_matches('\u{FEFF}').trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Ok(match word.to_ascii_lowercase().as_str() {
            "" | "debug" | "register" => Request::Nothing,
            "uci" => Request::Uci,
            "isready" => Request::IsReady,
            "ucinewgame" => Request::NewGame,
            "setoption" => set_option(rest)?,
            "position" => {
                let (start, moves) = split_at_word(rest, "moves").unwrap_or((rest, ""));
                Request::Position {
                    start: start.trim().into(),
                    moves: moves.split_whitespace().map(String::from).collect(),
                }
            }
            "go" => Request::Go(Go::parse(rest)),
            "stop" | "ponderhit" => Request::Stop,
            "fen" => Request::Fen,
            "moves" => Request::Moves,
            "eval" => Request::Eval,
            "statejson" => Request::State,
            "d" => Request::Draw,
            "quit" => Request::Quit,
            _ => {
                let shown = quote(line);
                let shown = &shown[1..shown.len() - 1];
                return Err(Error::Input(format!("unknown command: {shown}")));
            }
        })
    }
}

/// What stands before and after the first `keyword` that is a word of its own.
pub(super) fn split_at_word<'a>(text: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    let mut start = 0;
    for word in text.split_inclusive(char::is_whitespace) {
        let end = start + word.len();
        if word.trim_end().eq_ignore_ascii_case(keyword) {
            return Some((text[..start].trim(), text[end..].trim()));
        }
        start = end;
    }
    None
}

fn set_option(text: &str) -> Result<Request> {
    let (name, value) = split_at_word(text, "value").unwrap_or((text, ""));
    match split_at_word(name, "name") {
        Some(("", name)) if !name.is_empty() => Ok(Request::SetOption {
            name: name.into(),
            value: value.into(),
        }),
        _ => Err(Error::Input(
            "setoption: write setoption name NAME value VALUE".into(),
        )),
    }
}
