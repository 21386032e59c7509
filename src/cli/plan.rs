//! `mlyn plan`: what `generate` would build.

use std::time::Duration;

use indicatif::HumanDuration;
use serde_json::json;

use super::context::Context;
use super::failure::Done;
use super::limits::Limits;
use super::output::{Output, counted, grouped, size};
use super::selection::Order;
use crate::build::{self, Generation, Job};
use crate::index::TableId;
use crate::verify::CheckCost;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    order: Order,
    /// Count the disk as `generate --drop-depths` would use it
    #[arg(long)]
    drop_depths: bool,
    #[command(flatten)]
    limits: Limits,
}

fn names(tables: &[TableId]) -> Vec<String> {
    tables.iter().map(TableId::to_string).collect()
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let options = args.limits.apply(args.order.options());
    let generation = Generation::prepare(&context.db()?, context.rules, &options)?;
    let (plan, on_disk, threads) = (
        generation.plan(),
        generation.on_disk()?,
        generation.threads(),
    );
    let todo = plan.todo(&on_disk);
    let is_done = |job: &Job| !todo.includes(job);
    let rules = context.rules.rule_set();
    let check = |tables: &[TableId]| CheckCost::of(rules, tables, plan.distance(), threads);
    if context.json {
        return plan.jobs().iter().try_for_each(|job| {
            let (whole, sample) = (
                check(job.tables()),
                CheckCost::of_sample(rules, job.tables()[0]),
            );
            out.json(&json!({
                "tables": names(job.tables()),
                "needs": names(&job.needs()),
                "entries": job.entries(),
                "memory": job.memory(threads),
                "disk": job.disk(),
                "done": is_done(job),
                "cpu_seconds": (job.cpu_seconds() * 100.0).round() / 100.0,
                "distance": plan.distance().name(),
                "folder": job.tables()[0].home(rules).name(),
                "verify": {
                    "cpu_seconds": (whole.cpu_seconds * 100.0).round() / 100.0,
                    "memory": whole.memory,
                    "sample_cpu_seconds": sample.cpu_seconds,
                    "sample_memory": sample.memory,
                },
            }))
        });
    }
    let mut rows = vec![
        ["tables", "entries", "memory", "disk", ""]
            .map(String::from)
            .to_vec(),
    ];
    rows.extend(plan.jobs().iter().map(|job| {
        let state = if is_done(job) { "done" } else { "" };
        let (tables, entries) = (names(job.tables()).join(" "), grouped(job.entries()));
        vec![
            tables,
            entries,
            size(job.memory(threads)),
            size(job.disk()),
            state.into(),
        ]
    }));
    out.columns(&rows, 1)?;
    let tables: Vec<TableId> = plan.jobs().iter().flat_map(Job::tables).copied().collect();
    let checking = check(&tables);
    writeln!(
        out,
        "Verifying every value takes about {} of memory and {}.",
        size(checking.memory),
        HumanDuration(Duration::from_secs_f64(
            checking.cpu_seconds / threads as f64
        )),
    )?;
    let folder = generation.folder().path().display();
    let Some(memory) = todo.jobs.iter().map(|job| job.memory(threads)).max() else {
        return writeln!(out, "Everything is in {folder} already.");
    };
    let cost = plan.cost(&on_disk, args.drop_depths);
    writeln!(
        out,
        "{} to build in {folder}: about {} of disk, {} of memory and {} on {}.",
        counted(cost.tables as u64, "table", "tables"),
        size(cost.disk),
        size(memory),
        HumanDuration(Duration::from_secs_f64(cost.cpu_seconds / threads as f64)),
        counted(threads as u64, "thread", "threads"),
    )?;
    let lean = plan.cost(&on_disk, true).disk;
    if lean < cost.disk {
        writeln!(
            out,
            "With --drop-depths the disk peaks at about {}.",
            size(lean)
        )?;
    }
    let limit = args.limits.memory.unwrap_or_else(build::default_memory);
    if memory > limit {
        writeln!(
            out,
            "That is more than the memory limit, {}; see --memory.",
            size(limit)
        )?;
    }
    Ok(())
}
