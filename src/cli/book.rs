//! `mlyn book`: writes an opening book from the tables.

use std::path::PathBuf;

use serde_json::json;

use super::context::Context;
use super::failure::Done;
use super::output::{Output, counted, size};
use crate::Error;
use crate::build::write_book;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write. A .book file in its rule set's folder of a database is used there
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let file = args.out.display().to_string();
    if args.out.is_dir() || args.out.file_name().is_none() {
        let cause = format!("--out {file} is a folder; name a file, such as nine.book");
        return Err(Error::Input(cause).into());
    }
    let book = write_book(&context.db()?, context.rules, &args.out)?;
    let tables: Vec<String> = book.tables().map(|table| table.to_string()).collect();
    if context.json {
        let rules = book.rules().name();
        let men = context.rules.men();
        return out.json(
            &json!({"rules": rules, "men": men, "file": file, "tables": tables, "bytes": book.size()}),
        );
    }
    writeln!(
        out,
        "Wrote the opening book of {} to {file}: {}, {}.",
        context.rules,
        counted(tables.len() as u64, "table", "tables"),
        size(book.size())
    )
}
