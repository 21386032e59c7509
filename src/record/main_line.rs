//! Playing through one game's main line.

use super::game::{Game, Note, Ply};
use super::numbering::Numbering;
use super::spelling::{Spelling, bare_playok_numbers};
use super::token::{Token, TokenKind, comment_text};
use super::words::{begins_with_move, holds_point};
use crate::game::{Illegal, quote};
use crate::{Error, Move, Notation, Position, Result, Side};

pub(super) fn at_line(line: u32, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("line {line}: {cause}"))
}

/// Adds the plies, notes and result of these tokens to a game that is set up, up to any fault.
pub(super) fn play(game: &mut Game, tokens: &[Token], notation: Notation) -> Result<()> {
    let spelling = Spelling::of(game, tokens, notation)?;
    let bare_numbers = match spelling {
        Spelling::PlayOk => bare_playok_numbers(game, tokens),
        Spelling::Letters(_) => Vec::new(),
    };
    let mut reader = MainLine {
        numbering: Numbering::new(&game.start),
        game,
        spelling,
        notation,
        interruption: None,
        has_warned_of_comment: false,
    };
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Word(word) if bare_numbers.binary_search(&at).is_ok() => {
                reader.number(word, token.line);
            }
            _ => reader.read(&token.kind, token.line)?,
        }
    }
    if !reader.numbering.has_numbers() {
        game.warnings.extend(short_row(&game.plies));
    }
    Ok(())
}

/// Without numbers, only a short row in two columns shows that a move was left out.
fn short_row(plies: &[Ply]) -> Option<String> {
    let rows: Vec<&[Ply]> = plies.chunk_by(|a, b| a.line == b.line).collect();
    let is_in_columns = rows.iter().all(|row| row.len() <= 2);
    let is_out_of_step = |row: &[Ply]| row.len() == 2 && row[0].before.turn() == Side::Black;
    let short = rows
        .windows(2)
        .find(|pair| pair[0].len() == 1 && is_out_of_step(pair[1]));
    let line = short.filter(|_| is_in_columns)?[0][0].line;
    Some(format!(
        "line {line} has one move, so Black begins the next; if a move is missing there, the \
         colours are swapped from it on"
    ))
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

struct MainLine<'a> {
    game: &'a mut Game,
    spelling: Spelling,
    notation: Notation,
    numbering: Numbering,
    /// What may stand in for a move, and is a fault if a move follows it without a number.
    interruption: Option<Error>,
    has_warned_of_comment: bool,
}

