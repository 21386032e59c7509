//! Game records: bare move lists, Sanmill's records and PlayOK's.
//!
//! Bytes are decoded, cut into tokens, split into games and replayed, one game at a time.

mod encoding;
mod game;
mod lexer;
mod main_line;
mod numbering;
mod replay;
mod settings;
mod spelling;
mod split;
mod token;
mod tree;
mod variant;
mod variations;
mod words;
mod write;

pub use encoding::{ENCODING_BYTES, encoding_of};
pub use game::{Game, Note, Ply};
pub use split::{MAX_GAME_TOKENS, MAX_NESTING};
pub(super) use token::GLYPHS;
pub use tree::Branch;
pub use variant::rules_named;

use encoding_rs::{Encoding, UTF_8};

use crate::{Error, Notation, Result, Rules};

/// The largest record that is read.
pub const MAX_RECORD_BYTES: usize = 64 << 20;

/// The text of a file of games.
#[derive(Debug)]
pub struct Record {
    text: String,
    encoding: &'static Encoding,
}

impl Record {
    /// Decodes a file: UTF-8, UTF-16 or UTF-32, or else Windows-1252.
    pub fn decode(bytes: &[u8]) -> Result<Record> {
        if bytes.len() > MAX_RECORD_BYTES {
            return Err(Error::Input(format!(
                "the record is larger than the limit of {} MB; split it into several files",
                MAX_RECORD_BYTES >> 20
            )));
        }
        let (text, encoding) = encoding::decode(bytes).ok_or_else(|| {
            Error::Input(
                "the record is not text, or is damaged; save it as plain text in UTF-8".into(),
            )
        })?;
        Ok(Record { text, encoding })
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the file is not Unicode, so that letters in its tags and comments may be misread.
    pub fn is_legacy_text(&self) -> bool {
        self.encoding != UTF_8
    }

    /// Text as bytes to write back: UTF-8, or this file's own code page, so that no letter changes.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        self.encoding.encode(text).0.into_owned()
    }

    /// The games, in order. A game with a fault has the plies before it, and later games still come.
    ///
    /// `rules` chooses each game's rules, given those that its tags name, if any.
    pub fn games(
        &self,
        notation: Notation,
        rules: impl Fn(Option<Rules>) -> Result<Rules>,
    ) -> impl Iterator<Item = Game> {
        split::games(&self.text).map(move |tokens| replay::replay(&tokens, notation, &rules))
    }
}

/// Every game of a file, under `rules` unless its `Variant` tag names others.
pub fn read_games(bytes: &[u8], rules: Rules, notation: Notation) -> Result<Vec<Game>> {
    let record = Record::decode(bytes)?;
    let games = record.games(notation, |tagged| Ok(tagged.unwrap_or(rules)));
    Ok(games.collect())
}
