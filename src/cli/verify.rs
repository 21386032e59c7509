//! `mlyn verify`: checks tables, and says what was checked of each.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value as Json, json};

use super::context::{Context, describe_database};
use super::failure::{self, Done, Failure, exit_code, exit_with};
use super::limits::Limits;
use super::output::{Output, counted, grouped, note, size};
use super::selection::Selection;
use super::verify_compact;
use crate::build::default_memory;
use crate::index::TableId;
use crate::store::book::Book;
use crate::store::{Folder, Part};
use crate::verify::{
    self, CheckCost, CheckedValues, Checker, FileHashes, Method, Notebook, Published, Scope, Watch,
};
use crate::{Distance, Result};

/// How often a long check reports where stderr is not a terminal.
const PLAIN_INTERVAL: Duration = Duration::from_secs(10);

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

/// What was checked of a table whose files and values are sound.
struct Checked {
    hashes: FileHashes,
    values: CheckedValues,
    published: Published,
    /// Whether it has distances of either kind, be they only the zeros of a mover who must place.
    has_distances: bool,
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let folder = Folder::new(&context.db()?, context.rules.rule_set());
    let compact = verify_compact::run(&args.selection, args.scope(), args.limits, context, out);
    if folder.tables(Part::Wdl)?.is_empty() && !folder.compact_tables()?.is_empty() {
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
    let (mut code, mut failed) = (0, 0);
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
        code = code.max(error.map_or(0, exit_code));
        failed += u64::from(error.is_some());
        let message = error.map(|error| context.describe(error));
        let printed = progress.bar.suspend(|| {
            if context.json {
                let checked = checked.as_ref().ok();
                out.json(&record(&folder, table, scope, checked, message.as_deref()))?;
            } else if let (Ok(checked), None) = (&checked, error) {
                writeln!(out, "{table:<10} ok: {}", describe(checked))?;
            } else {
                writeln!(out, "{table:<10} FAILED")?;
            }
            out.flush()
        });
        if let Some(message) = message {
            progress
                .bar
                .suspend(|| note(format_args!("error: {message}")));
        }
        if printed.is_err() {
            // A closed pipe must not turn a fault that was found into exit code 0.
            return exit_with(code).and(printed);
        }
    }
    drop(progress);
    checker.finish();
    if args.selection.is_empty() || args.selection.all {
        let checked = pool.install(|| verify::check_books(&folder));
        code = code.max(checked.as_ref().err().map_or(0, exit_code));
        if let printed @ Err(_) = report_books(&checked, &folder, context, out) {
            return exit_with(code).and(printed);
        }
    }
    let all = counted(tables.len() as u64, "table", "tables");
    let place = folder.path().display();
    match failed {
        0 if context.json || code != 0 => {}
        0 => writeln!(out, "{all} in {place} passed")?,
        _ => note(format_args!("{failed} of {all} in {place} failed")),
    }
    let is_absent = |&table: &TableId| !folder.file(table, Part::Wdl).exists();
    if args.selection.is_empty() && tables.iter().any(is_absent) {
        note(
            "note: the files here need tables that are not, as after half a copy; copy the rest, \
             or name with --table the ones that you meant to have",
        );
    }
    exit_with(code)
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

fn check(
    checker: &mut Checker,
    folder: &Folder,
    table: TableId,
    scope: Scope,
    watch: Watch,
) -> Result<Checked> {
    let files = verify::open_table(folder, table)?;
    let hashes = verify::recompute_hashes(&files)?;
    Ok(Checked {
        hashes,
        values: checker.check(folder, table, scope, watch)?,
        published: verify::compare_with_published(&files, hashes)?,
        has_distances: files.knows(Distance::End)? || files.knows(Distance::Capture)?,
    })
}

/// What was checked of a table, for people.
fn describe(checked: &Checked) -> String {
    let values = checked.values;
    let mut parts = vec![String::from("checksums and hashes")];
    if values.complete {
        let all = counted(values.positions, "value", "values");
        let when = match values.method {
            Method::Remembered => ", before the last run was stopped",
            _ => "",
        };
        parts.push(format!("statistics and all {all}{when}"));
    } else if values.positions > 0 {
        let mut sample = counted(values.positions, "random value", "random values");
        if let Some(clusters) = values.clusters {
            sample += &format!(" in {}", counted(clusters, "cluster", "clusters"));
        }
        if values.shuttles > 0 {
            let (one, both) = (grouped(values.shuttles), grouped(values.double_shuttles));
            sample += &format!(" ({one} with a shuttle, {both} with one on each side)");
        }
        parts.push(sample);
    }
    if !checked.has_distances {
        parts.push("outcomes alone, as it has no depths or quiet distances".into());
    }
    for (hash, is_proved, name) in [
        (checked.hashes.depth, values.depths, "depths"),
        (checked.hashes.quiet, values.quiet, "quiet distances"),
    ] {
        if hash.is_some() && values.positions > 0 && !is_proved {
            let rest = match values.depths || values.quiet {
                true => format!("not its {name}"),
                false => "outcomes alone".into(),
            };
            parts.push(format!("{rest}, as a table it leads to has no {name}"));
        }
    }
    parts.push(String::from(match checked.published {
        Published::Absent => "no published hash",
        Published::Match => "matches the published hashes",
        Published::OutcomesMatch => "outcomes match the published hash",
        Published::Mismatch(_) => "differs from the published hashes",
    }));
    parts.join("; ")
}

/// What was checked of a table, for `--json`.
fn record(
    folder: &Folder,
    table: TableId,
    scope: Scope,
    checked: Option<&Checked>,
    error: Option<&str>,
) -> Json {
    let mut line = json!({
        "rules": folder.rules().name(),
        "table": table.to_string(),
        "ok": error.is_none(),
    });
    if let Some(Checked {
        hashes,
        values,
        published,
        ..
    }) = checked
    {
        let hex = |hash| format!("{hash:032x}");
        let (scope, seed) = match scope {
            Scope::Quick => ("quick", None),
            Scope::Sample { seed, .. } if !values.complete => ("sample", Some(seed)),
            _ => ("all", None),
        };
        line["scope"] = json!(scope);
        line["method"] = json!((scope != "quick").then_some(match values.method {
            Method::SlotBySlot => "slots",
            Method::Streamed => "stream",
            Method::Remembered => "resumed",
        }));
        line["slots"] = json!(table.layout().slots());
        line["checked"] = json!(values.positions);
        line["depths"] = json!(values.depths);
        line["quiet"] = json!(values.quiet);
        line["seed"] = json!(seed);
        line["clusters"] = json!(values.clusters);
        line["shuttles"] = json!({"mover": values.shuttles, "both": values.double_shuttles});
        line["hash"] = json!({"wdl": hex(hashes.wdl), "depth": hashes.depth.map(hex)});
        if let Some(hash) = hashes.quiet {
            line["hash"]["quiet"] = json!(hex(hash));
        }
        line["published"] = json!(match published {
            Published::Absent => "none",
            Published::Match => "match",
            Published::OutcomesMatch => "outcomes-match",
            Published::Mismatch(_) => "mismatch",
        });
    }
    if let Some(error) = error {
        line["error"] = json!(error);
    }
    line
}

/// A bar over the slots of all the tables; plain lines where stderr is not a terminal.
struct SlotBar {
    bar: ProgressBar,
    tables: usize,
    begun: usize,
    /// The slots of the tables before the one in hand, and its own.
    slots: (u64, u64),
    last_line: Mutex<Instant>,
}

impl SlotBar {
    fn new(tables: &[TableId]) -> SlotBar {
        let bar = ProgressBar::new(tables.iter().map(|table| table.layout().slots()).sum());
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
        SlotBar {
            bar: bar.with_style(style.expect("the template is valid")),
            tables: tables.len(),
            begun: 0,
            slots: (0, 0),
            last_line: Mutex::new(Instant::now()),
        }
    }

    fn begin(&mut self, table: TableId) {
        self.begun += 1;
        self.slots = (self.slots.0 + self.slots.1, table.layout().slots());
        self.last_line = Mutex::new(Instant::now());
        self.bar.set_position(self.slots.0);
        (self.bar).set_message(format!("[{}/{}] checking {table}", self.begun, self.tables));
        if self.bar.is_hidden() {
            note(self.bar.message());
        }
    }

    fn advance(&self, done: u64, batches: u64) {
        let (before, slots) = self.slots;
        self.bar.set_position(before + slots * done / batches);
        if self.bar.is_hidden()
            && let Ok(mut last_line) = self.last_line.try_lock()
            && last_line.elapsed() >= PLAIN_INTERVAL
        {
            *last_line = Instant::now();
            note(format_args!(
                "{}: {}%",
                self.bar.message(),
                100 * done / batches
            ));
        }
    }
}

impl Drop for SlotBar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
