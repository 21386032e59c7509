//! Compact tables: outcomes and the longer quiet distances, coded by a small learned model.
//!
//! docs/format.md gives the format. Whatever decides a decoded symbol is integer arithmetic, and
//! is fixed for ever by the files that exist.

mod block;
mod features;
mod file;
mod header;
mod model;
mod symbol;
mod tactics;
#[cfg(feature = "generate")]
mod write;

pub use block::BLOCK_SLOTS;
pub use features::{FEATURE_ROWS, ROOM_ROWS, feature_rows};
pub use file::{CompactFile, stands_for_twin};
pub use header::COMPACT_PAGE_SLOTS;
pub use model::{DECISIONS, HIDDEN_ONE, MOST_WIDTH, OUTPUT_ONE, STAIRS, Weights};
pub use symbol::{Grading, Symbol};
#[cfg(feature = "generate")]
pub use write::CompactWriter;
