//! A run of `generate`: the checks before it, and the watch kept over it.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::estimate::{self, size};
use super::refusal::with_space_needed;
use super::repair::Damage;
use super::{Cost, GenerateOptions, Inventory, Job, Plan, Progress, Summary, claim, lock, worker};
use crate::solve::Kernel;
use crate::store::{Access, Folder, Part};
use crate::{Distance, Error, Result, Rules};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// The least memory that `--verify` is given.
const VERIFY_BYTES: u64 = 64 << 20;

/// Builds the selected tables and those they need in `database`, skipping what is there.
///
/// It checks memory and disk before it starts. If it is stopped, only whole tables are left and
/// the same call resumes. Several processes may work on one folder at once.
///
/// ```
/// use mlyn::{GenerateOptions, Rules};
/// let database = tempfile::tempdir()?;
/// let summary = mlyn::generate(&database, Rules::NINE, &GenerateOptions::new().up_to(3))?;
/// assert_eq!(summary.built(), ["3-3-0-0"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn generate(
    database: impl AsRef<Path>,
    rules: Rules,
    options: &GenerateOptions,
) -> Result<Summary> {
    Generation::prepare(database.as_ref(), rules, options)?.run(options)
}

/// A run that is planned but has written nothing yet.
pub struct Generation {
    pub(super) rules: Rules,
    pub(super) kernel: Kernel,
    folder: Folder,
    plan: Plan,
    threads: Arc<rayon::ThreadPool>,
    damage: Damage,
}

impl Generation {
    /// Plans a run. For a repair, this reads every file concerned.
    pub fn prepare(database: &Path, rules: Rules, options: &GenerateOptions) -> Result<Generation> {
        // Plain reads, so that no mapped file adds to the memory in use.
        let folder = Folder::on_disk(database, rules.rule_set(), Access::Read);
        let (kernel, threads) = (
            Kernel::choose()?,
            Arc::new(estimate::thread_pool(options.threads)?),
        );
        let mut distance = options.distance_for(rules)?;
        let (plan, damage) = if options.repair && options.selects_nothing() {
            let damage = threads.install(|| Damage::find(&folder, folder.tables(Part::Wdl)?))?;
            if !damage.concerns(Distance::End) && !folder.tables(Part::Quiet)?.is_empty() {
                distance = Distance::Capture;
            }
            (
                Plan::for_files(rules.rule_set(), distance, damage.files(distance).collect()),
                damage,
            )
        } else {
            let mut plan = Plan::new(rules.rule_set(), distance, &options.goals(rules)?);
            let suspects = plan.tables().filter(|_| options.repair);
            let damage = threads.install(|| Damage::find(&folder, suspects))?;
            plan.goals.extend(damage.files(distance));
            (plan, damage)
        };
        Ok(Generation {
            rules,
            kernel,
            folder,
            plan,
            threads,
            damage,
        })
    }

    /// The folder that it writes to.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// The jobs, done or not.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The threads that it runs on.
    pub fn threads(&self) -> usize {
        self.threads.current_num_threads()
    }

    /// The name of the vector kernel that it uses.
    pub fn kernel(&self) -> &'static str {
        self.kernel.name()
    }

    /// The files on disk now, without those that await repair.
    pub fn on_disk(&self) -> Result<Inventory> {
        let mut on_disk = Inventory::of(&self.folder)?;
        self.damage.hide(&self.folder, &mut on_disk);
        Ok(on_disk)
    }

    /// Refuses jobs that do not fit in memory, and returns the memory that `--verify` may use.
    pub(super) fn check_memory(&self, jobs: &[&Job], options: &GenerateOptions) -> Result<u64> {
        let limit = options
            .memory
            .unwrap_or_else(super::machine::default_memory);
        let Some(largest) = jobs.iter().max_by_key(|job| job.memory(self.threads())) else {
            return Ok(VERIFY_BYTES);
        };
        let solving = largest.memory(self.threads());
        let needed = solving + options.verify.map_or(0, |_| VERIFY_BYTES);
        if needed > limit {
            return Err(Error::Limit(format!(
                "table {} needs {} of memory ({needed} bytes), but the limit is {}; raise --memory, \
                 or select smaller tables",
                largest.tables()[0],
                size(needed),
                size(limit),
            )));
        }
        Ok(limit - solving)
    }

    fn check_disk(&self, cost: Cost, options: &GenerateOptions) -> Result<()> {
        let free = estimate::free_disk(self.folder.path());
        match free.filter(|&free| free < cost.disk && !options.force) {
            None => Ok(()),
            Some(free) => Err(Error::Limit(format!(
                "{}: the tables need about {} of disk, but {} is free; make room, give another \
                 --db, try --drop-depths, or start anyway with --force",
                self.folder.path().display(),
                size(cost.disk),
                size(free),
            ))),
        }
    }

    /// Checks memory and disk, then builds what is lacking.
    pub fn run(&self, options: &GenerateOptions) -> Result<Summary> {
        let mut summary = self.run_plan(options)?;
        let is_left = |&kind: &Distance| kind != self.plan.distance() && self.damage.concerns(kind);
        for kind in Distance::ALL.into_iter().filter(is_left) {
            let repair = Generation {
                folder: self.folder.clone(),
                plan: Plan::for_files(
                    self.rules.rule_set(),
                    kind,
                    self.damage.files(kind).collect(),
                ),
                threads: self.threads.clone(),
                damage: self.damage.clone(),
                ..*self
            };
            let more = repair.run_plan(options)?;
            summary.built.extend(more.built);
            summary.bytes_written += more.bytes_written;
        }
        Ok(summary)
    }

    fn remove_leftovers(&self, on_disk: &Inventory) {
        claim::remove_leftovers(&self.folder, on_disk);
        lock::remove_leftovers(&self.folder, on_disk);
    }

    fn run_plan(&self, options: &GenerateOptions) -> Result<Summary> {
        let on_disk = self.on_disk()?;
        self.remove_leftovers(&on_disk);
        let cost = self.plan.cost(&on_disk, options.drop_depths);
        self.check_memory(&self.plan.todo(&on_disk).jobs, options)?;
        self.check_disk(cost, options)?;
        let (stop, (sender, reports)) = (AtomicBool::new(false), mpsc::channel());
        let done = std::thread::scope(|scope| {
            let work = || {
                self.threads
                    .install(|| worker::work(self, options, cost, &stop, sender))
            };
            let worker = scope.spawn(work);
            let mut progress = Progress {
                total: cost.tables,
                ..Progress::default()
            };
            loop {
                match reports.recv_timeout(WATCH_INTERVAL) {
                    Ok(report) => progress = report,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                let watcher = options.watcher.as_ref().filter(|_| !stop.load(Relaxed));
                if watcher.is_some_and(|watcher| watcher(&progress).is_break()) {
                    stop.store(true, Relaxed);
                }
                progress.event = None;
            }
            worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        // A rival may have been killed in the meantime.
        let on_disk = self.on_disk().unwrap_or_default();
        self.remove_leftovers(&on_disk);
        let left = || self.plan.cost(&on_disk, options.drop_depths).disk;
        done.map_err(|error| with_space_needed(error, left))
    }
}
