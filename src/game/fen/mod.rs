//! Sanmill's FEN, read in all its forms and written in the current one.

mod nodes;
mod notes;
mod read;

pub use notes::FenNotes;
pub(super) use read::{is_fen, read};
