//! The score sheet: `side` lines, then one throw a line.

use crate::error::excerpt;
use crate::game::{check_name_is_free, check_side_count};
use crate::side::folded;
use crate::{Error, Game, Played, Rules, Side, Throw};

/// The size of the largest sheet that is read.
pub const MAX_BYTES: usize = 1 << 20;

/// A game together with its text, so that saving keeps people's comments.
#[derive(Debug)]
pub struct Sheet {
    game: Game,
    lines: Vec<String>,
    /// Indices into `lines` of the throws scored so far.
    throw_lines: Vec<usize>,
    next_line: usize,
}

impl Sheet {
    /// The sheet of a game that has not begun.
    pub fn new(rules: Rules, sides: Vec<Side>) -> Result<Self, Error> {
        let mut lines = vec![format!("game {}", rules.keyword())];
        lines.extend(sides.iter().map(|side| format!("side {side}")));
        Ok(Self {
            game: Game::new(rules, sides)?,
            throw_lines: Vec::new(),
            next_line: lines.len(),
            lines,
        })
    }

    /// Reads the sides. [`Sheet::advance`] then scores the throws one at a time.
    pub fn open(rules: Rules, bytes: &[u8]) -> Result<Self, Error> {
        let lines = decode(bytes)?;
        let mut sides = Vec::new();
        let mut next_line = 0;
        while let Some(line) = lines.get(next_line) {
            match Entry::of(line) {
                Entry::Blank => Ok(()),
                Entry::Game(name) => check_game(rules, name),
                Entry::Side(text) => add_side(rules, &mut sides, text),
                Entry::Throw(text) if sides.len() < 2 && text.parse::<Throw>().is_err() => {
                    Err(Error::NotASide(excerpt(text)))
                }
                Entry::Throw(_) => break,
            }
            .map_err(|error| error.at(next_line + 1))?;
            next_line += 1;
        }
        if sides.len() < 2 {
            return Err(Error::SidesMissing.at((next_line + 1).min(lines.len().max(1))));
        }
        let game = Game::new(rules, sides)?;
        Ok(Self {
            game,
            lines,
            throw_lines: Vec::new(),
            next_line,
        })
    }

    /// Scores the sheet's next throw and gives its line number, or `None` at the end.
    pub fn advance(&mut self) -> Result<Option<(usize, Played)>, Error> {
        while let Some(line) = self.lines.get(self.next_line) {
            self.next_line += 1;
            let played = match Entry::of(line) {
                Entry::Blank => continue,
                Entry::Game(_) | Entry::Side(_) => Err(Error::LateHeading),
                Entry::Throw(text) => text.parse().and_then(|throw| self.game.throw(throw)),
            }
            .map_err(|error| error.at(self.next_line))?;
            self.throw_lines.push(self.next_line - 1);
            return Ok(Some((self.next_line, played)));
        }
        Ok(None)
    }

    /// The game as far as it has been scored.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Scores a throw and writes it down, on a sheet that has been read to its end.
    pub fn throw(&mut self, throw: Throw) -> Result<Played, Error> {
        let played = self.game.throw(throw)?;
        self.throw_lines.push(self.lines.len());
        self.lines.push(throw.to_string());
        self.next_line = self.lines.len();
        Ok(played)
    }

    /// Takes back the last throw and rubs it out. A comment on its line stays.
    pub fn undo(&mut self) -> Option<Played> {
        let index = self.throw_lines.pop()?;
        match self.lines[index].find('#') {
            Some(comment) => self.lines[index].replace_range(..comment, ""),
            None => {
                self.lines.remove(index);
                self.next_line -= 1;
            }
        }
        self.game.undo()
    }

    /// The sheet as it is saved.
    pub fn text(&self) -> String {
        self.lines.join("\n") + "\n"
    }
}

/// A line without its comment, its outer blanks or a byte order mark.
pub fn content(line: &str) -> &str {
    let (text, _comment) = line.split_once('#').unwrap_or((line, ""));
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

enum Entry<'a> {
    Blank,
    Game(&'a str),
    Side(&'a str),
    Throw(&'a str),
}

impl<'a> Entry<'a> {
    fn of(line: &'a str) -> Self {
        let text = content(line);
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        match word.to_ascii_lowercase().as_str() {
            "" => Self::Blank,
            "game" => Self::Game(rest.trim()),
            "side" => Self::Side(rest),
            _ => Self::Throw(text),
        }
    }
}

fn check_game(rules: Rules, name: &str) -> Result<(), Error> {
    let keyword = folded(name).replace('ö', "o");
    let known = [Rules::Molkky, Rules::Molkkout];
    match known.into_iter().find(|known| known.keyword() == keyword) {
        Some(sheet) if sheet == rules => Ok(()),
        Some(sheet) => Err(Error::OtherGame { sheet }),
        None => Err(Error::UnknownGame(excerpt(name))),
    }
}

fn add_side(rules: Rules, sides: &mut Vec<Side>, text: &str) -> Result<(), Error> {
    let side = text.parse()?;
    check_name_is_free(sides, &side)?;
    sides.push(side);
    // Too few is known only after the last side; too many is this line's fault.
    check_side_count(rules, sides.len().max(2))
}

fn decode(bytes: &[u8]) -> Result<Vec<String>, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    // A byte order mark, if there is one, chooses the encoding.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let damage = ['\0', char::REPLACEMENT_CHARACTER];
    match text.lines().position(|line| line.contains(damage)) {
        Some(index) => Err(Error::Encoding.at(index + 1)),
        None => Ok(text.lines().map(String::from).collect()),
    }
}
