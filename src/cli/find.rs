//! `mlyn find`: a table's positions by outcome and distance, as lines that `probe --file` reads.

use std::ops::RangeInclusive;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::context::{Context, describe_database};
use super::failure::{Done, Failure, MISSING};
use super::limits::Limits;
use super::output::{Output, grouped, note};
use super::selection::Selection;
use crate::index::TableId;
use crate::store::Folder;
use crate::study::find::{Conditions, Finder, Found, Zugzwang};
use crate::{Error, Outcome, Position, TablebaseOptions, Value};

/// Holds the outcomes of several of the largest tables, which zugzwangs and only moves look up.
const USUAL_CACHE_BYTES: u64 = 1 << 30;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Only positions with this outcome for the side to move
    #[arg(long, value_name = "win|draw|loss", value_parser = outcome(), ignore_case = true, hide_possible_values = true)]
    outcome: Option<Outcome>,
    /// Only positions of this depth: 25, 20..30, 20.. or ..30, ends included
    #[arg(long, visible_alias = "depth", value_name = "RANGE", value_parser = parse_range)]
    plies: Option<RangeInclusive<u16>>,
    /// Only positions of this quiet distance, as a range like that of --plies
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    quiet: Option<RangeInclusive<u16>>,
    /// Only each table's deepest positions that meet the other conditions; by quiet distance with
    /// --quiet, or where there are no depths
    #[arg(long)]
    deepest: bool,
    /// Only mutual zugzwangs: each side would do better if the other had to move
    #[arg(long)]
    zugzwang: bool,
    /// Only the zugzwangs in which whoever is to move loses
    #[arg(long)]
    full_zugzwang: bool,
    /// Only wins and draws in which just one of several moves keeps the outcome
    #[arg(long)]
    only_move: bool,
    /// Choose N of each table's positions at random, 1 to 10,000,000
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    sample: Option<u32>,
    /// The seed of --sample
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// Stop after N positions in all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Print how many positions each table has, instead of the positions
    #[arg(long)]
    count: bool,
    /// Print CSV, with a header
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    limits: Limits,
}

fn outcome() -> impl TypedValueParser<Value = Outcome> {
    let names = PossibleValuesParser::new(["win", "draw", "loss"]);
    names.map(|name| match name.to_ascii_lowercase().as_str() {
        "win" => Outcome::Win,
        "draw" => Outcome::Draw,
        _ => Outcome::Loss,
    })
}

fn parse_range(text: &str) -> Result<RangeInclusive<u16>, String> {
    let ends = text.split_once("..").or_else(|| text.split_once('-'));
    let end = |text: &str, open| match text.trim() {
        "" if ends.is_some() => Some(open),
        number => number.parse().ok(),
    };
    let (least, most) = ends.unwrap_or((text, text));
    match end(least, 0).zip(end(most, u16::MAX)) {
        Some((least, most)) if least <= most => Ok(least..=most),
        _ => {
            Err("write a number of plies or a range, least first: 25, 20..30, 20.. or ..30".into())
        }
    }
}

impl Args {
    fn conditions(&self, context: &Context) -> Result<Conditions, Error> {
        let zugzwang = match self.full_zugzwang {
            true => Some(Zugzwang::Full),
            false => self.zugzwang.then_some(Zugzwang::Any),
        };
        let conflict = match self.outcome {
            _ if self.csv && context.json => "choose one of --csv and --json",
            Some(Outcome::Draw) if self.deepest || self.plies.is_some() => {
                "a draw has no depth; leave out --plies and --deepest"
            }
            Some(Outcome::Draw) if self.quiet.is_some() => {
                "a draw has no quiet distance; leave out --quiet"
            }
            _ if self.plies.is_some() && context.rules.rule_set().has_clock() => {
                "under a clock the tables have no depths; use --quiet in place of --plies"
            }
            Some(Outcome::Win) if zugzwang.is_some() => {
                "the side to move never wins a zugzwang; choose --outcome loss or draw"
            }
            Some(Outcome::Loss) if self.only_move => {
                "a lost position has no good move; choose --outcome win or draw"
            }
            _ => {
                return Ok(Conditions {
                    outcome: self.outcome,
                    plies: self.plies.clone(),
                    quiet: self.quiet.clone(),
                    deepest: self.deepest,
                    zugzwang,
                    only_move: self.only_move,
                    sample: self.sample.map(|size| (size as usize, self.seed)),
                });
            }
        };
        Err(Error::Input(conflict.into()))
    }
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let (conditions, db, rules) = (args.conditions(context)?, context.db()?, context.rules);
    let folder = Folder::new(&db, rules.rule_set());
    let mut tables = args.selection.or_on_disk(rules, &folder)?;
    let is_named = |table: &TableId| args.selection.tables.contains(table);
    tables.retain(|table| {
        table.most_men() <= rules.men() && (is_named(table) || conditions.suit(*table, rules))
    });
    if tables.is_empty() {
        let command = format!("mlyn generate {} --up-to 4", rules.options());
        let (command, held) = (context.with_db_option(&command), describe_database(&db));
        note(format_args!(
            "error: {rules} has no table to search; build some with `{command}`; {held}"
        ));
        return Err(Failure::Exit(MISSING));
    }
    let cache = (args.limits.memory).map_or_else(
        || USUAL_CACHE_BYTES.min(crate::build::default_memory() / 2),
        |all| all / 2,
    );
    let tablebase = TablebaseOptions::new()
        .cache_bytes(cache)
        .open(&db, rules)?;
    // Opening every table first refuses a missing one before anything is printed.
    let open = |&table| {
        Ok((
            table,
            Finder::open(&folder, &tablebase, table, &conditions)?,
        ))
    };
    let finders = tables.iter().map(open).collect::<Result<Vec<_>, Error>>()?;
    let mut printer = Printer {
        context,
        args: &args,
        rules: rules.rule_set().name(),
        has_quiet: finders.iter().any(|(_, finder)| finder.has_quiet),
        out,
    };
    printer.header(&conditions)?;
    args.limits.thread_pool()?.install(|| {
        let mut left = args.limit.unwrap_or(u64::MAX);
        for (table, finder) in finders {
            let (name, before) = (table.to_string(), left);
            finder.run(|mut found| {
                found.truncate(left.try_into().unwrap_or(usize::MAX));
                left -= found.len() as u64;
                printer.positions(&name, &found).map(|()| left > 0)
            })?;
            printer.count(&name, before - left)?;
            if left == 0 {
                return Ok(());
            }
        }
        if left == args.limit.unwrap_or(u64::MAX) && !args.count {
            note("no position meets the conditions");
        }
        Ok(())
    })
}

