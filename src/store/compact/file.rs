//! Reading a compact file.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::block::{self, BLOCK_SLOTS};
use super::header::{
    COMPACT_HEADER_BYTES, COMPACT_PAGE_SLOTS, CompactHeader, MAGIC, PAGE_BLOCKS, page_checksum,
};
use super::model::{Model, Weights};
use super::symbol::{Grading, Symbol};
use crate::game::RuleSet;
use crate::index::TableId;
use crate::store::codec::Codec;
use crate::store::disk::Access;
use crate::store::header::{HEADER_BYTES, Header, HeaderFault};
use crate::store::named::NamedSource;
use crate::{Distance, Error, ErrorKind, Outcome, Result};

/// The way out of any damage.
const REPAIR: &str = "copy it again, or rewrite it with `mlyn pack --compact`";
/// No preface comes near this, stored or not.
const MOST_PREFACE_BYTES: u32 = 1 << 20;
/// Nor does any page come near this.
const MOST_PAGE_BYTES: u64 = 1 << 20;

/// Whether a table's compact file also gives the values of its twin, where that has no file.
pub fn stands_for_twin(rules: RuleSet, table: TableId) -> bool {
    !table.has_hands() && table.twin() != table && table.is_cyclic(rules)
}

/// A compact file whose header, model and page index are sound. Pages are checked as they are read.
pub struct CompactFile {
    bytes: NamedSource,
    header: CompactHeader,
    /// What the ordinary files of the table, and of the twin that it stands for, said of themselves.
    sources: [Header; 2],
    model: Model,
    /// Where each page starts, and then where the last ends.
    starts: Vec<u64>,
}

fn corrupt(bytes: &NamedSource, fault: &str) -> Error {
    bytes.error(ErrorKind::Corrupt, format!("{fault}; {REPAIR}"))
}

fn refusal(bytes: &NamedSource, fault: HeaderFault) -> Error {
    match fault {
        HeaderFault::Cut => corrupt(
            bytes,
            &format!("the file is cut short at {} bytes", bytes.size()),
        ),
        HeaderFault::Corrupt(fault) => corrupt(bytes, fault),
        HeaderFault::TooNew(what) => {
            bytes.error(ErrorKind::TooNew, format!("{what}; upgrade mlyn"))
        }
    }
}

impl CompactFile {
    /// The end of its name.
    pub const EXTENSION: &str = "compact";

    /// The name of a table's file.
    pub fn file_name(table: TableId) -> String {
        format!("{table}.{}", CompactFile::EXTENSION)
    }

    /// Whether the bytes begin as a compact file does.
    pub fn is_compact(bytes: &NamedSource) -> Result<bool> {
        Ok(*bytes.start(MAGIC.len())? == MAGIC)
    }

    /// Opens the file at `path`, if there is one.
    pub fn open(path: &Path, access: Access) -> Result<Option<CompactFile>> {
        let name = path.display().to_string();
        let source = access.open(path).map_err(Error::io(path))?;
        source
            .map(|source| CompactFile::new(NamedSource { name, source }))
            .transpose()
    }

