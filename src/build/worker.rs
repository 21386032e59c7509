//! The loop that runs a plan's jobs, sharing them with any other process on the folder.
//!
//! The folder is the only state: it is listed again before every step.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;

use super::claim::{Claim, Rivals};
use super::committer::Committer;
use super::inventory::{self, FileId, Product};
use super::lock::{self, JobLock};
use super::plan::may_drop;
use super::stock::Stock;
use super::stopwatch::Stopwatch;
use super::table_files::Unnamed;
use super::{
    Cost, Event, GenerateOptions, Generation, Inventory, Job, Progress, Summary, Todo, ban_file,
    repair,
};
use crate::index::TableId;
use crate::solve::{Item, Pool, Solved, Solver, Supply};
use crate::store::{Folder, StagedFile};
use crate::{Error, Result, verify};

/// How often a job may lose an input under its hands. Each of its `.bans` files may be unusable.
const MOST_RESTARTS: u32 = 16;
/// A waiting run lists the folder less and less often, down to this many times `lock::RETRY`.
const LONGEST_PAUSE: u32 = 10;

struct Worker<'a> {
    run: &'a Generation,
    options: &'a GenerateOptions,
    solver: &'a Solver,
    stock: Stock<'a>,
    committer: &'a Committer,
    /// What the largest job so far, or to come, leaves for `--verify`.
    spare_memory: u64,
    checker: Option<verify::Checker>,
    /// Staked only when there is something to build, as a finished folder may be read-only.
    claim: Option<Claim>,
    rivals: Rivals,
    restarts: HashMap<TableId, u32>,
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
    let solver = Solver::new(folder.rules(), run.plan().distance(), run.kernel, &pool)?;
    let committer = Committer::default();
    let mut worker = Worker {
        run,
        options,
        solver: &solver,
        stock: Stock::new(run.rules, folder, &solver, &pool, stop, &committer),
        committer: &committer,
        spare_memory: u64::MAX,
        checker: None,
        claim: None,
        rivals: Rivals::default(),
        restarts: HashMap::new(),
        summary: Summary {
            folder: folder.path().into(),
            ..Summary::default()
        },
    };
    // The caller may have stopped listening.
    let built = worker.build_all(cost, |progress| drop(reports.send(progress)));
    committer.finish().and(built)?;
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
        event: None,
    }
}

