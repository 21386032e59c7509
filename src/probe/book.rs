//! Opening books: the whole tables near the start of a game, joined in one file.
//!
//! docs/openings.md gives the format.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;
use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::game::RuleSet;
use crate::index::TableId;
use crate::store::{Bytes, Folder, Part, TableFile};
use crate::{Error, Result, Rules};

/// A book holds the tables that are at most this many plies from the start.
pub const BOOK_PLIES: u8 = 7;

const MAGIC: [u8; 8] = *b"\x89MLYNBK\x1a";
const VERSION: u32 = 1;
const REWRITE: &str = "copy it again, or rewrite it with `mlyn book`";

/// The name and contents of each file in data/books, if the `books` feature is on.
static BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/books.rs"));

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct RawHeader {
    magic: [u8; 8],
    version: U32,
    /// Diagonals, flying, no-return and moves while placing: 0 or 1 each.
    rules: [u8; 4],
    men: U32,
    tables: U32,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct RawEntry {
    table: [u8; 4],
    /// The lengths of its `.wdl` and `.depth` files.
    lengths: [U32; 2],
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

/// The bytes of a book that holds these tables, each as its `.wdl` and its `.depth` file.
pub fn assemble(rules: Rules, tables: &[(TableId, [Vec<u8>; 2])]) -> Vec<u8> {
    let set = rules.rule_set();
    let header = RawHeader {
        magic: MAGIC,
        version: VERSION.into(),
        rules: [set.diagonals, set.flying, set.no_return, set.lasker].map(u8::from),
        men: u32::from(rules.men()).into(),
        tables: U32::new(tables.len() as u32),
    };
    let mut bytes = header.as_bytes().to_vec();
    for (table, files) in tables {
        let entry = RawEntry {
            table: [table.mover, table.other, table.mover_hand, table.other_hand],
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
    name: String,
    bytes: Bytes,
    game: Rules,
    directory: Directory,
}

type Directory = Vec<(TableId, [Range<usize>; 2])>;

/// One file inside a book.
struct Excerpt(Bytes, Range<usize>);

impl AsRef<[u8]> for Excerpt {
    fn as_ref(&self) -> &[u8] {
        &(*self.0).as_ref()[self.1.clone()]
    }
}

impl Book {
    /// Whether the bytes begin as a book does.
    pub fn is_book(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC)
    }

    /// Reads a book's directory. Errors call it `name`.
    pub fn from_bytes(name: String, bytes: Bytes) -> Result<Book> {
        match read_directory((*bytes).as_ref()) {
            Ok((game, directory)) => Ok(Book {
                name,
                bytes,
                game,
                directory,
            }),
            Err(reason) => Err(Error::Damaged { file: name, reason }),
        }
    }

    /// The books that are part of this build.
    pub fn built_in() -> Result<Vec<Book>> {
        let read = |&(name, bytes): &(&str, &'static [u8])| {
            Book::from_bytes(format!("the built-in {name}"), Arc::new(bytes))
        };
        BUILT_IN.iter().map(read).collect()
    }

    /// The `.book` files in a rule set's folder, by name.
    pub fn in_folder(folder: &Folder) -> Result<Vec<Book>> {
        let entries = match fs::read_dir(folder.path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(Error::io(folder.path()))?,
        };
        let mut paths = BTreeSet::new();
        for entry in entries {
            let entry = entry.map_err(Error::io(folder.path()))?;
            // macOS leaves `._NAME` beside a file that is copied to another kind of disk.
            let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let path = entry.path();
            if !hidden && path.extension().is_some_and(|end| end == "book") {
                paths.insert(path);
            }
        }
        let read = |path: &std::path::PathBuf| {
            let bytes = fs::read(path).map_err(Error::io(path))?;
            Book::from_bytes(path.display().to_string(), Arc::new(bytes))?.expect(folder.rules())
        };
        paths.iter().map(read).collect()
    }

    /// Refuses a book of another rule set.
    pub fn expect(self, rules: RuleSet) -> Result<Book> {
        if self.rules() == rules {
            return Ok(self);
        }
        let (found, expected) = (self.rules().name(), rules.name());
        Err(Error::Damaged {
            file: self.name,
            reason: format!("it is a book of {found}, not of {expected}; move it to {found}"),
        })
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
    pub fn size(&self) -> usize {
        (*self.bytes).as_ref().len()
    }

    /// The tables that it holds.
    pub fn tables(&self) -> impl Iterator<Item = TableId> {
        self.directory.iter().map(|&(table, _)| table)
    }

    /// A table's `.wdl` and `.depth` files, if the book holds it.
    pub fn files(&self, table: TableId) -> Result<Option<[TableFile; 2]>> {
        let Some((_, ranges)) = self.directory.iter().find(|(held, _)| *held == table) else {
            return Ok(None);
        };
        let open = |part: Part| {
            let name = format!("{} ({table}.{})", self.name, part.extension());
            let excerpt = Excerpt(self.bytes.clone(), ranges[part as usize].clone());
            let file = TableFile::from_bytes(name, Arc::new(excerpt))?;
            file.expect(self.rules(), table, part).map(|()| file)
        };
        let (wdl, depth) = (open(Part::Wdl)?, open(Part::Depth)?);
        depth.expect_partner(&wdl)?;
        Ok(Some([wdl, depth]))
    }
}

/// The error says what is wrong with the file.
fn read_directory(bytes: &[u8]) -> Result<(Rules, Directory), String> {
    if !Book::is_book(bytes) {
        return Err(format!("this is not a mlyn book; {REWRITE}"));
    }
    let damaged = || format!("the book is damaged or cut short; {REWRITE}");
    let (header, rest) = RawHeader::ref_from_prefix(bytes).map_err(|_| damaged())?;
    if header.version.get() > VERSION {
        return Err(format!(
            "its format version {} is newer than this mlyn reads ({VERSION}); upgrade mlyn",
            header.version
        ));
    }
    let checked = || {
        let count = usize::try_from(header.tables.get()).ok()?;
        let (entries, rest) = <[RawEntry]>::ref_from_prefix_with_elems(rest, count).ok()?;
        let (checksum, files) = U64::ref_from_prefix(rest).ok()?;
        let summed = &bytes[..bytes.len() - rest.len()];
        (checksum.get() == xxh3_64(summed)).then_some(())?;
        let [diagonals, flying, no_return, lasker] = header.rules.map(|on| on != 0);
        let game = Rules::from_rule_set(RuleSet {
            diagonals,
            flying,
            no_return,
            lasker,
        });
        let men = u8::try_from(header.men.get()).ok()?;
        let game = game.and_then(|game| game.with_men(men)).ok()?;
        let (mut directory, mut end) = (Vec::new(), bytes.len() - files.len());
        for entry in entries {
            let [mover, other, mover_hand, other_hand] = entry.table;
            let ranges = entry.lengths.map(|length| {
                let start = end;
                end = end.saturating_add(length.get() as usize);
                start..end
            });
            directory.push((TableId::new(mover, other, mover_hand, other_hand)?, ranges));
        }
        (end == bytes.len()).then_some((game, directory))
    };
    checked().ok_or_else(damaged)
}
