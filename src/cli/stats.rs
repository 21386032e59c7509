//! `mlyn stats`: the counts, hashes and sizes that each table's files state.

use super::context::{Context, describe_database};
use super::failure::{Done, exit_code, exit_with};
use super::output::{Output, counted, grouped, note, size};
use super::selection::Selection;
use crate::Error;
use crate::store::Folder;
use crate::study::table_stats::TableStats;

/// The arguments of `mlyn stats`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

pub(super) fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let (db, rules) = (context.db()?, context.rules);
    let folder = Folder::new(&db, rules.rule_set());
    let (mut tables, mut errors) = (Vec::new(), Vec::new());
    let selected = match args.selection.is_empty() {
        true => folder.known_tables()?,
        false => args.selection.or_on_disk(rules, &folder)?,
    };
    for table in selected {
        match TableStats::read(rules, &folder, table) {
            Ok(stats) => tables.push(stats),
            Err(error) => errors.push(error),
        }
    }
    if context.json {
        (tables.iter()).try_for_each(|stats| out.json(&stats.json()))?;
    } else if !tables.is_empty() {
        writeln!(out, "{rules}, in {}\n", folder.path().display())?;
        print_tables(&tables, out)?;
    }
    out.flush()?;
    if tables.is_empty() && errors.is_empty() {
        let command = context.with_db_option(&format!("mlyn generate {}", rules.options()));
        let (name, holds) = (rules.rule_set().name(), describe_database(&db));
        note(format_args!(
            "no tables of {name}; `{command} --up-to 4` builds the first; {holds}"
        ));
    }
    report(&errors, context)
}

/// A column's heading, and its cell for a table.
type Column = (&'static str, fn(&TableStats) -> Option<String>);

const OUTCOMES: [Column; 5] = [
    ("table", |table| Some(table.header.table.to_string())),
    ("wins", |table| {
        Some(grouped(table.header.stats.positions.win))
    }),
    ("draws", |table| {
        Some(grouped(table.header.stats.positions.draw))
    }),
    ("losses", |table| {
        Some(grouped(table.header.stats.positions.loss))
    }),
    ("classes", |table| {
        Some(grouped(table.header.stats.classes.total()))
    }),
];
const WDL: Column = (".wdl", |table| {
    table.compact_bytes.is_none().then(|| size(table.wdl_bytes))
});
const COMPACT: Column = (".compact", |table| {
    table.compact_bytes.filter(|&bytes| bytes > 0).map(size)
});
const DEPTHS: [Column; 4] = [
    ("longest win", |table| {
        Some(table.depth.header?.stats.longest_win?.to_string())
    }),
    ("longest loss", |table| {
        Some(table.depth.header?.stats.longest_loss?.to_string())
    }),
    WDL,
    (".depth", |table| table.depth.bytes.map(size)),
];
const QUIET: [Column; 2] = [
    (".quiet", |table| table.quiet.bytes.map(size)),
    ("longest quiet", |table| {
        Some(table.longest_quiet()?.to_string())
    }),
];

fn print_tables(tables: &[TableStats], out: &mut Output) -> Done {
    let mut columns = OUTCOMES.to_vec();
    match tables.iter().any(|table| table.depth.header.is_some()) {
        true => columns.extend(DEPTHS),
        false => columns.push(WDL),
    }
    if tables.iter().any(|table| table.quiet.header.is_some()) {
        columns.extend(QUIET);
    }
    if tables.iter().any(|table| table.compact_bytes.is_some()) {
        columns.push(COMPACT);
    }
    let row = |table| {
        columns
            .iter()
            .map(|(_, cell)| cell(table).unwrap_or("-".into()))
            .collect()
    };
    let mut rows = vec![columns.iter().map(|&(heading, _)| heading.into()).collect()];
    rows.extend(tables.iter().map(row));
    out.columns(&rows, 1)?;
    let total = |figure: fn(&TableStats) -> u64| tables.iter().map(figure).sum::<u64>();
    writeln!(
        out,
        "\n{}: {} positions in {} classes, {} on disk. Outcomes are for the side to move, and \
         lengths in plies.",
        counted(tables.len() as u64, "table", "tables"),
        grouped(total(|table| table.header.stats.positions.total())),
        grouped(total(|table| table.header.stats.classes.total())),
        size(total(TableStats::bytes)),
    )
}

/// Names every damaged table, but only the first missing one: hundreds may be.
fn report(errors: &[Error], context: &Context) -> Done {
    let (absent, others): (Vec<&Error>, Vec<&Error>) =
        (errors.iter()).partition(|error| matches!(error, Error::Missing { .. }));
    for error in others.iter().chain(absent.first()) {
        note(format_args!("error: {}", context.describe(error)));
    }
    if absent.len() > 1 {
        note(format_args!(
            "{} of the selected tables are missing; `mlyn generate` with the same options builds them",
            absent.len()
        ));
    }
    exit_with(errors.iter().map(exit_code).max().unwrap_or(0))
}
