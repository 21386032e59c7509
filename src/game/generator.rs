//! The generator of a position's legal moves.

use std::iter::FusedIterator;

use super::board::Board;
use super::moves::{Move, NONE, mask};
use super::position::Position;

impl Position {
    /// Every legal move; none once the game is over.
    #[inline]
    pub fn legal_moves(&self) -> Moves {
        Moves::new(self)
    }

    /// The number of move sequences of `depth` plies. A pending capture counts as one ply.
    pub fn perft(&self, depth: u8) -> u64 {
        match depth {
            0 => 1,
            1 => self.legal_moves().count() as u64,
            _ => self
                .legal_moves()
                .map(|mv| self.play_unchecked(mv).perft(depth - 1))
                .sum(),
        }
    }
}

#[inline]
fn pop_lowest(set: &mut u32) -> u8 {
    let lowest = set.trailing_zeros() as u8;
    *set &= *set - 1;
    lowest
}

/// The legal moves of a position, made one at a time without allocating.
#[derive(Clone, Debug)]
pub struct Moves {
    board: Board,
    own: u32,
    empty: u32,
    removable: u32,
    flies: bool,
    ban: Option<Move>,
    /// The men still to try; bit `NONE` is the hand.
    sources: u32,
    from: u8,
    /// Where the man on `from` has still to go, and which of those points earn a capture.
    targets: u32,
    capturing: u32,
    to: u8,
    /// The men still to take after `from`-`to`.
    captures: u32,
}

impl Moves {
    #[inline]
    fn new(position: &Position) -> Moves {
        let (side, board) = (position.turn(), position.rules().board());
        let own = position.men(side);
        let removable = board.removable(position.men(!side));
        let (sources, captures) = if position.capture_pending() {
            (0, removable)
        } else if position.total_men(side) < 3 || position.clock_has_run_out() {
            (0, 0)
        } else {
            let hand = u32::from(position.hand(side) > 0) << NONE;
            (
                if position.may_slide() {
                    own | hand
                } else {
                    hand
                },
                0,
            )
        };
        Moves {
            board,
            own,
            empty: position.empty(),
            removable,
            flies: position.may_fly(),
            ban: position.ban(side),
            sources,
            from: NONE,
            targets: 0,
            capturing: 0,
            to: NONE,
            captures,
        }
    }

    /// Turns to the next man, or the hand; false when there is none.
    #[inline]
    fn next_source(&mut self) -> bool {
        if self.sources == 0 {
            return false;
        }
        self.from = pop_lowest(&mut self.sources);
        let man = mask(self.from);
        let closing = self.board.closing(self.own & !man);
        self.targets = self.empty;
        if man != 0 && !self.flies {
            self.targets &= self.board.neighbours(man);
        }
        if let Some(ban) = self.ban.filter(|ban| ban.from == self.from) {
            self.targets &= !(mask(ban.to) & closing);
        }
        self.capturing = if self.removable == 0 { 0 } else { closing };
        true
    }
}

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        if self.captures == 0 {
            while self.targets == 0 {
                if !self.next_source() {
                    return None;
                }
            }
            self.to = pop_lowest(&mut self.targets);
            if self.capturing & mask(self.to) == 0 {
                return Some(Move {
                    from: self.from,
                    to: self.to,
                    capture: NONE,
                });
            }
            self.captures = self.removable;
        }
        let capture = pop_lowest(&mut self.captures);
        Some(Move {
            from: self.from,
            to: self.to,
            capture,
        })
    }

    fn count(mut self) -> usize {
        let mut count = self.captures.count_ones();
        loop {
            count += (self.targets & !self.capturing).count_ones()
                + (self.targets & self.capturing).count_ones() * self.removable.count_ones();
            if !self.next_source() {
                return count as usize;
            }
        }
    }
}

impl FusedIterator for Moves {}
