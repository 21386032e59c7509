//! Cutting a record's text into tokens.

use super::token::{GLYPHS, Token, TokenKind};
use super::words::{self, DASHES, LONGEST_MOVE, SPELT_OUT, is_blank, is_dot};
use crate::game::{MAX_POSITION_BYTES, quote};

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    rest: &'a str,
    line: u32,
    at_line_start: bool,
    /// Whether the rest of the line may be a remark: at its start, or after its first result.
    may_be_prose: bool,
    line_has_result: bool,
    /// Whether `;` has stood between moves on this line, as in a spreadsheet's rows.
    line_has_cells: bool,
    /// How many variations are open, which tells `2)` as a move number from the end of one.
    open: usize,
}

fn ends_word(c: char) -> bool {
    is_blank(c) || matches!(c, '{' | '}' | '(' | ')' | '[' | ';' | '!' | '?' | '$')
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Lexer<'a> {
        Lexer {
            rest: text,
            line: 1,
            at_line_start: true,
            may_be_prose: true,
            line_has_result: false,
            line_has_cells: false,
            open: 0,
        }
    }

    /// Gives up on the rest of the text.
    pub fn stop(&mut self) {
        self.rest = "";
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count() as u32;
        self.rest = rest;
        taken
    }

    fn advance_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(stop).unwrap_or(self.rest.len()))
    }

    fn rest_of_line(&mut self) -> &'a str {
        self.advance_until(|c| c == '\n')
    }

    /// The start of the line, up to any of `ends`, unless that is longer than any position.
    fn line_before(&self, ends: &str) -> Option<&'a str> {
        let mut characters = self.rest.char_indices();
        let end =
            characters.find(|&(at, c)| at > MAX_POSITION_BYTES || c == '\n' || ends.contains(c));
        let end = end.map_or(self.rest.len(), |(at, _)| at);
        (end <= MAX_POSITION_BYTES).then(|| &self.rest[..end])
    }

    /// Passes over what stands between tokens, and returns how many line ends that has.
    fn skip_separators(&mut self) -> u32 {
        let first_line = self.line;
        loop {
            let line = self.line;
            let after_blank = !self.advance_until(|c| !is_blank(c)).is_empty();
            if self.line > line {
                (self.at_line_start, self.may_be_prose) = (true, true);
                (self.line_has_result, self.line_has_cells) = (false, false);
            }
            // Mail and forums quote each line with `>`.
            let quotes = self.at_line_start && self.rest.starts_with('>');
            if !quotes && !self.semicolon_separates(after_blank) {
                return self.line - first_line;
            }
            self.line_has_cells |= !quotes;
            self.advance(1);
        }
    }

    /// Reading `a1;b2;d1` or `1. a1 b2; 2. d1` as moves and a comment would drop most of a game.
    fn semicolon_separates(&self, after_blank: bool) -> bool {
        let Some(after) = self.rest.strip_prefix(';') else {
            return false;
        };
        let (cell, rest) = after.split_at(after.find([';', '\n']).unwrap_or(after.len()));
        let has_more_cells = rest.starts_with(';');
        let is_in_a_row = match self.at_line_start {
            true => has_more_cells && cell.starts_with(|c: char| c.is_alphanumeric() || c == '"'),
            false => has_more_cells || !after_blank,
        };
        (self.line_has_cells || is_in_a_row) && words::is_only_moves(cell)
    }

    fn token(&mut self, first: char) -> TokenKind<'a> {
        match first {
            '[' => self.tag(),
            '{' => self.comment(),
            ';' | '#' | '%' => TokenKind::LineComment(self.rest_of_line()),
            '(' => {
                self.advance(1);
                self.open += 1;
                TokenKind::Open
            }
            ')' => {
                self.advance(1);
                self.open = self.open.saturating_sub(1);
                TokenKind::Close
            }
            '}' => {
                self.advance(1);
                TokenKind::Fault("\"}\" closes no comment; comments do not nest".into())
            }
            '!' | '?' | '$' => self.glyph(first),
            _ => (self.position())
                .or_else(|| self.closing())
                .or_else(|| self.prose())
                .or_else(|| self.number())
                .unwrap_or_else(|| self.word()),
        }
    }

    fn tag(&mut self) -> TokenKind<'a> {
        self.open = 0;
        match split_tag(self.rest) {
            Some((name, value, after)) => {
                self.advance(self.rest.len() - after.len());
                TokenKind::Tag(name, value)
            }
            None => TokenKind::Fault(format!(
                "{} is not a tag; write [Name \"value\"] on one line, or a comment in {{ }}",
                quote(self.rest_of_line())
            )),
        }
    }

    fn comment(&mut self) -> TokenKind<'a> {
        match self.rest.find('}') {
            Some(end) => TokenKind::Comment(&self.advance(end + 1)[1..end]),
            None => {
                self.stop();
                TokenKind::Fault(
                    "the comment that \"{\" opens here is never closed; add \"}\"".into(),
                )
            }
        }
    }

    fn closing(&mut self) -> Option<TokenKind<'a>> {
        let length = words::closing_length(self.rest).filter(|_| self.open == 0)?;
        Some(TokenKind::Closing(self.advance(length)))
    }

    /// A line with no move in it: a setting, or else a title or remark.
    fn prose(&mut self) -> Option<TokenKind<'a>> {
        if !self.may_be_prose || self.open > 0 {
            return None;
        }
        let line = self.line_before("{")?;
        let kind = match words::setting(line).filter(|_| self.at_line_start) {
            Some((name, value)) => TokenKind::Tag(name, value),
            None if words::is_prose(line) && !line.contains("\"]") => TokenKind::Prose(line),
            None => return None,
        };
        self.advance(line.len());
        Some(kind)
    }

    fn glyph(&mut self, first: char) -> TokenKind<'a> {
        if first != '$' {
            let marks = self.advance_until(|c| c != '!' && c != '?');
            let known = GLYPHS
                .iter()
                .position(|&g| g == &marks[..marks.len().min(2)]);
            return TokenKind::Glyph(known.map_or(0, |index| index as u8 + 1));
        }
        self.advance(1);
        match self.advance_until(|c| !c.is_ascii_digit()).parse() {
            Ok(code) => TokenKind::Glyph(code),
            Err(_) => TokenKind::Fault("\"$\" takes a number from 0 to 255".into()),
        }
    }

    /// A FEN begins with its board, and our notation has the turn as its third field.
    fn position(&mut self) -> Option<TokenKind<'a>> {
        if !self.at_line_start || self.open > 0 {
            return None;
        }
        let line = self.line_before("{(;#")?;
        let mut fields = line.split_whitespace();
        let first = fields.next()?;
        let is_turn = |word: &str| {
            let turns = ["w", "b", "white", "black"];
            turns.iter().any(|turn| turn.eq_ignore_ascii_case(word))
        };
        let is_fen = first.len() > 16 && first.contains('/') && first.contains(['*', '@']);
        let is_men = first == "-"
            || words::holds_move(first) && first.ends_with(|c: char| c.is_ascii_digit());
        if !(is_fen || is_men && fields.nth(1).is_some_and(is_turn)) {
            return None;
        }
        // `a1 b2 black resigns` is a game.
        if line
            .split_whitespace()
            .nth(3)
            .and_then(words::closing_length)
            .is_some()
        {
            return None;
        }
        let fields = line.split_inclusive(char::is_whitespace);
        let fields = fields.take_while(|word| !word.contains(is_dot) && word.trim() != "moves");
        let length = fields.map(str::len).sum::<usize>();
        let text = (length > 0).then(|| self.advance(length))?;
        if self.rest.starts_with("moves") {
            self.advance("moves".len());
        }
        Some(TokenKind::Position(text.trim()))
    }

    /// `12.`, `12...`, a lone `...`, `12)` or `12:`.
    fn number(&mut self) -> Option<TokenKind<'a>> {
        let after_digits = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let has_digits = after_digits.len() < self.rest.len();
        let after = match after_digits.split_at_checked(1) {
            Some((")", after)) if self.open == 0 => after,
            Some((":", after)) if has_digits && !after.starts_with(char::is_numeric) => after,
            _ => after_digits.trim_start_matches(is_dot),
        };
        (after.len() < after_digits.len())
            .then(|| TokenKind::Number(self.advance(self.rest.len() - after.len())))
    }

    /// A word, which runs on over the blanks in `d2 - d1`, `x b2` and `Place to a1`.
    fn word(&mut self) -> TokenKind<'a> {
        let start = self.rest;
        let taken = |lexer: &Lexer| &start[..start.len() - lexer.rest.len()];
        let mut spelt_out = SPELT_OUT.iter().map(|&(words, _)| words);
        let words = spelt_out.find(|words| words::strip_prefix_in_any_case(start, words).is_some());
        self.advance(words.map_or(0, str::len));
        self.advance_until(ends_word);
        while taken(self).len() < LONGEST_MOVE {
            let next = self.rest.trim_start_matches([' ', '\t', '\u{A0}']);
            let joins = taken(self).ends_with(['x', 'X', '×', '>'])
                || taken(self).ends_with(DASHES)
                || next.starts_with(DASHES);
            if !joins || next.is_empty() || next.starts_with(ends_word) {
                break;
            }
            self.advance(self.rest.len() - next.len());
            self.advance_until(ends_word);
        }
        let word = taken(self);
        words::result(word).map_or(TokenKind::Word(word), TokenKind::Result)
    }
}

