//! Finding each table: among a rule set's ordinary files, in a book, or in a compact file.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock, RwLockWriteGuard};

use rustc_hash::FxHashMap;

use super::answer::Source;
use crate::index::{MOST_MEN, TableId};
use crate::store::book::Book;
use crate::store::compact::{CompactFile, stands_for_twin};
use crate::store::{Folder, Table};
use crate::{Distance, Result};

const COUNTS: usize = MOST_MEN as usize + 1;
/// Every [`table_number`] is less than this.
pub(super) const TABLE_NUMBERS: usize = COUNTS.pow(4);

const MISSING: u8 = 1;
const IN_TABLE: u8 = 2;
const IN_BOOK: u8 = 3;
const WHEREABOUTS: u8 = 3;
const DISTANCES_SOUGHT: u8 = 4;
const HAS_DEPTHS: u8 = 8;
const HAS_QUIET: u8 = 16;
const COMPACT: u8 = 32;

/// A number that no other table has.
#[inline]
pub(super) fn table_number(table: TableId) -> usize {
    (table.counts().into_iter()).fold(0, |number, count| number * COUNTS + usize::from(count))
}

/// One rule set's tables, each opened on first use.
pub(super) struct Shelf {
    folder: Folder,
    /// The books that were given besides those in the folder; `None` if no book is to be used.
    given_books: Option<Vec<Book>>,
    /// What is known of each table, so that a hit or a miss takes no lock.
    known: Box<[AtomicU8]>,
    opened: RwLock<OnShelf>,
}

#[derive(Default)]
struct OnShelf {
    tables: FxHashMap<TableId, Option<Arc<Table>>>,
    compact: FxHashMap<TableId, Option<Arc<CompactFile>>>,
    books: Option<Vec<Book>>,
}

impl Shelf {
    pub fn new(folder: Folder, given_books: Option<Vec<Book>>) -> Shelf {
        Shelf {
            folder,
            given_books,
            known: (0..TABLE_NUMBERS).map(|_| AtomicU8::new(0)).collect(),
            opened: RwLock::default(),
        }
    }

    /// Where a table is, or `None` if it is missing. Only the first call looks at the disk.
    #[inline]
    pub fn source(&self, table: TableId) -> Result<Option<Source>> {
        loop {
            match self.known[table_number(table)].load(Relaxed) & WHEREABOUTS {
                IN_TABLE => return Ok(Some(Source::Table)),
                IN_BOOK => return Ok(Some(Source::Book)),
                MISSING => return Ok(None),
                _ => drop(self.table(table)?),
            }
        }
    }

    /// Whether a table's values come from its own compact file or its twin's.
    #[inline]
    pub fn is_compact(&self, table: TableId) -> Result<bool> {
        self.source(table)?;
        Ok(self.known[table_number(table)].load(Relaxed) & COMPACT != 0)
    }

