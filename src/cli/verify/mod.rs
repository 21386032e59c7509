//! `mlyn verify`: checks tables, and says what was checked of each.

mod checked;
mod compact;
mod slot_bar;
mod tally;

use std::path::Path;

use serde_json::json;

use self::checked::{Checked, check, describe, record};
use self::slot_bar::SlotBar;
use self::tally::Tally;
use super::context::{Context, describe_database};
use super::failure::{self, Done, Failure, exit_code, exit_with};
use super::limits::Limits;
use super::output::{Output, counted, note, size};
use super::selection::Selection;
use crate::build::default_memory;
use crate::index::TableId;
use crate::store::book::Book;
use crate::store::{Folder, Part};
use crate::verify::{self, CheckCost, Checker, Notebook, Published, Scope, Watch};
use crate::{Distance, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Check only the checksums and hashes, and that no file is missing
    #[arg(long, conflicts_with_all = ["sample", "seed"])]
    quick: bool,
    /// Check N random positions of each table instead of all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// Draw another sample; the same seed draws the same one [default: 0]
    #[arg(long, value_name = "N", requires = "sample")]
    seed: Option<u64>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    fn scope(&self) -> Scope {
        let seed = self.seed.unwrap_or(0);
        match self.sample {
            Some(count) => Scope::Sample { count, seed },
            None if self.quick => Scope::Quick,
            None => Scope::All,
        }
    }
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let folder = Folder::new(&context.db()?, context.rules.rule_set());
    if folder.compact_tables()?.is_empty() {
        return run_ordinary(args, folder, context, out);
    }
    let compact = compact::run(
        &folder,
        &args.selection,
        args.scope(),
        args.limits,
        context,
        out,
    );
    if folder.tables(Part::Wdl)?.is_empty() {
        return compact;
    }
    run_ordinary(args, folder, context, out).and(compact)
}

fn run_ordinary(args: Args, folder: Folder, context: &Context, out: &mut Output) -> Done {
    let tables = selected(&args, context, &folder)?;
    let (scope, pool) = (args.scope(), args.limits.thread_pool()?);
    let memory = args.limits.memory.unwrap_or_else(default_memory);
    let notebook = match scope {
        Scope::All => {
            warn_of_memory(&folder, &tables, memory);
            resumable_notebook(&context.db()?, &folder)
        }
        _ => Notebook::private(&context.db()?),
    };
    let mut checker = Checker::new(memory, notebook, &tables);
    let mut progress = SlotBar::new(&tables);
    let mut tally = Tally::default();
    for &table in &tables {
        progress.begin(table);
        let watch: Watch = &|done, batches| {
            progress.advance(done, batches);
            Ok(())
        };
        let checked = pool.install(|| check(&mut checker, &folder, table, scope, watch));
        let error = match &checked {
            Err(error)
            | Ok(Checked {
                published: Published::Mismatch(error),
                ..
            }) => Some(error),
            Ok(_) => None,
        };
        if let Some(crate::Error::Limit(_)) = error {
            // It would be the same for every table.
            checker.finish();
            return Ok(checked.map(drop)?);
        }
        let checked = checked.as_ref().ok();
        let print = |out: &mut Output, message: Option<&str>| match (checked, message) {
            _ if context.json => out.json(&record(&folder, table, scope, checked, message)),
            (Some(checked), None) => writeln!(out, "{table:<10} ok: {}", describe(checked)),
            _ => writeln!(out, "{table:<10} FAILED"),
        };
        progress.suspend(|| tally.table(error, context, out, print))?;
    }
    drop(progress);
    checker.finish();
    if args.selection.is_empty() || args.selection.all {
        let checked = pool.install(|| verify::check_books(&folder));
        tally.code = (tally.code).max(checked.as_ref().err().map_or(0, exit_code));
        tally.after(report_books(&checked, &folder, context, out))?;
    }
    let all = counted(tables.len() as u64, "table", "tables");
    tally.sum_up(&all, folder.path(), context, out)?;
    let is_absent = |&table: &TableId| !folder.file(table, Part::Wdl).exists();
    if args.selection.is_empty() && tables.iter().any(is_absent) {
        note(
            "note: the files here need tables that are not, as after half a copy; copy the rest, \
             or name with --table the ones that you meant to have",
        );
    }
    exit_with(tally.code)
}

/// Says so if the streaming check of some table is likely not to fit.
fn warn_of_memory(folder: &Folder, tables: &[TableId], memory: u64) {
    let has_depths = tables
        .iter()
        .any(|&table| folder.file(table, Part::Depth).exists());
    let kind = if has_depths {
        Distance::End
    } else {
        Distance::Capture
    };
    let needed = CheckCost::of(folder.rules(), tables, kind, 1).memory;
    if needed > memory {
        note(format_args!(
            "note: tables that do not fit in {} are checked slot by slot, which is far slower; all \
             should fit with --memory '{}'",
            size(memory),
            size(needed)
        ));
    }
}

fn resumable_notebook(db: &Path, folder: &Folder) -> Notebook {
    let place = db.join(format!(".verify-{}", folder.rules().name()));
    Notebook::resumable(&place).unwrap_or_else(|error| {
        let place = place.display();
        note(format_args!(
            "note: this check cannot resume if it is killed: {place}: {error}"
        ));
        Notebook::private(db)
    })
}

/// With `--json`, only a book that fails has a line.
fn report_books(
    checked: &Result<Vec<Book>>,
    folder: &Folder,
    context: &Context,
    out: &mut Output,
) -> Done {
    match checked {
        Ok(_) if context.json => {}
        Ok(books) => {
            for book in books {
                writeln!(out, "{} ok: checksums and hashes", book.name())?;
            }
        }
        Err(error) => {
            note(format_args!("error: {error}"));
            if context.json {
                let (rules, error) = (folder.rules().name(), error.to_string());
                out.json(&json!({"rules": rules, "table": null, "ok": false, "error": error}))?;
            }
        }
    }
    out.flush()
}

/// The tables to check, successors first, so that the first fault named is the deepest one.
fn selected(args: &Args, context: &Context, folder: &Folder) -> Result<Vec<TableId>, Failure> {
    let mut tables = match args.selection.is_empty() {
        true => Vec::from_iter(verify::expected_tables(folder)?),
        false => args.selection.or_on_disk(context.rules, folder)?,
    };
    if tables.is_empty() {
        verify::check_books(folder)?;
        let command = context.with_db_option(&format!("mlyn generate {}", context.rules.options()));
        note(format_args!(
            "error: there are no tables of {} to verify; build them with `{command}`; {}",
            folder.rules().name(),
            describe_database(&context.db()?)
        ));
        return Err(Failure::Exit(failure::MISSING));
    }
    tables.sort_by_key(|table| {
        let hands = table.mover_hand + table.other_hand;
        (hands, table.mover + table.other, table.mover_hand)
    });
    Ok(tables)
}
