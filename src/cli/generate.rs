//! `mlyn generate`: builds tables.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use serde_json::json;

use super::context::{Context, shell_word};
use super::failure::Done;
use super::interrupt;
use super::limits::Limits;
use super::output::{Output, counted, despite_closed_pipe, note, size};
use super::selection::Order;
use crate::build::{Cost, Event, Generation, Plan, Timing, default_memory};
use crate::index::TableId;
use crate::store::Part;
use crate::{GenerateOptions, Position, Progress, Rules, Summary};

/// Planning a whole game builds the index of every table, which takes up to this much for good.
const WHOLE_PLAN_BYTES: u64 = 96 << 20;
const BAR_STEPS: u64 = 100_000;
/// A win that takes some finding, with three men a side, on either board.
const POSITION_TO_TRY: &str = "a7,d6,e4 g7,c3,d2 w";
/// A line that has left the book, so that the search has to answer.
const OPENING_TO_TRY: &str = "b2 b6 f6 f2 d2 d6 b4 f4 d5 d3";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    order: Order,
    /// Start even if the disk looks too small
    #[arg(long)]
    force: bool,
    /// Check N random positions of each new table against their successors, or all of them
    #[arg(long, value_name = "N|all", value_parser = positions_to_verify)]
    verify: Option<u64>,
    /// Delete large .depth files of placing tables, and .bans files, once nothing needs them
    #[arg(long)]
    drop_depths: bool,
    /// Check the files that are there, and rebuild the damaged ones
    #[arg(long)]
    repair: bool,
    #[command(flatten)]
    limits: Limits,
}

fn positions_to_verify(text: &str) -> Result<u64, String> {
    let count = if text.eq_ignore_ascii_case("all") {
        Some(u64::MAX)
    } else {
        text.parse().ok()
    };
    count
        .filter(|&count| count > 0)
        .ok_or_else(|| "write a number above zero, or `all`".into())
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let started = Instant::now();
    let mut options = args.limits.apply(args.order.options());
    options = options
        .force(args.force)
        .drop_depths(args.drop_depths)
        .repair(args.repair)
        .timed();
    options = args
        .verify
        .into_iter()
        .fold(options, GenerateOptions::verify);
    if args.repair {
        note("checking the files on disk");
    }
    let generation = Generation::prepare(&context.db()?, context.rules, &options)?;
    let with_whole_game = !args.order.selection.all
        && !args.repair
        && generation.spare_memory(&options)? >= WHOLE_PLAN_BYTES;
    if with_whole_game {
        options =
            options.memory(args.limits.memory.unwrap_or_else(default_memory) - WHOLE_PLAN_BYTES);
    }
    despite_closed_pipe(announce(&generation, &args, with_whole_game, context, out))?;
    interrupt::catch();
    let display = Display::new();
    let bar = display.bar.clone();
    let summary = generation.run(&options.on_progress(move |progress| display.show(progress)));
    bar.finish_and_clear();
    conclude(&summary?, &generation, started.elapsed(), context, out)
}

/// Says where the tables go and what they will take, on stderr if stdout is for JSON.
fn announce(
    generation: &Generation,
    args: &Args,
    with_whole_game: bool,
    context: &Context,
    out: &mut Output,
) -> Done {
    let (rules, on_disk) = (context.rules, generation.on_disk()?);
    let cost = generation.plan().cost(&on_disk, args.drop_depths);
    let threads = counted(generation.threads() as u64, "thread", "threads");
    let mut lines = vec![format!(
        "{rules}, in {}",
        generation.folder().path().display()
    )];
    if cost.tables > 0 {
        let kernel = generation.kernel();
        lines.push(format!(
            "To build: {}, on {threads} with the {kernel} kernel",
            describe(cost)
        ));
    }
    if with_whole_game {
        let mut goals = args.order.options().goals(rules)?;
        goals.extend(TableId::start(rules.men()));
        let whole = Plan::new(rules.rule_set(), generation.plan().distance(), &goals)
            .cost(&on_disk, args.drop_depths);
        let more = Cost {
            tables: whole.tables.saturating_sub(cost.tables),
            disk: whole.disk.saturating_sub(cost.disk),
            ..whole
        };
        lines.push(format!(
            "The whole game (--all) would add {}",
            describe(more)
        ));
    }
    for line in lines {
        if context.json {
            note(line)
        } else {
            writeln!(out, "{line}")?
        }
    }
    out.flush()
}

fn describe(cost: Cost) -> String {
    let tables = counted(cost.tables as u64, "table", "tables");
    format!("{tables}, about {} of disk", size(cost.disk))
}

