//! Checking the parts of a position against its rules.

use super::{Move, Notation, Point, Position, Rules, Side, board};
use crate::{Error, Result};

/// A failed check: the field at fault and the cause.
type Checked = Result<(), String>;

impl Position {
    /// A position from its parts, or an error that names the part the rules do not allow.
    ///
    /// `men` and `hands` are White's, then Black's; [`Point`] gives the masks' bit order. Each ban
    /// is the forbidden slide, and belongs to the man on its first point. With `capture_pending`,
    /// the side to move has closed a mill and has yet to take a man.
    /// [`builder`](Self::builder) can set every part.
    #[inline]
    pub fn from_masks(
        rules: Rules,
        men: [u32; 2],
        hands: [u8; 2],
        turn: Side,
        bans: &[Move],
        capture_pending: bool,
    ) -> Result<Position> {
        let draft = Position {
            men,
            hands,
            bans: [None; 2],
            turn,
            pending: capture_pending,
            count: 0,
            rules,
        };
        draft.checked(bans, Notation::Grid).map_err(Error::Input)
    }

    /// This unchecked position with `bans` added, if the rules allow it.
    #[inline]
    pub(super) fn checked(mut self, bans: &[Move], notation: Notation) -> Result<Position, String> {
        self.check_masks(notation)?;
        self.check_counts()?;
        self.check_hands()?;
        self.check_pending()?;
        for &ban in bans {
            self.add_ban(ban, notation)
                .map_err(|cause| format!("ban {}: {cause}", notation.format_move(ban)))?;
        }
        Ok(self.with_count(self.count))
    }

    #[inline]
    fn check_masks(&self, notation: Notation) -> Checked {
        for side in Side::BOTH {
            let mask = self.men(side);
            if mask > board::ALL {
                return Err(format!(
                    "{side}'s men: the mask {mask:#x} has bits beyond the 24 points"
                ));
            }
        }
        match Point::in_mask(self.men[0] & self.men[1]).next() {
            Some(shared) => Err(format!(
                "Black's men: {} is among White's men too; a point holds one man",
                notation.point_name(shared)
            )),
            None => Ok(()),
        }
    }

    #[inline]
    fn check_counts(&self) -> Checked {
        let most = self.rules.men();
        for side in Side::BOTH {
            let (placed, hand) = (self.men(side).count_ones(), self.hand(side));
            let total = placed + u32::from(hand);
            if total > u32::from(most) {
                return Err(format!(
                    "{side}'s men: {placed} on the board and {hand} in hand are more than the \
                     {most} that a side has in {}; see --variant and --men",
                    self.rules
                ));
            }
            if total < 3 && side != self.turn {
                return Err(format!(
                    "{side}'s men: {placed} on the board and {hand} in hand, but the side that is \
                     not to move has at least three men; check the hands and the turn"
                ));
            }
        }
        Ok(())
    }

    #[inline]
    fn check_hands(&self) -> Checked {
        let (mover, other) = (self.hand(self.turn), self.hand(!self.turn));
        // With a capture pending, the mover has already placed this turn's man.
        let (next, later) = if self.pending {
            (other, mover)
        } else {
            (mover, other)
        };
        if !self.rules.no_return() || next == later || next == later + 1 {
            return Ok(());
        }
        let ahead = if self.pending { !self.turn } else { self.turn };
        Err(format!(
            "hands: White has {} and Black {}, but with no-return on they are equal, or {ahead}, \
             who places next, has one more",
            self.hands[0], self.hands[1]
        ))
    }

    #[inline]
    fn check_pending(&self) -> Checked {
        let side = self.turn;
        if !self.pending {
            Ok(())
        } else if self.rules.board().in_mills(self.men(side)) == 0 {
            Err(format!(
                "pending capture (x): {side} is to take a man but has no mill"
            ))
        } else if self.men(!side) == 0 {
            Err(format!(
                "pending capture (x): {} has no man on the board to take",
                !side
            ))
        } else {
            Ok(())
        }
    }

    pub(super) fn add_ban(&mut self, ban: Move, notation: Notation) -> Checked {
        let (Some(from), Some(to), None) = (ban.from(), ban.to(), ban.capture()) else {
            return Err("a ban is the forbidden slide: two points and no capture".into());
        };
        if !self.rules.no_return() {
            return Err(format!(
                "no-return is off in {}; use --variant morabaraba or --no-return on",
                self.rules
            ));
        }
        if self.hands != [0; 2] {
            return Err("no ban can be in force while a man is in hand".into());
        }
        let [from_name, to_name] = [from, to].map(|point| notation.point_name(point));
        let owner = Side::BOTH
            .into_iter()
            .find(|&side| self.men(side) & from.mask() != 0);
        let owner = owner.ok_or_else(|| {
            format!("{from_name} is empty; a ban starts at the man that may not slide back")
        })?;
        if self.rules.board().neighbours(from.mask()) & to.mask() == 0 {
            return Err(format!("{from_name} and {to_name} are not neighbours"));
        }
        match self.bans[owner as usize].replace(ban) {
            Some(_) => return Err(format!("{owner} has two bans; a side has one at most")),
            None if self.rules.rule_set().ban_needs_mill() => {
                let in_mills = self.rules.board().in_mills(self.men(owner));
                self.bans[owner as usize].take_if(|_| in_mills & from.mask() == 0);
            }
            None => {}
        }
        Ok(())
    }
}