impl MainLine<'_> {
    fn read(&mut self, kind: &TokenKind, line: u32) -> Result<()> {
        match *kind {
            TokenKind::Number(number) => self.number(number, line),
            TokenKind::Word(word) if self.is_bare_number(word) => self.number(word, line),
            TokenKind::Word(word) => self.word(word, line)?,
            TokenKind::Glyph(code) => {
                if let Some(number) = self.numbering.waiting() {
                    let cause =
                        format!("move {number} has a mark in place of a move; write the move");
                    self.interruption = Some(at_line(line, cause));
                }
                self.note(Note::Glyph(code));
            }
            TokenKind::Variation(ref text) => self.note(Note::Variation(text.clone())),
            TokenKind::Result(result) if self.game.result.is_some_and(|first| first != result) => {
                self.note(Note::Comment(result.into()));
            }
            TokenKind::Result(result) => self.game.result = Some(result),
            TokenKind::Fault(ref cause) => return Err(at_line(line, cause)),
            TokenKind::Prose(text) if !self.game.plies.is_empty() => {
                let cause = format!("{} is not a move; put remarks in {{ }}", quote(text));
                self.interruption.get_or_insert(at_line(line, cause));
            }
            TokenKind::LineComment(text) => self.warn_of_moves_in(text, line),
            _ => {}
        }
        if let Some(remark) = kind.remark().filter(|remark| !remark.trim().is_empty()) {
            self.note(Note::Comment(comment_text(remark)));
        }
        Ok(())
    }

    fn warn_of_moves_in(&mut self, comment: &str, line: u32) {
        let (sign, text) = comment.split_at(1);
        // A semicolon may be meant to separate, even before a move with a slip in it.
        let is_doubtful = || begins_with_move(text) || sign == ";" && holds_point(text);
        if !self.has_warned_of_comment && is_doubtful() {
            self.has_warned_of_comment = true;
            self.game.warnings.push(format!(
                "line {line}: \"{sign}\" begins a comment, so the moves in {} are not played; \
                 remove the \"{sign}\", or put the comment in {{ }}",
                quote(text.trim())
            ));
        }
    }

    /// Move numbers without dots are told from stray text by counting up.
    fn is_bare_number(&self, word: &str) -> bool {
        let is_next = |number: u32| self.numbering.could_be_next(number.into());
        self.spelling != Spelling::PlayOk && word.parse().is_ok_and(is_next)
    }

    fn number(&mut self, number: &str, line: u32) {
        self.numbering.add(number, line);
        self.interruption = None;
    }

    fn note(&mut self, note: Note) {
        match self.game.plies.last_mut() {
            Some(ply) => ply.notes.push(note),
            None => self.game.introduction.push(note),
        }
    }

    fn word(&mut self, word: &str, line: u32) -> Result<()> {
        if let Some(fault) = self.interruption.take() {
            return Err(fault);
        }
        if self.spelling != Spelling::PlayOk && word.parse::<u32>().is_ok() {
            let cause = "is not the next move number; write every move, in one column";
            return Err(at_line(line, format!("\"{word}\" {cause}")));
        }
        let (before, spelling, notation) = (self.game.end(), self.spelling, self.notation);
        let unfinished = self.game.plies.pop_if(|ply| ply.after.capture_pending());
        let plies = self.game.plies.len();
        let refuse = |line, cause| Error::Input(format!("line {line}, ply {}: {cause}", plies + 1));
        let mv = spelling
            .read_move(word, &before)
            .map_err(|cause| refuse(line, cause))?;
        let mv = self.as_capture(&before, mv).unwrap_or(mv);
        let play = |from: Position| {
            from.play_action(mv, notation)
                .map_err(|error| match spelling {
                    Spelling::PlayOk => refuse(line, format!("{word}, or {error}")),
                    Spelling::Letters(_) => refuse(line, error.to_string()),
                })
        };
        let ply = match (unfinished, mv.to(), mv.capture()) {
            (Some(ply), None, Some(capture)) => {
                self.numbering.capture();
                Ply {
                    mv: ply.mv.with_capture(capture),
                    after: play(before)?,
                    ..ply
                }
            }
            (Some(ply), ..) => {
                let reason = ply.before.explain(Illegal::MustCapture, notation);
                let mv = notation.format_move(ply.mv);
                return Err(refuse(ply.line, format!("{mv} is illegal: {reason}")));
            }
            (None, ..) => {
                if let Err(miscount) = self.numbering.check(plies) {
                    self.game.plies.truncate(miscount.sound_plies);
                    return Err(at_line(miscount.line, miscount.cause));
                }
                let lifted = lift_for_sanmill(&before, mv);
                Ply {
                    before,
                    mv,
                    after: play(lifted.unwrap_or(before))?,
                    line,
                    sanmill_only: lifted.is_some(),
                    notes: Vec::new(),
                }
            }
        };
        self.game.plies.push(ply);
        Ok(())
    }

    /// After a mill, a bare point that the other side holds can only be the man taken.
    fn as_capture(&self, position: &Position, mv: Move) -> Option<Move> {
        let point = mv.to().filter(|&point| mv == Move::place(point))?;
        let is_enemy = position.men(!position.turn()) & point.mask() != 0;
        let is_same_move = self.numbering.waiting().is_none();
        (position.capture_pending() && is_enemy && is_same_move).then_some(Move::take(point))
    }
}
