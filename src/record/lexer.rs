//! Cutting a record's text into tokens.

use crate::game::{MAX_POSITION_BYTES, quote};

/// The marks that stand for `$1` to `$6`.
pub const GLYPHS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
const QUOTES: [char; 4] = ['"', '“', '”', '„'];
const DASHES: [char; 6] = ['-', '‐', '‑', '–', '—', '−'];
/// No move is longer, however it is spaced.
const LONGEST_MOVE: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind<'a> {
    /// A tag's name and its value, still escaped.
    Tag(&'a str, &'a str),
    /// A position or FEN at the start of a line.
    Position(&'a str),
    /// A move number with its dots.
    Number(&'a str),
    /// A move, or any other text.
    Word(&'a str),
    Glyph(u8),
    Comment(&'a str),
    Open,
    Close,
    Result(&'static str),
    /// Text that cannot be read, and why.
    Fault(String),
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind<'a>,
    pub line: u32,
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    rest: &'a str,
    line: u32,
    at_line_start: bool,
    /// How many variations are open, which tells `2)` as a move number from the end of one.
    open: usize,
}

/// Blanks include what spreadsheets, joined files and old editors leave between moves.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '"' | '\u{FEFF}' | '\u{200B}' | '\u{1A}')
}

fn ends_word(c: char) -> bool {
    is_blank(c) || matches!(c, '{' | '}' | '(' | ')' | '[' | ';' | '!' | '?' | '$')
}

fn is_dot(c: char) -> bool {
    matches!(c, '.' | '…')
}

/// A word without its blanks, and with the plain forms of what word processors replace.
pub(super) fn plain(word: &str) -> String {
    let kept = word.chars().filter(|c| !c.is_whitespace());
    kept.take(2 * LONGEST_MOVE)
        .map(|c| match c {
            '×' => 'x',
            _ if DASHES.contains(&c) => '-',
            _ => c,
        })
        .collect()
}

fn result(word: &str) -> Option<&'static str> {
    if !word.starts_with(['0', '1', '½', '*']) {
        return None;
    }
    match plain(word).as_str() {
        "1-0" | "1:0" => Some("1-0"),
        "0-1" | "0:1" => Some("0-1"),
        "1/2-1/2" | "1/2" | "½-½" | "½:½" | "½" => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Lexer<'a> {
        Lexer {
            rest: text,
            line: 1,
            at_line_start: true,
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

    fn token(&mut self, first: char, after_blank: bool) -> Kind<'a> {
        match first {
            '[' => self.tag(),
            '{' => self.comment(),
            ';' => self.semicolon(after_blank),
            '#' | '%' => Kind::Comment(&self.rest_of_line()[1..]),
            '(' => {
                self.advance(1);
                self.open += 1;
                Kind::Open
            }
            ')' => {
                self.advance(1);
                self.open = self.open.saturating_sub(1);
                Kind::Close
            }
            '}' => {
                self.advance(1);
                Kind::Fault("\"}\" closes no comment; comments do not nest".into())
            }
            '!' | '?' | '$' => self.glyph(first),
            _ => (self.position())
                .or_else(|| self.number())
                .unwrap_or_else(|| self.word()),
        }
    }

    fn tag(&mut self) -> Kind<'a> {
        self.open = 0;
        match split_tag(self.rest) {
            Some((name, value, after)) => {
                self.advance(self.rest.len() - after.len());
                Kind::Tag(name, value)
            }
            None => Kind::Fault(format!(
                "{} is not a tag; write [Name \"value\"] on one line, or a comment in {{ }}",
                quote(self.rest_of_line())
            )),
        }
    }

    fn comment(&mut self) -> Kind<'a> {
        match self.rest.find('}') {
            Some(end) => Kind::Comment(&self.advance(end + 1)[1..end]),
            None => {
                self.stop();
                Kind::Fault("the comment that \"{\" opens here is never closed; add \"}\"".into())
            }
        }
    }

    /// Reading `a1;b2;d1` as a move and a comment would drop most of a game unseen.
    fn semicolon(&mut self, after_blank: bool) -> Kind<'a> {
        let comment = &self.rest_of_line()[1..];
        let is_move = |word: &str| {
            word.len() <= 8 && word.ends_with(|c: char| c.is_ascii_digit() || c == '.')
        };
        let mut words = (comment.split(|c| c == ';' || is_blank(c)))
            .filter(|word| !word.is_empty())
            .peekable();
        let separates = !after_blank || comment.contains(';');
        if separates && words.peek().is_some() && words.all(|w| is_move(w) || w == "*") {
            let cause = "\";\" begins a comment, but only moves follow it; separate moves with \
                         blanks or commas, or put the comment in { }";
            return Kind::Fault(cause.into());
        }
        Kind::Comment(comment)
    }

    fn glyph(&mut self, first: char) -> Kind<'a> {
        if first != '$' {
            let marks = self.advance_until(|c| c != '!' && c != '?');
            let known = GLYPHS
                .iter()
                .position(|&g| g == &marks[..marks.len().min(2)]);
            return Kind::Glyph(known.map_or(0, |index| index as u8 + 1));
        }
        self.advance(1);
        match self.advance_until(|c| !c.is_ascii_digit()).parse() {
            Ok(code) => Kind::Glyph(code),
            Err(_) => Kind::Fault("\"$\" takes a number from 0 to 255".into()),
        }
    }

    /// A FEN begins with its board, and our notation has the turn as its third field.
    fn position(&mut self) -> Option<Kind<'a>> {
        if !self.at_line_start || self.open > 0 {
            return None;
        }
        let mut ends = self.rest.char_indices();
        let end = ends.find(|&(at, c)| at > MAX_POSITION_BYTES || "\n{(;#".contains(c));
        let line = &self.rest[..end.map_or(self.rest.len(), |(at, _)| at)];
        let mut words = line.split_whitespace();
        let first = words.next()?;
        let is_turn = |word: &str| {
            let turns = ["w", "b", "white", "black"];
            turns.iter().any(|turn| turn.eq_ignore_ascii_case(word))
        };
        let is_fen = first.len() > 16 && first.contains('/') && first.contains(['*', '@']);
        let is_men = first == "-" || first.ends_with(|c: char| c.is_ascii_digit());
        if !(is_fen || is_men && words.nth(1).is_some_and(is_turn)) {
            return None;
        }
        let fields = line.split_inclusive(char::is_whitespace);
        let fields = fields.take_while(|word| !word.contains(is_dot) && word.trim() != "moves");
        let length = fields.map(str::len).sum::<usize>();
        let text = (length > 0).then(|| self.advance(length))?;
        if self.rest.starts_with("moves") {
            self.advance("moves".len());
        }
        Some(Kind::Position(text.trim()))
    }

    /// `12.`, `12...`, a lone `...` or `12)`.
    fn number(&mut self) -> Option<Kind<'a>> {
        let after_digits = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let after = match after_digits.strip_prefix(')') {
            Some(after) if self.open == 0 => after,
            _ => after_digits.trim_start_matches(is_dot),
        };
        (after.len() < after_digits.len())
            .then(|| Kind::Number(self.advance(self.rest.len() - after.len())))
    }

    /// A word, which runs on over the blanks in `d2 - d1` and `x b2`.
    fn word(&mut self) -> Kind<'a> {
        let start = self.rest;
        let taken = |lexer: &Lexer| &start[..start.len() - lexer.rest.len()];
        self.advance_until(ends_word);
        while taken(self).len() < LONGEST_MOVE {
            let next = self.rest.trim_start_matches([' ', '\t', '\u{A0}']);
            let joins = taken(self).ends_with(['x', 'X', '×'])
                || taken(self).ends_with(DASHES)
                || next.starts_with(DASHES);
            if !joins || next.is_empty() || next.starts_with(ends_word) {
                break;
            }
            self.advance(self.rest.len() - next.len());
            self.advance_until(ends_word);
        }
        let word = taken(self);
        result(word).map_or(Kind::Word(word), Kind::Result)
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
        let blanks = self.advance_until(|c| !is_blank(c));
        self.at_line_start |= blanks.contains('\n');
        let (first, line) = (self.rest.chars().next()?, self.line);
        let kind = self.token(first, self.at_line_start || !blanks.is_empty());
        self.at_line_start = false;
        Some(Token { kind, line })
    }
}
