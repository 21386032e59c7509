//! The header that begins every table file.

use xxhash_rust::xxh3::xxh3_64;
use zerocopy::little_endian::{U16, U32, U64, U128};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::page::{PAGE_SLOTS, page_count};
use crate::game::RuleSet;
use crate::index::{Counts, Stats, TableId};

const MAGIC: [u8; 8] = *b"\x89MLYN\r\n\x1a";
const VERSION: u16 = 1;
/// Board, index scheme, codec, depth unit and bits a depth: format 1 knows one of each.
const SCHEME: [u8; 5] = [1, 1, 1, 1, 8];
const NO_DEPTH: u16 = u16::MAX;
/// The way out of any damage.
pub const REPAIR: &str = "copy it again, or rebuild it with `mlyn generate --repair`";

/// One of a table's two files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// Win, draw or loss for every slot.
    Wdl,
    /// The depth of every won or lost slot.
    Depth,
}

impl Part {
    /// The end of the file's name.
    pub fn extension(self) -> &'static str {
        match self {
            Part::Wdl => "wdl",
            Part::Depth => "depth",
        }
    }
}

/// Hashes of a table's values, whatever their compression. They print as 32 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hashes {
    /// Of the outcomes.
    pub wdl: u128,
    /// Of the depths.
    pub depth: u128,
}

impl Hashes {
    /// The hash of one file's values.
    pub fn of(self, part: Part) -> u128 {
        match part {
            Part::Wdl => self.wdl,
            Part::Depth => self.depth,
        }
    }
}

/// What a file says of itself. A table's two files differ only in `part`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The rules that the values hold under.
    pub rules: RuleSet,
    /// The table.
    pub table: TableId,
    /// Which of its files this is.
    pub part: Part,
    /// The table's statistics.
    pub stats: Stats,
    /// The table's hashes.
    pub hashes: Hashes,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct RawHeader {
    magic: [u8; 8],
    version: U16,
    part: u8,
    scheme: [u8; 5],
    rule_flags: U32,
    format_flags: U32,
    table: [u8; 4],
    page_slots: U32,
    slots: U64,
    positions: [U64; 3],
    classes: [U64; 3],
    plies_total: U64,
    deepest: [U16; 2],
    reserved: U32,
    hashes: [U128; 2],
    index_checksum: U64,
    checksum: U64,
}

/// Where a page ends in the file, and the checksum of its compressed bytes.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(super) struct IndexEntry {
    pub end: U64,
    pub checksum: U64,
}

pub(super) const HEADER_BYTES: usize = size_of::<RawHeader>();

impl RawHeader {
    fn expected_checksum(&self) -> u64 {
        xxh3_64(&self.as_bytes()[..HEADER_BYTES - size_of::<U64>()])
    }

    /// The header's meaning, unless it uses something that this release does not know.
    fn understand(&self) -> Option<Header> {
        let [mover, other, mover_hand, other_hand] = self.table;
        let table = TableId::new(mover, other, mover_hand, other_hand)?;
        let flags = self.rule_flags.get();
        let known = self.scheme == SCHEME
            && flags < 16
            && self.format_flags.get() == 0
            && self.page_slots.get() as usize == PAGE_SLOTS
            && self.slots.get() == table.layout().slots();
        let counts = |[win, draw, loss]: [U64; 3]| Counts {
            win: win.get(),
            draw: draw.get(),
            loss: loss.get(),
        };
        let depth = |raw: U16| Some(raw.get()).filter(|&plies| plies != NO_DEPTH);
        known.then_some(Header {
            rules: RuleSet {
                diagonals: flags & 1 != 0,
                flying: flags & 2 != 0,
                no_return: flags & 4 != 0,
                lasker: flags & 8 != 0,
            },
            table,
            part: *[Part::Wdl, Part::Depth].get(usize::from(self.part))?,
            stats: Stats {
                positions: counts(self.positions),
                classes: counts(self.classes),
                deepest_win: depth(self.deepest[0]),
                deepest_loss: depth(self.deepest[1]),
                plies_total: self.plies_total.get(),
            },
            hashes: Hashes {
                wdl: self.hashes[0].get(),
                depth: self.hashes[1].get(),
            },
        })
    }
}

impl Header {
    /// Checks a file's header, page index and length. The error says what is wrong with it.
    pub(super) fn read(file: &[u8]) -> Result<Header, String> {
        let cut = || format!("the file is cut short at {} bytes; {REPAIR}", file.len());
        if !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
            return Err(format!("this is not a mlyn table; {REPAIR}"));
        }
        let (raw, rest) = RawHeader::ref_from_prefix(file).map_err(|_| cut())?;
        let version = raw.version.get();
        if version > VERSION {
            return Err(format!(
                "its format version {version} is newer than this mlyn reads ({VERSION}); upgrade mlyn"
            ));
        }
        if version != VERSION || raw.checksum.get() != raw.expected_checksum() {
            return Err(format!("its header is damaged; {REPAIR}"));
        }
        let header = raw
            .understand()
            .ok_or("it uses rules or features newer than this mlyn knows; upgrade mlyn")?;
        let (index, _) = <[IndexEntry]>::ref_from_prefix_with_elems(rest, page_count(header.table))
            .map_err(|_| cut())?;
        if xxh3_64(index.as_bytes()) != raw.index_checksum.get() {
            return Err(format!("its page index is damaged; {REPAIR}"));
        }
        match index
            .last()
            .map(|last| last.end.get().cmp(&(file.len() as u64)))
        {
            Some(std::cmp::Ordering::Equal) => Ok(header),
            Some(std::cmp::Ordering::Greater) => Err(cut()),
            _ => Err(format!("it has bytes after its last page; {REPAIR}")),
        }
    }

    /// The header as it is stored before this page index.
    #[cfg(feature = "generate")]
    pub(super) fn to_bytes(self, index: &[IndexEntry]) -> Vec<u8> {
        let Header { rules, table, .. } = self;
        let flags = [rules.diagonals, rules.flying, rules.no_return, rules.lasker];
        let counts = |counts: Counts| [counts.win, counts.draw, counts.loss].map(U64::new);
        let deepest = [self.stats.deepest_win, self.stats.deepest_loss];
        let mut raw = RawHeader {
            magic: MAGIC,
            version: VERSION.into(),
            part: self.part as u8,
            scheme: SCHEME,
            rule_flags: U32::new((0..4).map(|bit| u32::from(flags[bit]) << bit).sum()),
            format_flags: 0.into(),
            table: [table.mover, table.other, table.mover_hand, table.other_hand],
            page_slots: U32::new(PAGE_SLOTS as u32),
            slots: table.layout().slots().into(),
            positions: counts(self.stats.positions),
            classes: counts(self.stats.classes),
            plies_total: self.stats.plies_total.into(),
            deepest: deepest.map(|plies| plies.unwrap_or(NO_DEPTH).into()),
            reserved: 0.into(),
            hashes: [self.hashes.wdl.into(), self.hashes.depth.into()],
            index_checksum: xxh3_64(index.as_bytes()).into(),
            checksum: 0.into(),
        };
        raw.checksum = raw.expected_checksum().into();
        raw.as_bytes().to_vec()
    }
}
