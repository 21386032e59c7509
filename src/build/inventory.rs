//! Which files a folder holds, by name.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use crate::game::RuleSet;
use crate::index::TableId;
use crate::store::{Folder, Part};
use crate::{Distance, Error, Result};

/// One of the files that a job makes for a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Product {
    /// Its outcomes.
    Wdl,
    /// Its distances of one kind.
    Distances(Distance),
    /// Its ban sets, for solving one kind of distance.
    Bans(Distance),
}

/// A file of a folder.
pub type FileId = (TableId, Product);

impl Product {
    pub const DEPTH: Product = Product::Distances(Distance::End);
    pub const QUIET: Product = Product::Distances(Distance::Capture);
    pub const ALL: [Product; 5] = [
        Product::Wdl,
        Product::DEPTH,
        Product::QUIET,
        Product::Bans(Distance::End),
        Product::Bans(Distance::Capture),
    ];

    /// The file of a table's distances, unless they are all 0 and need none.
    pub fn distances(rules: RuleSet, table: TableId, kind: Distance) -> Option<Product> {
        (kind == Distance::End || table.has_quiet_moves(rules)).then_some(Product::Distances(kind))
    }

    fn extension(self) -> &'static str {
        match self {
            Product::Wdl => Part::Wdl.extension(),
            Product::Distances(kind) => Part::of(kind).extension(),
            Product::Bans(Distance::End) => "bans",
            Product::Bans(Distance::Capture) => "quiet-bans",
        }
    }

    pub fn file_name(self, table: TableId) -> String {
        format!("{table}.{}", self.extension())
    }
}

/// Where a file is, or will be.
pub fn path(folder: &Folder, (table, product): FileId) -> PathBuf {
    folder.home_of(table).join(product.file_name(table))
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
    let (stem, extension) = name.split_once('.')?;
    let product = Product::ALL
        .into_iter()
        .find(|product| product.extension() == extension)?;
    let table: TableId = stem.parse().ok()?;
    (table.to_string() == stem).then_some((table, product))
}

/// The names in a folder at one moment. The default is an empty folder.
#[derive(Clone, Debug, Default)]
pub struct Inventory {
    pub(super) files: HashSet<FileId>,
    /// The names that are no table's or ban set's.
    pub(super) others: Vec<String>,
}

impl Inventory {
    /// Lists the folders of a rule set's tables, which need not exist.
    pub fn of(folder: &Folder) -> Result<Inventory> {
        let mut inventory = Inventory::default();
        for home in folder.homes() {
            let path = folder.path_of(home);
            let entries = match fs::read_dir(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                entries => entries.map_err(Error::io(&path))?,
            };
            for entry in entries {
                let entry = entry.map_err(Error::io(&path))?;
                // A link that leads nowhere is no finished table.
                if entry.file_type().is_ok_and(|kind| kind.is_symlink()) && !entry.path().exists() {
                    continue;
                }
                let name = entry.file_name().to_string_lossy().into_owned();
                match recognise(&name) {
                    Some(file) if file.0.home(folder.rules()) != home => {}
                    Some(file) => drop(inventory.files.insert(file)),
                    None => inventory.others.push(name),
                }
            }
        }
        Ok(inventory)
    }

    pub(super) fn has(&self, file: FileId) -> bool {
        self.files.contains(&file)
    }
}
