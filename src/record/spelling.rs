//! How a game names its points, and reading one of its moves.

use super::game::Game;
use super::token::{Token, TokenKind};
use super::words::{is_lone_capture, plain};
use crate::game::quote;
use crate::{Error, Move, Notation, Point, Position, Result};

/// PlayOK numbers the points from 1, row by row from the top left.
const PLAYOK_POINTS: [u8; 24] = [
    0, 1, 2, 8, 9, 10, 16, 17, 18, 7, 15, 23, 19, 11, 3, 22, 21, 20, 14, 13, 12, 6, 5, 4,
];

/// How a game names its points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Letters(Notation),
    PlayOk,
}

/// Each word, with its place among the tokens and its line.
fn words<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = (usize, &'a str, u32)> + Clone {
    tokens
        .iter()
        .enumerate()
        .filter_map(|(at, token)| match token.kind {
            TokenKind::Word(word) => Some((at, word, token.line)),
            _ => None,
        })
}

impl Spelling {
    /// A game's spelling, or an error if it is written in the notation not asked for.
    pub fn of(game: &mut Game, tokens: &[Token], notation: Notation) -> Result<Spelling> {
        let other = match notation {
            Notation::Grid => Notation::Rings,
            Notation::Rings => Notation::Grid,
        };
        let (mut foreign, mut moves) = (None, 0);
        for (_, word, line) in words(tokens) {
            let word = signed(plain(word), |_| true);
            match (notation.parse_move(&word), other.parse_move(&word)) {
                (Ok(_), Err(_)) => return Ok(Spelling::Letters(notation)),
                (Ok(_), Ok(_)) => {}
                (Err(error), Ok(_)) => foreign = foreign.or(Some((line, moves + 1, error))),
                (Err(_), Err(_)) => continue,
            }
            moves += usize::from(!is_lone_capture(&word));
        }
        // Six names are in both notations, so even the plies before the first foreign one would be wrong.
        if let Some((line, ply, error)) = foreign {
            return Err(Error::Input(format!("line {line}, ply {ply}: {error}")));
        }
        let from_playok =
            (game.tag("Site")).is_some_and(|site| site.eq_ignore_ascii_case("PlayOK"));
        let numbered = (tokens.iter()).any(|token| matches!(token.kind, TokenKind::Number(_)));
        let is_number = |word: &str| moves == 0 && word.starts_with(|c: char| c.is_ascii_digit());
        match words(tokens).next().filter(|(_, word, _)| is_number(word)) {
            Some(_) if from_playok || numbered => Ok(Spelling::PlayOk),
            Some((.., line)) => Err(Error::Input(format!(
                "line {line}: numbers are PlayOK's points only after \"1.\" or the tag \
                 [Site \"PlayOK\"]; add one"
            ))),
            None => {
                game.warnings.extend(doubt(game.line, tokens, notation));
                Ok(Spelling::Letters(notation))
            }
        }
    }

    /// Reads a word as a move of `position`, without asking whether it is legal there.
    pub fn read_move(self, word: &str, position: &Position) -> Result<Move, String> {
        let (text, shown) = (plain(word), || quote(word));
        match self {
            Spelling::PlayOk => playok_move(&text).ok_or_else(|| {
                let shown = shown();
                format!(
                    "{shown} is not a PlayOK move, such as 24 or 20-23x13; the points are 1 to 24"
                )
            }),
            Spelling::Letters(_) if !text.contains(|c: char| c.is_ascii_digit()) => Err(format!(
                "{} is not a move; put titles and remarks in {{ }}",
                shown()
            )),
            Spelling::Letters(notation) => {
                let slides = |from: &str| {
                    let is_empty = |from: Point| position.empty() & from.mask() != 0;
                    position.hand(position.turn()) == 0
                        || !notation.parse_point(from).is_ok_and(is_empty)
                };
                (notation.parse_move(&signed(text, slides))).map_err(|error| error.to_string())
            }
        }
    }
}

fn doubt(line: u32, tokens: &[Token], notation: Notation) -> Option<String> {
    let named = tokens.iter().filter_map(|token| match token.kind {
        TokenKind::Word(text) | TokenKind::Position(text) => Some(text),
        TokenKind::Tag(name, text) if name.eq_ignore_ascii_case("FEN") => Some(text),
        _ => None,
    });
    let doubt = notation.doubt(&named.collect::<Vec<_>>().join(" "))?;
    Some(format!("line {line}: {doubt}"))
}

/// Puts back the signs of `a4a1`, `a4a1xb2`, `a4a1b2` and, if its first point is placed on, `g1b2`.
fn signed(mut text: String, slides: impl Fn(&str) -> bool) -> String {
    let two_names_at = |text: &str, at: usize| match text.as_bytes().get(at..at + 4) {
        Some(&[a, b, c, d]) => {
            [a, c]
                .iter()
                .all(|&letter| letter.is_ascii_alphabetic() && letter != b'x')
                && [b, d].iter().all(u8::is_ascii_digit)
        }
        _ => false,
    };
    if two_names_at(&text, 0) {
        text.insert(
            2,
            if text.len() > 4 || slides(&text[..2]) {
                '-'
            } else {
                'x'
            },
        );
    }
    if two_names_at(&text, 3) {
        text.insert(5, 'x');
    }
    text
}

fn playok_move(word: &str) -> Option<Move> {
    let point = |number: &str| {
        let index = number.parse::<usize>().ok()?.checked_sub(1)?;
        Point::new(*PLAYOK_POINTS.get(index)?)
    };
    let step = |text: &str| match text.split_once('-') {
        Some((from, to)) => Some(Move::slide(point(from)?, point(to)?)),
        None => point(text).map(Move::place),
    };
    match word.split_once('x') {
        Some(("", capture)) => point(capture).map(Move::take),
        Some((text, capture)) => Some(step(text)?.with_capture(point(capture)?)),
        None => step(word),
    }
}

/// The places among a PlayOK game's tokens of its move numbers, if they have no dots.
///
/// They look like points, but count up from 1: at the start of each line, or before every pair.
pub(super) fn bare_playok_numbers(game: &mut Game, tokens: &[Token]) -> Vec<usize> {
    if (tokens.iter()).any(|token| matches!(token.kind, TokenKind::Number(_))) {
        return Vec::new();
    }
    let words: Vec<_> = words(tokens)
        .filter(|(_, word, _)| !is_lone_capture(word))
        .collect();
    let counting = |firsts: Vec<&(usize, &str, u32)>| {
        let counts = (1_u32..)
            .zip(&firsts)
            .all(|(number, (_, word, _))| word.parse() == Ok(number));
        (counts && firsts.len() > 1).then(|| firsts.iter().map(|(at, ..)| *at).collect())
    };
    let lines: Vec<_> = words.chunk_by(|a, b| a.2 == b.2).collect();
    let in_columns = counting(lines.iter().map(|line| &line[0]).collect());
    if let Some(places) = in_columns.filter(|_| lines.len() < words.len()) {
        return places;
    }
    let in_a_row = counting(words.iter().step_by(3).collect());
    if let Some((_, "1", line)) = words.first() {
        let reading = if in_a_row.is_some() {
            "a move number"
        } else {
            "the point a7"
        };
        game.warnings.push(format!(
            "line {line}: \"1\" could be a move number or a point, and is read as {reading}; write \
             move numbers with dots"
        ));
    }
    in_a_row.unwrap_or_default()
}
