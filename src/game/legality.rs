//! Checking one move, and saying why it is illegal.

use super::{Move, Notation, Point, Position};
use crate::{Error, Result};

/// The first rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Illegal {
    /// The game has ended.
    GameOver,
    /// A capture is pending, and the move is something else.
    CapturePending,
    /// The move takes a man without closing a mill.
    NoMill,
    /// The move places a man from an empty hand.
    EmptyHand,
    /// The move slides a man while others are in hand.
    MustPlace,
    /// The mover has no man on this point.
    NotOwnMan(Point),
    /// This point is not empty.
    Occupied(Point),
    /// No line joins these points, and the mover may not fly.
    NotNeighbours(Point, Point),
    /// The no-return rule forbids the slide.
    Banned,
    /// The move closes a mill and takes nothing.
    MustCapture,
    /// The other side has no man on this point.
    NotEnemyMan(Point),
    /// The man on this point stands in a mill while another does not.
    Protected(Point),
}

impl Position {
    /// The position after a move, or an error that says why the move is illegal.
    ///
    /// The result holds only those bans that can still forbid a move.
    pub fn play(&self, mv: Move) -> Result<Position> {
        self.play_in(mv, Notation::Grid)
    }

    /// Whether `mv` is one of the legal moves.
    pub fn is_legal(&self, mv: Move) -> bool {
        self.check_move(mv).is_ok()
    }

    /// [`play`](Self::play), with the error's points in `notation`.
    pub fn play_in(&self, mv: Move, notation: Notation) -> Result<Position> {
        self.check_move(mv)
            .map_err(|fault| self.refuse(mv, fault, notation))?;
        Ok(self.play_unchecked(mv))
    }

    /// Like [`play`](Self::play), but a move that closes a mill may leave its capture pending,
    /// as where the capture is a click, token or protocol move of its own.
    pub fn play_action(&self, mv: Move, notation: Notation) -> Result<Position> {
        match self.check_move(mv) {
            Ok(()) => Ok(self.play_unchecked(mv)),
            Err(Illegal::MustCapture) => Ok(Position {
                pending: true,
                ..self.after_step(mv)
            }),
            Err(fault) => Err(self.refuse(mv, fault, notation)),
        }
    }

    /// Whether the mover has a ban that Sanmill would lift, as its man no longer stands in a mill.
    #[doc(hidden)]
    pub fn sanmill_lifts_ban(&self) -> bool {
        let in_mills = self.rules.board().in_mills(self.men(self.turn));
        self.ban(self.turn)
            .is_some_and(|ban| ban.masks()[0] & in_mills == 0)
    }

    /// The first rule that `mv` breaks, if any.
    #[doc(hidden)]
    pub fn check_move(&self, mv: Move) -> Result<(), Illegal> {
        if self.game_over().is_some() {
            return Err(Illegal::GameOver);
        }
        let closes_mill = match (mv.to(), self.pending) {
            (Some(_), true) => return Err(Illegal::CapturePending),
            (Some(to), false) => self.check_step(mv.from(), to)?,
            (None, pending) => pending,
        };
        let enemy = self.men(!self.turn);
        match mv.capture() {
            None if closes_mill && enemy != 0 => Err(Illegal::MustCapture),
            None => Ok(()),
            Some(_) if !closes_mill => Err(Illegal::NoMill),
            Some(man) if enemy & man.mask() == 0 => Err(Illegal::NotEnemyMan(man)),
            Some(man) if self.rules.board().removable(enemy) & man.mask() == 0 => {
                Err(Illegal::Protected(man))
            }
            Some(_) => Ok(()),
        }
    }

    /// Checks a placement, slide or flight, and says whether it closes a mill.
    fn check_step(&self, from: Option<Point>, to: Point) -> Result<bool, Illegal> {
        let (board, own) = (self.rules.board(), self.men(self.turn));
        match from {
            None if self.hand(self.turn) == 0 => return Err(Illegal::EmptyHand),
            Some(_) if !self.may_slide() => return Err(Illegal::MustPlace),
            Some(from) if own & from.mask() == 0 => return Err(Illegal::NotOwnMan(from)),
            _ if self.empty() & to.mask() == 0 => return Err(Illegal::Occupied(to)),
            Some(from) if !self.may_fly() && board.neighbours(from.mask()) & to.mask() == 0 => {
                return Err(Illegal::NotNeighbours(from, to));
            }
            _ => {}
        }
        let moved = own & !from.map_or(0, Point::mask) | to.mask();
        let closes_mill = board.in_mills(moved) & to.mask() != 0;
        let banned = from.is_some_and(|from| self.ban(self.turn) == Some(Move::slide(from, to)));
        if closes_mill && banned {
            Err(Illegal::Banned)
        } else {
            Ok(closes_mill)
        }
    }

    fn refuse(&self, mv: Move, fault: Illegal, notation: Notation) -> Error {
        let (mv, reason) = (notation.format_move(mv), self.explain(fault, notation));
        Error::Input(format!("{mv} is illegal: {reason}"))
    }

    /// The reason in words, for a fault that [`check_move`](Self::check_move) found here.
    #[doc(hidden)]
    pub fn explain(&self, fault: Illegal, notation: Notation) -> String {
        let (side, other) = (self.turn, !self.turn);
        let name = |point| notation.point_name(point);
        let takeable = || notation.format_points(self.rules.board().removable(self.men(other)));
        match fault {
            Illegal::GameOver => "the game is over".into(),
            Illegal::CapturePending => {
                format!(
                    "{side} has closed a mill and must first take one of {}",
                    takeable()
                )
            }
            Illegal::NoMill => "no mill is closed, so no man may be taken".into(),
            Illegal::EmptyHand => format!("{side} has no man in hand to place"),
            Illegal::MustPlace => format!("{side} has men in hand and must place one"),
            Illegal::NotOwnMan(point) => format!("{side} has no man on {}", name(point)),
            Illegal::Occupied(point) => format!("{} is not empty", name(point)),
            Illegal::NotNeighbours(from, to) => {
                format!(
                    "{} and {} are not neighbours, and {side} may not fly",
                    name(from),
                    name(to)
                )
            }
            Illegal::Banned => {
                "the no-return rule forbids sliding straight back to close a mill".into()
            }
            Illegal::MustCapture => {
                format!(
                    "it closes a mill, so it must take one of {} (add x and the point)",
                    takeable()
                )
            }
            Illegal::NotEnemyMan(point) => format!("{other} has no man on {}", name(point)),
            Illegal::Protected(point) => {
                format!(
                    "{} stands in a mill; take one of {}",
                    name(point),
                    takeable()
                )
            }
        }
    }
}