/// The name and value of the tag at the start of `text`, and what follows it.
fn split_tag(text: &str) -> Option<(&str, &str, &str)> {
    let is_space = |c: char| c.is_whitespace() && c != '\n';
    let inside = text[1..].trim_start_matches(is_space);
    let after_name = inside.trim_start_matches(|c: char| c.is_alphanumeric() || "_-".contains(c));
    let name = &inside[..inside.len() - after_name.len()];
    let value = after_name
        .trim_start_matches(is_space)
        .strip_prefix(QUOTES)?;
    let mut escaped = false;
    // Quotes that a player's name holds are often not escaped, so only one before `]` ends it.
    for (at, c) in value.char_indices().take_while(|&(_, c)| c != '\n') {
        if QUOTES.contains(&c)
            && let Some(after) =
                (value[at + c.len_utf8()..].trim_start_matches(is_space)).strip_prefix(']')
            && (!escaped || after.is_empty() || after.starts_with('\n'))
        {
            return (!name.is_empty()).then_some((name, &value[..at], after));
        }
        escaped = c == '\\' && !escaped;
    }
    None
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let follows_blank_line = self.skip_separators() > 1;
        let (first, line) = (self.rest.chars().next()?, self.line);
        let kind = self.token(first);
        let is_result = matches!(kind, TokenKind::Result(_));
        self.may_be_prose = is_result && !self.line_has_result;
        self.line_has_result |= is_result;
        self.at_line_start = false;
        Some(Token {
            kind,
            line,
            follows_blank_line,
        })
    }
}
