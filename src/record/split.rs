//! Finding where each game of a record begins and ends.

use std::fmt::Write;

use super::lexer::{GLYPHS, Kind, Lexer, Token};
use super::{MAX_GAME_TOKENS, MAX_NESTING};

/// One piece of a game: a token of its main line, or a whole variation as text.
pub(super) enum Piece<'a> {
    Token(Token<'a>),
    Variation(String),
}

/// The pieces of each game that has a tag, a position, a move or a fault.
pub(super) fn games(text: &str) -> impl Iterator<Item = Vec<Piece<'_>>> {
    let mut splitter = Splitter {
        lexer: Lexer::new(text),
        held: None,
    };
    std::iter::from_fn(move || splitter.next_game())
}

struct Splitter<'a> {
    lexer: Lexer<'a>,
    /// A token that was read, and turned out to begin the next game.
    held: Option<Token<'a>>,
}

/// What a game has had so far.
#[derive(Default)]
struct Seen<'a> {
    first_tag: Option<&'a str>,
    position: bool,
    moves: usize,
    anything: bool,
}

impl<'a> Seen<'a> {
    fn is_ended_by(&self, kind: &Kind) -> bool {
        match kind {
            Kind::Tag(name, _) => self.moves > 0 || self.first_tag == Some(name),
            Kind::Position(_) => self.moves > 0 || self.position,
            Kind::Number("1." | "1)") => self.moves >= 2,
            _ => false,
        }
    }

    fn add(&mut self, kind: &Kind<'a>) {
        match kind {
            Kind::Tag(name, _) => self.first_tag = self.first_tag.or(Some(name)),
            Kind::Position(_) => self.position = true,
            Kind::Word(word) => self.moves += usize::from(!word.starts_with(['x', 'X', '×'])),
            Kind::Fault(_) => {}
            _ => return,
        }
        self.anything = true;
    }
}

fn fault<'a>(line: u32, cause: String) -> Token<'a> {
    let kind = Kind::Fault(cause);
    Token { kind, line }
}

impl<'a> Splitter<'a> {
    fn next_game(&mut self) -> Option<Vec<Piece<'a>>> {
        let (mut pieces, mut seen) = (Vec::new(), Seen::default());
        while let Some(mut token) = self.held.take().or_else(|| self.lexer.next()) {
            let line = token.line;
            if seen.is_ended_by(&token.kind) {
                self.held = Some(token);
                break;
            }
            if pieces.len() >= MAX_GAME_TOKENS {
                let what = "moves, numbers, tags and comments";
                let cause = format!("a game has at most {MAX_GAME_TOKENS} {what}; split it");
                token = self.give_up(line, cause);
            }
            match token.kind {
                Kind::Open => match self.variation(line) {
                    Ok(text) => {
                        pieces.push(Piece::Variation(text));
                        continue;
                    }
                    Err(fault) => token = fault,
                },
                Kind::Close => token = fault(line, "\")\" closes no variation".into()),
                Kind::Result(_) if seen.anything => {
                    pieces.push(Piece::Token(token));
                    self.closing_comments(line, &mut pieces);
                    break;
                }
                Kind::Result(_) => continue,
                _ => {}
            }
            seen.add(&token.kind);
            pieces.push(Piece::Token(token));
        }
        seen.anything.then_some(pieces)
    }

    /// Past a limit, the rest of the record is not read.
    fn give_up(&mut self, line: u32, cause: String) -> Token<'a> {
        self.lexer.stop();
        fault(line, cause)
    }

    /// Takes the comments on a result's line, and those that no game follows.
    fn closing_comments(&mut self, line: u32, pieces: &mut Vec<Piece<'a>>) {
        let is_comment = |token: &Token| matches!(token.kind, Kind::Comment(_));
        let is_last_game = self.lexer.clone().all(|token| is_comment(&token));
        for token in self.lexer.by_ref() {
            let belongs = is_comment(&token) && (is_last_game || token.line == line);
            if !belongs || pieces.len() >= MAX_GAME_TOKENS {
                self.held = Some(token);
                return;
            }
            pieces.push(Piece::Token(token));
        }
    }

    /// The text of the variation that was opened on `line`.
    fn variation(&mut self, line: u32) -> Result<String, Token<'a>> {
        let (mut text, mut depth) = (String::from("("), 1);
        while let Some(token) = self.lexer.next() {
            match token.kind {
                Kind::Open if depth == MAX_NESTING => {
                    let cause = format!("variations nest deeper than the limit of {MAX_NESTING}");
                    return Err(self.give_up(token.line, cause));
                }
                Kind::Open => depth += 1,
                Kind::Close => depth -= 1,
                Kind::Fault(_) => return Err(token),
                Kind::Tag(..) => {
                    self.held = Some(token);
                    break;
                }
                _ => {}
            }
            append(&mut text, &token.kind);
            if depth == 0 {
                return Ok(text);
            }
        }
        let cause = "the variation that \"(\" opens here is never closed; add \")\"";
        Err(fault(line, cause.into()))
    }
}

/// A comment on one line, and without the braces that only a `;` comment can hold.
pub(super) fn comment_text(comment: &str) -> String {
    let mut text = String::with_capacity(comment.len());
    for word in comment.split_ascii_whitespace() {
        if !text.is_empty() {
            text.push(' ');
        }
        text.extend(word.chars().map(|c| match c {
            '{' => '(',
            '}' => ')',
            _ => c,
        }));
    }
    text
}

fn append(text: &mut String, kind: &Kind) {
    let blank = if text.ends_with('(') { "" } else { " " };
    // Writing to a string cannot fail.
    let _ = match kind {
        Kind::Open => write!(text, "{blank}("),
        Kind::Close => write!(text, ")"),
        Kind::Glyph(code @ 1..=6) if !text.ends_with(['!', '?']) => {
            text.write_str(GLYPHS[usize::from(code - 1)])
        }
        Kind::Glyph(code) => write!(text, "{blank}${code}"),
        Kind::Comment(comment) => write!(text, "{blank}{{{}}}", comment_text(comment)),
        Kind::Word(word) | Kind::Number(word) | Kind::Result(word) | Kind::Position(word) => {
            write!(text, "{blank}{word}")
        }
        Kind::Tag(..) | Kind::Fault(_) => Ok(()),
    };
}
