//! Playing through one game's main line.

use super::lexer::{Kind, Token, plain};
use super::split::{Piece, comment_text};
use super::variant::rules_named;
use super::{Game, Note, Ply};
use crate::game::{Illegal, quote};
use crate::{Error, Move, Notation, Point, Position, Result, Rules};

/// PlayOK numbers the points from 1, row by row from the top left.
const PLAYOK_POINTS: [u8; 24] = [
    0, 1, 2, 8, 9, 10, 16, 17, 18, 7, 15, 23, 19, 11, 3, 22, 21, 20, 14, 13, 12, 6, 5, 4,
];

/// How a game names its points.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Names {
    Letters,
    PlayOk,
}

fn tokens<'a, 'b>(pieces: &'b [Piece<'a>]) -> impl Iterator<Item = &'b Token<'a>> + Clone {
    pieces.iter().filter_map(|piece| match piece {
        Piece::Token(token) => Some(token),
        Piece::Variation(_) => None,
    })
}

fn words<'a>(pieces: &[Piece<'a>]) -> impl Iterator<Item = (&'a str, u32)> + Clone {
    tokens(pieces).filter_map(|token| match token.kind {
        Kind::Word(word) => Some((word, token.line)),
        _ => None,
    })
}

fn at_line(line: u32, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("line {line}: {cause}"))
}

pub(super) fn replay(
    pieces: &[Piece],
    notation: Notation,
    choose_rules: &impl Fn(Option<Rules>) -> Result<Rules>,
) -> Game {
    let mut content = tokens(pieces).filter(|token| !matches!(token.kind, Kind::Comment(_)));
    let tags = tokens(pieces).filter_map(|token| match token.kind {
        Kind::Tag(name, value) => Some((name.into(), unescape(value))),
        _ => None,
    });
    let mut game = Game {
        line: content.next().map_or(1, |token| token.line),
        tags: tags.collect(),
        start: Position::start(Rules::default()),
        introduction: Vec::new(),
        plies: Vec::new(),
        result: None,
        warnings: Vec::new(),
        fault: None,
    };
    game.fault = set_up(&mut game, pieces, notation, choose_rules)
        .and_then(|()| play(&mut game, pieces, notation))
        .err();
    game
}

fn unescape(value: &str) -> String {
    let parts: Vec<String> = (value.split("\\\\"))
        .map(|part| part.replace("\\\"", "\""))
        .collect();
    parts.join("\\")
}

/// The value and line of a tag that decides how the game is read. A bare position is a `FEN`.
fn deciding_tag<'a>(pieces: &[Piece<'a>], wanted: &str) -> Result<Option<(&'a str, u32)>> {
    let mut found = tokens(pieces)
        .filter_map(|token| match token.kind {
            Kind::Tag(name, value) if name.eq_ignore_ascii_case(wanted) => {
                Some((value.trim(), token.line))
            }
            Kind::Position(text) if wanted == "FEN" => Some((text, token.line)),
            _ => None,
        })
        .filter(|(value, _)| !matches!(*value, "" | "?"));
    let first = found.next();
    match first.and_then(|(first, _)| found.find(|(value, _)| *value != first)) {
        Some((_, line)) => Err(at_line(
            line,
            format!("the game has a second, different {wanted}; keep one"),
        )),
        None => Ok(first),
    }
}

fn set_up(
    game: &mut Game,
    pieces: &[Piece],
    notation: Notation,
    choose_rules: &impl Fn(Option<Rules>) -> Result<Rules>,
) -> Result<()> {
    let variant = deciding_tag(pieces, "Variant")?;
    let tagged = variant.and_then(|(name, _)| rules_named(name));
    let rules = choose_rules(tagged).map_err(|error| at_line(game.line, error))?;
    game.start = Position::start(rules);
    if let (Some((name, line)), None) = (variant, tagged) {
        let name = quote(name);
        let warning = format!("line {line}: the variant {name} is not known; read as {rules}");
        game.warnings.push(warning);
    }
    if let Some((text, line)) = deciding_tag(pieces, "FEN")? {
        let start = notation.parse_position(rules, text);
        game.start = start.map_err(|error| at_line(line, error))?;
    }
    Ok(())
}

fn play(game: &mut Game, pieces: &[Piece], notation: Notation) -> Result<()> {
    let names = names_in(game, pieces, notation)?;
    let mut bare_numbers = 0;
    for piece in pieces {
        let Token { kind, line } = match piece {
            Piece::Token(token) => token,
            Piece::Variation(text) => {
                add_note(game, Note::Variation(text.clone()));
                continue;
            }
        };
        match kind {
            // Move numbers without dots are told from stray text by counting up.
            Kind::Word(word) if names == Names::Letters && word.parse() == Ok(bare_numbers + 1) => {
                bare_numbers += 1_u32;
            }
            Kind::Word(word) => play_word(game, word, *line, names, notation)?,
            Kind::Glyph(code) => add_note(game, Note::Glyph(*code)),
            Kind::Comment(text) if text.trim().is_empty() => {}
            Kind::Comment(text) => add_note(game, Note::Comment(comment_text(text))),
            Kind::Result(result) => game.result = Some(result),
            Kind::Fault(cause) => return Err(at_line(*line, cause)),
            _ => {}
        }
    }
    Ok(())
}

