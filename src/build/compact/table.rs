//! Packing one table into a compact file, and reading it back.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use zerocopy::IntoBytes;

use super::source::{SourceTable, as_outcome_page};
use super::survey::Survey;
use super::train::train;
use crate::build::lock::JobLock;
use crate::build::pack::Packed;
use crate::index::TableId;
use crate::store::compact::{COMPACT_PAGE_SLOTS, CompactFile, CompactWriter, stands_for_twin};
use crate::store::{
    Access, Folder, PAGE_SLOTS, StagedFile, Table, game_of, missing, missing_distances, page_count,
    page_hash, table_hash,
};
use crate::{Distance, Error, ErrorKind, Result};

/// The model learns from one step for this many slots, within the bounds below.
const SLOTS_PER_STEP: usize = 16;
const FEWEST_STEPS: usize = 1 << 20;
const MOST_STEPS: usize = 24 << 20;
/// More would only learn the examples by heart.
const MOST_STEPS_PER_EXAMPLE: usize = 4;

/// Packs a table of `from` into a compact file in `to`, unless a sound one of the same values is
/// there. Quiet distances that `from` lacks are taken from `solved`.
///
/// `watch` is told of the work done, which comes to two for each page of the table, and is called
/// often; an error from it stops the work.
pub fn compact_table(
    [from, solved]: [&Folder; 2],
    to: &Folder,
    table: TableId,
    watch: &dyn Fn(usize) -> Result<()>,
) -> Result<Packed> {
    let (source, mut before) = open_source([from, solved], table)?;
    let mut sources = [source.header; 2];
    if stands_for_twin(from.rules(), table) {
        let (twin, bytes) = open_source([from, solved], table.twin())?;
        (sources[1], before) = (twin.header, before + bytes);
    }
    let _lock = JobLock::take(to, table, &|| watch(0))?;
    if let Ok(Some(old)) = to.open_compact(table)
        && *old.sources() == sources
        && old.check_pages().is_ok()
    {
        watch(2 * page_count(table))?;
        return Ok(Packed {
            before,
            after: old.size(),
        });
    }
    let survey = Survey::of(&source)?;
    let graded = source.graded(survey.grading)?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let examples = survey.examples(&graded, &mut random, &|| watch(0))?;
    let steps = (table.layout().slots() as usize / SLOTS_PER_STEP).clamp(FEWEST_STEPS, MOST_STEPS);
    let steps = steps.min(MOST_STEPS_PER_EXAMPLE * examples.len());
    let weights = train(
        from.rules().board(),
        &examples,
        survey.width,
        steps,
        &mut random,
    );
    drop(examples);
    let mut writer = CompactWriter::new(sources, survey.grading, survey.usual, &weights);
    let mut hashes = Vec::new();
    for page in 0..page_count(table) {
        let symbols = graded.page(page)?;
        symbols
            .chunks(COMPACT_PAGE_SLOTS)
            .for_each(|page| writer.push(page));
        hashes.push(page_hash(symbols.as_bytes()));
        watch(1)?;
    }
    let mut staged = StagedFile::create(&to.home_of(table).join(CompactFile::file_name(table)))?;
    staged.write(&writer.finish()?)?;
    staged.sync()?;
    let path = staged.temporary_path();
    let vanished = || Error::io(path)(std::io::ErrorKind::NotFound.into());
    let copy = CompactFile::open(path, Access::Read)?.ok_or_else(vanished)?;
    read_back(&copy, &source, &hashes, watch)?;
    let after = copy.size();
    drop(copy);
    staged.commit()?;
    Ok(Packed { before, after })
}

/// A table with its quiet distances, and the size of its files in `from`.
fn open_source([from, solved]: [&Folder; 2], id: TableId) -> Result<(SourceTable, u64)> {
    let rules = game_of(from.rules(), id);
    let mut table = Table::open(from, id)?.ok_or_else(|| missing(rules, id))?;
    let bytes = table.files()?.iter().map(|file| file.size()).sum();
    let mut header = *table.wdl().header();
    if id.has_quiet_moves(from.rules()) {
        let lacking = || missing_distances(rules, id, Distance::Capture);
        if !table.knows(Distance::Capture)? {
            let again = Table::open(solved, id)?.ok_or_else(lacking)?;
            if !again.wdl().header().agrees_with(&header) {
                let reason =
                    "solving it again gave other values; `mlyn verify` will say which are wrong";
                return Err(Error::damaged(
                    ErrorKind::WrongValues,
                    table.wdl().name(),
                    reason,
                ));
            }
            table = again;
        }
        header = *table
            .distance_file(Distance::Capture)?
            .ok_or_else(lacking)?
            .header();
    }
    Ok((SourceTable { table, header }, bytes))
}

/// Decodes every slot. The symbols must be those that were coded, whose `hashes` go by the source's
/// pages, and their outcomes must have the hash that the source states.
fn read_back(
    copy: &CompactFile,
    source: &SourceTable,
    hashes: &[u64],
    watch: &dyn Fn(usize) -> Result<()>,
) -> Result<()> {
    const PAGES_IN_ONE: usize = PAGE_SLOTS / COMPACT_PAGE_SLOTS;
    let mut outcomes = Vec::new();
    for (first, &hash) in (0..).step_by(PAGES_IN_ONE).zip(hashes) {
        let pages = (first..copy.pages().min(first + PAGES_IN_ONE)).map(|page| copy.page(page));
        let symbols = pages.collect::<Result<Vec<_>>>()?.concat();
        if page_hash(symbols.as_bytes()) != hash {
            return Err(copy.corrupt("the packed copy reads back wrong, so it is not kept"));
        }
        outcomes.push(page_hash(&as_outcome_page(&symbols)));
        watch(1)?;
    }
    if table_hash(outcomes) != source.header.hashes.wdl {
        return Err(source
            .table
            .wdl()
            .corrupt("its values do not match its hash"));
    }
    Ok(())
}
