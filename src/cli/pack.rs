//! `mlyn pack`: recompresses tables.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::context::{Context, describe_database};
use super::failure::{self, Done, Failure, exit_code, exit_with};
use super::interrupt;
use super::limits::Limits;
use super::output::{Output, counted, despite_closed_pipe, note, size};
use super::selection::Selection;
use crate::Error;
use crate::build::{Packed, pack_table, with_space_needed};
use crate::store::{Folder, Part, page_count};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Write a packed copy into this database, and leave the tables as they are
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Leave the distances out of the copy: enough for an engine's search
    #[arg(long, requires = "out")]
    wdl_only: bool,
    /// Write the smallest database that plays the whole game perfectly; it answers more slowly
    #[arg(long, requires = "out", conflicts_with = "wdl_only")]
    compact: bool,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let (db, rules) = (context.db()?, context.rules);
    let from = Folder::new(&db, rules.rule_set());
    let to = Folder::new(args.out.as_ref().unwrap_or(&db), rules.rule_set());
    let tables = args.selection.or_on_disk(rules, &from)?;
    if tables.is_empty() {
        let (name, held) = (rules.rule_set().name(), describe_database(&db));
        note(format_args!(
            "error: no table of {name} to pack; `mlyn generate` builds them; {held}"
        ));
        return Err(Failure::Exit(failure::MISSING));
    }
    if let (true, Some(db)) = (args.compact, &args.out) {
        return super::pack_compact::run(&tables, (&from, db), args.limits, context, out);
    }
    let parts = &Part::ALL[..if args.wdl_only { 1 } else { Part::ALL.len() }];
    let sizes = |table| {
        let files = parts
            .iter()
            .filter_map(|&part| from.file(table, part).metadata().ok());
        files.map(|file| file.len()).collect::<Vec<_>>()
    };
    let pages = tables
        .iter()
        .map(|&table| page_count(table) * sizes(table).len());
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% ETA {eta}");
    let bar = ProgressBar::new(pages.sum::<usize>() as u64)
        .with_style(style.expect("the template is valid"));
    let threads = args.limits.thread_pool()?;
    interrupt::catch();
    let watch = |pages: usize| {
        bar.inc(pages as u64);
        if interrupt::interrupted() {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    };
    let (mut total, mut count, mut code) = (Packed::default(), 0, 0);
    for (number, &table) in (1..).zip(&tables) {
        bar.set_message(format!("[{number}/{}] packing {table}", tables.len()));
        if bar.is_hidden() {
            note(bar.message());
        }
        match threads.install(|| pack_table(rules, (&from, &to), table, args.wdl_only, &watch)) {
            Ok(Packed { before, after }) => {
                total = Packed {
                    before: total.before + before,
                    after: total.after + after,
                };
                count += 1;
                if context.json {
                    let (rules, table) = (rules.rule_set().name(), table.to_string());
                    let line =
                        json!({"rules": rules, "table": table, "before": before, "after": after});
                    despite_closed_pipe(out.json(&line).and_then(|()| out.flush()))?;
                }
            }
            Err(error @ (Error::Damaged { .. } | Error::Missing { .. })) => {
                bar.suspend(|| note(format_args!("error: {}", context.describe(&error))));
                code = code.max(exit_code(&error));
            }
            Err(error) => {
                bar.finish_and_clear();
                let sizes = tables[number - 1..].iter().map(|&table| sizes(table));
                // In place, only one file at a time is there twice.
                let needed = || match args.out {
                    Some(_) => sizes.flatten().sum(),
                    None => sizes.flatten().max().unwrap_or(0),
                };
                return Err(with_space_needed(error, needed).into());
            }
        }
    }
    bar.finish_and_clear();
    if !context.json {
        let (tables, folder) = (counted(count, "table", "tables"), to.path().display());
        let (before, after) = (size(total.before), size(total.after));
        writeln!(
            out,
            "Packed {tables} from {before} to {after}, in {folder}."
        )?;
    }
    exit_with(code)
}
