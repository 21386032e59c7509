//! Writing an opening book from solved tables.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use crate::index::TableId;
use crate::probe::book::{Book, assemble, tables_in_book};
use crate::store::{
    Compressor, Effort, FileWriter, Folder, Part, StagedFile, TableFile, page_count, page_hash,
    table_hash,
};
use crate::{Error, Result, Rules};

/// Packs the tables near the start of a game into a book at `out`, which it reads back first.
pub fn write_book(db: &Path, rules: Rules, out: &Path) -> Result<Book> {
    let folder = Folder::new(db, rules.rule_set());
    let sources = (tables_in_book(rules).into_iter())
        .map(|table| Ok((table, open(&folder, rules, table)?)))
        .collect::<Result<Vec<_>>>()?;
    if let Some(parent) = out.parent() {
        fs::create_dir_all(parent).map_err(Error::io(parent))?;
    }
    let mut tables = Vec::new();
    for (table, [wdl, depth]) in &sources {
        tables.push((*table, [packed(wdl, out)?, packed(depth, out)?]));
    }
    let bytes = Arc::new(assemble(rules, &tables));
    let book = Book::from_bytes(out.display().to_string(), bytes.clone())?;
    for table in book.tables() {
        book.files(table)?
            .iter()
            .flatten()
            .try_for_each(check_hash)?;
    }
    let mut staged = StagedFile::create(out)?;
    staged.write(&bytes)?;
    staged.commit().map(|()| book)
}

fn open(folder: &Folder, rules: Rules, table: TableId) -> Result<[TableFile; 2]> {
    let open = |part: Part| {
        folder.open(table, part)?.ok_or_else(|| Error::Missing {
            rules: rules.rule_set().name(),
            table: format!("{table}.{}", part.extension()),
            command: format!("mlyn generate {} --table {table} --all", rules.options()),
        })
    };
    let (wdl, depth) = (open(Part::Wdl)?, open(Part::Depth)?);
    depth.expect_partner(&wdl)?;
    check_hash(&wdl)?;
    check_hash(&depth)?;
    Ok([wdl, depth])
}

/// The bytes of a file with each page as small as it goes. They pass through a file beside `out`.
fn packed(file: &TableFile, out: &Path) -> Result<Vec<u8>> {
    let header = *file.header();
    let mut compressor = Compressor::new(Effort::Smallest)?;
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
    if table_hash(pages) == header.hashes.of(header.part) {
        return Ok(());
    }
    Err(file.damaged("its values do not have the hash that its header states"))
}
