//! Opening books: the whole tables near the start of a game, joined in one file.
//!
//! docs/openings.md gives the format.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;
use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::file::TableFile;
use super::folder::Folder;
use super::header::Part;
use super::named::NamedSource;
use super::source::Excerpt;
use super::table::Table;
use crate::game::RuleSet;
use crate::index::TableId;
use crate::{ErrorKind, Result, Rules};

/// A book holds the tables that are at most this many plies from the start.
pub const BOOK_PLIES: u8 = 7;

const MAGIC: [u8; 8] = *b"\x89MLYNBK\x1a";
const VERSION: u32 = 2;
const REWRITE: &str = "copy it again, or rewrite it with `mlyn book`";
/// More tables than there are.
const MOST_TABLES: u32 = 1 << 14;

/// The name and contents of each file in data/books, if the `books` feature is on.
static BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/books.rs"));

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct RawBookHeader {
    magic: [u8; 8],
    version: U32,
    /// The code of the rule set. Version 1 gave each of its four bits a byte.
    rules: U32,
    men: U32,
    tables: U32,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct RawEntry {
    table: [u8; 4],
    /// The lengths of its `.wdl`, and of its file of distances or else 0.
    lengths: [U32; 2],
}

impl RawBookHeader {
    fn game(&self) -> Option<Rules> {
        let bits = |bytes: [u8; 4]| (0..4).map(|bit| u32::from(bytes[bit] != 0) << bit).sum();
        let code = match self.version.get() {
            1 => bits(self.rules.to_bytes()),
            _ => self.rules.get(),
        };
        let game = Rules::from_rule_set(RuleSet::from_code(code)?);
        game.with_men(self.men.get().try_into().ok()?).ok()
    }
}

/// The tables that play can reach within [`BOOK_PLIES`] plies of the start.
pub fn tables_in_book(rules: Rules) -> BTreeSet<TableId> {
    let mut tables = BTreeSet::from_iter(TableId::start(rules.men()));
    for _ in 0..BOOK_PLIES {
        let reached = tables.clone().into_iter();
        tables.extend(reached.flat_map(|table| table.successors(rules.rule_set())));
    }
    tables
}

/// The bytes of a book that holds these tables, each as its `.wdl` and its distances, if any.
pub fn assemble(rules: Rules, tables: &[(TableId, [Vec<u8>; 2])]) -> Vec<u8> {
    let header = RawBookHeader {
        magic: MAGIC,
        version: VERSION.into(),
        rules: rules.rule_set().code().into(),
        men: u32::from(rules.men()).into(),
        tables: U32::new(tables.len() as u32),
    };
    let mut bytes = header.as_bytes().to_vec();
    for (table, files) in tables {
        let entry = RawEntry {
            table: table.counts(),
            lengths: files.each_ref().map(|file| U32::new(file.len() as u32)),
        };
        bytes.extend(entry.as_bytes());
    }
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes.extend(tables.iter().flat_map(|(_, files)| files).flatten());
    bytes
}

/// A book whose directory is sound. Its tables are checked as they are read.
#[derive(Clone)]
pub struct Book {
    bytes: NamedSource,
    game: Rules,
    directory: Vec<(TableId, [Range<u64>; 2])>,
}

impl Book {
    /// Whether the bytes begin as a book does.
    pub fn is_book(bytes: &NamedSource) -> Result<bool> {
        Ok(*bytes.start(MAGIC.len())? == MAGIC)
    }

    /// Reads a book's directory.
    pub fn new(bytes: NamedSource) -> Result<Book> {
        let corrupt = |fault| bytes.error(ErrorKind::Corrupt, format!("{fault}; {REWRITE}"));
        let damaged = || corrupt("the book is damaged or cut short");
        if !Book::is_book(&bytes)? {
            return Err(corrupt("this is not a mlyn book"));
        }
        let header = RawBookHeader::read_from_bytes(&bytes.start(size_of::<RawBookHeader>())?).ok();
        let header =
            (header.filter(|header| header.tables.get() <= MOST_TABLES)).ok_or_else(damaged)?;
        let summed =
            size_of::<RawBookHeader>() + header.tables.get() as usize * size_of::<RawEntry>();
        let mut end = (summed + size_of::<U64>()) as u64;
        let start = bytes.read(0..end)?.ok_or_else(damaged)?;
        let (summed, checksum) = start.split_at(summed);
        if xxh3_64(summed).to_le_bytes() != checksum {
            return Err(damaged());
        }
        let too_new = |what| bytes.error(ErrorKind::TooNew, format!("{what}; upgrade mlyn"));
        if header.version.get() > VERSION {
            let version = header.version;
            return Err(too_new(format!(
                "its format version {version} is newer than this mlyn reads ({VERSION})"
            )));
        }
        let game = (header.game())
            .ok_or_else(|| too_new("it uses rules newer than this mlyn knows".into()))?;
        let entries = <[RawEntry]>::ref_from_bytes(&summed[size_of::<RawBookHeader>()..]);
        let mut directory = Vec::new();
        for entry in entries.map_err(|_| damaged())? {
            let ranges = entry.lengths.map(|length| {
                end += u64::from(length.get());
                end - u64::from(length.get())..end
            });
            directory.push((
                TableId::from_counts(entry.table).ok_or_else(damaged)?,
                ranges,
            ));
        }
        if end != bytes.size() {
            return Err(damaged());
        }
        Ok(Book {
            bytes,
            game,
            directory,
        })
    }

    /// The books that are part of this build.
    pub fn built_in() -> Result<Vec<Book>> {
        let read = |&(name, bytes): &(&str, &'static [u8])| {
            Book::new(NamedSource::in_memory(
                format!("the built-in {name}"),
                bytes,
            ))
        };
        BUILT_IN.iter().map(read).collect()
    }

    /// The `.book` files among a rule set's tables, by name.
    pub fn in_folder(folder: &Folder) -> Result<Vec<Book>> {
        let mut books = Vec::new();
        for home in folder.homes() {
            // macOS leaves `._NAME` beside a file that is copied to another kind of disk.
            let is_book = |name: &&String| name.ends_with(".book") && !name.starts_with('.');
            for name in folder.names(home)?.iter().filter(is_book) {
                if let Some(bytes) = folder.open_named(home, name)? {
                    books.push(Book::new(bytes)?.expect(home)?);
                }
            }
        }
        Ok(books)
    }

    /// Refuses a book that has no table of these rules.
    pub fn expect(self, rules: RuleSet) -> Result<Book> {
        if self.rules() == rules || self.tables_of(rules).next().is_some() {
            return Ok(self);
        }
        let (found, expected) = (self.rules().name(), rules.name());
        let reason = format!("it is a book of {found}, not of {expected}; move it to {found}");
        Err(self.bytes.error(ErrorKind::Corrupt, reason))
    }

    /// The path, or the name given to the bytes.
    pub fn name(&self) -> &str {
        &self.bytes.name
    }

    /// The game whose opening it holds.
    pub fn game(&self) -> Rules {
        self.game
    }

    /// The rules of its tables.
    pub fn rules(&self) -> RuleSet {
        self.game.rule_set()
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.bytes.size()
    }

    /// The tables that it holds.
    pub fn tables(&self) -> impl Iterator<Item = TableId> {
        self.directory.iter().map(|&(table, _)| table)
    }

    /// Those of its tables that hold under these rules too.
    pub fn tables_of(&self, rules: RuleSet) -> impl Iterator<Item = TableId> {
        self.tables()
            .filter(move |table| table.home(rules) == table.home(self.rules()))
    }

    /// A table of these rules, if the book holds it.
    pub fn table(&self, rules: RuleSet, table: TableId) -> Result<Option<Table>> {
        let entry = self.directory.iter().find(|(held, _)| *held == table);
        let Some((_, ranges)) = entry.filter(|_| table.home(rules) == table.home(self.rules()))
        else {
            return Ok(None);
        };
        let open = |range: &Range<u64>, part: &str| {
            TableFile::new(NamedSource {
                name: format!("{} ({part} of {table})", self.name()),
                source: Arc::new(Excerpt(self.bytes.source.clone(), range.clone())),
            })
        };
        let wdl = open(&ranges[0], "outcomes")?;
        wdl.expect(rules, table, Part::Wdl)?;
        let mut files = Folder::empty(rules).with_file(wdl)?;
        if !ranges[1].is_empty() {
            let distances = open(&ranges[1], "distances")?;
            distances.expect(rules, table, Part::of(distances.header().distance))?;
            files = files.with_file(distances)?;
        }
        Table::open(&files, table)
    }
}
