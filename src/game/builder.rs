//! Making a position from its parts.

use super::moves::Move;
use super::notation::Notation;
use super::point::Side;
use super::position::Position;
use super::rules::Rules;
use crate::{Error, Result};

/// The parts of a [`Position`], unchecked until [`build`](Self::build).
///
/// ```
/// use mlyn::{Position, Rules, Side};
/// let position = Position::builder(Rules::NINE)
///     .men(Side::White, 0b0111)
///     .men(Side::Black, 0b0111_0000)
///     .turn(Side::Black)
///     .build()?;
/// assert_eq!(position.to_string(), "a7,d7,g7 a1,d1,g1 b 0 0");
/// # Ok::<(), mlyn::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PositionBuilder(Position);

impl PositionBuilder {
    /// A side's men on the board; [`Point`](crate::Point) gives the bit order.
    #[inline]
    pub const fn men(mut self, side: Side, mask: u32) -> Self {
        self.0.men[side as usize] = mask;
        self
    }

    /// A side's men in hand.
    #[inline]
    pub const fn hand(mut self, side: Side, men: u8) -> Self {
        self.0.hands[side as usize] = men;
        self
    }

    /// The side to move.
    #[inline]
    pub const fn turn(mut self, side: Side) -> Self {
        self.0.turn = side;
        self
    }

    /// The slide that no-return forbids a side on its next turn.
    #[inline]
    pub const fn ban(mut self, side: Side, slide: Option<Move>) -> Self {
        self.0.bans[side as usize] = slide;
        self
    }

    /// Whether the side to move has closed a mill and has yet to take a man.
    #[inline]
    pub const fn capture_pending(mut self, pending: bool) -> Self {
        self.0.pending = pending;
        self
    }

    /// The quiet plies just played. Rules without a clock ignore it.
    #[inline]
    pub const fn count(mut self, plies: u16) -> Self {
        self.0.count = plies;
        self
    }

    /// The position, for parts that are known to be allowed.
    #[inline]
    pub(crate) const fn build_unchecked(self) -> Position {
        self.0
    }

    /// The position, or an error that names the part that the rules do not allow.
    #[inline]
    pub fn build(self) -> Result<Position> {
        let mut position = self
            .0
            .without_bans()
            .checked(&[], Notation::Grid)
            .map_err(Error::Input)?;
        for side in Side::BOTH {
            let Some(ban) = self.0.ban(side) else {
                continue;
            };
            let refuse = |cause| Error::Input(format!("{side}'s ban {ban}: {cause}"));
            if let Some(man) = ban
                .from()
                .filter(|man| position.men(!side) & man.mask() != 0)
            {
                return Err(refuse(format!("the man on {man} is {}'s", !side)));
            }
            position.add_ban(ban, Notation::Grid).map_err(refuse)?;
        }
        Ok(position)
    }
}

impl Position {
    /// A builder that starts with no men on the board or in hand, and White to move.
    #[inline]
    pub const fn builder(rules: Rules) -> PositionBuilder {
        PositionBuilder(Position {
            hands: [0; 2],
            ..Position::start(rules)
        })
    }

    /// A builder that starts with this position's parts, under the same or other rules.
    #[inline]
    pub const fn to_builder(&self, rules: Rules) -> PositionBuilder {
        PositionBuilder(Position { rules, ..*self })
    }
}
