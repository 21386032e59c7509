//! Between a table in memory and its files.

use std::fs;
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use super::inventory::{FileId, Product};
use crate::index::TableId;
use crate::solve::{Item, PageCounts, PageWriter, Slab, Solved, Solver};
use crate::store::{
    Access, Codec, Compression, Compressor, FileWriter, Folder, Hashes, Header, PAGE_SLOTS, Part,
    StagedFile, Table, TableFile, missing_distances, page_count, page_hash, page_slots, table_hash,
};
use crate::{Distance, Error, ErrorKind, Result, Rules};

/// The pages that a thread makes before it looks for more.
const PAGES_PER_TASK: usize = 8;
/// The tasks that each thread does while the last batch is written.
const TASKS_PER_BATCH: usize = 16;

/// One page of each file: its frames, the hashes of their contents, and its counts.
type MadePage = ([Vec<u8>; 2], [u64; 2], PageCounts);

/// A job's table files, written but not yet named. Dropping them leaves nothing behind.
#[derive(Default)]
pub struct Unnamed(Vec<(TableId, Part, StagedFile)>);

impl Unnamed {
    /// Writes a table's distances, and its outcomes unless `keep_wdl`: those on disk may be packed.
    pub fn add(
        &mut self,
        solver: &Solver,
        folder: &Folder,
        solved: &Solved,
        keep_wdl: bool,
    ) -> Result<()> {
        let table = solved.item.table();
        let (header, wdl, distances) = stage(solver, folder, solved)?;
        self.0
            .extend(distances.map(|file| (table, Part::of(header.distance), file)));
        if keep_wdl && let Some(old) = folder.open(table, Part::Wdl)? {
            if old.header().agrees_with(&header) {
                return Ok(());
            }
            return Err(Error::damaged(
                ErrorKind::WrongValues,
                old.name(),
                "its values differ from those just solved, so it or a table that it needs is wrong; \
                 `mlyn verify` tells which. Delete that table and those built from it, and generate \
                 them again",
            ));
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
        for (.., file) in &self.0 {
            let file = TableFile::open(file.temporary_path(), Access::Read)?;
            preview = file.into_iter().try_fold(preview, Folder::with_file)?;
        }
        let mut checked = check(&preview);
        if let Err(Error::Damaged { file, reason, .. }) = &mut checked
            && let Some(&(table, part, _)) =
                (self.0.iter()).find(|(.., new)| new.temporary_path() == Path::new(file))
        {
            *file = folder.file(table, part).display().to_string();
            *reason = format!("it failed verification and was not kept: {reason}");
        }
        checked
    }

    /// Their size.
    pub fn bytes(&self) -> u64 {
        let size =
            |file: &StagedFile| fs::metadata(file.temporary_path()).map_or(0, |file| file.len());
        self.0.iter().map(|(.., file)| size(file)).sum()
    }

    /// The files, in the order in which to name them.
    pub fn into_files(self) -> impl Iterator<Item = (FileId, StagedFile)> {
        let product = |part| match part {
            Part::Wdl => Product::Wdl,
            Part::Depth => Product::DEPTH,
            Part::Quiet => Product::QUIET,
        };
        self.0
            .into_iter()
            .map(move |(table, part, file)| ((table, product(part)), file))
    }
}

/// Compresses a table into files that have yet to get their names: its outcomes, and its distances
/// if they need one.
fn stage(
    solver: &Solver,
    folder: &Folder,
    solved: &Solved,
) -> Result<(Header, StagedFile, Option<StagedFile>)> {
    let (table, distance) = (solved.item.table(), solver.distance());
    let with_distances = Product::distances(folder.rules(), table, distance).is_some();
    let parts = &[Part::Wdl, Part::of(distance)][..1 + usize::from(with_distances)];
    let create = |&part| FileWriter::create(&folder.file(table, part), table);
    let mut writers = parts.iter().map(create).collect::<Result<Vec<_>>>()?;
    let (mut hashes, mut counts) = ([Vec::new(), Vec::new()], PageCounts::default());
    let mut write = |pages: Vec<MadePage>| -> Result<()> {
        for (frames, page_hashes, page_counts) in pages {
            for (part, writer) in writers.iter_mut().enumerate() {
                writer.push(&frames[part])?;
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
        let make = || {
            make_pages(
                solver,
                solved,
                first..pages.min(first + batch),
                with_distances,
            )
        };
        let (written, made) = rayon::join(|| write(waiting), make);
        written?;
        waiting = made?;
    }
    write(waiting)?;
    let [wdl, distances] = hashes.map(table_hash);
    let header = Header {
        rules: table.home(folder.rules()),
        table,
        part: Part::Wdl,
        codec: Codec::Zstd,
        distance,
        stats: solver.statistics(solved, counts)?,
        hashes: Hashes {
            wdl,
            distances: if with_distances { distances } else { 0 },
        },
    };
    let finish = |(writer, &part): (FileWriter, _)| writer.finish(Header { part, ..header });
    let mut files = writers
        .into_iter()
        .zip(parts)
        .map(finish)
        .collect::<Result<Vec<_>>>()?;
    Ok((header, files.remove(0), files.pop()))
}

fn make_pages(
    solver: &Solver,
    solved: &Solved,
    pages: Range<usize>,
    with_distances: bool,
) -> Result<Vec<MadePage>> {
    let pages = pages.into_par_iter().with_min_len(PAGES_PER_TASK / 2);
    let make = |writer: &mut PageWriter, page| {
        let slots = page_slots(solved.item.table(), page);
        let (outcomes, distances, counts) = writer.page(solved, slots, with_distances);
        let compress =
            |how, contents| Compressor::with(how, |compressor| compressor.compress(contents));
        let frames = [
            compress(Compression::Quick, outcomes)?,
            match (with_distances, solver.distance()) {
                (false, _) => Vec::new(),
                (true, Distance::End) => compress(Compression::Quick, distances)?,
                (true, Distance::Capture) => compress(Compression::Skim, distances)?,
            },
        ];
        Ok((frames, [outcomes, distances].map(page_hash), counts))
    };
    pages
        .with_max_len(PAGES_PER_TASK)
        .map_init(|| solver.page_writer(), make)
        .collect()
}

/// Decodes what the solver needs of a table into `values`.
pub fn restore(solver: &Solver, rules: Rules, table: &Table, values: &mut Slab) -> Result<()> {
    solver.restore(
        Item::beyond_exits(table.id(), solver.distance()),
        values,
        PAGE_SLOTS,
        |page, codes| {
            let outcomes = table.outcomes(page)?;
            let missing = || missing_distances(rules, table.id(), Distance::End);
            let depths = match solver.distance() {
                Distance::End => Some(
                    table
                        .distances(Distance::End, page, &outcomes)?
                        .ok_or_else(missing)?,
                ),
                Distance::Capture => None,
            };
            solver.unpack_page(
                codes,
                outcomes.contents(),
                depths.as_ref().map(|page| page.contents()),
            );
            Ok(())
        },
    )
}