fn conclude(
    summary: &Summary,
    generation: &Generation,
    took: Duration,
    context: &Context,
    out: &mut Output,
) -> Done {
    if context.json {
        return out.json(&json!({
            "rules": context.rules.rule_set().name(),
            "folder": summary.folder().to_string_lossy(),
            "built": summary.built(),
            "skipped": summary.skipped(),
            "bytes": summary.bytes_written(),
            "seconds": took.as_secs_f64(),
        }));
    }
    writeln!(
        out,
        "Built {} ({}) in {:.1} s; {} already there.",
        counted(summary.built().len() as u64, "table", "tables"),
        size(summary.bytes_written()),
        took.as_secs_f64(),
        counted(summary.skipped() as u64, "was", "were"),
    )?;
    let on_disk = |table: Option<TableId>| {
        table.is_some_and(|table| generation.folder().file(table, Part::Wdl).exists())
    };
    let men = context.rules.men();
    let command = match on_disk(TableId::start(men)) {
        true => format!("opening {}", context.rules.options()),
        false
            if on_disk(TableId::new(men, men - 1, 0, 0))
                && men > 7
                && !context.rules.moves_while_placing() =>
        {
            format!("opening {} {OPENING_TO_TRY}", context.rules.options())
        }
        false if on_disk(TableId::new(3, 3, 0, 0)) => probe_to_try(context.rules)?,
        false => return Ok(()),
    };
    writeln!(
        out,
        "Try: {}",
        context.with_db_option(&format!("{} {command}", program()))
    )
}

fn probe_to_try(rules: Rules) -> crate::Result<String> {
    let position = Position::parse(rules, POSITION_TO_TRY)?.to_string();
    Ok(format!("probe {} \"{position}\"", rules.options()))
}

/// How to start this program again: under `cargo run` it is not on the PATH.
fn program() -> String {
    let by_cargo = std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == "mlyn");
    let path = std::env::args_os().next().filter(|_| by_cargo);
    path.map_or("mlyn".into(), |path| shell_word(&path.to_string_lossy()))
}

/// tools/cluster reads these lines.
fn timing_line(tables: &str, job: &Timing) -> String {
    let cpu = job
        .cpu
        .map(|cpu| format!(" ({:.2} s of CPU)", cpu.as_secs_f64()));
    let seconds = job.elapsed.as_secs_f64();
    format!(
        "finished {tables} in {seconds:.2} s{}",
        cpu.unwrap_or_default()
    )
}

/// A bar on a terminal, and otherwise a line as each job starts and ends.
struct Display {
    bar: ProgressBar,
    started: Instant,
    last_step: Mutex<String>,
}

impl Display {
    fn new() -> Display {
        let style = ProgressStyle::with_template("{prefix:30} {wide_bar} {percent:>3}% {msg:24}");
        Display {
            bar: ProgressBar::new(BAR_STEPS).with_style(style.expect("the template is valid")),
            started: Instant::now(),
            last_step: Mutex::default(),
        }
    }

    fn show(&self, progress: &Progress) -> ControlFlow<()> {
        let count = format!("[{}/{}]", progress.tables_done(), progress.tables_total());
        let step = match progress.current_tables() {
            [] if progress.is_waiting() => format!("{count} waiting for another process"),
            [] => String::new(),
            tables => format!("{count} {}", tables.join(" and ")),
        };
        let mut last_step = self
            .last_step
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if step != *last_step && !step.is_empty() {
            let (fraction, elapsed) = (progress.fraction(), self.started.elapsed());
            let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 / fraction - 1.0));
            let left = left.ok().filter(|_| elapsed.as_secs() > 0);
            let eta = left.map_or(String::new(), |left| format!("ETA {}", HumanDuration(left)));
            if self.bar.is_hidden() {
                let seconds = elapsed.as_secs_f64();
                note(format!("{step}, at {seconds:.1} s  {eta}").trim_end());
            }
            self.bar.set_position((fraction * BAR_STEPS as f64) as u64);
            self.bar.set_prefix(step.clone());
            self.bar.set_message(eta);
            *last_step = step;
        }
        let tables = || progress.current_tables().join(" and ");
        match progress.event() {
            Some(Event::Finished(job)) if self.bar.is_hidden() => note(timing_line(&tables(), job)),
            Some(Event::Stopped(cause)) => {
                let warning = format!("warning: going on without {}: {cause}", tables());
                self.bar.suspend(|| note(warning));
            }
            _ => {}
        }
        if interrupt::interrupted() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
