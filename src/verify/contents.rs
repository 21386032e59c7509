//! What a folder should hold, going by what it does hold, so that half a copy does not pass.

use std::collections::BTreeSet;

use super::files::recompute_hashes;
use super::published::{Published, compare_with_published};
use crate::Result;
use crate::index::TableId;
use crate::store::book::Book;
use crate::store::{Folder, Part};

/// Every table that has a file in `folder`, and those that their moves lead to.
pub fn expected_tables(folder: &Folder) -> Result<BTreeSet<TableId>> {
    let mut tables = BTreeSet::new();
    for part in Part::ALL {
        for table in folder.tables(part)? {
            tables.insert(table);
            // The rules alone give the value of a full board.
            let successors = table.successors(folder.rules());
            tables.extend(successors.filter(|next| !next.is_full()));
        }
    }
    Ok(tables)
}

/// Checks the checksums and hashes of the `.book` files in `folder`, and returns those books.
pub fn check_books(folder: &Folder) -> Result<Vec<Book>> {
    let books = Book::in_folder(folder)?;
    for book in &books {
        for table in book.tables() {
            if let Some(table) = book.table(book.rules(), table)?
                && let Published::Mismatch(error) =
                    compare_with_published(&table, recompute_hashes(&table)?)?
            {
                return Err(error);
            }
        }
    }
    Ok(books)
}
