//! Books that stand in for the built-in ones, which are too large to send to every visitor.

use std::io;
use std::sync::Arc;

use crate::game::RuleSet;
use crate::store::NamedSource;
use crate::store::book::Book;
use crate::{ByteSource, Error, Result, Storage};

const FOLDER: &str = "books";
/// Marks a shared book's name. It sorts last, so that a database's own books outrank it.
const MARK: char = '~';

/// A storage in which one rule set's folder also holds the shared books that are of use to it.
pub struct SharedBooks {
    pub storage: Arc<dyn Storage>,
    pub rules: RuleSet,
}

impl SharedBooks {
    /// Where those books are in the storage itself.
    pub fn paths(&self) -> Result<Vec<String>> {
        let names = self.names()?.into_iter();
        Ok(names.map(|name| format!("{FOLDER}/{name}")).collect())
    }

    fn names(&self) -> Result<Vec<String>> {
        let names = (self.storage.list(FOLDER)).map_err(Error::io(FOLDER.as_ref()))?;
        let books = names.into_iter().filter(|name| name.ends_with(".book"));
        // All before the first failure is passed on, so that they can be fetched side by side.
        let useful: Vec<Result<_>> = books
            .map(|name| Ok(self.is_useful(&name)?.then_some(name)))
            .collect();
        useful.into_iter().filter_map(Result::transpose).collect()
    }

    /// Where its directory is damaged, it is kept, so that the reader says so.
    fn is_useful(&self, name: &str) -> Result<bool> {
        let path = format!("{FOLDER}/{name}");
        let source = (self.storage.open(FOLDER, name)).map_err(Error::io(path.as_ref()))?;
        let Some(source) = source.map(Arc::from) else {
            return Ok(false);
        };
        match Book::new(NamedSource { name: path, source }) {
            Ok(book) => Ok(book.tables_of(self.rules).next().is_some()),
            Err(Error::Damaged { .. }) => Ok(true),
            Err(error) => Err(error),
        }
    }
}

impl Storage for SharedBooks {
    fn open(&self, folder: &str, name: &str) -> io::Result<Option<Box<dyn ByteSource>>> {
        match name.strip_prefix(MARK) {
            Some(book) => self.storage.open(FOLDER, book),
            None => self.storage.open(folder, name),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let mut names = self.storage.list(folder)?;
        if folder == self.rules.name() {
            let shared = self.names().map_err(|error| match error {
                Error::Io { source, .. } => source,
                error => io::Error::other(error),
            })?;
            names.extend(shared.iter().map(|name| format!("{MARK}{name}")));
        }
        Ok(names)
    }
}
