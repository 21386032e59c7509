//! A line of moves from the empty board.

use crate::{Move, Notation};

/// A line with more moves, each lone capture joined to the move that closed its mill.
pub fn extended(mut line: Vec<Move>, more: &[Move]) -> Vec<Move> {
    for &mv in more {
        match (mv.to(), mv.capture(), line.last_mut()) {
            (None, Some(man), Some(last)) => *last = last.with_capture(man),
            _ => line.push(mv),
        }
    }
    line
}

/// `1. d6 f4 2. d2`.
pub fn numbered(line: &[Move], notation: Notation) -> String {
    let words = line.iter().enumerate().map(|(ply, &mv)| match ply % 2 {
        0 => format!("{}. {}", ply / 2 + 1, notation.format_move(mv)),
        _ => notation.format_move(mv),
    });
    words.collect::<Vec<_>>().join(" ")
}
