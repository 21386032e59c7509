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
}

/// Opens a table, and its depths if it has any.
pub(super) fn open(folder: &Folder, table: TableId) -> Result<Table> {
    let opened = Table::open(folder, table)?;
    let opened = opened.ok_or_else(|| missing(game_of(folder.rules(), table), table))?;
    opened.distance_file(Distance::End)?;
    Ok(opened)
}

/// Decodes every page of a table, and returns the hashes once they agree with its header.
pub fn recompute_hashes(folder: &Folder, table: TableId) -> Result<FileHashes> {
    let (wdl, depth) = hashes(folder, table, Distance::End)?;
    Ok(FileHashes { wdl, depth })
}

/// The checked hashes of a table's outcomes, and of one kind of distance if it has that file.
pub(super) fn hashes(folder: &Folder, id: TableId, kind: Distance) -> Result<(u128, Option<u128>)> {
    let table = Table::open(folder, id)?.ok_or_else(|| missing(game_of(folder.rules(), id), id))?;
    let file = table.distance_file(kind)?;
    let page_hashes = |page| {
        let outcomes = table.outcomes(page)?;
        let distances = file
            .map(|_| table.distances(kind, page, &outcomes))
            .transpose()?
            .flatten();
        Ok([
            page_hash(outcomes.contents()),
            distances.map_or(0, |page| page_hash(page.contents())),
        ])
    };
    // Collected twice, so that the first damaged page is named whichever thread met it.
    let pages: Vec<_> = (0..page_count(id))
        .into_par_iter()
        .map(page_hashes)
        .collect();
    let pages = pages.into_iter().collect::<Result<Vec<_>>>()?;
    let checked = |file: &TableFile, part: usize| {
        let (found, stated) = (
            table_hash(pages.iter().map(|page| page[part])),
            file.header().own_hash(),
        );
        if found == stated {
            return Ok(found);
        }
        Err(file.corrupt(&format!(
            "its values hash to {found:032x}, but its header says {stated:032x}"
        )))
    };
    Ok((
        checked(table.wdl(), 0)?,
        file.map(|file| checked(file, 1)).transpose()?,
    ))
}
