//! Choosing a move: progress in a win, chances in a draw, and a search where no table answers.

mod chances;
mod choice;
mod chosen_move;
pub mod drawing;
pub mod lookahead;
mod opponent;
mod options;
pub mod player;
mod progress;
mod repetition;
mod variety;

pub use chosen_move::ChosenMove;
pub use drawing::Share;
pub use options::PlayOptions;