struct Printer<'a> {
    context: &'a Context,
    args: &'a Args,
    rules: String,
    /// Whether CSV has columns of quiet distances. Without them it is as it has always been.
    has_quiet: bool,
    out: &'a mut Output,
}

#[derive(Serialize)]
struct ValueFields {
    outcome: &'static str,
    plies: Option<u16>,
    quiet: Option<u16>,
}

impl ValueFields {
    fn new(position: &Position, value: Value) -> ValueFields {
        ValueFields {
            outcome: value.outcome().name(),
            plies: value.plies(),
            quiet: value.quiet_of(position),
        }
    }
}

#[derive(Serialize)]
struct FoundJson<'a> {
    rules: &'a str,
    position: String,
    table: &'a str,
    #[serde(flatten)]
    value: ValueFields,
    #[serde(skip_serializing_if = "Option::is_none")]
    other_to_move: Option<ValueFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    only_move: Option<String>,
}

fn csv_cell(plies: Option<u16>) -> String {
    plies.map_or(",".into(), |plies| format!(",{plies}"))
}

impl Printer<'_> {
    fn header(&mut self, conditions: &Conditions) -> Done {
        if !self.args.csv {
            return Ok(());
        }
        if self.args.count {
            return writeln!(self.out, "rules,table,count");
        }
        let passed = conditions
            .zugzwang
            .map_or("", |_| ",other_outcome,other_plies");
        let only_move = if conditions.only_move {
            ",only_move"
        } else {
            ""
        };
        // These come last, so that the other columns keep their places.
        let quiet = match conditions.zugzwang {
            _ if !self.has_quiet => "",
            Some(_) => ",quiet,other_quiet",
            None => ",quiet",
        };
        writeln!(
            self.out,
            "position,rules,table,outcome,plies{passed}{only_move}{quiet}"
        )
    }

    fn positions(&mut self, table: &str, found: &[Found]) -> Done {
        if self.args.count || found.is_empty() {
            return Ok(());
        }
        found.iter().try_for_each(|one| self.position(table, one))?;
        self.out.flush()
    }

    fn position(&mut self, table: &str, found: &Found) -> Done {
        let (notation, rules, value) = (self.context.notation, &self.rules, found.value);
        let position = notation.format_position(&found.position);
        let only_move = found.only_move.map(|mv| notation.format_move(mv));
        let own = || ValueFields::new(&found.position, value);
        let passed = || {
            found
                .passed
                .map(|(position, value)| ValueFields::new(&position, value))
        };
        if self.context.json {
            return self.out.json(&FoundJson {
                rules,
                position,
                table,
                value: own(),
                other_to_move: passed(),
                only_move,
            });
        }
        if self.args.csv {
            // A spreadsheet would take a cell that begins with `-` for a formula.
            let shield = if position.starts_with('-') { " " } else { "" };
            let (mut values, mut quiet) = (String::new(), String::new());
            for value in [own()].into_iter().chain(passed()) {
                values += &format!(",{}{}", value.outcome, csv_cell(value.plies));
                if self.has_quiet {
                    quiet += &csv_cell(value.quiet);
                }
            }
            let only_move = only_move.map_or(String::new(), |mv| format!(",{mv}"));
            return writeln!(
                self.out,
                "\"{shield}{position}\",{rules},{table}{values}{only_move}{quiet}"
            );
        }
        write!(self.out, "{position}  # {value}")?;
        if let Some((_, passed)) = found.passed {
            write!(self.out, "; {} to move: {passed}", !found.position.turn())?;
        }
        if let Some(mv) = only_move {
            write!(self.out, "; only {mv}")?;
        }
        writeln!(self.out)
    }

    fn count(&mut self, table: &str, count: u64) -> Done {
        let rules = &self.rules;
        match (self.args.count, self.context.json, self.args.csv) {
            (false, ..) => return Ok(()),
            (_, true, _) => {
                let line = serde_json::json!({"rules": rules, "table": table, "count": count});
                self.out.json(&line)?;
            }
            (_, _, true) => writeln!(self.out, "{rules},{table},{count}")?,
            _ => writeln!(self.out, "{table:11}  {:>13}", grouped(count))?,
        }
        self.out.flush()
    }
}
