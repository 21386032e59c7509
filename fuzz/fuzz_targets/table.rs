//! The table reader. An input is a `.wdl` file and then a file of distances. They are read as they
//! are, and again with their checksums made right, so that the code behind those is reached.
#![no_main]

use mlyn::index::TableId;
use mlyn::store::{NamedSource, TableFile, page_count, page_slots};
use mlyn::{Position, Rules, Side, TablebaseOptions};
use xxhash_rust::xxh3::xxh3_64;

// docs/format.md gives these.
const MAGIC: &[u8] = b"\x89MLYN\r\n\x1a";
const PART: usize = 10;
const DISTANCE: usize = 14;
const TABLE: usize = 24;
const SLOTS: usize = 32;
const INDEX_CHECKSUM: usize = 136;
const HEADER_CHECKSUM: usize = 144;
const HEADER_BYTES: usize = 152;
const ENTRY_BYTES: usize = 16;

fn put(file: &mut [u8], at: usize, number: u64) {
    file[at..at + 8].copy_from_slice(&number.to_le_bytes());
}

/// Makes the slot count, the length and the checksums right, as far as the file reaches.
fn seal(file: &mut [u8]) -> Option<()> {
    let counts = &file.get(..HEADER_BYTES)?[TABLE..];
    if let Some(table) = TableId::new(counts[0], counts[1], counts[2], counts[3]) {
        put(file, SLOTS, table.layout().slots());
        seal_pages(file, HEADER_BYTES + page_count(table) * ENTRY_BYTES);
    }
    put(file, HEADER_CHECKSUM, xxh3_64(&file[..HEADER_CHECKSUM]));
    Some(())
}

fn seal_pages(file: &mut [u8], index_end: usize) -> Option<()> {
    file.get(..index_end)?;
    put(file, index_end - ENTRY_BYTES, file.len() as u64);
    let mut start = index_end;
    for entry in (HEADER_BYTES..index_end).step_by(ENTRY_BYTES) {
        let end = u64::from_le_bytes(*file[entry..].first_chunk()?) as usize;
        put(file, entry + 8, file.get(start..end).map_or(0, xxh3_64));
        start = end;
    }
    put(
        file,
        INDEX_CHECKSUM,
        xxh3_64(&file[HEADER_BYTES..index_end]),
    );
    Some(())
}

/// Probes both ends of one page.
fn read(files: [Vec<u8>; 2], page: usize) -> Option<()> {
    let file = TableFile::new(NamedSource::in_memory("input", files[0].clone())).ok()?;
    let table = file.header().table;
    let rules = Rules::from_rule_set(file.header().rules);
    let (rules, options) = (rules.with_men(12).ok()?, TablebaseOptions::new());
    let tablebase = options.cache_bytes(1 << 20).open_bytes(files, rules).ok()?;
    let slots = page_slots(table, page % page_count(table));
    for slot in [slots.start, slots.end - 1] {
        let men = table.layout().unrank_range(slot..slot + 1).next()?;
        let hands = [table.mover_hand, table.other_hand];
        let position = Position::from_masks(rules, men.into(), hands, Side::White, &[], false);
        let position = position.ok()?;
        if let Ok(value) = tablebase.probe(&position) {
            assert_eq!(
                tablebase.probe_outcome(&position).ok(),
                Some(value.outcome())
            );
        }
    }
    Some(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let second = (1..input.len()).find(|&at| input[at..].starts_with(MAGIC));
    let (wdl, depth) = input.split_at(second.unwrap_or(input.len()));
    let (mut wdl, mut depth) = (wdl.to_vec(), depth.to_vec());
    let page = xxh3_64(input) as usize;
    read([wdl.clone(), depth.clone()], page);
    if seal(&mut wdl).is_some() && depth.len() >= HEADER_BYTES {
        depth[..HEADER_BYTES].copy_from_slice(&wdl[..HEADER_BYTES]);
        depth[PART] = depth[DISTANCE];
        seal(&mut depth);
    } else {
        depth.clone_from(&wdl);
    }
    read([wdl, depth], page);
});