fn add_note(game: &mut Game, note: Note) {
    match game.plies.last_mut() {
        Some(ply) => ply.notes.push(note),
        None => game.introduction.push(note),
    }
}

/// How the game names its points, or an error if it is written in the notation not asked for.
fn names_in(game: &Game, pieces: &[Piece], notation: Notation) -> Result<Names> {
    let other = match notation {
        Notation::Grid => Notation::Rings,
        Notation::Rings => Notation::Grid,
    };
    let mut foreign = None;
    let mut moves = 0;
    for (word, line) in words(pieces) {
        let word = plain(word);
        match (notation.parse_move(&word), other.parse_move(&word)) {
            (Ok(_), Err(_)) => return Ok(Names::Letters),
            (Ok(_), Ok(_)) => {}
            (Err(error), Ok(_)) => foreign = foreign.or(Some((line, moves + 1, error))),
            (Err(_), Err(_)) => continue,
        }
        moves += usize::from(!word.starts_with(['x', 'X']));
    }
    // Six names are in both notations, so even the plies before the first foreign one would be wrong.
    if let Some((line, ply, error)) = foreign {
        return Err(Error::Input(format!("line {line}, ply {ply}: {error}")));
    }
    let from_playok = (game.tag("Site")).is_some_and(|site| site.eq_ignore_ascii_case("PlayOK"));
    let numbered = tokens(pieces).any(|token| matches!(token.kind, Kind::Number(_)));
    let first = words(pieces).next();
    match first.filter(|(word, _)| moves == 0 && word.starts_with(|c: char| c.is_ascii_digit())) {
        Some(_) if from_playok || numbered => Ok(Names::PlayOk),
        Some((_, line)) => Err(at_line(
            line,
            "numbers are PlayOK's points only after \"1.\" or the tag [Site \"PlayOK\"]; add one",
        )),
        None => Ok(Names::Letters),
    }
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
    match word.split_once(['x', 'X']) {
        Some(("", capture)) => point(capture).map(Move::take),
        Some((text, capture)) => Some(step(text)?.with_capture(point(capture)?)),
        None => step(word),
    }
}

fn read_move(word: &str, names: Names, notation: Notation) -> Result<Move, String> {
    let (text, shown) = (plain(word), quote(word));
    match names {
        Names::PlayOk => playok_move(&text).ok_or_else(|| {
            format!("{shown} is not a PlayOK move, such as 24 or 20-23x13; the points are 1 to 24")
        }),
        Names::Letters if !text.contains(|c: char| c.is_ascii_digit()) => Err(format!(
            "{shown} is not a move; put titles and remarks in {{ }}"
        )),
        Names::Letters => notation.parse_move(&text).map_err(|e| e.to_string()),
    }
}

/// The position without the mover's ban, if that ban forbids `mv` and Sanmill would have lifted it.
pub fn lift_for_sanmill(position: &Position, mv: Move) -> Option<Position> {
    // A side whose only move is banned has lost here, but not there.
    let forbidden = matches!(
        position.check_move(mv),
        Err(Illegal::Banned | Illegal::GameOver)
    );
    (forbidden && position.sanmill_lifts_ban()).then(|| position.without_ban(position.turn()))
}

fn play_word(
    game: &mut Game,
    word: &str,
    line: u32,
    names: Names,
    notation: Notation,
) -> Result<()> {
    let before = game.end();
    let unfinished = game.plies.pop_if(|ply| ply.after.capture_pending());
    let number = game.plies.len() + 1;
    let refuse = |line, cause| Error::Input(format!("line {line}, ply {number}: {cause}"));
    let mv = read_move(word, names, notation).map_err(|cause| refuse(line, cause))?;
    let play = |from: Position, mv| {
        from.play_action(mv, notation).map_err(|error| match names {
            Names::PlayOk => refuse(line, format!("{word}, or {error}")),
            Names::Letters => refuse(line, error.to_string()),
        })
    };
    let ply = match (unfinished, mv.to(), mv.capture()) {
        (Some(ply), None, Some(capture)) => Ply {
            mv: ply.mv.with_capture(capture),
            after: play(before, mv)?,
            ..ply
        },
        (Some(ply), ..) => {
            let reason = ply.before.explain(Illegal::MustCapture, notation);
            let mv = notation.format_move(ply.mv);
            return Err(refuse(ply.line, format!("{mv} is illegal: {reason}")));
        }
        (None, ..) => {
            let lifted = lift_for_sanmill(&before, mv);
            Ply {
                before,
                mv,
                after: play(lifted.unwrap_or(before), mv)?,
                line,
                sanmill_only: lifted.is_some(),
                notes: Vec::new(),
            }
        }
    };
    game.plies.push(ply);
    Ok(())
}
