//! Tablebases for the mill games.

mod error;
#[doc(hidden)]
pub mod game;

pub use error::{Error, Result};