    /// Checks a file's header, preface and length.
    pub fn new(bytes: NamedSource) -> Result<CompactFile> {
        let refuse = |fault| refusal(&bytes, fault);
        let damaged = || corrupt(&bytes, "its model or page index is damaged");
        let header = CompactHeader::read(&bytes.start(COMPACT_HEADER_BYTES)?).map_err(refuse)?;
        let [stored, plain] = header.preface_bytes;
        if stored.max(plain) > MOST_PREFACE_BYTES {
            return Err(damaged());
        }
        let mut end = COMPACT_HEADER_BYTES as u64 + u64::from(stored);
        let stored = bytes.read(COMPACT_HEADER_BYTES as u64..end)?;
        let stored = stored.ok_or_else(|| refuse(HeaderFault::Cut))?;
        let preface = (xxh3_64(&stored) == header.preface_checksum)
            .then(|| Codec::Zstd.decode(&stored, plain as usize))
            .flatten()
            .filter(|preface| preface.len() == plain as usize)
            .ok_or_else(damaged)?;
        drop(stored);
        let (sources, rest) = preface
            .split_at_checked(2 * HEADER_BYTES)
            .ok_or_else(damaged)?;
        let (weights, index) = rest
            .split_at_checked(Weights::size(header.width))
            .ok_or_else(damaged)?;
        let source = |at: usize| {
            Header::read(&sources[at..])
                .map(|(header, _)| header)
                .map_err(refuse)
        };
        let (own, twin) = (source(0)?, source(HEADER_BYTES)?);
        let (rules, table) = (own.rules, own.table);
        let pages = table.layout().slots().div_ceil(COMPACT_PAGE_SLOTS as u64) as usize;
        let stood_for = if stands_for_twin(rules, table) {
            table.twin()
        } else {
            table
        };
        let has_distances = own.distance == Distance::Capture || !table.has_quiet_moves(rules);
        if index.len() != 4 * pages
            || (twin.rules, twin.table) != (rules, stood_for)
            || !has_distances
        {
            return Err(damaged());
        }
        let mut starts = vec![end];
        starts.extend(index.as_chunks().0.iter().map(|&length| {
            end += u64::from(u32::from_le_bytes(length));
            end
        }));
        match end.cmp(&bytes.size()) {
            std::cmp::Ordering::Greater => Err(refuse(HeaderFault::Cut)),
            std::cmp::Ordering::Less => Err(corrupt(&bytes, "it has bytes after its last page")),
            std::cmp::Ordering::Equal => Ok(CompactFile {
                model: Model::new(rules.board(), &Weights::from_bytes(weights)),
                bytes,
                header,
                sources: [own, twin],
                starts,
            }),
        }
    }

    /// Refuses a file that was copied under another name, or is not of use under `rules`.
    pub fn expect(&self, rules: RuleSet, table: TableId) -> Result<()> {
        let (found, rules) = (&self.sources[0], table.home(rules));
        if (found.rules, found.table) == (rules, table) {
            return Ok(());
        }
        let (held, name) = (found.table, found.rules.name());
        Err(self.corrupt(&format!(
            "it holds {held} of {name}, not {table} of {}",
            rules.name()
        )))
    }

    /// The table whose slots it holds.
    pub fn table(&self) -> TableId {
        self.sources[0].table
    }

    /// The statistics and hashes that its table had when it was packed, then those of the twin
    /// that it stands for, or else its own again.
    pub fn sources(&self) -> &[Header; 2] {
        &self.sources
    }

    /// The path, or the name given to the bytes.
    pub fn name(&self) -> &str {
        &self.bytes.name
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.bytes.size()
    }

    /// How many pages it has.
    pub fn pages(&self) -> usize {
        self.starts.len() - 1
    }

    /// How its symbols stand for quiet distances.
    pub fn grading(&self) -> Grading {
        self.header.grading
    }

    /// An error that names this file, the fault and the repair.
    pub fn corrupt(&self, fault: &str) -> Error {
        corrupt(&self.bytes, fault)
    }

    /// The quiet distances that a won or lost symbol allows, where the mover has quiet moves.
    #[inline]
    pub fn distances(&self, symbol: Symbol) -> RangeInclusive<u16> {
        let (range, stats) = (
            self.header.grading.distances(symbol),
            &self.sources[0].stats,
        );
        let longest = match symbol.outcome() {
            Outcome::Win => stats.longest_win,
            _ => stats.longest_loss,
        };
        *range.start()..=longest.unwrap_or(0).min(*range.end())
    }

    /// The symbol of a slot, if its whole page has no other and so need not be read.
    #[inline]
    pub fn constant_at(&self, slot: u64) -> Option<Symbol> {
        let page = (slot / COMPACT_PAGE_SLOTS as u64) as usize;
        (self.starts[page] == self.starts[page + 1]).then_some(self.header.usual)
    }

