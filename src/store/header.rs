//! The header that begins every table file.

use xxhash_rust::xxh3::xxh3_64;
use zerocopy::little_endian::{U16, U32, U64, U128};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::codec::Codec;
use super::page::PAGE_SLOTS;
use crate::Distance;
use crate::game::RuleSet;
use crate::index::{Counts, Stats, TableId};

const MAGIC: [u8; 8] = *b"\x89MLYN\r\n\x1a";
const VERSION: u16 = 2;
/// Three rings of eight points, and the index of docs/format.md.
const BOARD_AND_INDEX: [u8; 2] = [1, 1];
const DISTANCE_BITS: u8 = 8;
const NO_DISTANCE: u16 = u16::MAX;

/// One of a table's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// Win, draw or loss for every slot.
    Wdl,
    /// The depth of every won or lost slot.
    Depth,
    /// The quiet distance of every won or lost slot.
    Quiet,
}

impl Part {
    /// All of them, in the order of their numbers in a header.
    pub const ALL: [Part; 3] = [Part::Wdl, Part::Depth, Part::Quiet];

    /// The file that holds this kind of distance.
    pub const fn of(kind: Distance) -> Part {
        match kind {
            Distance::End => Part::Depth,
            Distance::Capture => Part::Quiet,
        }
    }

    /// The end of the file's name.
    pub fn extension(self) -> &'static str {
        ["wdl", "depth", "quiet"][self as usize]
    }

    /// What the file holds.
    pub fn contents_name(self) -> &'static str {
        ["outcomes", "depths", "quiet distances"][self as usize]
    }

    /// The name of this file of a table.
    pub fn file_name(self, table: TableId) -> String {
        format!("{table}.{}", self.extension())
    }
}

/// Hashes of a table's values, whatever their compression. They print as 32 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hashes {
    /// Of the outcomes.
    pub wdl: u128,
    /// Of the distances; 0 where they need no file.
    pub distances: u128,
}

/// What a file says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The rules that the values hold under, without the switches that cannot change them.
    pub rules: RuleSet,
    /// The table.
    pub table: TableId,
    /// Which of its files this is.
    pub part: Part,
    /// How its pages are compressed.
    pub codec: Codec,
    /// The kind of distance in `stats` and `hashes`: the file's own, or for outcomes, the kind that
    /// was solved with them.
    pub distance: Distance,
    /// The table's statistics.
    pub stats: Stats,
    /// The table's hashes.
    pub hashes: Hashes,
}

/// Why a header cannot be used.
pub(super) enum HeaderFault {
    Cut,
    Corrupt(&'static str),
    TooNew(String),
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct RawHeader {
    magic: [u8; 8],
    version: U16,
    part: u8,
    board_and_index: [u8; 2],
    codec: u8,
    distance: u8,
    distance_bits: u8,
    rule_flags: U32,
    format_flags: U32,
    table: [u8; 4],
    page_slots: U32,
    slots: U64,
    positions: [U64; 3],
    classes: [U64; 3],
    distance_total: U64,
    longest: [U16; 2],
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
        let table = TableId::from_counts(self.table)?;
        let part = *Part::ALL.get(usize::from(self.part))?;
        let distance = *Distance::ALL.get(usize::from(self.distance).checked_sub(1)?)?;
        let known = self.board_and_index == BOARD_AND_INDEX
            && self.distance_bits == DISTANCE_BITS
            && [Part::Wdl, Part::of(distance)].contains(&part)
            && self.format_flags.get() == 0
            && self.page_slots.get() as usize == PAGE_SLOTS
            && self.slots.get() == table.layout().slots();
        let counts = |[win, draw, loss]: [U64; 3]| Counts {
            win: win.get(),
            draw: draw.get(),
            loss: loss.get(),
        };
        let longest = |raw: U16| Some(raw.get()).filter(|&plies| plies != NO_DISTANCE);
        known.then_some(Header {
            rules: RuleSet::from_code(self.rule_flags.get())?,
            table,
            part,
            codec: Codec::numbered(self.codec)?,
            distance,
            stats: Stats {
                positions: counts(self.positions),
                classes: counts(self.classes),
                longest_win: longest(self.longest[0]),
                longest_loss: longest(self.longest[1]),
                distance_total: self.distance_total.get(),
            },
            hashes: Hashes {
                wdl: self.hashes[0].get(),
                distances: self.hashes[1].get(),
            },
        })
    }
}

impl Header {
    /// The header at the start of a file, and the checksum of the page index that follows it.
    pub(super) fn read(start: &[u8]) -> Result<(Header, u64), HeaderFault> {
        if !MAGIC.starts_with(&start[..start.len().min(MAGIC.len())]) {
            return Err(HeaderFault::Corrupt("this is not a mlyn table"));
        }
        let (raw, _) = RawHeader::ref_from_prefix(start).map_err(|_| HeaderFault::Cut)?;
        let version = raw.version.get();
        // Every version keeps this checksum in place, so that damage is never taken for news.
        if version == 0 || raw.checksum.get() != raw.expected_checksum() {
            return Err(HeaderFault::Corrupt("its header is damaged"));
        }
        if version > VERSION {
            return Err(HeaderFault::TooNew(format!(
                "its format version {version} is newer than this mlyn reads ({VERSION})"
            )));
        }
        let unknown =
            || HeaderFault::TooNew("it uses rules or features newer than this mlyn knows".into());
        Ok((
            raw.understand().ok_or_else(unknown)?,
            raw.index_checksum.get(),
        ))
    }

    /// The hash of the values in this file.
    pub fn own_hash(&self) -> u128 {
        match self.part {
            Part::Wdl => self.hashes.wdl,
            _ => self.hashes.distances,
        }
    }

    /// Whether both say the same of one table's outcomes, and of its distances if of one kind.
    pub fn agrees_with(&self, other: &Header) -> bool {
        let outcomes = |h: &Header| {
            (
                h.rules,
                h.table,
                h.stats.positions,
                h.stats.classes,
                h.hashes.wdl,
            )
        };
        outcomes(self) == outcomes(other)
            && (self.distance != other.distance || self.hashes == other.hashes)
    }

    /// The header as it is stored before this page index.
    #[cfg(feature = "generate")]
    pub(super) fn to_bytes(self, index: &[IndexEntry]) -> Vec<u8> {
        let Header { rules, table, .. } = self;
        let counts = |counts: Counts| [counts.win, counts.draw, counts.loss].map(U64::new);
        let longest = [self.stats.longest_win, self.stats.longest_loss];
        let mut raw = RawHeader {
            magic: MAGIC,
            version: VERSION.into(),
            part: self.part as u8,
            board_and_index: BOARD_AND_INDEX,
            codec: self.codec as u8,
            distance: self.distance as u8 + 1,
            distance_bits: DISTANCE_BITS,
            rule_flags: rules.code().into(),
            format_flags: 0.into(),
            table: table.counts(),
            page_slots: U32::new(PAGE_SLOTS as u32),
            slots: table.layout().slots().into(),
            positions: counts(self.stats.positions),
            classes: counts(self.stats.classes),
            distance_total: self.stats.distance_total.into(),
            longest: longest.map(|plies| plies.unwrap_or(NO_DISTANCE).into()),
            reserved: 0.into(),
            hashes: [self.hashes.wdl.into(), self.hashes.distances.into()],
            index_checksum: xxh3_64(index.as_bytes()).into(),
            checksum: 0.into(),
        };
        raw.checksum = raw.expected_checksum().into();
        raw.as_bytes().to_vec()
    }
}
