//! Finding where each game of a record begins and ends.

use std::collections::VecDeque;
use std::fmt::Write;

use super::lexer::Lexer;
use super::token::{GLYPHS, Token, TokenKind, comment_text};
use super::words::is_lone_capture;

/// The deepest that variations may nest.
pub const MAX_NESTING: usize = 100;
/// The most moves, numbers, tags and comments that one game may have.
pub const MAX_GAME_TOKENS: usize = 1_000_000;

/// The tokens of each game that has a tag, a position, a move or a fault, with whole variations.
///
/// Unless the text has no game, each of its tokens is in one.
pub(super) fn games(text: &str) -> impl Iterator<Item = Vec<Token<'_>>> {
    let mut splitter = Splitter {
        lexer: Lexer::new(text),
        held: VecDeque::new(),
    };
    std::iter::from_fn(move || splitter.next_game())
}

struct Splitter<'a> {
    lexer: Lexer<'a>,
    /// Tokens that were read, and turned out to begin the next game.
    held: VecDeque<Token<'a>>,
}

/// What a game has had so far.
#[derive(Default)]
struct Seen<'a> {
    first_tag: Option<&'a str>,
    position: bool,
    moves: usize,
    anything: bool,
    /// Whether a result or closing words have come, so that only notes can follow.
    end: bool,
}

impl<'a> Seen<'a> {
    fn is_ended_by(&self, kind: &TokenKind) -> bool {
        match kind {
            TokenKind::Tag(name, _) => self.end || self.moves > 0 || self.first_tag == Some(name),
            TokenKind::Position(_) => self.end || self.moves > 0 || self.position,
            TokenKind::Number("1." | "1)" | "1:") => self.end || self.moves >= 2,
            TokenKind::Number(_) | TokenKind::Word(_) | TokenKind::Fault(_) => self.end,
            _ => false,
        }
    }

    fn add(&mut self, kind: &TokenKind<'a>) {
        match kind {
            TokenKind::Tag(name, _) => self.first_tag = self.first_tag.or(Some(name)),
            TokenKind::Position(_) => self.position = true,
            TokenKind::Word(word) => self.moves += usize::from(!is_lone_capture(word)),
            TokenKind::Fault(_) => {}
            TokenKind::Result(_) => return self.end = self.anything,
            TokenKind::Closing(_) => return self.end |= self.moves > 0,
            _ => return,
        }
        self.anything = true;
    }
}

impl<'a> Splitter<'a> {
    fn next_game(&mut self) -> Option<Vec<Token<'a>>> {
        let (mut tokens, mut seen) = (Vec::new(), Seen::default());
        while let Some(mut token) = self.next_token() {
            if seen.is_ended_by(&token.kind) {
                self.held.push_front(token);
                let title = tokens.split_off(start_of_next_title(&tokens));
                title
                    .into_iter()
                    .rev()
                    .for_each(|token| self.held.push_front(token));
                break;
            }
            if tokens.len() >= MAX_GAME_TOKENS {
                let what = "moves, numbers, tags and comments";
                token.kind = self.give_up(format!(
                    "a game has at most {MAX_GAME_TOKENS} {what}; split it"
                ));
            }
            if let (TokenKind::Result(result), false) = (&token.kind, seen.anything) {
                token.kind = TokenKind::Comment(result);
            }
            seen.add(&token.kind);
            tokens.push(token);
        }
        seen.anything.then_some(tokens)
    }

    fn next_token(&mut self) -> Option<Token<'a>> {
        let mut token = self.held.pop_front().or_else(|| self.lexer.next())?;
        match token.kind {
            TokenKind::Open => token.kind = self.variation(&mut token.line),
            TokenKind::Close => token.kind = TokenKind::Fault("\")\" closes no variation".into()),
            _ => {}
        }
        Some(token)
    }

    /// Past a limit, the rest of the record is not read.
    fn give_up(&mut self, cause: String) -> TokenKind<'a> {
        self.lexer.stop();
        self.held.clear();
        TokenKind::Fault(cause)
    }

    /// The variation that was opened on `line`, or a fault and its line.
    fn variation(&mut self, line: &mut u32) -> TokenKind<'a> {
        let (mut text, mut depth) = (String::from("("), 1);
        while let Some(token) = self.lexer.next() {
            match token.kind {
                TokenKind::Open if depth == MAX_NESTING => {
                    *line = token.line;
                    return self.give_up(format!(
                        "variations nest deeper than the limit of {MAX_NESTING}"
                    ));
                }
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth -= 1,
                TokenKind::Fault(_) => {
                    *line = token.line;
                    return token.kind;
                }
                TokenKind::Tag(..) => {
                    self.held.push_back(token);
                    break;
                }
                _ => {}
            }
            append(&mut text, &token.kind);
            if depth == 0 {
                return TokenKind::Variation(text);
            }
        }
        TokenKind::Fault("the variation that \"(\" opens here is never closed; add \")\"".into())
    }
}

/// Where the remarks that end these tokens stop being this game's: at a blank line, or at a title.
fn start_of_next_title(tokens: &[Token]) -> usize {
    let is_remark = |token: &&Token| {
        token.kind.remark().is_some() && !matches!(token.kind, TokenKind::Closing(_))
    };
    let first = tokens.len() - tokens.iter().rev().take_while(is_remark).count();
    let is_title = |&at: &usize| {
        matches!(tokens[at].kind, TokenKind::Prose(_)) && tokens[at].line > tokens[at - 1].line
    };
    let remarks = first.max(1)..tokens.len();
    let after_gap = remarks.clone().rfind(|&at| tokens[at].follows_blank_line);
    (after_gap.or_else(|| remarks.clone().find(is_title))).unwrap_or(tokens.len())
}

fn append(text: &mut String, kind: &TokenKind) {
    let blank = if text.ends_with('(') { "" } else { " " };
    // Writing to a string cannot fail.
    let _ = match kind {
        TokenKind::Open => write!(text, "{blank}("),
        TokenKind::Close => write!(text, ")"),
        TokenKind::Glyph(code @ 1..=6) if !text.ends_with(['!', '?']) => {
            text.write_str(GLYPHS[usize::from(code - 1)])
        }
        TokenKind::Glyph(code) => write!(text, "{blank}${code}"),
        TokenKind::Word(word) | TokenKind::Number(word) | TokenKind::Result(word) => {
            write!(text, "{blank}{word}")
        }
        _ => (kind.remark()).map_or(Ok(()), |remark| {
            write!(text, "{blank}{{{}}}", comment_text(remark))
        }),
    };
}
