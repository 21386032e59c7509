//! Tablebases for the mill games.

#[cfg(feature = "generate")]
#[doc(hidden)]
pub mod build;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod index;
#[doc(hidden)]
pub mod probe;
#[cfg(feature = "generate")]
mod solve;
#[doc(hidden)]
pub mod store;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod study;
#[cfg(feature = "generate")]
#[doc(hidden)]
pub mod verify;

#[cfg(feature = "generate")]
pub use build::{GenerateOptions, Progress, Summary, generate};
pub use error::{Error, Result};
pub use game::{Move, Moves, Notation, Outcome, Point, Position, Rules, Side, Value};
pub use probe::{Answer, Coverage, Lookup, Source, Tablebase, TablebaseOptions};
