//! Between a table in memory and its two files.

use std::fs;
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use crate::index::TableId;
use crate::solve::{PageCounts, PageWriter, Slab, Solver};
use crate::store::{
    Compressor, Effort, FileWriter, Folder, Hashes, Header, PAGE_SLOTS, Part, StagedFile,
    TableFile, page_count, page_hash, page_slots, table_hash,
};
use crate::{Error, Result};

/// The pages that a thread makes before it looks for more.
const PAGES_PER_TASK: usize = 8;
/// The tasks that each thread does while the last batch is written.
const TASKS_PER_BATCH: usize = 16;

/// One page of each file: its frames, the hashes of their contents, and its counts.
type Page = ([Vec<u8>; 2], [u64; 2], PageCounts);

/// A job's table files, written but not yet named. Dropping them leaves nothing behind.
#[derive(Default)]
pub struct Unnamed(Vec<(TableId, Part, StagedFile)>);

impl Unnamed {
    /// Writes a table's depths, and its outcomes unless `keep_wdl`: those on disk may be packed.
    pub fn add(
        &mut self,
        solver: &Solver,
        folder: &Folder,
        (table, values): (TableId, &Slab),
        keep_wdl: bool,
    ) -> Result<()> {
        let (header, [wdl, depth]) = stage(solver, folder, table, values)?;
        self.0.push((table, Part::Depth, depth));
        if keep_wdl && let Some(old) = folder.open(table, Part::Wdl)? {
            if *old.header() == header {
                return Ok(());
            }
            // Its checksums hold, so `--repair` would keep it.
            return Err(Error::Damaged {
                file: old.name().into(),
                reason: "its values differ from those just solved, so it or a table that it \
                         needs is wrong; `mlyn verify` tells which. Delete that table and those \
                         built from it, and generate them again"
                    .into(),
            });
        }
        // The `.wdl` marks the table as finished, so it comes last.
        self.0.push((table, Part::Wdl, wdl));
        Ok(())
    }

    /// Their tables.
    pub fn tables(&self) -> Vec<TableId> {
        let mut tables: Vec<_> = self.0.iter().map(|&(table, ..)| table).collect();
        tables.dedup();
        tables
    }

    /// Runs `check` on `folder` as it would be with these files in it.
    pub fn check(&self, folder: &Folder, check: impl FnOnce(&Folder) -> Result<()>) -> Result<()> {
        let mut preview = folder.clone();
        for (table, part, file) in &self.0 {
            preview = preview.with_file(*table, *part, file.temporary_path());
        }
        let mut checked = check(&preview);
        if let Err(Error::Damaged { file, reason }) = &mut checked
            && let Some(&(table, part, _)) =
                (self.0.iter()).find(|(.., new)| new.temporary_path() == Path::new(file))
        {
            *file = folder.file(table, part).display().to_string();
            *reason = format!("it failed --verify and was not kept: {reason}");
        }
        checked
    }

    /// Gives the files their names once all are on the disk, and returns their size.
    pub fn commit(mut self) -> Result<u64> {
        (self.0.par_iter_mut()).try_for_each(|(.., file)| file.sync())?;
        let mut bytes = 0;
        for (.., file) in self.0 {
            bytes += fs::metadata(file.temporary_path()).map_or(0, |file| file.len());
            file.commit()?;
        }
        Ok(bytes)
    }
}

/// Compresses a table into a `.wdl` and a `.depth` that have yet to get their names.
fn stage(
    solver: &Solver,
    folder: &Folder,
    table: TableId,
    values: &Slab,
) -> Result<(Header, [StagedFile; 2])> {
    let create = |part| FileWriter::create(&folder.file(table, part), table);
    let mut writers = [create(Part::Wdl)?, create(Part::Depth)?];
    let (mut hashes, mut counts) = ([Vec::new(), Vec::new()], PageCounts::default());
    let mut write = |pages: Vec<Page>| -> Result<()> {
        for (frames, page_hashes, page_counts) in pages {
            for part in 0..2 {
                writers[part].push(&frames[part])?;
                hashes[part].push(page_hashes[part]);
            }
            counts = counts + page_counts;
        }
        Ok(())
    };
    let pages = page_count(table);
    let batch = PAGES_PER_TASK * TASKS_PER_BATCH * rayon::current_num_threads();
    let mut waiting = Vec::new();
    for first in (0..pages).step_by(batch) {
        let make = || make_pages(solver, table, values, first..pages.min(first + batch));
        let (written, made) = rayon::join(|| write(waiting), make);
        written?;
        waiting = made?;
    }
    write(waiting)?;
    let [wdl, depth] = hashes.map(table_hash);
    let header = Header {
        rules: folder.rules(),
        table,
        part: Part::Wdl,
        stats: solver.statistics(table.layout(), values, counts)?,
        hashes: Hashes { wdl, depth },
    };
    let [wdl, depth] = writers;
    let depth = depth.finish(Header {
        part: Part::Depth,
        ..header
    })?;
    Ok((header, [wdl.finish(header)?, depth]))
}

fn make_pages(
    solver: &Solver,
    table: TableId,
    values: &Slab,
    pages: Range<usize>,
) -> Result<Vec<Page>> {
    let pages = pages.into_par_iter().with_min_len(PAGES_PER_TASK / 2);
    let make = |writer: &mut PageWriter, page| {
        let (outcomes, halves, counts) =
            writer.page(table.layout(), values, page_slots(table, page));
        let frames = Compressor::with(Effort::Quick, |compressor| {
            Ok([compressor.compress(outcomes)?, compressor.compress(halves)?])
        })?;
        Ok((frames, [outcomes, halves].map(page_hash), counts))
    };
    pages
        .with_max_len(PAGES_PER_TASK)
        .map_init(|| solver.page_writer(), make)
        .collect()
}

/// Decodes a table's files into `values`.
pub fn restore(
    solver: &Solver,
    wdl: &TableFile,
    depth: &TableFile,
    values: &mut Slab,
) -> Result<()> {
    depth.expect_partner(wdl)?;
    let layout = wdl.header().table.layout();
    solver.restore(layout, values, PAGE_SLOTS, |page, codes| {
        let outcomes = wdl.outcomes(page)?;
        let depths = depth.depths(page, &outcomes)?;
        solver.unpack_page(codes, outcomes.contents(), depths.contents());
        Ok(())
    })
}
