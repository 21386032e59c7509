use crate::Rules;
use crate::game::MAX_SIDES;
use crate::sheet::MAX_BYTES;
use crate::side::MAX_NAME_CHARS;

/// Why a throw, a side or a sheet was refused. Each message names the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages describe the variants.
pub enum Error {
    #[error("there is no pin {0}: pins are 1 to 12, and 0 stands alone for a miss")]
    NoSuchPin(String),
    #[error("pin {0} is not in the mölkkout: its pins are 6, 4, 12, 10 and 8")]
    PinNotInMolkkout(u8),
    #[error("pin {0} is named twice: list each fallen pin once")]
    PinTwice(u8),
    #[error("{0:?} is not a throw: give the pins that fell (`2 7 12`), or `miss` or `fault` alone")]
    NotAThrow(String),
    #[error("a throw after the end: {0} has already won")]
    GameOver(String),
    #[error("a name is missing: write `Ann` for a player or `Reds: Bo, Cy` for a team")]
    EmptyName,
    #[error("a name holds {0:?}: leave it out, or write a team as `Reds: Bo, Cy`")]
    CharacterInName(char),
    #[error("a name is longer than {MAX_NAME_CHARS} characters: shorten it")]
    LongName,
    #[error("two sides are named {0}: give each its own name")]
    SideTwice(String),
    #[error("a game takes 2 to {MAX_SIDES} sides, not {0}")]
    SideCount(usize),
    #[error("a mölkkout takes two sides, not {0}")]
    MolkkoutSideCount(usize),
    #[error("a sheet starts with its sides, two or more, each on a line such as `side Ann`")]
    SidesMissing,
    #[error("{0:?} is not a side: write `side NAME`, or start a comment with `#`")]
    NotASide(String),
    #[error("`side` and `game` lines come before the first throw: move this one up")]
    LateHeading,
    #[error("{0:?} is not a game: write `game molkky` or `game molkkout`")]
    UnknownGame(String),
    #[error("this sheet is for the other game: use `{0} score` or `{0} play`", .sheet.command())]
    OtherGame { sheet: Rules },
    #[error("this is not UTF-8 or UTF-16 text: save the sheet as UTF-8")]
    Encoding,
    #[error("a sheet holds at most {MAX_BYTES} bytes: check that this is the right file")]
    TooLarge,
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: Box<Error> },
}

impl Error {
    pub(crate) fn at(self, line: usize) -> Self {
        let cause = Box::new(self);
        Self::Line { line, cause }
    }
}

/// The start of some input, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
