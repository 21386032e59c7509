//! A position, and playing moves in it.

use super::board;
use super::moves::Move;
use super::point::Side;
use super::rules::Rules;

/// The men, hands, turn, bans, count and any pending capture, under one set of [`Rules`].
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
    pub(super) count: u16,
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
            count: 0,
            rules,
        }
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

    /// The quiet plies just played: those that neither placed nor took a man. Always 0 under
    /// rules with no clock, and while a capture is pending.
    #[inline]
    pub const fn count(&self) -> u16 {
        self.count
    }

    /// This position with another [`count`](Self::count), if it keeps one.
    #[inline]
    #[must_use]
    pub const fn with_count(mut self, plies: u16) -> Position {
        let counts = self.rules.rule_set().has_clock() && !self.pending;
        self.count = if counts { plies } else { 0 };
        self
    }

    /// The count that draws the game with the men that are left now, if a clock is running.
    #[inline]
    pub fn clock_limit(&self) -> Option<u8> {
        (self.rules.rule_set()).clock_limit(Side::BOTH.map(|side| self.total_men(side)))
    }

    /// Whether the clock would run out within this many more quiet plies.
    #[inline]
    pub(crate) fn clock_runs_out_in(&self, plies: u16) -> bool {
        let count = self.count.saturating_add(plies);
        count > 0
            && self
                .clock_limit()
                .is_some_and(|limit| count >= limit.into())
    }

    #[inline]
    pub(super) fn clock_has_run_out(&self) -> bool {
        self.clock_runs_out_in(0)
    }

    #[inline]
    pub(super) fn may_slide(&self) -> bool {
        self.hand(self.turn) == 0 || self.rules.moves_while_placing()
    }

    #[inline]
    pub(super) fn may_fly(&self) -> bool {
        self.rules.flying() && self.total_men(self.turn) == 3
    }

    /// The position after one of [`legal_moves`](Self::legal_moves), without checking it.
    ///
    /// Any other move gives a meaningless position, and it or a later call may panic.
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
        if mv.is_quiet() && self.rules.rule_set().has_clock() {
            next.count = self.count.saturating_add(1);
        }
        if self.rules.no_return() {
            next.without_idle_bans()
        } else {
            next
        }
    }

    /// Moves or places the man, and replaces the mover's ban and resets the count. The turn does not pass.
    #[inline]
    pub(super) fn after_step(&self, mv: Move) -> Position {
        let (mut next, side) = (*self, self.turn as usize);
        let [from, to, _] = mv.masks();
        next.men[side] = self.men[side] & !from | to;
        next.hands[side] -= u8::from(from == 0);
        next.count = 0;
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
            let board = self.rules.board();
            let bound = match self.rules.rule_set().ban_needs_mill() {
                true => board.in_mills(own),
                false => own,
            };
            bound & from != 0 && board.closing(own & !from) & to != 0 && !blocked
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
}
