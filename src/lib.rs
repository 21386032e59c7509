//! Tablebases for the mill games: Nine Men's Morris, Morabaraba and their kin.
//!
//! [`Rules`] choose a game, a [`Position`] makes and plays its [`Move`]s, and a [`Tablebase`] says
//! what each is worth with perfect play.
//!
//! ```
//! use mlyn::{Outcome, Position, Rules, Tablebase};
//! let tablebase = Tablebase::open("db", Rules::NINE)?;
//! // White has closed a mill and any capture wins, so this one needs no table.
//! let position = Position::parse(Rules::NINE, "a1,d1,g1 b2,c3,d3 w x")?;
//! let answer = tablebase.best_moves(&position)?;
//! assert_eq!(answer.value().outcome(), Outcome::Win);
//! assert_eq!(answer.value().plies(), Some(1));
//! assert_eq!(answer.best_move(), Some("xb2".parse()?));
//! # Ok::<(), mlyn::Error>(())
//! ```
//!
//! | feature | adds |
//! |---|---|
//! | `books` | the opening books, built in |
//! | `mmap` | memory-mapped tables, in place of plain reads |
//! | `zstd` | a faster decoder, which needs a C compiler |
//! | `generate` | the solver, as `mlyn::generate` |
//! | `explorer` | the answers of `mlyn serve` with no server, as `mlyn::Explorer` |
//! | `cli` | the `mlyn` command, also as `mlyn::run_command` |
//!
//! All are on by default. An engine that only probes needs none of them.

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct ManualExamples;

#[cfg(feature = "generate")]
#[doc(hidden)]
pub mod build;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(any(feature = "cli", feature = "study"))]
#[doc(hidden)]
pub mod engine;
mod error;
#[cfg(feature = "explorer")]
mod explorer;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod index;
#[doc(hidden)]
pub mod play;
#[doc(hidden)]
pub mod probe;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod proof;
#[cfg(any(feature = "explorer", feature = "study"))]
#[doc(hidden)]
pub mod record;
#[cfg(feature = "generate")]
mod solve;
#[doc(hidden)]
pub mod store;
#[cfg(any(feature = "explorer", feature = "study"))]
#[doc(hidden)]
pub mod study;
#[cfg(feature = "generate")]
#[doc(hidden)]
pub mod verify;

#[cfg(feature = "generate")]
pub use build::{Advice, GenerateOptions, Progress, Summary, generate};
#[cfg(feature = "cli")]
pub use cli::run as run_command;
pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "explorer")]
pub use explorer::Explorer;
pub use game::{
    Distance, Ending, FullBoard, Move, Moves, NoReturn, Notation, Outcome, Point, Position,
    PositionBuilder, Rules, Side, Switch, Symmetry, Value,
};
pub use play::{ChosenMove, PlayOptions, Share};
pub use probe::{
    Answer, Coverage, Lookup, SearchOptions, SearchProgress, Source, Tablebase, TablebaseOptions,
};
pub use store::{Access, ByteSource, Storage};