    /// A table's own compact file, opened if this is its first use. A failure is not remembered.
    pub fn compact(&self, table: TableId) -> Result<Option<Arc<CompactFile>>> {
        let opened = self.opened.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = opened.compact.get(&table) {
            return Ok(known.clone());
        }
        drop(opened);
        Ok(match self.lock().compact.entry(table) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => place.insert(self.folder.open_compact(table)?).clone(),
        })
    }

    /// Whether a compact file gives a table's values, even if an ordinary one is read in its place.
    pub fn has_compact(&self, table: TableId) -> Result<bool> {
        self.or_twin(table, |table| Ok(self.compact(table)?.is_some()))
    }

    /// Whether a table has a compact file, or else the twin that may stand for it.
    fn or_twin(&self, table: TableId, has_file: impl Fn(TableId) -> Result<bool>) -> Result<bool> {
        Ok(has_file(table)?
            || stands_for_twin(self.folder.rules(), table) && has_file(table.twin())?)
    }

    /// Whether a table is there with this kind of distance.
    #[inline]
    pub fn knows(&self, table: TableId, kind: Distance) -> Result<bool> {
        let mut known = self.known[table_number(table)].load(Relaxed);
        if known & DISTANCES_SOUGHT == 0 {
            known = self.seek_distances(table)?;
        }
        Ok(match kind {
            Distance::End => known & HAS_DEPTHS != 0,
            Distance::Capture => known & HAS_QUIET != 0,
        })
    }

    #[cold]
    fn seek_distances(&self, id: TableId) -> Result<u8> {
        let Some(table) = self.table(id)? else {
            return Ok(0);
        };
        let flag = |kind, flag| table.knows(kind).map(|known| flag * u8::from(known));
        let found = DISTANCES_SOUGHT
            | flag(Distance::End, HAS_DEPTHS)?
            | flag(Distance::Capture, HAS_QUIET)?;
        // Under the lock, so that nothing is noted of a table that has just been forgotten.
        let opened = self.lock();
        if matches!(opened.tables.get(&id), Some(Some(kept)) if Arc::ptr_eq(kept, &table)) {
            self.known[table_number(id)].fetch_or(found, Relaxed);
        }
        Ok(found)
    }

    /// An ordinary table, opened if this is its first use. A failure is not remembered.
    pub fn table(&self, table: TableId) -> Result<Option<Arc<Table>>> {
        let opened = self.opened.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = opened.tables.get(&table) {
            return Ok(known.clone());
        }
        drop(opened);
        let mut opened = self.lock();
        if !opened.tables.contains_key(&table) {
            let (found, whereabouts) = self.find(table, &mut opened)?;
            opened.tables.insert(table, found.map(Arc::new));
            self.known[table_number(table)].store(whereabouts, Relaxed);
        }
        Ok(opened.tables[&table].clone())
    }

    /// What errors call the file of a table's outcomes, if it has one.
    pub fn file_name(&self, table: TableId) -> Result<Option<String>> {
        Ok(match self.table(table)? {
            Some(table) => Some(table.wdl().name().into()),
            None => self.compact(table)?.map(|file| file.name().into()),
        })
    }

    /// Every table that has a file or is in a book, in order.
    pub fn tables(&self) -> Result<BTreeSet<TableId>> {
        let mut tables = BTreeSet::from_iter(self.folder.known_tables()?);
        for book in self.books(&mut self.lock())? {
            tables.extend(book.tables_of(self.folder.rules()));
        }
        Ok(tables)
    }

    /// Forgets what was found and what was missing.
    pub fn forget(&self) {
        let mut opened = self.lock();
        for (table, _) in std::mem::take(&mut *opened).tables {
            self.known[table_number(table)].store(0, Relaxed);
        }
    }

    fn lock(&self) -> RwLockWriteGuard<'_, OnShelf> {
        self.opened.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn find(&self, table: TableId, opened: &mut OnShelf) -> Result<(Option<Table>, u8)> {
        if let found @ Some(_) = Table::open(&self.folder, table)? {
            return Ok((found, IN_TABLE));
        }
        for book in self.books(opened)? {
            if let found @ Some(_) = book.table(self.folder.rules(), table)? {
                return Ok((found, IN_BOOK));
            }
        }
        // A search asks after many tables that it never reads, so no model is loaded yet.
        Ok(
            match self.or_twin(table, |table| self.folder.has_compact(table))? {
                true => (None, IN_TABLE | COMPACT | DISTANCES_SOUGHT),
                false => (None, MISSING),
            },
        )
    }

    /// The user's books, then the built-in ones.
    fn books<'a>(&self, opened: &'a mut OnShelf) -> Result<&'a [Book]> {
        if let (Some(given), None) = (&self.given_books, &opened.books) {
            let in_folder = Book::in_folder(&self.folder)?;
            opened.books = Some([given.clone(), in_folder, Book::built_in()?].concat());
        }
        Ok(opened.books.as_deref().unwrap_or_default())
    }
}
