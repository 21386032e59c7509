use std::fmt;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

use crate::Error;

pub(crate) const MAX_NAME_CHARS: usize = 100;

/// The ASCII comma, and those that East Asian and Arabic keyboards type.
pub(crate) const COMMAS: [char; 4] = [',', '，', '、', '،'];
const COLONS: [char; 2] = [':', '：'];

/// One player or one team, parsed from `Ann` or `Reds: Bo, Cy`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Side {
    name: String,
    players: Vec<String>,
}

impl Side {
    /// The name on the scoreboard.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The players in throwing order. A lone player has the side's name.
    pub fn players(&self) -> &[String] {
        &self.players
    }
}

impl FromStr for Side {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, players) = text.split_once(COLONS).unwrap_or((text, text));
        Ok(Self {
            name: checked_name(name)?,
            players: (players.split(COMMAS).map(checked_name)).collect::<Result<_, _>>()?,
        })
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.players.as_slice() {
            [only] if *only == self.name => f.write_str(only),
            players => write!(f, "{}: {}", self.name, players.join(", ")),
        }
    }
}

/// Whether a character turns the direction of the text after it, and so could reverse a score.
///
/// Phones wrap copied names in these unseen, so they are dropped from names, not refused.
pub fn turns_text(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Refuses what a sheet could not hold, or a terminal would take as a command.
fn checked_name(text: &str) -> Result<String, Error> {
    let text = text.replace(turns_text, "");
    let name = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let reserved =
        |c: &char| c.is_control() || *c == '#' || COMMAS.contains(c) || COLONS.contains(c);
    if let Some(character) = name.chars().find(reserved) {
        return Err(Error::CharacterInName(character));
    }
    match name.chars().count() {
        0 => Err(Error::EmptyName),
        1..=MAX_NAME_CHARS => Ok(name),
        _ => Err(Error::LongName),
    }
}

/// One spelling for words that differ only in case or in how accents are encoded.
pub(crate) fn folded(word: &str) -> String {
    word.to_lowercase().nfc().collect()
}
