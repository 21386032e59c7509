//! Which files a folder holds, by name.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use crate::index::TableId;
use crate::store::{Folder, Part};
use crate::{Error, Result};

/// One of the files that a job makes for a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Product {
    /// Its outcomes.
    Wdl,
    /// Its depths.
    Depth,
    /// Its ban sets.
    Bans,
}

/// A file of a folder.
pub type FileId = (TableId, Product);

impl Product {
    pub const ALL: [Product; 3] = [Product::Wdl, Product::Depth, Product::Bans];

    pub fn file_name(self, table: TableId) -> String {
        let extension = match self {
            Product::Wdl => Part::Wdl.extension(),
            Product::Depth => Part::Depth.extension(),
            Product::Bans => "bans",
        };
        format!("{table}.{extension}")
    }
}

/// Where a file is, or will be.
pub fn path(folder: &Folder, (table, product): FileId) -> PathBuf {
    folder.path().join(product.file_name(table))
}

/// Removes a file, unless it is gone already.
pub fn remove(folder: &Folder, file: FileId) -> Result<()> {
    let path = path(folder, file);
    match fs::remove_file(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::io(&path)),
    }
}

/// The file that has exactly this name.
pub fn recognise(name: &str) -> Option<FileId> {
    let table = name.split_once('.')?.0.parse().ok()?;
    let named = |product: &Product| product.file_name(table) == name;
    Product::ALL
        .into_iter()
        .find(named)
        .map(|product| (table, product))
}

/// The names in a folder at one moment. The default is an empty folder.
#[derive(Clone, Debug, Default)]
pub struct Inventory {
    pub(super) files: HashSet<FileId>,
    /// The names that are no table's or ban set's.
    pub(super) others: Vec<String>,
}

impl Inventory {
    /// Lists a folder, which need not exist.
    pub fn of(folder: &Folder) -> Result<Inventory> {
        let mut inventory = Inventory::default();
        let entries = match fs::read_dir(folder.path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(inventory),
            entries => entries.map_err(Error::io(folder.path()))?,
        };
        for entry in entries {
            let entry = entry.map_err(Error::io(folder.path()))?;
            // A link that leads nowhere is no finished table.
            if entry.file_type().is_ok_and(|kind| kind.is_symlink()) && !entry.path().exists() {
                continue;
            }
            let name = entry.file_name();
            let name = name.to_string_lossy();
            match recognise(&name) {
                Some(file) => drop(inventory.files.insert(file)),
                None => inventory.others.push(name.into()),
            }
        }
        Ok(inventory)
    }

    pub(super) fn has(&self, file: FileId) -> bool {
        self.files.contains(&file)
    }
}
