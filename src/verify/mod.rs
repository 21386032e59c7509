//! A second opinion on the tables: every value must follow from those of its successors.
//!
//! A whole table is streamed; a sample takes its moves from the game's plain generator.
//! Nothing here uses the solver or reads its `.bans` files. docs/verifying.md has the details.

mod checker;
mod contents;
#[cfg(test)]
mod embed;
mod files;
mod notebook;
mod provable;
mod published;
mod reader;
mod recount;
mod referee;
mod sample;
mod scope;
mod score;
mod stream;
mod values;

pub use checker::Checker;
pub use contents::{check_books, expected_tables};
pub use files::{FileHashes, check_files, open_table, recompute_hashes};
pub use notebook::Notebook;
pub use published::{Published, compare_with_published};
pub use scope::{CheckedValues, Method, Scope, Watch};
pub use stream::CheckCost;
