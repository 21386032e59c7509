//! Moves as the protocol has them: a capture is an action of its own.

use crate::game::quote;
use crate::{Error, Move, Notation, Point, Result};

/// The part of a move that is sent first.
pub(super) fn first_action(mv: Move) -> Move {
    mv.without_capture().unwrap_or(mv)
}

/// Reads an action or a whole move, in `notation` or as old versions of Sanmill wrote it.
pub(super) fn read_action(token: &str, notation: Notation) -> Result<Move> {
    if !token.contains('(') {
        return notation.parse_move(token);
    }
    let action = match (token.strip_prefix('-'), token.split_once("->")) {
        (Some(taken), _) => old_point(taken).map(Move::take),
        (None, Some((from, to))) => old_point(from)
            .zip(old_point(to))
            .map(|(from, to)| Move::slide(from, to)),
        (None, None) => old_point(token).map(Move::place),
    };
    action.ok_or_else(|| {
        Error::Input(format!(
            "move {}: write (2,1), (2,3)->(2,4) or -(2,5), with rings 1 to 3 and places 1 to 8",
            quote(token)
        ))
    })
}

/// `(ring,place)`: rings from the inside, and places clockwise from the top middle.
fn old_point(text: &str) -> Option<Point> {
    let [b'(', ring @ b'1'..=b'3', b',', place @ b'1'..=b'8', b')'] = *text.as_bytes() else {
        return None;
    };
    Point::new((b'3' - ring) * 8 + (place - b'0') % 8)
}
