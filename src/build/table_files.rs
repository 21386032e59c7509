//! Between a table in memory and its two files.

use std::ops::Range;

use rayon::prelude::*;

use crate::Result;
use crate::index::TableId;
use crate::solve::{PageCounts, PageWriter, Slab, Solver};
use crate::store::{
    Compressor, Effort, FileWriter, Folder, Hashes, Header, PAGE_SLOTS, Part, StagedFile,
    TableFile, page_count, page_hash, page_slots, table_hash,
};

/// The pages that a thread makes before it looks for more.
const PAGES_PER_TASK: usize = 8;
/// The tasks that each thread does while the last batch is written.
const TASKS_PER_BATCH: usize = 16;

/// One page of each file: its frames, the hashes of their contents, and its counts.
type Page = ([Vec<u8>; 2], [u64; 2], PageCounts);

/// Writes a table's depths, and its outcomes unless `keep_wdl`: those on disk may be packed.
pub fn write(
    solver: &Solver,
    folder: &Folder,
    table: TableId,
    values: &Slab,
    keep_wdl: bool,
) -> Result<()> {
    let (header, [mut wdl, mut depth]) = stage(solver, folder, table, values)?;
    if keep_wdl && let Some(old) = folder.open(table, Part::Wdl)? {
        if *old.header() != header {
            return Err(old.damaged("its values differ from those just solved"));
        }
        return depth.commit();
    }
    let (wdl_synced, depth_synced) = rayon::join(|| wdl.sync(), || depth.sync());
    wdl_synced.and(depth_synced)?;
    // The `.wdl` marks the table as finished, so it comes last.
    depth.commit()?;
    wdl.commit()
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
