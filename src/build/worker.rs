//! The loop that runs a plan's jobs, sharing them with any other process on the folder.
//!
//! The folder is the only state: it is listed again before every step.

use std::collections::HashSet;
use std::fs;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;

use super::inventory::{self, FileId, Product};
use super::lock::{self, JobLock};
use super::plan::may_drop;
use super::stock::Stock;
use super::stopwatch::Stopwatch;
use super::{
    Cost, GenerateOptions, Generation, Inventory, Job, Progress, Summary, Todo, ban_file, repair,
    table_files,
};
use crate::index::TableId;
use crate::solve::{Item, Pool, Solver, Supply};
use crate::{Error, Result, verify};

struct Worker<'a> {
    run: &'a Generation,
    options: &'a GenerateOptions,
    solver: &'a Solver,
    stock: Stock<'a>,
    /// What the largest job so far, or to come, leaves for `--verify`.
    spare_memory: u64,
    summary: Summary,
}

/// Builds what a run lacks, on the current rayon pool. `cost` is of all that it lacked at first.
pub fn work(
    run: &Generation,
    options: &GenerateOptions,
    cost: Cost,
    stop: &AtomicBool,
    reports: Sender<Progress>,
) -> Result<Summary> {
    let (folder, pool) = (run.folder(), Pool::default());
    let solver = Solver::new(folder.rules(), run.kernel, &pool)?;
    let mut worker = Worker {
        run,
        options,
        solver: &solver,
        stock: Stock::new(run.rules, folder, &solver, &pool, stop),
        spare_memory: u64::MAX,
        summary: Summary {
            folder: folder.path().into(),
            ..Summary::default()
        },
    };
    // The caller may have stopped listening.
    worker.build_all(cost, |progress| drop(reports.send(progress)))?;
    Ok(Summary {
        skipped: run
            .plan()
            .tables()
            .count()
            .saturating_sub(worker.summary.built.len()),
        solver_bytes: pool.peak_bytes(),
        ..worker.summary
    })
}

fn progress(cost: Cost, todo: &Todo, job: Option<&Job>, waiting: bool) -> Progress {
    let left = todo.jobs.iter().map(|job| job.tables().len()).sum();
    let seconds_left: f64 = todo.jobs.iter().map(|job| job.cpu_seconds()).sum();
    let tables = job.iter().flat_map(|job| job.tables());
    Progress {
        done: cost.tables.saturating_sub(left),
        total: cost.tables,
        fraction: (1.0 - seconds_left / cost.cpu_seconds.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0),
        tables: tables.map(TableId::to_string).collect(),
        waiting,
        finished: None,
    }
}

