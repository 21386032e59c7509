//! The header that begins a compact file.

use xxhash_rust::xxh3::xxh3_64;
use zerocopy::little_endian::{U16, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::block::BLOCK_SLOTS;
use super::model::MOST_WIDTH;
use super::symbol::{Grading, Symbol};
use crate::store::header::HeaderFault;

pub const MAGIC: [u8; 8] = *b"\x89MLYNCP\x1a";
const VERSION: u16 = 1;
/// The board, the index scheme, and the model with its coder.
const SCHEMES: [u8; 3] = [1, 1, 1];
/// How many blocks are read and checksummed together.
pub const PAGE_BLOCKS: usize = 64;
/// How many slots every page of a compact file but its last has.
pub const COMPACT_PAGE_SLOTS: usize = PAGE_BLOCKS * BLOCK_SLOTS;
pub const COMPACT_HEADER_BYTES: usize = size_of::<RawCompactHeader>();

/// How a compact file is coded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CompactHeader {
    /// The hidden units of its model.
    pub width: usize,
    /// What fills a block that has no words.
    pub usual: Symbol,
    pub grading: Grading,
    /// Seeds the pages' checksums, so that no page of another file passes.
    pub salt: u64,
    /// The lengths of the preface, as it is stored and once it is decompressed.
    pub preface_bytes: [u32; 2],
    pub preface_checksum: u64,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct RawCompactHeader {
    magic: [u8; 8],
    version: U16,
    schemes: [u8; 3],
    width: u8,
    usual: u8,
    step: u8,
    far_from: [U16; 2],
    block_slots: U16,
    page_blocks: U16,
    format_flags: U32,
    reserved: U32,
    salt: U64,
    preface_bytes: [U32; 2],
    preface_checksum: U64,
    checksum: U64,
}

impl RawCompactHeader {
    fn expected_checksum(&self) -> u64 {
        xxh3_64(&self.as_bytes()[..COMPACT_HEADER_BYTES - size_of::<U64>()])
    }
}

impl CompactHeader {
    /// The header at the start of a file.
    pub(super) fn read(start: &[u8]) -> Result<CompactHeader, HeaderFault> {
        if !MAGIC.starts_with(&start[..start.len().min(MAGIC.len())]) {
            return Err(HeaderFault::Corrupt("this is not a compact mlyn table"));
        }
        let (raw, _) = RawCompactHeader::ref_from_prefix(start).map_err(|_| HeaderFault::Cut)?;
        let version = raw.version.get();
        if version == 0 || raw.checksum.get() != raw.expected_checksum() {
            return Err(HeaderFault::Corrupt("its header is damaged"));
        }
        if version > VERSION {
            return Err(HeaderFault::TooNew(format!(
                "its compact format version {version} is newer than this mlyn reads ({VERSION})"
            )));
        }
        let known = raw.schemes == SCHEMES
            && usize::from(raw.width) <= MOST_WIDTH
            && raw.step > 0
            && usize::from(raw.block_slots.get()) == BLOCK_SLOTS
            && usize::from(raw.page_blocks.get()) == PAGE_BLOCKS
            && raw.format_flags.get() == 0;
        if !known {
            return Err(HeaderFault::TooNew(
                "it uses features newer than this mlyn knows".into(),
            ));
        }
        Ok(CompactHeader {
            width: raw.width.into(),
            usual: Symbol(raw.usual),
            grading: Grading {
                far_from: raw.far_from.map(U16::get),
                step: raw.step,
            },
            salt: raw.salt.get(),
            preface_bytes: raw.preface_bytes.map(U32::get),
            preface_checksum: raw.preface_checksum.get(),
        })
    }

    #[cfg(feature = "generate")]
    pub(super) fn to_bytes(self) -> Vec<u8> {
        let mut raw = RawCompactHeader {
            magic: MAGIC,
            version: VERSION.into(),
            schemes: SCHEMES,
            width: self.width as u8,
            usual: self.usual.0,
            step: self.grading.step,
            far_from: self.grading.far_from.map(U16::new),
            block_slots: U16::new(BLOCK_SLOTS as u16),
            page_blocks: U16::new(PAGE_BLOCKS as u16),
            format_flags: 0.into(),
            reserved: 0.into(),
            salt: self.salt.into(),
            preface_bytes: self.preface_bytes.map(U32::new),
            preface_checksum: self.preface_checksum.into(),
            checksum: 0.into(),
        };
        raw.checksum = raw.expected_checksum().into();
        raw.as_bytes().to_vec()
    }
}

/// The checksum that ends a page.
pub fn page_checksum(salt: u64, page: usize, contents: &[u8]) -> [u8; 8] {
    xxhash_rust::xxh3::xxh3_64_with_seed(contents, salt.wrapping_add(page as u64)).to_le_bytes()
}
