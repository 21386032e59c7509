//! Making the bytes of a compact file.

use xxhash_rust::xxh3::xxh3_64;

use super::block::{self, BLOCK_SLOTS};
use super::features::FEATURE_ROWS;
use super::header::{COMPACT_PAGE_SLOTS, CompactHeader, PAGE_BLOCKS, page_checksum};
use super::model::{Model, Weights};
use super::symbol::{Grading, Symbol};
use crate::Result;
use crate::index::TableId;
use crate::store::header::Header;
use crate::store::write::{Compression, Compressor};

/// Codes a table's pages in order, in memory.
pub struct CompactWriter {
    table: TableId,
    header: CompactHeader,
    model: Model,
    /// The sources' headers, the weights, and the lengths of the pages so far.
    preface: Vec<u8>,
    pages: Vec<u8>,
    next_page: usize,
}

impl CompactWriter {
    /// Starts the file of the first of `sources`. A block of nothing but `usual` takes no room.
    pub fn new(
        sources: [Header; 2],
        grading: Grading,
        usual: Symbol,
        weights: &Weights,
    ) -> CompactWriter {
        let [own, twin] = sources.map(|source| source.to_bytes(&[]));
        let preface = [own, twin, weights.to_bytes()].concat();
        CompactWriter {
            table: sources[0].table,
            header: CompactHeader {
                width: weights.hidden.len() / FEATURE_ROWS,
                usual,
                grading,
                salt: xxh3_64(&preface),
                preface_bytes: [0; 2],
                preface_checksum: 0,
            },
            model: Model::new(sources[0].rules.board(), weights),
            preface,
            pages: Vec::new(),
            next_page: 0,
        }
    }

    /// Adds the next page, which has [`COMPACT_PAGE_SLOTS`] symbols unless it is the last.
    pub fn push(&mut self, symbols: &[Symbol]) {
        let first = (self.next_page * COMPACT_PAGE_SLOTS) as u64;
        let mut blocks = [const { Vec::new() }; PAGE_BLOCKS];
        let starts = (first..).step_by(BLOCK_SLOTS);
        for ((words, symbols), start) in blocks
            .iter_mut()
            .zip(symbols.chunks(BLOCK_SLOTS))
            .zip(starts)
        {
            if !self.header.usual.fills(symbols) {
                let slots = start..start + symbols.len() as u64;
                *words = block::encode(&self.model, self.table.layout(), slots, symbols);
            }
        }
        let mut page = Vec::new();
        if blocks.iter().any(|words| !words.is_empty()) {
            for words in &blocks {
                let full = usize::from(u8::MAX);
                page.extend(std::iter::repeat_n(u8::MAX, words.len() / full));
                page.push((words.len() % full) as u8);
            }
            page.extend(blocks.iter().flatten().flat_map(|word| word.to_le_bytes()));
            page.extend(page_checksum(self.header.salt, self.next_page, &page));
        }
        self.preface.extend((page.len() as u32).to_le_bytes());
        self.pages.extend(page);
        self.next_page += 1;
    }

    /// The whole file.
    pub fn finish(self) -> Result<Vec<u8>> {
        let stored = Compressor::with(Compression::Smallest, |zstd| zstd.compress(&self.preface))?;
        let header = CompactHeader {
            preface_bytes: [stored.len() as u32, self.preface.len() as u32],
            preface_checksum: xxh3_64(&stored),
            ..self.header
        };
        Ok([header.to_bytes(), stored, self.pages].concat())
    }
}