impl Worker<'_> {
    /// A damaged file stops the jobs that need it. The others still run, and then it is the error.
    fn build_all(&mut self, cost: Cost, report: impl Fn(Progress)) -> Result<()> {
        let (run, folder, mut failed) = (self.run, self.run.folder(), HashSet::new());
        let on_disk = run.on_disk()?;
        let check = |table| repair::check_headers(folder, table, &on_disk).err();
        let mut fault = run.plan().tables().find_map(check);
        loop {
            self.stock.carry_on()?;
            let on_disk = run.on_disk()?;
            let todo = run.plan().todo(&on_disk);
            if self.options.drop_depths {
                self.drop_unwanted(&todo, &on_disk)?;
            }
            let is_ready = |job: &&Job| {
                !failed.contains(&job.tables()[0])
                    && job.input_files().all(|file| on_disk.has(file))
            };
            let mut ready = todo.jobs.iter().copied().filter(is_ready).peekable();
            if ready.peek().is_none() {
                report(progress(cost, &todo, None, false));
                return fault.map_or(Ok(()), Err);
            }
            fs::create_dir_all(folder.path()).map_err(Error::io(folder.path()))?;
            let lock = |job: &Job| JobLock::try_take(folder, job.tables()[0]).transpose();
            let Some((job, lock)) = ready.find_map(|job| Some((job, lock(job)?))) else {
                report(progress(cost, &todo, None, true));
                std::thread::sleep(lock::RETRY);
                continue;
            };
            let _lock = lock?;
            let (mut step, stopwatch) =
                (progress(cost, &todo, Some(job), false), Stopwatch::start());
            report(step.clone());
            match self.build(job) {
                Ok(false) => {}
                Ok(true) => {
                    step.finished = Some(stopwatch.stop(step.tables.clone()));
                    report(step);
                }
                Err(error @ Error::Damaged { .. }) => {
                    failed.insert(job.tables()[0]);
                    fault = fault.or(Some(error));
                }
                // Another process dropped an input, or a `.bans` file was unusable: plan again.
                Err(Error::Missing { .. }) if self.lacks_input(job)? => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn lacks_input(&self, job: &Job) -> Result<bool> {
        let on_disk = self.run.on_disk()?;
        Ok(job.input_files().any(|file| !on_disk.has(file)))
    }

    /// Runs a job whose lock is held, unless another process has just finished it.
    fn build(&mut self, job: &Job) -> Result<bool> {
        let (folder, on_disk) = (self.run.folder(), self.run.on_disk()?);
        let todo = self.run.plan().todo(&on_disk);
        if !todo.includes(job) {
            return Ok(false);
        }
        let spare_memory = self.run.check_memory(&todo.jobs, self.options)?;
        self.spare_memory = self.spare_memory.min(spare_memory);
        self.stock.begin(job, &todo.jobs);
        let made = self.solver.solve(&job.recipe, &mut self.stock)?;
        for file @ (table, product) in job.output_files().filter(|&file| !on_disk.has(file)) {
            if product == Product::Bans
                && (!self.options.drop_depths || todo.wanted.contains(&file))
            {
                let is_set = |item: Item| item.table() == table && item != Item::Table(table);
                let sets: Vec<_> = made.iter().filter(|(item, _)| is_set(*item)).collect();
                ban_file::write(folder, table, &sets)?;
            }
        }
        let mut written = Vec::new();
        for (item, slab) in made {
            let (table, has) = (item.table(), |product| on_disk.has((item.table(), product)));
            if item == Item::Table(table) && !(has(Product::Wdl) && has(Product::Depth)) {
                table_files::write(self.solver, folder, table, &slab, has(Product::Wdl))?;
                let products = [Product::Wdl, Product::Depth]
                    .into_iter()
                    .skip(has(Product::Wdl).into());
                self.summary.bytes_written += products.map(|p| self.size((table, p))).sum::<u64>();
                written.push(table);
            }
            self.stock.keep(item, Arc::new(slab));
        }
        self.verify(&written)?;
        self.summary
            .built
            .extend(written.iter().map(TableId::to_string));
        Ok(true)
    }

    fn size(&self, file: FileId) -> u64 {
        fs::metadata(inventory::path(self.run.folder(), file)).map_or(0, |file| file.len())
    }

    /// Checks new tables against their successors. If that fails they are removed again, so that
    /// no probe reads them and no later run builds on them.
    fn verify(&self, tables: &[TableId]) -> Result<()> {
        let Some(scope) = self.options.verify else {
            return Ok(());
        };
        let (folder, watch) = (self.run.folder(), |_, _| self.stock.carry_on());
        let check = |&table| verify::check_values(folder, table, scope, self.spare_memory, &watch);
        let checked = tables.iter().try_for_each(|table| check(table).map(drop));
        if let Err(Error::Damaged { .. }) = checked {
            for &table in tables {
                Product::ALL
                    .iter()
                    .try_for_each(|&p| inventory::remove(folder, (table, p)))?;
            }
        }
        checked
    }

    fn drop_unwanted(&self, todo: &Todo, on_disk: &Inventory) -> Result<()> {
        let files = self.run.plan().jobs().iter().flat_map(Job::output_files);
        // Without its `.wdl`, a file belongs to a job that another process is just finishing.
        let finished =
            files.filter(|&file| on_disk.has(file) && on_disk.has((file.0, Product::Wdl)));
        finished
            .filter(|&file| !todo.wanted.contains(&file) && may_drop(file, u64::MAX))
            .filter(|&file| may_drop(file, self.size(file)))
            .try_for_each(|file| inventory::remove(self.run.folder(), file))
    }
}
