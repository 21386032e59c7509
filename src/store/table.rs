//! One table's true values, whatever files and format they come from.

use std::sync::OnceLock;

use super::file::TableFile;
use super::folder::Folder;
use super::header::{Header, Part};
use super::page::{Distances, Outcomes};
use crate::index::TableId;
use crate::{Distance, Result};

/// A table whose outcomes are open. Its distances are opened when they are first asked for.
#[derive(Clone, Debug)]
pub struct Table {
    folder: Folder,
    wdl: TableFile,
    distances: [OnceLock<Option<TableFile>>; Distance::ALL.len()],
}

impl Table {
    /// Opens a table, if its outcomes are there.
    pub fn open(folder: &Folder, table: TableId) -> Result<Option<Table>> {
        Ok(folder.open(table, Part::Wdl)?.map(|wdl| Table {
            folder: folder.clone(),
            wdl,
            distances: Default::default(),
        }))
    }

    /// Its name.
    pub fn id(&self) -> TableId {
        self.wdl.header().table
    }

    /// The file of its outcomes.
    pub fn wdl(&self) -> &TableFile {
        &self.wdl
    }

    /// The file of one kind of distance, if it is there. It is refused unless it belongs.
    pub fn distance_file(&self, kind: Distance) -> Result<Option<&TableFile>> {
        let known = &self.distances[kind as usize];
        if known.get().is_none() {
            let file = self.folder.open(self.id(), Part::of(kind))?;
            file.iter()
                .try_for_each(|file| file.expect_partner(&self.wdl))?;
            known.get_or_init(|| file);
        }
        Ok(known.get().and_then(Option::as_ref))
    }

    /// Every file that it has, the outcomes last.
    pub fn files(&self) -> Result<Vec<&TableFile>> {
        let mut files = Vec::new();
        for kind in Distance::ALL {
            files.extend(self.distance_file(kind)?);
        }
        files.push(&self.wdl);
        Ok(files)
    }

    /// Whether it has this kind of distance. Where the mover must place, quiet distances are all 0
    /// and have no file.
    pub fn knows(&self, kind: Distance) -> Result<bool> {
        let Header {
            rules,
            table,
            distance,
            ..
        } = *self.wdl.header();
        let is_implied =
            [kind, distance] == [Distance::Capture; 2] && !table.has_quiet_moves(rules);
        Ok(is_implied || self.distance_file(kind)?.is_some())
    }

    /// A header whose statistics are of this kind of distance. That of the outcomes remembers the
    /// distances that were solved with them, even once their file is gone.
    pub fn summary(&self, kind: Distance) -> Result<Option<&Header>> {
        let file = self.distance_file(kind)?.unwrap_or(&self.wdl);
        Ok(Some(file.header()).filter(|header| header.distance == kind))
    }

    /// The outcomes of one page.
    pub fn outcomes(&self, page: usize) -> Result<Outcomes> {
        self.wdl.outcomes(page)
    }

    /// One page of distances, if it [`knows`](Self::knows) them. `outcomes` is the same page's.
    pub fn distances(
        &self,
        kind: Distance,
        page: usize,
        outcomes: &Outcomes,
    ) -> Result<Option<Distances>> {
        match self.distance_file(kind)? {
            Some(file) => file.distances(page, outcomes).map(Some),
            None => Ok(self.knows(kind)?.then(|| Distances::all_zero(outcomes))),
        }
    }
}
