//! Opening a table's files, and checking them against their checksums and hashes.

use rayon::prelude::*;

use crate::index::TableId;
use crate::store::{Folder, Part, TableFile, page_count, page_hash, table_hash};
use crate::{Error, Result, Rules};

/// The hashes of the values that a table's files hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileHashes {
    /// Of the outcomes.
    pub wdl: u128,
    /// Of the depths; `None` where there is no `.depth` file.
    pub depth: Option<u128>,
}

/// A table's `.wdl`, and the `.depth` that belongs to it if there is one.
pub(super) struct Files {
    pub wdl: TableFile,
    pub depth: Option<TableFile>,
}

impl Files {
    pub fn open(folder: &Folder, table: TableId) -> Result<Files> {
        let Some(wdl) = folder.open(table, Part::Wdl)? else {
            return Err(missing(folder, table)?);
        };
        let depth = folder.open(table, Part::Depth)?;
        if let Some(depth) = &depth {
            depth.expect_partner(&wdl)?;
        }
        Ok(Files { wdl, depth })
    }

    fn page_hashes(&self, page: usize) -> Result<[u64; 2]> {
        let outcomes = self.wdl.outcomes(page)?;
        let depths = match &self.depth {
            Some(file) => page_hash(file.depths(page, &outcomes)?.contents()),
            None => 0,
        };
        Ok([page_hash(outcomes.contents()), depths])
    }
}

/// The error for one of a table's files that is needed and absent.
pub(super) fn missing(folder: &Folder, table: TableId) -> Result<Error> {
    let rules = Rules::from_rule_set(folder.rules())?;
    let rules = rules.with_men(rules.men().max(table.most_men()))?;
    Ok(Error::Missing {
        rules: folder.rules().name(),
        table: table.to_string(),
        command: format!("mlyn generate {} --table {table}", rules.options()),
    })
}

/// Decodes every page of a table, and returns the hashes once they agree with its header.
pub fn recompute_hashes(folder: &Folder, table: TableId) -> Result<FileHashes> {
    let files = Files::open(folder, table)?;
    let pages = (0..page_count(table)).into_par_iter();
    // Collected twice, so that the first damaged page is named whichever thread met it.
    let pages: Vec<_> = pages.map(|page| files.page_hashes(page)).collect();
    let pages = pages.into_iter().collect::<Result<Vec<_>>>()?;
    let checked = |file: &TableFile| {
        let header = file.header();
        let found = table_hash(pages.iter().map(|page| page[header.part as usize]));
        let stated = header.hashes.of(header.part);
        if found == stated {
            return Ok(found);
        }
        Err(file.damaged(&format!(
            "its values hash to {found:032x}, but its header says {stated:032x}"
        )))
    };
    Ok(FileHashes {
        wdl: checked(&files.wdl)?,
        depth: files.depth.as_ref().map(checked).transpose()?,
    })
}
