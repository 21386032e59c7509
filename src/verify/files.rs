//! Opening a table's files, and checking them against their checksums and hashes.

use rayon::prelude::*;

use crate::index::TableId;
use crate::store::{Folder, Table, TableFile, game_of, missing, page_count, page_hash, table_hash};
use crate::{Distance, Result};

/// The hashes of the values that a table's files hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileHashes {
    /// Of the outcomes.
    pub wdl: u128,
    /// Of the depths; `None` where there is no `.depth` file.
    pub depth: Option<u128>,
    /// Of the quiet distances; `None` where there is no `.quiet` file.
    pub quiet: Option<u128>,
}

fn open_outcomes(folder: &Folder, table: TableId) -> Result<Table> {
    Table::open(folder, table)?.ok_or_else(|| missing(game_of(folder.rules(), table), table))
}

/// Opens every file of a table that must be there.
pub fn open_table(folder: &Folder, table: TableId) -> Result<Table> {
    let opened = open_outcomes(folder, table)?;
    opened.files()?;
    Ok(opened)
}

/// Decodes every page of a table, and returns the hashes once they agree with its headers.
pub fn recompute_hashes(table: &Table) -> Result<FileHashes> {
    hash_files(table, &Distance::ALL)
}

/// Checks the checksums and hashes of a table's outcomes, and of one kind of distance if it has
/// that file, and that the two belong together.
pub fn check_files(folder: &Folder, table: TableId, kind: Distance) -> Result<()> {
    hash_files(&open_outcomes(folder, table)?, &[kind]).map(drop)
}

fn hash_files(table: &Table, kinds: &[Distance]) -> Result<FileHashes> {
    let mut files = [None; Distance::ALL.len()];
    for &kind in kinds {
        files[kind as usize] = table.distance_file(kind)?;
    }
    let page_hashes = |page| {
        let outcomes = table.outcomes(page)?;
        let mut hashes = [0; Distance::ALL.len()];
        for &kind in kinds.iter().filter(|&&kind| files[kind as usize].is_some()) {
            let distances = table.distances(kind, page, &outcomes)?;
            hashes[kind as usize] = distances.map_or(0, |page| page_hash(page.contents()));
        }
        Ok((page_hash(outcomes.contents()), hashes))
    };
    // Collected twice, so that the first damaged page is named whichever thread met it.
    let pages: Vec<_> = (0..page_count(table.id()))
        .into_par_iter()
        .map(page_hashes)
        .collect();
    let pages = pages.into_iter().collect::<Result<Vec<_>>>()?;
    let of_distances = |kind: Distance| {
        let hashes = pages.iter().map(|page| page.1[kind as usize]);
        files[kind as usize].map(|file| as_stated(file, table_hash(hashes)))
    };
    Ok(FileHashes {
        wdl: as_stated(table.wdl(), table_hash(pages.iter().map(|page| page.0)))?,
        depth: of_distances(Distance::End).transpose()?,
        quiet: of_distances(Distance::Capture).transpose()?,
    })
}

fn as_stated(file: &TableFile, found: u128) -> Result<u128> {
    let stated = file.header().own_hash();
    if found == stated {
        return Ok(found);
    }
    Err(file.corrupt(&format!(
        "its values hash to {found:032x}, but its header says {stated:032x}"
    )))
}
