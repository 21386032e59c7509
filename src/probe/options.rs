//! The settings of a [`Tablebase`], and the ways to open one.

use std::path::Path;
use std::sync::Arc;

use super::Tablebase;
use super::shelf::Shelf;
use crate::store::{Bytes, Folder};
use crate::{Error, Result, Rules};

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
    books: bool,
}

impl Default for TablebaseOptions {
    fn default() -> TablebaseOptions {
        TablebaseOptions::new()
    }
}

impl TablebaseOptions {
    /// The defaults: a cache of up to 256 MiB, and the opening books on.
    pub const fn new() -> TablebaseOptions {
        TablebaseOptions {
            cache_bytes: 256 << 20,
            books: true,
        }
    }

    /// The most memory that decoded pages may keep. It is taken only as pages are read.
    ///
    /// A page takes 16 KiB for its outcomes, and up to 81 KiB more for its depths.
    pub const fn cache_bytes(mut self, bytes: u64) -> TablebaseOptions {
        self.cache_bytes = bytes;
        self
    }

    /// Whether the opening books answer where a table is missing.
    pub const fn books(mut self, on: bool) -> TablebaseOptions {
        self.books = on;
        self
    }

    /// [`Tablebase::open`] with these settings.
    pub fn open(&self, db: impl AsRef<Path>, rules: Rules) -> Result<Tablebase> {
        let db = db.as_ref();
        if db.exists() && !db.is_dir() {
            return Err(Error::Input(format!(
                "the database {} is not a folder; name the folder that holds one folder for each \
                 rule set",
                db.display()
            )));
        }
        let shelf = Shelf::in_folder(Folder::new(db, rules.rule_set()), self.books);
        Ok(Tablebase::new(rules, shelf, self.cache_bytes))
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
        let files = files.into_iter().map(|file| Arc::new(file) as Bytes);
        let shelf = Shelf::in_memory(rules.rule_set(), files, self.books)?;
        Ok(Tablebase::new(rules, shelf, self.cache_bytes))
    }
}
