//! Reading one line of the protocol.

use crate::game::quote;
use crate::{Error, Result};

/// The longest line that is read.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// A line from the client. Positions and moves stay text, as their meaning depends on the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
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

/// The limits of a `go`. Times are in milliseconds, and pairs are White's, then Black's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    pub(super) depth: Option<u64>,
    pub(super) nodes: Option<u64>,
    pub(super) move_time: Option<u64>,
    pub(super) clocks: [Option<u64>; 2],
    pub(super) increments: [Option<u64>; 2],
    pub(super) moves_to_go: Option<u64>,
    pub(super) top: Option<u64>,
    pub(super) infinite: bool,
    pub(super) logical: bool,
    /// The first part that was not understood. The client still waits for a move.
    pub(super) fault: Option<String>,
}

impl Command {
    /// Reads a line, without its end. Keywords may be in either letter case.
    pub fn parse(line: &[u8]) -> Result<Command> {
        if line.len() > MAX_LINE_BYTES {
            let message = format!("the line is longer than the limit of {MAX_LINE_BYTES} bytes");
            return Err(Error::Input(message));
        }
        let line = String::from_utf8_lossy(line);
        let line = line.trim_start_matches('\u{FEFF}').trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Ok(match word.to_ascii_lowercase().as_str() {
            "" | "debug" | "register" => Command::Nothing,
            "uci" => Command::Uci,
            "isready" => Command::IsReady,
            "ucinewgame" => Command::NewGame,
            "setoption" => set_option(rest)?,
            "position" => {
                let (start, moves) = split_at_word(rest, "moves").unwrap_or((rest, ""));
                Command::Position {
                    start: start.trim().into(),
                    moves: moves.split_whitespace().map(String::from).collect(),
                }
            }
            "go" => Command::Go(Go::parse(rest)),
            "stop" | "ponderhit" => Command::Stop,
            "fen" => Command::Fen,
            "moves" => Command::Moves,
            "eval" => Command::Eval,
            "statejson" => Command::State,
            "d" => Command::Draw,
            "quit" => Command::Quit,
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

fn set_option(text: &str) -> Result<Command> {
    let (name, value) = split_at_word(text, "value").unwrap_or((text, ""));
    match split_at_word(name, "name") {
        Some(("", name)) if !name.is_empty() => Ok(Command::SetOption {
            name: name.into(),
            value: value.into(),
        }),
        _ => Err(Error::Input(
            "setoption: write setoption name NAME value VALUE".into(),
        )),
    }
}

impl Go {
    fn parse(text: &str) -> Go {
        let mut go = Go::default();
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let limit = match word.to_ascii_lowercase().as_str() {
                "depth" => &mut go.depth,
                "nodes" => &mut go.nodes,
                "movetime" => &mut go.move_time,
                "wtime" => &mut go.clocks[0],
                "btime" => &mut go.clocks[1],
                "winc" => &mut go.increments[0],
                "binc" => &mut go.increments[1],
                "movestogo" => &mut go.moves_to_go,
                "topn" => &mut go.top,
                "infinite" | "ponder" => {
                    go.infinite = true;
                    continue;
                }
                "logical" => {
                    go.logical = true;
                    continue;
                }
                _ => {
                    let fault = || format!("go: {} is not a known limit", quote(word));
                    go.fault.get_or_insert_with(fault);
                    continue;
                }
            };
            // A clock that has run out may be sent as a negative number.
            match words.peek().and_then(|number| number.parse::<i64>().ok()) {
                Some(number) => {
                    *limit = Some(number.try_into().unwrap_or(0));
                    words.next();
                }
                None => {
                    let fault = || format!("go: {word} takes a whole number");
                    go.fault.get_or_insert_with(fault);
                }
            }
        }
        go
    }
}
