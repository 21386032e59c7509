//! A second opinion on the tables: every value must follow from those of its successors.
//!
//! Moves come from the game's plain generator, and positions under a ban are valued by search.
//! Nothing here uses the solver or reads its `.bans` files. docs/verifying.md has the details.

#[cfg(test)]
mod embed;
mod files;
mod published;
mod reader;
mod sample;
mod score;
mod search;
mod tally;
mod values;

pub use files::{FileHashes, recompute_hashes};
pub use published::{Published, compare_with_published};
pub use values::{Coverage, Watch, check_values};

use crate::index::TableId;
use crate::store::Folder;
use crate::{Distance, Result};

/// How much of a table to check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The files, but no value against its successors.
    Quick,
    /// Random positions, or as `All` if the table has no more slots than `count`.
    Sample {
        /// How many positions.
        count: u64,
        /// The same seed draws the same positions, on any machine and number of threads.
        seed: u64,
    },
    /// Every slot, and the statistics in the header.
    All,
}

/// What was checked of a table that passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    /// The hashes of the values on disk.
    pub hashes: FileHashes,
    /// The values that were checked against their successors.
    pub values: Coverage,
}

/// Checks a table's files, then the values in `scope`, on the current rayon pool.
///
/// A damaged file or a wrong value is `Error::Damaged`, and an absent table or successor is
/// `Error::Missing`. [`check_values`] is the second half alone.
pub fn check_table(folder: &Folder, table: TableId, scope: Scope, memory: u64) -> Result<Report> {
    Ok(Report {
        hashes: recompute_hashes(folder, table)?,
        values: check_values(folder, table, scope, memory, &|_, _| Ok(()))?,
    })
}

/// Checks the checksums and hashes of a table's outcomes, and of one kind of distance if it has
/// that file, and that the two belong together.
pub fn check_files(folder: &Folder, table: TableId, kind: Distance) -> Result<()> {
    files::hashes(folder, table, kind).map(drop)
}
