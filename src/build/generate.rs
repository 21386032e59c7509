//! Running a [`Generation`], and the watch kept over it.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::generation::Generation;
use super::refusal::with_space_needed;
use super::{GenerateOptions, Inventory, Plan, Progress, Summary, claim, lock, worker};
use crate::{Distance, Result, Rules};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);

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

impl Generation {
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
