//! A second opinion on the tables: every value must follow from those of its successors.
//!
//! Moves come from the game's plain generator, and positions under a ban are valued by search.
//! Nothing here uses the solver or reads its `.bans` files. docs/verifying.md has the details.

mod contents;
#[cfg(test)]
mod embed;
mod files;
mod provable;
mod published;
mod reader;
mod recount;
mod referee;
mod sample;
mod score;
mod values;

pub use contents::{check_books, expected_tables};
pub use files::{FileHashes, check_files, open_table, recompute_hashes};
pub use published::{Published, compare_with_published};
pub use values::{CheckedValues, Scope, Watch, check_values};
