//! Recompressing a table's files as small as they go.

use rayon::prelude::*;

use super::lock::JobLock;
use crate::index::TableId;
use crate::store::{
    Access, Compression, Compressor, FileWriter, Folder, Table, TableFile, missing, page_count,
    page_hash, table_hash,
};
use crate::{Error, Result, Rules};

const PAGES_PER_THREAD: usize = 16;
/// Below these sizes the two efforts might agree by chance, and packing again costs little.
const FEWEST_TELLING_PAGES: usize = 16;
const FEWEST_TELLING_BYTES: usize = 1024;

/// The sizes of a table's files, added up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Packed {
    /// Of those that were read.
    pub before: u64,
    /// Of those that were written.
    pub after: u64,
}

/// Packs a table of `from` into `to`, which may be the same folder, on the current rayon pool.
///
/// `watch` is told of each batch of pages done; an error from it stops the work.
pub fn pack_table(
    rules: Rules,
    (from, to): (&Folder, &Folder),
    table: TableId,
    wdl_only: bool,
    watch: &dyn Fn(usize) -> Result<()>,
) -> Result<Packed> {
    let open = || Table::open(from, table)?.ok_or_else(|| missing(rules, table));
    open()?;
    let _lock = JobLock::take(to, table, &|| watch(0))?;
    let files: Vec<TableFile> = match open()? {
        opened if wdl_only => vec![opened.wdl().clone()],
        opened => opened.files()?.into_iter().cloned().collect(),
    };
    let mut packed = Packed::default();
    for file in files {
        packed.before += file.size();
        packed.after += pack_file(file, to, watch)?;
    }
    Ok(packed)
}

fn smallest(contents: &[u8]) -> Result<Vec<u8>> {
    Compressor::with(Compression::Smallest, |zstd| zstd.compress(contents))
}

/// Whether an earlier `pack` wrote this file, so that an interrupted one resumes quickly. All the
/// pages of a file get one effort, so its largest tells.
fn is_packed(file: &TableFile) -> Result<bool> {
    let pages = page_count(file.header().table);
    let mut largest = (0, 0);
    for page in 0..pages {
        largest = largest.max((file.frame(page)?.len(), page));
    }
    let (bytes, page) = largest;
    Ok(pages >= FEWEST_TELLING_PAGES
        && bytes >= FEWEST_TELLING_BYTES
        && smallest(&file.contents(page)?)? == *file.frame(page)?)
}

fn pack_file(file: TableFile, to: &Folder, watch: &dyn Fn(usize) -> Result<()>) -> Result<u64> {
    let header = *file.header();
    let mut writer = FileWriter::create(&to.file(header.table, header.part), header.table)?;
    let pages: Vec<usize> = (0..page_count(header.table)).collect();
    let (mut hashes, is_packed) = (Vec::new(), is_packed(&file)?);
    for batch in pages.chunks(PAGES_PER_THREAD * rayon::current_num_threads()) {
        let shrink = |&page: &usize| {
            let contents = file.contents(page)?;
            let frame = if is_packed {
                file.frame(page)?.to_vec()
            } else {
                smallest(&contents)?
            };
            Ok((frame, page_hash(&contents)))
        };
        for (frame, hash) in batch.par_iter().map(shrink).collect::<Result<Vec<_>>>()? {
            writer.push(&frame)?;
            hashes.push(hash);
        }
        watch(batch.len())?;
    }
    let expected = header.own_hash();
    if table_hash(hashes) != expected {
        return Err(file.corrupt("its values do not match its hash"));
    }
    // Some systems cannot replace a file that is still mapped.
    drop(file);
    let mut staged = writer.finish(header)?;
    staged.sync()?;
    let path = staged.temporary_path();
    let vanished = || Error::io(path)(std::io::ErrorKind::NotFound.into());
    let copy = TableFile::open(path, Access::Read)?.ok_or_else(vanished)?;
    let hashes = pages
        .par_iter()
        .map(|&page| Ok(page_hash(&copy.contents(page)?)));
    if *copy.header() != header || table_hash(hashes.collect::<Result<Vec<_>>>()?) != expected {
        return Err(copy.corrupt("the packed copy reads back wrong, so the old file is kept"));
    }
    let bytes = copy.size();
    drop(copy);
    staged.commit()?;
    Ok(bytes)
}
