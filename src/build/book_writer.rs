//! Writing an opening book from solved tables.

use std::fs;
use std::path::Path;

use super::inventory::Product;
use crate::store::book::{Book, assemble, tables_in_book};
use crate::store::{
    Compression, Compressor, FileWriter, Folder, NamedSource, StagedFile, Table, TableFile,
    missing, missing_distances, page_count, page_hash, table_hash,
};
use crate::{Distance, Error, Result, Rules};

/// Packs the tables near the start of a game into a book at `out`, which it reads back first.
///
/// It holds depths if the empty board was solved with them, and quiet distances otherwise.
pub fn write_book(db: &Path, rules: Rules, out: &Path) -> Result<Book> {
    let folder = Folder::new(db, rules.rule_set());
    let open = |table| Table::open(&folder, table)?.ok_or_else(|| missing(rules, table));
    let sources = (tables_in_book(rules).into_iter().map(open)).collect::<Result<Vec<_>>>()?;
    let kind = match sources[0].summary(Distance::End)? {
        Some(_) => Distance::End,
        None => Distance::Capture,
    };
    let mut files = Vec::new();
    for source in &sources {
        let table = source.id();
        let distances = source.distance_file(kind)?;
        if distances.is_none() && Product::distances(rules.rule_set(), table, kind).is_some() {
            return Err(missing_distances(rules, table, kind));
        }
        distances
            .into_iter()
            .chain([source.wdl()])
            .try_for_each(check_hash)?;
        files.push((table, source.wdl(), distances));
    }
    if let Some(parent) = out.parent() {
        fs::create_dir_all(parent).map_err(Error::io(parent))?;
    }
    let mut tables = Vec::new();
    for (table, wdl, distances) in files {
        let distances = distances.map_or(Ok(Vec::new()), |file| packed(file, out))?;
        tables.push((table, [packed(wdl, out)?, distances]));
    }
    let bytes = assemble(rules, &tables);
    let book = Book::new(NamedSource::in_memory(
        out.display().to_string(),
        bytes.clone(),
    ))?;
    for table in book.tables() {
        if let Some(copy) = book.table(rules.rule_set(), table)? {
            copy.files()?.into_iter().try_for_each(check_hash)?;
        }
    }
    let mut staged = StagedFile::create(out)?;
    staged.write(&bytes)?;
    staged.commit().map(|()| book)
}

/// The bytes of a file with each page as small as it goes. They pass through a file beside `out`.
fn packed(file: &TableFile, out: &Path) -> Result<Vec<u8>> {
    let header = *file.header();
    let mut compressor = Compressor::new(Compression::Smallest)?;
    let mut writer = FileWriter::create(out, header.table)?;
    for page in 0..page_count(header.table) {
        writer.push(&compressor.compress(&file.contents(page)?)?)?;
    }
    let staged = writer.finish(header)?;
    fs::read(staged.temporary_path()).map_err(Error::io(out))
}

fn check_hash(file: &TableFile) -> Result<()> {
    let header = file.header();
    let pages = (0..page_count(header.table))
        .map(|page| Ok(page_hash(&file.contents(page)?)))
        .collect::<Result<Vec<u64>>>()?;
    if table_hash(pages) == header.own_hash() {
        return Ok(());
    }
    Err(file.corrupt("its values do not have the hash that its header states"))
}
