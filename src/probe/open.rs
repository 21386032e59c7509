//! The settings of a [`Tablebase`], and the ways to open one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::pages::Pages;
use super::shelf::Shelf;
use super::tablebase::Tablebase;
use crate::store::book::Book;
use crate::store::compact::CompactFile;
use crate::store::{Access, Folder, NamedSource, Storage, TableFile};
use crate::{Error, Result, Rules};

impl Tablebase {
    /// Opens the database `db`: the folder that holds one folder for each rule set.
    ///
    /// It need not exist, as the books answer without it. [`TablebaseOptions`] has the settings.
    pub fn open(db: impl AsRef<Path>, rules: Rules) -> Result<Tablebase> {
        TablebaseOptions::new().open(db, rules)
    }

    /// Reads tables from memory: the contents of `.wdl`, `.depth`, `.quiet`, `.compact` and `.book`
    /// files, in any order.
    ///
    /// Nothing is copied, so `include_bytes!` slices serve as well as vectors. An error calls a
    /// file `byte slice N`, counting from 0.
    pub fn from_bytes<B>(files: impl IntoIterator<Item = B>, rules: Rules) -> Result<Tablebase>
    where
        B: AsRef<[u8]> + Send + Sync + 'static,
    {
        TablebaseOptions::new().open_bytes(files, rules)
    }
}

/// Settings for a [`Tablebase`].
///
/// ```
/// use mlyn::{Rules, TablebaseOptions};
/// let tablebase = TablebaseOptions::new()
///     .cache_bytes(16 << 20)
///     .open("db", Rules::MORABARABA)?;
/// # Ok::<(), mlyn::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct TablebaseOptions {
    cache_bytes: u64,
    search_bytes: u64,
    books: bool,
    access: Access,
    search_unasked: bool,
}

impl Default for TablebaseOptions {
    fn default() -> TablebaseOptions {
        TablebaseOptions::new()
    }
}

impl TablebaseOptions {
    /// The defaults: a cache of up to 256 MiB, 128 MiB for a search, the books on, and mapped files.
    pub const fn new() -> TablebaseOptions {
        TablebaseOptions {
            cache_bytes: 256 << 20,
            search_bytes: 128 << 20,
            books: true,
            access: Access::Map,
            search_unasked: true,
        }
    }

    /// The most memory that decoded pages may keep. It is taken only as pages are read.
    ///
    /// A page takes 16 KiB for its outcomes, and up to 81 KiB more for each kind of distance. A block
    /// of a compact table takes 1 KiB, and the table's model up to 408 KiB outside the cache.
    pub const fn cache_bytes(mut self, bytes: u64) -> TablebaseOptions {
        self.cache_bytes = bytes;
        self
    }

    /// The memory in which a search across the placing phase keeps its proofs, 8 bytes each. It is
    /// taken only by [`Tablebase::with_search`] or for a compact database, as it is filled.
    pub const fn search_bytes(mut self, bytes: u64) -> TablebaseOptions {
        self.search_bytes = bytes;
        self
    }

    /// Whether files are mapped or read. A program that runs for long should read them.
    pub const fn access(mut self, access: Access) -> TablebaseOptions {
        self.access = access;
        self
    }

    /// Whether the opening books answer where a table is missing.
    pub const fn books(mut self, on: bool) -> TablebaseOptions {
        self.books = on;
        self
    }

    /// Whether a compact database is searched across the placing phase without `with_search`.
    #[cfg(any(feature = "cli", feature = "explorer"))]
    pub(crate) const fn search_unasked(mut self, on: bool) -> TablebaseOptions {
        self.search_unasked = on;
        self
    }

    /// [`Tablebase::open`] with these settings.
    pub fn open(&self, db: impl AsRef<Path>, rules: Rules) -> Result<Tablebase> {
        self.open_several([db], rules)
    }

    /// Opens several databases as one. Each file is read from the first that has it, so outcomes
    /// and distances may lie on different disks.
    pub fn open_several(
        &self,
        dbs: impl IntoIterator<Item = impl AsRef<Path>>,
        rules: Rules,
    ) -> Result<Tablebase> {
        let dbs: Vec<PathBuf> = dbs.into_iter().map(|db| db.as_ref().into()).collect();
        let none = || Error::Input("the list of databases is empty; name one or more".into());
        let (first, further) = dbs.split_first().ok_or_else(none)?;
        if let Some(db) = dbs.iter().find(|db| db.exists() && !db.is_dir()) {
            return Err(Error::Input(format!(
                "the database {} is not a folder; name the folder that holds one folder for each \
                 rule set",
                db.display()
            )));
        }
        let folder = Folder::on_disk(first, rules.rule_set(), self.access).then_in(further);
        Ok(self.assemble(rules, folder, Vec::new()))
    }

    /// Opens a database in the caller's own [`Storage`]. Nothing is read until it is needed.
    pub fn open_storage(&self, storage: impl Storage + 'static, rules: Rules) -> Tablebase {
        let folder = Folder::in_storage(Arc::new(storage), rules.rule_set());
        self.assemble(rules, folder, Vec::new())
    }

    /// [`Tablebase::from_bytes`] with these settings.
    pub fn open_bytes<B>(
        &self,
        files: impl IntoIterator<Item = B>,
        rules: Rules,
    ) -> Result<Tablebase>
    where
        B: AsRef<[u8]> + Send + Sync + 'static,
    {
        let (mut folder, mut books) = (Folder::empty(rules.rule_set()), Vec::new());
        for (number, bytes) in files.into_iter().enumerate() {
            let bytes = NamedSource::in_memory(format!("byte slice {number}"), bytes);
            if Book::is_book(&bytes)? {
                books.push(Book::new(bytes)?.expect(rules.rule_set())?);
            } else if CompactFile::is_compact(&bytes)? {
                folder = folder.with_compact_file(CompactFile::new(bytes)?)?;
            } else {
                folder = folder.with_file(TableFile::new(bytes)?)?;
            }
        }
        Ok(self.assemble(rules, folder, books))
    }

    fn assemble(&self, rules: Rules, folder: Folder, books: Vec<Book>) -> Tablebase {
        let shelf = Shelf::new(folder, self.books.then_some(books));
        Tablebase::new(
            rules,
            Pages::new(shelf, self.cache_bytes),
            self.search_bytes,
            self.search_unasked,
        )
    }
}
