//! Finding the damaged files of a folder.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use super::inventory::{self, FileId, Inventory, Product};
use crate::index::{MOST_MEN, TableId};
use crate::store::{Folder, Part, REPAIR};
use crate::{Error, Result, Rules, verify};

/// Files that await repair, and when each was written: a newer one is a repair already made.
#[derive(Debug, Default)]
pub struct Damage(HashMap<FileId, Option<SystemTime>>);

fn modified(folder: &Folder, file: FileId) -> Option<SystemTime> {
    fs::metadata(inventory::path(folder, file))
        .and_then(|file| file.modified())
        .ok()
}

impl Damage {
    /// Reads every page of these tables. A newer release's file is an error, not damage, as
    /// rebuilding would lose it.
    pub fn find(folder: &Folder, tables: impl IntoIterator<Item = TableId>) -> Result<Damage> {
        let mut damage = Damage::default();
        for table in tables {
            let written =
                [Product::Wdl, Product::Depth].map(|p| ((table, p), modified(folder, (table, p))));
            match verify::check_files(folder, table) {
                Ok(()) | Err(Error::Missing { .. }) => {}
                Err(Error::Damaged { file, reason }) if reason.contains(REPAIR) => {
                    let rules = Rules::from_rule_set(folder.rules())?.with_men(MOST_MEN)?;
                    if let Err(error) = table.check(rules) {
                        let reason = format!("{error}; delete the file");
                        return Err(Error::Damaged { file, reason });
                    }
                    let only_depth = Path::new(&file) == folder.file(table, Part::Depth);
                    let files = written.into_iter().skip(only_depth.into());
                    damage
                        .0
                        .extend(files.filter(|(_, written)| written.is_some()));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(damage)
    }

    /// The damaged files.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.0.keys().copied()
    }

    /// Takes those that are not yet repaired out of a listing.
    pub fn hide(&self, folder: &Folder, on_disk: &mut Inventory) {
        for (file, &written) in &self.0 {
            if modified(folder, *file) == written {
                on_disk.files.remove(file);
            }
        }
    }
}

/// Refuses to call a table finished if a file is cut, foreign or not its partner's.
pub fn check_headers(folder: &Folder, table: TableId, on_disk: &Inventory) -> Result<()> {
    let open = |part, product| match on_disk.has((table, product)) {
        true => folder.open(table, part),
        false => Ok(None),
    };
    if let Some(wdl) = open(Part::Wdl, Product::Wdl)?
        && let Some(depth) = open(Part::Depth, Product::Depth)?
    {
        depth.expect_partner(&wdl)?;
    }
    Ok(())
}
