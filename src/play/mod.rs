//! Choosing a move: progress in a win, chances in a draw, and a search where no table answers.

pub mod drawing;
pub mod player;
mod progress;
pub mod search;
