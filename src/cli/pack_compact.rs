//! `mlyn pack --compact`: writes a compact database.

use std::collections::BTreeSet;
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::json;

use super::context::Context;
use super::failure::{Done, Failure};
use super::interrupt;
use super::limits::Limits;
use super::output::{Output, counted, despite_closed_pipe, note, size};
use crate::build::{CompactContents, Packed, compact_table, with_space_needed, write_listing};
use crate::index::TableId;
use crate::store::{Folder, page_count};
use crate::{Distance, Error, GenerateOptions, Result, Rules};

/// The database inside the new one where missing quiet distances are solved.
const SOLVING: &str = "solving.tmp";
/// What a thread needs for its examples, its model and its file.
const MEMORY_PER_THREAD: u64 = 256 << 20;
/// The whole game of Morabaraba takes about one byte for this many slots that have a file.
const SLOTS_PER_BYTE: u64 = 40;

/// Packs what plays from the `selected` tables of `from` into the database `db`.
pub fn run(
    selected: &[TableId],
    (from, db): (&Folder, &Path),
    limits: Limits,
    context: &Context,
    out: &mut Output,
) -> Done {
    let rules = context.rules;
    let selected: Vec<TableId> = (selected.iter().copied())
        .filter(|table| table.most_men() <= rules.men())
        .collect();
    let contents = CompactContents::of(rules, from, &selected)?;
    let (to, solving) = (Folder::new(db, rules.rule_set()), db.join(SOLVING));
    interrupt::catch();
    if !contents.without_distances.is_empty() {
        solve_distances(rules, &contents.without_distances, &solving, limits)?;
    }
    let solved = Folder::new(&solving, rules.rule_set());
    let total = pack_all(&contents.tables, [from, &solved, &to], limits, context, out)?;
    if solving.exists() {
        fs::remove_dir_all(&solving).map_err(Error::io(&solving))?;
    }
    for home in BTreeSet::from_iter(contents.tables.iter().map(|&table| to.home_of(table))) {
        write_listing(&home)?;
    }
    if contents.lacks_layers {
        note(match rules.moves_while_placing() {
            true => {
                "note: no placing table was packed, so it plays only the endgames; `mlyn generate --all` builds them"
            }
            false => {
                "note: no placing table was packed, so the early plies will be slow; `mlyn generate --all` builds them"
            }
        });
    }
    if !context.json {
        let files = counted(
            contents.tables.len() as u64,
            "compact file",
            "compact files",
        );
        let (before, after, folder) = (size(total.before), size(total.after), to.path().display());
        writeln!(
            out,
            "Packed {before} of tables into {files} of {after}, in {folder}."
        )?;
    }
    Ok(())
}

/// Depths cannot say how far the next capture is, so those tables are solved again.
fn solve_distances(rules: Rules, tables: &[TableId], db: &Path, limits: Limits) -> Result<()> {
    note(format_args!(
        "solving the quiet distances that {} here; they are kept in {} until the end",
        counted(tables.len() as u64, "table lacks", "tables lack"),
        db.display()
    ));
    let bar = bar(1000);
    let shown = bar.clone();
    let options = GenerateOptions::new()
        .distance(Distance::Capture)
        .on_progress(move |progress| {
            shown.set_position((progress.fraction() * 1000.0) as u64);
            match interrupt::interrupted() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
    let options = (tables.iter().map(TableId::to_string)).fold(options, GenerateOptions::table);
    let solved = crate::generate(db, rules, &limits.apply(options));
    bar.finish_and_clear();
    solved.map(drop)
}

fn bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% ETA {eta}");
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}

/// Gives each thread a table at a time, and reports each as it is done.
fn pack_all(
    tables: &[TableId],
    [from, solved, to]: [&Folder; 3],
    limits: Limits,
    context: &Context,
    out: &mut Output,
) -> Result<Packed, Failure> {
    let memory = limits.memory.unwrap_or_else(crate::build::default_memory);
    let wanted = (limits.threads.map(usize::from))
        .or_else(|| std::thread::available_parallelism().ok().map(usize::from));
    let threads = wanted
        .unwrap_or(1)
        .min((memory / MEMORY_PER_THREAD).max(1) as usize);
    let pool = crate::build::thread_pool(Some(threads))?;
    let bar = bar(tables
        .iter()
        .map(|&table| 2 * page_count(table) as u64)
        .sum());
    let (failed, (sender, finished)) = (AtomicBool::new(false), mpsc::channel());
    let watch = |pages: usize| {
        bar.inc(pages as u64);
        match interrupt::interrupted() || failed.load(Relaxed) {
            true => Err(Error::Interrupted),
            false => Ok(()),
        }
    };
    let (mut total, mut left) = (Packed::default(), BTreeSet::from_iter(tables));
    let reported = pool.in_place_scope(|scope| {
        scope.spawn(|_| {
            let pack =
                |table| watch(0).and_then(|()| compact_table([from, solved], to, table, &watch));
            // Sending fails once an error has ended the reports.
            let _ = (tables.iter().par_bridge()).try_for_each_with(sender, |sender, &table| {
                sender.send((table, pack(table))).ok()
            });
        });
        let reported = finished.into_iter().try_for_each(|(table, packed)| {
            let needed =
                || left.iter().map(|table| table.layout().slots()).sum::<u64>() / SLOTS_PER_BYTE;
            let Packed { before, after } =
                packed.map_err(|error| with_space_needed(error, needed))?;
            (total.before, total.after) = (total.before + before, total.after + after);
            left.remove(&table);
            if bar.is_hidden() {
                let (done, all) = (tables.len() - left.len(), tables.len());
                note(format_args!(
                    "[{done}/{all}] packed {table} into {}",
                    size(after)
                ));
            }
            if !context.json {
                return Ok(());
            }
            let (rules, table) = (to.rules().name(), table.to_string());
            let line = json!({"rules": rules, "table": table, "before": before, "after": after});
            bar.suspend(|| despite_closed_pipe(out.json(&line).and_then(|()| out.flush())))
        });
        failed.store(true, Relaxed);
        reported
    });
    bar.finish_and_clear();
    reported.map(|()| total)
}
