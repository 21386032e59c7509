//! Choosing a move: progress in a win, chances in a draw, and a search where no table answers.

pub mod drawing;
pub mod lookahead;
pub mod player;
mod progress;
mod repetition;
