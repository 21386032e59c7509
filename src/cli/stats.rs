//! `mlyn stats`: the counts, hashes and sizes that each table's files state.

use serde_json::{Value as Json, json};

use super::context::{Context, describe_database};
use super::failure::{Done, exit_code, exit_with};
use super::output::{Output, counted, grouped, note, size};
use super::selection::Selection;
use crate::index::{Counts, TableId};
use crate::probe::missing;
use crate::store::{Folder, Header, Part};
use crate::{Error, Result, Rules};

/// The arguments of `mlyn stats`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

/// What `stats` says of one table.
#[derive(Clone, Copy, Debug)]
pub struct TableStats {
    /// The header of its `.wdl` file.
    pub header: Header,
    /// The size of that file.
    pub wdl_bytes: u64,
    /// The size of its `.depth` file, if there is one.
    pub depth_bytes: Option<u64>,
}

impl TableStats {
    /// Reads the headers of a table's files. No page is decoded.
    pub fn read(rules: Rules, folder: &Folder, table: TableId) -> Result<TableStats> {
        let wdl = (folder.open(table, Part::Wdl)?).ok_or_else(|| missing(rules, table))?;
        let depth = folder.open(table, Part::Depth)?;
        if let Some(depth) = &depth {
            depth.expect_partner(&wdl)?;
        }
        Ok(TableStats {
            header: *wdl.header(),
            wdl_bytes: wdl.bytes().len() as u64,
            depth_bytes: depth.map(|depth| depth.bytes().len() as u64),
        })
    }

    /// The object that `stats --json` prints.
    pub fn json(&self) -> Json {
        let Header { stats, hashes, .. } = self.header;
        let counts = |Counts { win, draw, loss }| json!({"win": win, "draw": draw, "loss": loss});
        let hash = |part| format!("{:032x}", hashes.of(part));
        json!({
            "rules": self.header.rules.name(),
            "table": self.header.table.to_string(),
            "positions": counts(stats.positions),
            "classes": counts(stats.classes),
            "deepest": {"win": stats.deepest_win, "loss": stats.deepest_loss},
            "plies_total": stats.plies_total,
            "hash": {"wdl": hash(Part::Wdl), "depth": hash(Part::Depth)},
            "bytes": {"wdl": self.wdl_bytes, "depth": self.depth_bytes},
        })
    }

    fn row(&self) -> Vec<String> {
        let stats = self.header.stats;
        let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".into());
        vec![
            self.header.table.to_string(),
            grouped(stats.positions.win),
            grouped(stats.positions.draw),
            grouped(stats.positions.loss),
            grouped(stats.classes.total()),
            or_dash(stats.deepest_win.map(|plies| plies.to_string())),
            or_dash(stats.deepest_loss.map(|plies| plies.to_string())),
            size(self.wdl_bytes),
            or_dash(self.depth_bytes.map(size)),
        ]
    }
}

pub(super) fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let (db, rules) = (context.db()?, context.rules);
    let folder = Folder::new(&db, rules.rule_set());
    let (mut tables, mut errors) = (Vec::new(), Vec::new());
    for table in args.selection.or_on_disk(rules, &folder)? {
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

fn print_tables(tables: &[TableStats], out: &mut Output) -> Done {
    let heading = "table,wins,draws,losses,classes,longest win,longest loss,.wdl,.depth";
    let mut rows = vec![heading.split(',').map(String::from).collect()];
    rows.extend(tables.iter().map(TableStats::row));
    out.columns(&rows, 1)?;
    let total = |figure: fn(&TableStats) -> u64| tables.iter().map(figure).sum::<u64>();
    writeln!(
        out,
        "\n{}: {} positions in {} classes, {} on disk. Outcomes are for the side to move, and \
         lengths in plies.",
        counted(tables.len() as u64, "table", "tables"),
        grouped(total(|table| table.header.stats.positions.total())),
        grouped(total(|table| table.header.stats.classes.total())),
        size(total(
            |table| table.wdl_bytes + table.depth_bytes.unwrap_or(0)
        )),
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