    /// The symbols of the block that `slot` lies in, from its first at least as far as `slot`.
    pub fn block_up_to(&self, slot: u64) -> Result<Vec<Symbol>> {
        self.symbols(slot - slot % BLOCK_SLOTS as u64..slot + 1)
    }

    /// The symbols of one page.
    pub fn page(&self, page: usize) -> Result<Vec<Symbol>> {
        let start = (page * COMPACT_PAGE_SLOTS) as u64;
        self.symbols(start..start + COMPACT_PAGE_SLOTS as u64)
    }

    /// Reads every page and tests its checksum, without decoding it.
    pub fn check_pages(&self) -> Result<()> {
        (0..self.pages()).try_for_each(|page| self.stored(page).map(drop))
    }

    /// A page's bytes, once the checksum at their end has passed.
    fn stored(&self, page: usize) -> Result<Cow<'_, [u8]>> {
        let (start, end) = (self.starts[page], self.starts[page + 1]);
        if start == end {
            return Ok(Cow::default());
        }
        let is_sound = |bytes: &Cow<[u8]>| {
            (bytes.split_last_chunk()).is_some_and(|(contents, sum)| {
                page_checksum(self.header.salt, page, contents) == *sum
            })
        };
        let bytes = self.bytes.read(start..end.min(start + MOST_PAGE_BYTES))?;
        bytes
            .filter(is_sound)
            .ok_or_else(|| self.damaged_page(page))
    }

    /// The symbols of some slots of one page, of which the first begins a block.
    fn symbols(&self, wanted: Range<u64>) -> Result<Vec<Symbol>> {
        let page = (wanted.start / COMPACT_PAGE_SLOTS as u64) as usize;
        let (stored, layout) = (self.stored(page)?, self.table().layout());
        let words = match stored.split_last_chunk::<8>() {
            Some((contents, _)) => split_blocks(contents).ok_or_else(|| self.damaged_page(page))?,
            None => [&[][..]; PAGE_BLOCKS],
        };
        let (mut symbols, end) = (Vec::new(), wanted.end.min(layout.slots()));
        for start in (wanted.start..end).step_by(BLOCK_SLOTS) {
            let block = (start / BLOCK_SLOTS as u64) as usize % PAGE_BLOCKS;
            let slots = start..end.min(start + BLOCK_SLOTS as u64);
            if words[block].is_empty() {
                symbols.resize(
                    symbols.len() + (slots.end - slots.start) as usize,
                    self.header.usual,
                );
                continue;
            }
            let words: Vec<u16> = words[block]
                .iter()
                .copied()
                .map(u16::from_le_bytes)
                .collect();
            let decoded = block::decode(&self.model, layout, slots, &words);
            symbols.extend(decoded.ok_or_else(|| self.damaged_page(page))?);
        }
        Ok(symbols)
    }

    fn damaged_page(&self, page: usize) -> Error {
        self.corrupt(&format!("page {page} is damaged"))
    }
}

/// The words of each block of a page. Their numbers come first, each as bytes to be added up, of
/// which only the last is less than 255.
fn split_blocks(mut contents: &[u8]) -> Option<[&[[u8; 2]]; PAGE_BLOCKS]> {
    let mut lengths = [0; PAGE_BLOCKS];
    for length in &mut lengths {
        let full = contents.iter().position(|&byte| byte < u8::MAX)?;
        *length = full * usize::from(u8::MAX) + usize::from(contents[full]);
        contents = &contents[full + 1..];
    }
    let (mut words, odd) = contents.as_chunks();
    let fits = odd.is_empty() && words.len() == lengths.iter().sum::<usize>();
    fits.then(|| lengths.map(|length| words.split_off(..length).unwrap_or_default()))
}

impl std::fmt::Debug for CompactFile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("CompactFile").field(&self.name()).finish()
    }
}
