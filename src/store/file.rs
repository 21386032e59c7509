//! Reading one of a table's files.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;
use zerocopy::FromBytes;

use super::disk::Access;
use super::header::{HEADER_BYTES, Header, HeaderFault, IndexEntry, Part};
use super::named::NamedSource;
use super::page::{Distances, Outcomes, PAGE_SLOTS, page_count, page_slots};
use crate::game::RuleSet;
use crate::index::TableId;
use crate::{Error, ErrorKind, Result};

/// The way out of any damage.
const REPAIR: &str = "copy it again, or rebuild it with `mlyn generate --repair`";
/// No page's stored bytes come near this.
const MOST_STORED_BYTES: u64 = 4 * PAGE_SLOTS as u64;

/// A file whose header and page index are sound. Pages are checked as they are read.
#[derive(Clone)]
pub struct TableFile {
    bytes: NamedSource,
    header: Header,
    index: Arc<[u8]>,
}

fn corrupt(bytes: &NamedSource, fault: &str) -> Error {
    bytes.error(ErrorKind::Corrupt, format!("{fault}; {REPAIR}"))
}

fn entries(index: &[u8]) -> &[IndexEntry] {
    <[IndexEntry]>::ref_from_bytes(index).unwrap_or_default()
}

impl TableFile {
    /// Opens the file at `path`, if there is one.
    pub fn open(path: &Path, access: Access) -> Result<Option<TableFile>> {
        let (name, source) = (path.display().to_string(), access.open(path));
        let source = source.map_err(Error::io(path))?;
        source
            .map(|source| TableFile::new(NamedSource { name, source }))
            .transpose()
    }

    /// Checks a file's header, page index and length.
    pub fn new(bytes: NamedSource) -> Result<TableFile> {
        let cut = || {
            corrupt(
                &bytes,
                &format!("the file is cut short at {} bytes", bytes.size()),
            )
        };
        let (header, checksum) =
            Header::read(&bytes.start(HEADER_BYTES)?).map_err(|why| match why {
                HeaderFault::Cut => cut(),
                HeaderFault::Corrupt(fault) => corrupt(&bytes, fault),
                HeaderFault::TooNew(what) => {
                    bytes.error(ErrorKind::TooNew, format!("{what}; upgrade mlyn"))
                }
            })?;
        let end = HEADER_BYTES + page_count(header.table) * size_of::<IndexEntry>();
        let index: Arc<[u8]> = bytes
            .read(HEADER_BYTES as u64..end as u64)?
            .ok_or_else(cut)?
            .into();
        if xxh3_64(&index) != checksum {
            return Err(corrupt(&bytes, "its page index is damaged"));
        }
        match entries(&index)
            .last()
            .map(|last| last.end.get().cmp(&bytes.size()))
        {
            Some(std::cmp::Ordering::Equal) => Ok(TableFile {
                bytes,
                header,
                index,
            }),
            Some(std::cmp::Ordering::Greater) => Err(cut()),
            _ => Err(corrupt(&bytes, "it has bytes after its last page")),
        }
    }

    /// Refuses a file that was copied under another name, or is not of use under `rules`.
    pub fn expect(&self, rules: RuleSet, table: TableId, part: Part) -> Result<()> {
        let (found, rules) = (&self.header, table.home(rules));
        if (found.rules, found.table, found.part) == (rules, table, part) {
            return Ok(());
        }
        let describe = |rules: RuleSet, table, part: Part| {
            format!("{table}.{} of {}", part.extension(), rules.name())
        };
        Err(self.corrupt(&format!(
            "it holds {}, not {}",
            describe(found.rules, found.table, found.part),
            describe(rules, table, part)
        )))
    }

    /// Refuses this file of distances unless they are those of the outcomes in `wdl`.
    pub(super) fn expect_partner(&self, wdl: &TableFile) -> Result<()> {
        if self.header.agrees_with(&wdl.header) {
            return Ok(());
        }
        let what = self.header.part.contents_name();
        Err(self.corrupt(&format!("its {what} do not belong to {}", wdl.name())))
    }

    /// The path, or the name given to the bytes.
    pub fn name(&self) -> &str {
        &self.bytes.name
    }

    /// What the file says of itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.bytes.size()
    }

    /// An error that names this file, the fault and the repair.
    pub fn corrupt(&self, fault: &str) -> Error {
        corrupt(&self.bytes, fault)
    }

    /// A page of this `.wdl` file.
    pub(super) fn outcomes(&self, page: usize) -> Result<Outcomes> {
        let slots = page_slots(self.header.table, page);
        let slots = (slots.end - slots.start) as usize;
        Outcomes::new(self.contents(page)?, slots).ok_or_else(|| self.damaged_page(page))
    }

    /// A page of this file of distances, given the same page of the `.wdl`.
    pub(super) fn distances(&self, page: usize, outcomes: &Outcomes) -> Result<Distances> {
        Distances::new(self.header.distance, self.contents(page)?, outcomes)
            .ok_or_else(|| self.damaged_page(page))
    }

    /// A page, checksummed and decompressed but not yet interpreted.
    pub fn contents(&self, page: usize) -> Result<Vec<u8>> {
        let most = match self.header.part {
            Part::Wdl => PAGE_SLOTS / 4,
            _ => PAGE_SLOTS,
        };
        let contents = self.header.codec.decode(&self.frame(page)?, most);
        contents.ok_or_else(|| self.damaged_page(page))
    }

    /// A page's compressed bytes, once their checksum has passed.
    pub fn frame(&self, page: usize) -> Result<Cow<'_, [u8]>> {
        let index = entries(&self.index);
        let entry = index.get(page).ok_or_else(|| self.damaged_page(page))?;
        let start = match page.checked_sub(1) {
            Some(previous) => index[previous].end.get(),
            None => (HEADER_BYTES + self.index.len()) as u64,
        };
        let end = entry.end.get().min(start.saturating_add(MOST_STORED_BYTES));
        let frame = self.bytes.read(start..end)?;
        (frame.filter(|frame| xxh3_64(frame) == entry.checksum.get()))
            .ok_or_else(|| self.damaged_page(page))
    }

    fn damaged_page(&self, page: usize) -> Error {
        self.corrupt(&format!("page {page} is damaged"))
    }
}

impl std::fmt::Debug for TableFile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("TableFile").field(&self.name()).finish()
    }
}
