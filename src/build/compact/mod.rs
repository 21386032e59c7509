//! Making and checking a compact database. docs/compact.md says how it works.

mod check;
mod contents;
mod listing;
mod source;
mod survey;
mod table;
mod train;

pub use check::check_compact_values;
pub use contents::CompactContents;
pub use listing::write_listing;
pub use table::compact_table;
