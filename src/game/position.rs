//! A position, and playing moves in it.

use std::fmt;

use super::{Move, Moves, Notation, Rules, Side, Value, board};
use crate::Result;

/// The men, hands, turn, bans and any pending capture, under one set of [`Rules`].
///
/// Every constructor checks its input, so a `Position` is always one that its rules allow.
///
/// ```
/// use mlyn::{Position, Rules};
/// let position = Position::parse(Rules::NINE, "a1,d1,g4 b2,c3,d3 w")?;
/// let after = position.play("g4-g1xb2".parse()?)?;
/// assert_eq!(after.to_string(), "a1,d1,g1 c3,d3 b 0 0");
/// assert!(after.game_over().is_some());
/// # Ok::<(), mlyn::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) men: [u32; 2],
    pub(super) hands: [u8; 2],
    pub(super) bans: [Option<Move>; 2],
    pub(super) turn: Side,
    pub(super) pending: bool,
    pub(super) rules: Rules,
}

impl Position {
    /// The empty board, with White to move.
    pub const fn start(rules: Rules) -> Position {
        Position {
            men: [0; 2],
            hands: [rules.men(); 2],
            bans: [None; 2],
            turn: Side::White,
            pending: false,
            rules,
        }
    }

    /// Reads a position in grid notation, the word `start`, or a Sanmill FEN.
    pub fn parse(rules: Rules, text: &str) -> Result<Position> {
        Notation::Grid.parse_position(rules, text)
    }

    /// The rules in force.
    #[inline]
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// The side to move.
    #[inline]
    pub const fn turn(&self) -> Side {
        self.turn
    }

    /// The mask of a side's men on the board; see [`Point`](super::Point) for the bit order.
    #[inline]
    pub const fn men(&self, side: Side) -> u32 {
        self.men[side as usize]
    }

    /// The mask of the empty points.
    #[inline]
    pub const fn empty(&self) -> u32 {
        board::ALL & !(self.men[0] | self.men[1])
    }

    /// How many men a side has yet to place.
    #[inline]
    pub const fn hand(&self, side: Side) -> u8 {
        self.hands[side as usize]
    }

    /// A side's men on the board and in hand together.
    #[inline]
    pub const fn total_men(&self, side: Side) -> u8 {
        self.men(side).count_ones() as u8 + self.hand(side)
    }

    /// The slide that a side may not play on its next turn, if it would close a mill.
    #[inline]
    pub const fn ban(&self, side: Side) -> Option<Move> {
        self.bans[side as usize]
    }

    /// Whether the side to move has closed a mill and has yet to take a man.
    #[inline]
    pub const fn capture_pending(&self) -> bool {
        self.pending
    }

    /// Every legal move; none once the game is over.
    #[inline]
    pub fn legal_moves(&self) -> Moves {
        Moves::new(self)
    }

    /// The value for the side to move if the game has ended: lost in 0, or drawn on a full board.
    #[inline]
    pub fn game_over(&self) -> Option<Value> {
        if self.pending {
            None
        } else if self.empty() == 0 {
            Some(Value::DRAW)
        } else if self.total_men(self.turn) < 3 || !self.can_move() {
            Some(Value::in_plies(0))
        } else {
            None
        }
    }

    /// Whether a side of three men or more has a move on a board that is not full.
    #[inline]
    fn can_move(&self) -> bool {
        if self.ban(self.turn).is_some() {
            return self.legal_moves().next().is_some();
        }
        self.rules.board().neighbours(self.men(self.turn)) & self.empty() != 0
            || self.hand(self.turn) > 0
            || self.may_fly()
    }

    #[inline]
    pub(super) fn may_slide(&self) -> bool {
        self.hand(self.turn) == 0 || self.rules.moves_while_placing()
    }

    #[inline]
    pub(super) fn may_fly(&self) -> bool {
        self.rules.flying() && self.total_men(self.turn) == 3
    }

    /// The position after a move, or an error that says why the move is illegal.
    ///
    /// The result holds only those bans that can still forbid a move.
    pub fn play(&self, mv: Move) -> Result<Position> {
        self.play_in(mv, Notation::Grid)
    }

    /// The position after one of [`legal_moves`](Self::legal_moves), without checking it.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn play_unchecked(&self, mv: Move) -> Position {
        let mut next = if self.pending {
            *self
        } else {
            self.after_step(mv)
        };
        let [.., capture] = mv.masks();
        next.men[!self.turn as usize] &= !capture;
        next.turn = !self.turn;
        next.pending = false;
        if self.rules.no_return() {
            next.without_idle_bans()
        } else {
            next
        }
    }

    /// Moves or places the man, and replaces the mover's ban. The turn does not pass.
    #[inline]
    pub(super) fn after_step(&self, mv: Move) -> Position {
        let (mut next, side) = (*self, self.turn as usize);
        let [from, to, _] = mv.masks();
        next.men[side] = self.men[side] & !from | to;
        next.hands[side] -= u8::from(from == 0);
        if self.rules.no_return() {
            let board = self.rules.board();
            let between_mills = board.in_mills(self.men[side]) & from != 0
                && board.in_mills(next.men[side]) & to != 0;
            let back = mv.to().zip(mv.from()).filter(|_| between_mills);
            next.bans[side] = back.map(|(from, to)| Move::slide(from, to));
        }
        next
    }

    /// Whether a side has a ban that forbids a move now, or may do so on its next turn.
    #[doc(hidden)]
    #[inline]
    pub fn ban_can_bite(&self, side: Side) -> bool {
        self.ban(side).is_some_and(|ban| {
            let [from, to, _] = ban.masks();
            let own = self.men(side);
            // Until its owner's turn comes, a slide or a capture may still clear the target.
            let blocked = side == self.turn && !self.pending && self.empty() & to == 0;
            own & from != 0 && self.rules.board().closing(own & !from) & to != 0 && !blocked
        })
    }

    /// The same game without the bans that can never forbid a move.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn without_idle_bans(mut self) -> Position {
        for side in Side::BOTH {
            if !self.ban_can_bite(side) {
                self.bans[side as usize] = None;
            }
        }
        self
    }

    /// This position with a side's ban lifted.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub const fn without_ban(mut self, side: Side) -> Position {
        self.bans[side as usize] = None;
        self
    }

    /// This position with both bans lifted: the one that a table holds.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub const fn without_bans(mut self) -> Position {
        self.bans = [None; 2];
        self
    }

    /// Whether either side has a ban.
    #[doc(hidden)]
    #[inline]
    pub const fn has_ban(&self) -> bool {
        self.bans[0].is_some() || self.bans[1].is_some()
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

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Notation::Grid.format_position(self))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} in {}", self.rules)
    }
}
