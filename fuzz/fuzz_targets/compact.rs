//! The reader of compact files. An input is read as it is, and again with its checksums made right
//! and its last bytes laid over the preface, so that the code behind those is reached.
#![no_main]

use mlyn::store::NamedSource;
use mlyn::store::compact::{BLOCK_SLOTS, COMPACT_PAGE_SLOTS, CompactFile};
use mlyn::{Position, Rules, Side, TablebaseOptions};
use ruzstd::decoding::FrameDecoder;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

// docs/format.md gives these.
const WIDTH: usize = 13;
const SALT: usize = 32;
const PREFACE_LENGTHS: usize = 40;
const HEADER_BYTES: usize = 64;
const SOURCE_BYTES: usize = 152;
const BEFORE_HIDDEN: usize = 472;
const ROWS: usize = 13_068;
/// The last bytes of an input are this many changes to the preface: two bytes of place, one of value.
const CHANGES: usize = 8;

/// Makes the last eight bytes the checksum of the others.
fn seal_end(bytes: &mut [u8], seed: u64) {
    if let Some((rest, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = xxh3_64_with_seed(rest, seed).to_le_bytes();
    }
}

/// A zstd frame of uncompressed blocks.
fn frame(contents: &[u8]) -> Vec<u8> {
    let (mut frame, blocks) = (
        vec![0x28, 0xB5, 0x2F, 0xFD, 0, 0x58],
        contents.chunks(1 << 16),
    );
    for (left, block) in (0..blocks.len()).rev().zip(blocks) {
        frame.extend(&(block.len() << 3 | usize::from(left == 0)).to_le_bytes()[..3]);
        frame.extend(block);
    }
    frame
}

fn sealed(input: &[u8]) -> Option<Vec<u8>> {
    let (header, rest) = input.split_first_chunk::<HEADER_BYTES>()?;
    let stored = u32::from_le_bytes(*header[PREFACE_LENGTHS..].first_chunk()?);
    let (stored, pages) = rest.split_at_checked(stored as usize)?;
    let mut preface = Vec::with_capacity(1 << 18);
    FrameDecoder::new()
        .decode_all_to_vec(stored, &mut preface)
        .ok()?;
    let index = BEFORE_HIDDEN + usize::from(header[WIDTH]) * ROWS;
    preface.get(..index)?;
    for &[low, high, value] in input.as_rchunks().1.iter().rev().take(CHANGES) {
        // Half of them go to the sources' headers and the outputs.
        let room = if high < 128 {
            BEFORE_HIDDEN
        } else {
            preface.len()
        };
        let at = usize::from(u16::from_le_bytes([low, high % 128])) % room;
        if value % 4 == 0 {
            preface[at] = (value / 4).wrapping_mul(low);
        }
    }
    (preface.chunks_mut(SOURCE_BYTES).take(2)).for_each(|source| seal_end(source, 0));
    let salt = u64::from_le_bytes(*header[SALT..].first_chunk()?);
    let (mut pages, mut end) = (pages.to_vec(), 0);
    for (number, &length) in (0..).zip(preface[index..].as_chunks().0) {
        let start = end;
        end += u32::from_le_bytes(length) as usize;
        pages.resize(pages.len().max(Some(end).filter(|&end| end < 1 << 21)?), 0);
        seal_end(&mut pages[start..end], salt.wrapping_add(number));
    }
    let stored = frame(&preface);
    let mut header = header[..PREFACE_LENGTHS].to_vec();
    header.extend(
        [stored.len(), preface.len()]
            .map(|bytes| (bytes as u32).to_le_bytes())
            .concat(),
    );
    header.extend(xxh3_64(&stored).to_le_bytes());
    header.extend(xxh3_64(&header).to_le_bytes());
    Some([&header, &stored, &pages[..end]].concat())
}

/// Decodes one block, sometimes its whole page, and probes one of its slots.
fn read(bytes: Vec<u8>, choice: u64) -> Option<()> {
    let file = CompactFile::new(NamedSource::in_memory("input", bytes.clone())).ok()?;
    let (table, rules) = (file.table(), Rules::from_rule_set(file.sources()[0].rules));
    let slot = (choice % table.layout().slots()) as usize;
    let symbol = file.block_up_to(slot as u64).ok()?[slot % BLOCK_SLOTS];
    file.distances(symbol);
    if choice >> 60 == 0
        && let Ok(page) = file.page(slot / COMPACT_PAGE_SLOTS)
    {
        assert_eq!(page[slot % COMPACT_PAGE_SLOTS], symbol);
    }
    let (rules, men) = (rules.with_men(12).ok()?, table.layout().unrank(slot as u64));
    let hands = [table.mover_hand, table.other_hand];
    let position = Position::from_masks(rules, men.into(), hands, Side::White, &[], false).ok()?;
    let options = TablebaseOptions::new().cache_bytes(1 << 20).books(false);
    let tablebase = options.open_bytes([bytes], rules).ok()?;
    let outcome = tablebase.probe_outcome(&position).ok()?;
    if position.game_over().is_none() && table.layout().rank(men.0, men.1) == slot as u64 {
        assert_eq!(outcome, symbol.outcome());
    }
    tablebase
        .outcome(&position.with_count((choice >> 56) as u16 % 32))
        .ok()
        .map(drop)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choice = xxh3_64(input);
    read(input.to_vec(), choice);
    sealed(input).and_then(|bytes| read(bytes, choice));
});
