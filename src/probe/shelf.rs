//! Finding each table's files: in a folder, among byte slices, or in a book.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockWriteGuard};

use rustc_hash::FxHashMap;

use super::Source;
use super::book::Book;
use crate::Result;
use crate::game::RuleSet;
use crate::index::{MOST_MEN, TableId};
use crate::store::{Bytes, Folder, Part, TableFile};

const COUNTS: usize = MOST_MEN as usize + 1;

const NOT_SOUGHT: u8 = 0;
const MISSING: u8 = 1;
const IN_TABLE: u8 = 2;
const IN_BOOK: u8 = 3;

/// A number below `COUNTS` to the fourth that no other table has.
#[inline]
pub(super) fn table_number(table: TableId) -> usize {
    [table.mover_hand, table.other_hand, table.mover, table.other]
        .into_iter()
        .fold(0, |number, count| number * COUNTS + usize::from(count))
}

/// One rule set's files, each opened on first use.
pub(super) struct Shelf {
    rules: RuleSet,
    origin: Origin,
    use_books: bool,
    /// Where each table was found, so that a hit or a miss takes no lock.
    whereabouts: Box<[AtomicU8]>,
    opened: RwLock<Opened>,
}

enum Origin {
    Folder(Folder),
    Memory(FxHashMap<(TableId, Part), TableFile>, Vec<Book>),
}

#[derive(Default)]
struct Opened {
    tables: FxHashMap<TableId, Option<Arc<Table>>>,
    books: Option<Vec<Book>>,
}

/// A table whose outcomes are open.
pub(super) struct Table {
    pub wdl: TableFile,
    source: Source,
    depth: OnceLock<Option<TableFile>>,
}

impl Shelf {
    pub fn in_folder(folder: Folder, use_books: bool) -> Shelf {
        Shelf::new(folder.rules(), Origin::Folder(folder), use_books)
    }

    /// Sorts tables and books, given in any order, by what their headers say.
    pub fn in_memory(
        rules: RuleSet,
        files: impl Iterator<Item = Bytes>,
        use_books: bool,
    ) -> Result<Shelf> {
        let (mut tables, mut books) = (FxHashMap::default(), Vec::new());
        for (number, bytes) in files.enumerate() {
            let name = format!("byte slice {number}");
            if Book::is_book((*bytes).as_ref()) {
                books.push(Book::from_bytes(name, bytes)?.expect(rules)?);
            } else {
                let file = TableFile::from_bytes(name, bytes)?;
                let (table, part) = (file.header().table, file.header().part);
                file.expect(rules, table, part)?;
                tables.insert((table, part), file);
            }
        }
        Ok(Shelf::new(rules, Origin::Memory(tables, books), use_books))
    }

    fn new(rules: RuleSet, origin: Origin, use_books: bool) -> Shelf {
        let unsought = (0..COUNTS.pow(4)).map(|_| AtomicU8::new(NOT_SOUGHT));
        Shelf {
            rules,
            origin,
            use_books,
            whereabouts: unsought.collect(),
            opened: RwLock::default(),
        }
    }

    /// Where a table is, or `None` if it is missing. Only the first call looks at the disk.
    #[inline]
    pub fn source(&self, table: TableId) -> Result<Option<Source>> {
        match self.whereabouts[table_number(table)].load(Relaxed) {
            IN_TABLE => Ok(Some(Source::Table)),
            IN_BOOK => Ok(Some(Source::Book)),
            MISSING => Ok(None),
            _ => Ok(self.table(table)?.map(|found| found.source)),
        }
    }

    /// A table, opened if this is its first use. A failure is not remembered.
    pub fn table(&self, table: TableId) -> Result<Option<Arc<Table>>> {
        let opened = self.opened.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = opened.tables.get(&table) {
            return Ok(known.clone());
        }
        drop(opened);
        let mut opened = self.lock();
        let found = self.find(table, &mut opened)?.map(Arc::new);
        let found = opened.tables.entry(table).or_insert(found);
        let whereabouts = match found.as_ref().map(|found| found.source) {
            None => MISSING,
            Some(Source::Book) => IN_BOOK,
            Some(_) => IN_TABLE,
        };
        self.whereabouts[table_number(table)].store(whereabouts, Relaxed);
        Ok(found.clone())
    }

    /// A table's depths, opened if this is their first use.
    pub fn depth<'a>(&self, table: &'a Table) -> Result<Option<&'a TableFile>> {
        if let Some(known) = table.depth.get() {
            return Ok(known.as_ref());
        }
        let depth = self.file(table.wdl.header().table, Part::Depth)?;
        if let Some(depth) = &depth {
            depth.expect_partner(&table.wdl)?;
        }
        Ok(table.depth.get_or_init(|| depth).as_ref())
    }

    /// Every table that has a file or is in a book, in order.
    pub fn tables(&self) -> Result<BTreeSet<TableId>> {
        let mut tables = match &self.origin {
            Origin::Folder(folder) => BTreeSet::from_iter(folder.tables(Part::Wdl)?),
            Origin::Memory(files, _) => (files.keys())
                .filter_map(|&(table, part)| (part == Part::Wdl).then_some(table))
                .collect(),
        };
        tables.extend(self.books(&mut self.lock())?.iter().flat_map(Book::tables));
        Ok(tables)
    }

    /// Forgets what was found and what was missing.
    pub fn forget(&self) {
        let mut opened = self.lock();
        for (table, _) in std::mem::take(&mut *opened).tables {
            self.whereabouts[table_number(table)].store(NOT_SOUGHT, Relaxed);
        }
    }

    fn lock(&self) -> RwLockWriteGuard<'_, Opened> {
        self.opened.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn file(&self, table: TableId, part: Part) -> Result<Option<TableFile>> {
        match &self.origin {
            Origin::Folder(folder) => folder.open(table, part),
            Origin::Memory(files, _) => Ok(files.get(&(table, part)).cloned()),
        }
    }

    fn find(&self, table: TableId, opened: &mut Opened) -> Result<Option<Table>> {
        if let Some(wdl) = self.file(table, Part::Wdl)? {
            return Ok(Some(Table {
                wdl,
                source: Source::Table,
                depth: OnceLock::new(),
            }));
        }
        for book in self.books(opened)? {
            if let Some([wdl, depth]) = book.files(table)? {
                return Ok(Some(Table {
                    wdl,
                    source: Source::Book,
                    depth: OnceLock::from(Some(depth)),
                }));
            }
        }
        Ok(None)
    }

    /// The user's books, then the built-in ones.
    fn books<'a>(&self, opened: &'a mut Opened) -> Result<&'a [Book]> {
        if self.use_books && opened.books.is_none() {
            let mut books = match &self.origin {
                Origin::Folder(folder) => Book::in_folder(folder)?,
                Origin::Memory(_, books) => books.clone(),
            };
            let built_in = Book::built_in()?.into_iter();
            books.extend(built_in.filter(|book| book.rules() == self.rules));
            opened.books = Some(books);
        }
        Ok(opened.books.as_deref().unwrap_or_default())
    }
}
