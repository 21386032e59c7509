//! Checking a record's move numbers against its plies, which shows a move that was left out.

use super::words::is_dot;
use crate::{Position, Side};

/// A number that does not fit the plies.
#[derive(Clone, Debug)]
pub(super) struct Miscount {
    pub line: u32,
    pub cause: String,
    /// How many plies are sure to be right: those before the last number that did fit.
    pub sound_plies: usize,
}

/// The number written before a move.
#[derive(Clone, Copy)]
struct Mark {
    number: u64,
    for_black: bool,
    line: u32,
}

/// Records number each pair of plies, or each ply, or each ply and each capture.
pub(super) struct Numbering {
    first_turn: Side,
    from_empty_board: bool,
    /// The number that has come since the last move, if any.
    waiting: Option<Mark>,
    /// The last number that was read, whether or not a move followed.
    latest: Option<u64>,
    /// The last number that a ply followed, and the plies before that one.
    previous: Option<(u64, usize)>,
    /// Why the numbers are not those of pairs, once that is known.
    not_pairs: Option<Miscount>,
    /// Whether Black, moving first from a set-up position, may be the first of each pair.
    pairs_may_be_black_first: bool,
    pairs_may_be_white_first: bool,
    /// Whether each ply so far has had a number of its own, and the last such number.
    one_a_ply: bool,
    last_used: Option<u64>,
}

impl Numbering {
    pub fn new(start: &Position) -> Numbering {
        Numbering {
            first_turn: start.turn(),
            from_empty_board: *start == Position::start(start.rules()),
            waiting: None,
            latest: None,
            previous: None,
            not_pairs: None,
            pairs_may_be_black_first: start.turn() == Side::Black,
            pairs_may_be_white_first: true,
            one_a_ply: true,
            last_used: None,
        }
    }

    /// Takes `12.`, `12...`, `12)`, a bare `12`, or the `...` of `12. ...`.
    pub fn add(&mut self, text: &str, line: u32) {
        let digits = text.trim_end_matches(|c: char| !c.is_ascii_digit());
        let for_black = text.matches(is_dot).count() > 1 || text.contains('…');
        if !digits.is_empty() {
            let number = digits.parse().unwrap_or(u32::MAX).into();
            self.latest = Some(number);
            self.waiting = Some(Mark {
                number,
                for_black,
                line,
            });
        } else if let Some(mark) = &mut self.waiting {
            mark.for_black |= for_black;
        }
    }

    /// Whether any number has come.
    pub fn has_numbers(&self) -> bool {
        self.latest.is_some()
    }

    /// Whether a number without dots could be the next move number.
    pub fn could_be_next(&self, number: u64) -> bool {
        match self.latest {
            Some(latest) => number == latest + 1,
            None => number == 1 || !self.from_empty_board,
        }
    }

    /// The number that has come since the last move, if any.
    pub fn waiting(&self) -> Option<u64> {
        self.waiting.map(|mark| mark.number)
    }

    /// Notes a capture that is written apart from its move.
    pub fn capture(&mut self) {
        self.last_used = self
            .waiting
            .take()
            .map(|mark| mark.number)
            .or(self.last_used);
    }

    /// Checks the number, if any, of the ply that follows `plies` others.
    pub fn check(&mut self, plies: usize) -> Result<(), Miscount> {
        let mark = self.waiting.take();
        self.one_a_ply &= mark.is_some_and(|mark| match self.last_used {
            Some(last) => mark.number == last + 1,
            None => mark.number == 1 || !self.from_empty_board,
        });
        if let Some(mark) = mark {
            if self.not_pairs.is_none() {
                self.not_pairs = self.check_pairs(mark, plies).err();
            }
            (self.last_used, self.previous) = (Some(mark.number), Some((mark.number, plies)));
        }
        (self.not_pairs.clone().filter(|_| !self.one_a_ply)).map_or(Ok(()), Err)
    }

    fn check_pairs(&mut self, mark: Mark, plies: usize) -> Result<(), Miscount> {
        let shift = usize::from(self.first_turn == Side::Black);
        let is_black = (plies + shift) % 2 == 1;
        let (last, last_plies) = self.previous.unwrap_or((1, 0));
        let is_first = self.previous.is_none();
        let due = |shift: usize| last + ((plies + shift) / 2 - (last_plies + shift) / 2) as u64;
        let fits = |shift: usize| {
            let opens_pair = (plies + shift).is_multiple_of(2) || plies == 0;
            let is_due = mark.number == due(shift) || is_first && !self.from_empty_board;
            let is_repeated = !is_first && mark.number == last;
            is_due
                && if mark.for_black {
                    is_black
                } else {
                    opens_pair || is_repeated
                }
        };
        let (white_first, black_first) = (fits(shift), fits(0));
        self.pairs_may_be_white_first &= white_first;
        self.pairs_may_be_black_first &= black_first;
        if self.pairs_may_be_white_first || self.pairs_may_be_black_first {
            return Ok(());
        }
        let dots = |for_black| if for_black { "..." } else { "." };
        Err(Miscount {
            line: mark.line,
            cause: format!(
                "\"{}{}\" stands where \"{}{}\" is due, so a move before it is missing, extra or \
                 out of order; write every move, in one column, or correct the number",
                mark.number,
                dots(mark.for_black),
                due(shift),
                dots(is_black),
            ),
            sound_plies: last_plies,
        })
    }
}
