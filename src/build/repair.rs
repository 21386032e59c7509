//! Finding the damaged files of a folder.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use super::inventory::{self, FileId, Inventory, Product};
use crate::index::{MOST_MEN, TableId};
use crate::store::{Folder, Table};
use crate::{Distance, Error, ErrorKind, Result, Rules, verify};

/// Files that await repair, and when each was written: a newer one is a repair already made.
#[derive(Clone, Debug, Default)]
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
            let products = [Product::Wdl, Product::DEPTH, Product::QUIET];
            let written = products.map(|p| ((table, p), modified(folder, (table, p))));
            let mut suspect = |file: &str| {
                let is_named = |id| inventory::path(folder, id) == Path::new(file);
                // Without sound outcomes, the distances cannot be checked.
                let files = written
                    .into_iter()
                    .filter(|&(id, _)| is_named(id) || is_named(written[0].0));
                damage
                    .0
                    .extend(files.filter(|(_, written)| written.is_some()));
            };
            for kind in Distance::ALL {
                match verify::check_files(folder, table, kind) {
                    Ok(()) | Err(Error::Missing { .. }) => {}
                    Err(Error::Damaged {
                        file,
                        kind: kind @ ErrorKind::Corrupt,
                        ..
                    }) => {
                        let rules = Rules::from_rule_set(folder.rules()).with_men(MOST_MEN)?;
                        let refuse = |error| {
                            Error::damaged(kind, &file, format!("{error}; delete the file"))
                        };
                        table.check(rules).map_err(refuse)?;
                        suspect(&file);
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(damage)
    }

    /// The damaged files that solving this kind of distance makes.
    pub fn files(&self, kind: Distance) -> impl Iterator<Item = FileId> {
        let is_made =
            move |file: &FileId| [Product::Wdl, Product::Distances(kind)].contains(&file.1);
        self.0.keys().copied().filter(is_made)
    }

    /// Whether some file of this kind of distance is damaged.
    pub fn concerns(&self, kind: Distance) -> bool {
        self.0.keys().any(|file| file.1 == Product::Distances(kind))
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
pub fn check_headers(
    folder: &Folder,
    table: TableId,
    kind: Distance,
    on_disk: &Inventory,
) -> Result<()> {
    if on_disk.has((table, Product::Wdl))
        && let Some(opened) = Table::open(folder, table)?
        && on_disk.has((table, Product::Distances(kind)))
    {
        opened.distance_file(kind)?;
    }
    Ok(())
}
