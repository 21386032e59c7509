//! Reading one table file in place.

use std::cell::RefCell;
use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;
use zerocopy::FromBytes;
use zstd::zstd_safe::DCtx;

use super::header::{HEADER_BYTES, Header, IndexEntry, Part, REPAIR};
use super::page::{Depths, Outcomes, PAGE_SLOTS, page_count, page_slots};
use crate::game::RuleSet;
use crate::index::TableId;
use crate::{Error, Result};

/// The bytes of a file: a map, a vector or a static slice.
pub type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

thread_local! {
    /// Making a context costs about as much as decoding a page.
    static DECODER: RefCell<DCtx<'static>> = RefCell::new(DCtx::create());
}

/// A `.wdl` or `.depth` file whose header and page index are sound. Pages are checked as read.
#[derive(Clone)]
pub struct TableFile {
    name: String,
    bytes: Bytes,
    header: Header,
}

impl TableFile {
    /// Maps the file at `path`, if there is one.
    pub fn open(path: &Path) -> Result<Option<TableFile>> {
        let file = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file.map_err(Error::io(path))?,
        };
        let map = super::map::map(&file).map_err(Error::io(path))?;
        TableFile::from_bytes(path.display().to_string(), Arc::new(map)).map(Some)
    }

    /// Reads a file that is already in memory. Errors call it `name`.
    pub fn from_bytes(name: String, bytes: Bytes) -> Result<TableFile> {
        match Header::read((*bytes).as_ref()) {
            Ok(header) => Ok(TableFile {
                name,
                bytes,
                header,
            }),
            Err(reason) => Err(Error::Damaged { file: name, reason }),
        }
    }

    /// Refuses a file that was copied under another name or rule set.
    pub fn expect(&self, rules: RuleSet, table: TableId, part: Part) -> Result<()> {
        let found = &self.header;
        if (found.rules, found.table, found.part) == (rules, table, part) {
            return Ok(());
        }
        let describe = |rules: RuleSet, table, part: Part| {
            format!("{table}.{} of {}", part.extension(), rules.name())
        };
        Err(self.damaged(&format!(
            "it holds {}, not {}",
            describe(found.rules, found.table, found.part),
            describe(rules, table, part)
        )))
    }

    /// Refuses this `.depth` file unless it was made together with `wdl`.
    pub fn expect_partner(&self, wdl: &TableFile) -> Result<()> {
        let expected = Header {
            part: Part::Depth,
            ..wdl.header
        };
        if self.header == expected {
            return Ok(());
        }
        Err(self.damaged(&format!("its depths do not belong to {}", wdl.name)))
    }

    /// The path, or the name given to the bytes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the file says of itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }

    /// An error that names this file, the fault and the way out.
    pub fn damaged(&self, fault: &str) -> Error {
        Error::Damaged {
            file: self.name.clone(),
            reason: format!("{fault}; {REPAIR}"),
        }
    }

    /// A page of this `.wdl` file.
    pub fn outcomes(&self, page: usize) -> Result<Outcomes> {
        let slots = page_slots(self.header.table, page).count();
        Outcomes::new(self.contents(page)?, slots).ok_or_else(|| self.damaged_page(page))
    }

    /// A page of this `.depth` file, given the same page of the `.wdl`.
    pub fn depths(&self, page: usize, outcomes: &Outcomes) -> Result<Depths> {
        Depths::new(self.contents(page)?, outcomes).ok_or_else(|| self.damaged_page(page))
    }

    /// A page, checksummed and decompressed but not yet interpreted.
    pub fn contents(&self, page: usize) -> Result<Vec<u8>> {
        let mut contents = Vec::with_capacity(match self.header.part {
            Part::Wdl => PAGE_SLOTS / 4,
            Part::Depth => PAGE_SLOTS,
        });
        let frame = self.frame(page)?;
        DECODER
            .with_borrow_mut(|decoder| decoder.decompress(&mut contents, frame))
            .map_err(|_| self.damaged_page(page))?;
        Ok(contents)
    }

    /// A page's compressed bytes, once their checksum has passed.
    pub fn frame(&self, page: usize) -> Result<&[u8]> {
        let checked = || {
            let pages = page_count(self.header.table);
            let after_header = self.bytes().get(HEADER_BYTES..)?;
            let (index, _) =
                <[IndexEntry]>::ref_from_prefix_with_elems(after_header, pages).ok()?;
            let end = |entry: &IndexEntry| usize::try_from(entry.end.get()).ok();
            let entry = index.get(page)?;
            let start = match page.checked_sub(1) {
                Some(previous) => end(&index[previous])?,
                None => HEADER_BYTES + size_of_val(index),
            };
            let frame = self.bytes().get(start..end(entry)?)?;
            (xxh3_64(frame) == entry.checksum.get()).then_some(frame)
        };
        checked().ok_or_else(|| self.damaged_page(page))
    }

    fn damaged_page(&self, page: usize) -> Error {
        self.damaged(&format!("page {page} is damaged"))
    }
}

impl std::fmt::Debug for TableFile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("TableFile").field(&self.name).finish()
    }
}