impl Worker<'_> {
    /// A damaged file stops the jobs that need it. The others still run, and then it is the error.
    fn build_all(&mut self, cost: Cost, report: impl Fn(Progress)) -> Result<()> {
        let (run, folder) = (self.run, self.run.folder());
        let (mut failed, mut fault, mut waits) = (HashSet::new(), None, 0);
        loop {
            self.stock.carry_on()?;
            let on_disk = self.on_disk()?;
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
                if !self.committer.files().is_empty() {
                    self.committer.finish()?;
                    continue;
                }
                report(progress(cost, &todo, None, false));
                // Last of all, as a file may have been spoilt since this run wrote or read it.
                let check =
                    |table| repair::check_headers(folder, table, run.plan().distance(), &on_disk);
                return fault.map_or_else(|| run.plan().tables().try_for_each(check), Err);
            }
            fs::create_dir_all(folder.path()).map_err(Error::io(folder.path()))?;
            if self.claim.is_none() {
                self.claim = Some(Claim::stake(folder, run.plan())?);
            }
            let lock = |job: &Job| JobLock::try_take(folder, job.tables()[0]).transpose();
            let Some((job, lock)) = ready.find_map(|job| Some((job, lock(job)?))) else {
                self.committer.finish()?;
                report(progress(cost, &todo, None, true));
                waits = LONGEST_PAUSE.min(waits + 1);
                std::thread::sleep(lock::RETRY * waits);
                continue;
            };
            let (lock, mut step) = (lock?, progress(cost, &todo, Some(job), false));
            waits = 0;
            report(step.clone());
            let stopwatch = self.options.timed.then(Stopwatch::start);
            step.event = match self.build(job, lock) {
                Ok(true) => stopwatch.map(|stopwatch| Event::Finished(stopwatch.stop())),
                Ok(false) => None,
                Err(error @ Error::Damaged { .. }) => {
                    let message = error.to_string();
                    failed.insert(job.tables()[0]);
                    fault = fault.or(Some(error));
                    Some(Event::Stopped(message))
                }
                Err(Error::Missing { .. }) if self.may_restart(job)? => None,
                Err(error) => return Err(error),
            };
            if step.event.is_some() {
                report(step);
            }
        }
    }

    /// The files on disk, and those that are on their way there.
    fn on_disk(&self) -> Result<Inventory> {
        let (coming, mut on_disk) = (self.committer.files(), self.run.on_disk()?);
        on_disk.files.extend(coming);
        Ok(on_disk)
    }

    /// Whether to plan again after a job missed a file: one was deleted, or a `.bans` was unusable.
    fn may_restart(&mut self, job: &Job) -> Result<bool> {
        let on_disk = self.on_disk()?;
        let lacks_input = job.input_files().any(|file| !on_disk.has(file));
        let restarts = self.restarts.entry(job.tables()[0]).or_default();
        *restarts += 1;
        // If nothing is lacking, a rival may have been quick to make the file again.
        Ok(*restarts <= if lacks_input { MOST_RESTARTS } else { 2 })
    }

    /// Runs a job whose lock is held, unless another process has just finished it.
    ///
    /// Nothing gets its name before `--verify` has passed it, so a failed or interrupted check
    /// leaves nothing for a probe, a rival or the next run to trust.
    fn build(&mut self, job: &Job, lock: JobLock) -> Result<bool> {
        let (folder, on_disk) = (self.run.folder(), self.on_disk()?);
        let todo = self.run.plan().todo(&on_disk);
        if !todo.includes(job) {
            return Ok(false);
        }
        let spare_memory = self.run.check_memory(&todo.jobs, self.options)?;
        self.spare_memory = self.spare_memory.min(spare_memory);
        self.stock.begin(job, &todo.jobs);
        let made = self.solver.solve(&job.recipe, &mut self.stock)?;
        let mut files = Unnamed::default();
        for solved in &made {
            let table = solved.item.table();
            let has = |product| on_disk.has((table, product));
            let distances = Product::distances(folder.rules(), table, self.solver.distance());
            if solved.item.is_table() && !(has(Product::Wdl) && distances.is_none_or(has)) {
                files.add(self.solver, folder, solved, has(Product::Wdl))?;
            }
        }
        let tables = files.tables();
        if let Some(scope) = self.options.verify {
            self.committer.finish()?;
            files.check(folder, |preview| self.verify(preview, &tables, scope))?;
        }
        self.summary.bytes_written += files.bytes();
        let mut staged = self.stage_bans(job, &made, &todo, &on_disk)?;
        staged.extend(files.into_files());
        self.committer.begin(staged, lock)?;
        if self.options.drop_depths {
            // What a job has read may be deleted only once its own files are safe.
            self.committer.finish()?;
        }
        (self.summary.built).extend(tables.iter().map(TableId::to_string));
        made.into_iter()
            .try_for_each(|solved| self.stock.receive(solved))?;
        Ok(true)
    }

    fn verify(&mut self, folder: &Folder, tables: &[TableId], scope: verify::Scope) -> Result<()> {
        let notebook = || verify::Notebook::private(self.run.folder().path());
        let new = || verify::Checker::new(self.spare_memory, notebook(), &[]);
        let (checker, watch) = (self.checker.get_or_insert_with(new), |_, _| {
            self.stock.carry_on()
        });
        checker.lower_memory(self.spare_memory);
        let check = |&table| checker.check(folder, table, scope, &watch).map(drop);
        tables.iter().try_for_each(check)
    }

    fn stage_bans(
        &mut self,
        job: &Job,
        made: &[Solved],
        todo: &Todo,
        on_disk: &Inventory,
    ) -> Result<Vec<(FileId, StagedFile)>> {
        let (folder, mut staged) = (self.run.folder(), Vec::new());
        for file @ (table, product) in job.output_files() {
            // Sets that outlived their table may be as wrong as it was.
            if !matches!(product, Product::Bans(_))
                || on_disk.has(file) && on_disk.has((table, Product::Wdl))
            {
                continue;
            }
            if !self.options.drop_depths
                || todo.wanted.contains(&file)
                || self.wanted_by_rivals(on_disk)?.contains(&file)
            {
                let is_set = |item: Item| item.table() == table && !item.is_table();
                let sets: Vec<_> = made.iter().filter(|solved| is_set(solved.item)).collect();
                staged.push((file, ban_file::stage(folder, file, &sets)?));
            } else {
                inventory::remove(folder, file)?;
            }
        }
        Ok(staged)
    }

    fn wanted_by_rivals(&mut self, on_disk: &Inventory) -> Result<HashSet<FileId>> {
        (self.rivals).wanted(self.run.folder(), on_disk, self.claim.as_ref())
    }

    fn drop_unwanted(&mut self, todo: &Todo, on_disk: &Inventory) -> Result<()> {
        let (folder, spared) = (self.run.folder(), self.wanted_by_rivals(on_disk)?);
        let size = |file| fs::metadata(inventory::path(folder, file)).map_or(0, |file| file.len());
        let files = self.run.plan().jobs().iter().flat_map(Job::output_files);
        // Without its `.wdl`, a file belongs to a job that another process is just finishing.
        let finished =
            files.filter(|&file| on_disk.has(file) && on_disk.has((file.0, Product::Wdl)));
        finished
            .filter(|file| !todo.wanted.contains(file) && !spared.contains(file))
            .filter(|&file| may_drop(file, u64::MAX) && may_drop(file, size(file)))
            .try_for_each(|file| inventory::remove(folder, file))
    }
}
