//! A run of `generate` that is planned, and the checks that it fits in memory and on disk.

use std::path::Path;
use std::sync::Arc;

use super::estimate;
use super::refusal::Refusal;
use super::repair::Damage;
use super::{Cost, GenerateOptions, Inventory, Job, Plan};
use crate::solve::Kernel;
use crate::store::{Access, Folder, Part};
use crate::{Distance, Result, Rules};

/// The least memory that verifying is given.
const VERIFY_BYTES: u64 = 64 << 20;

fn largest<'a>(jobs: &[&'a Job]) -> Option<&'a Job> {
    jobs.iter().copied().max_by_key(|job| job.memory(1))
}

/// The memory that a run needs for a job, and for checking it if that is asked for.
fn needed(job: &Job, threads: usize, options: &GenerateOptions) -> u64 {
    job.memory(threads) + options.verify.map_or(0, |_| VERIFY_BYTES)
}

/// The most threads, up to `wanted`, whose needs are within the limit.
fn most_threads(wanted: usize, limit: u64, needs: &dyn Fn(usize) -> u64) -> Option<usize> {
    (1..=wanted).rfind(|&threads| needs(threads) <= limit)
}

/// A run that is planned but has written nothing yet.
pub struct Generation {
    pub(super) rules: Rules,
    pub(super) kernel: Kernel,
    pub(super) folder: Folder,
    pub(super) plan: Plan,
    pub(super) threads: Arc<rayon::ThreadPool>,
    pub(super) damage: Damage,
}

impl Generation {
    /// Plans a run. For a repair, this reads every file concerned.
    pub fn prepare(database: &Path, rules: Rules, options: &GenerateOptions) -> Result<Generation> {
        // Plain reads, so that no mapped file adds to the memory in use.
        let folder = Folder::on_disk(database, rules.rule_set(), Access::Read);
        let (kernel, limit) = (Kernel::choose()?, options.memory_limit());
        let pool = |needs: &dyn Fn(usize) -> u64| {
            let fitting = || most_threads(estimate::usual_threads(), limit, needs).unwrap_or(1);
            estimate::thread_pool(Some(options.threads.unwrap_or_else(fitting)))
        };
        let mut threads = pool(&estimate::overhead)?;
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
        let fits = |job: &Job| needed(job, threads.current_num_threads(), options) <= limit;
        if options.threads.is_none() && !plan.jobs().iter().all(fits) {
            let mut on_disk = Inventory::of(&folder)?;
            damage.hide(&folder, &mut on_disk);
            if let Some(job) = largest(&plan.todo(&on_disk).jobs) {
                threads = pool(&|threads| needed(job, threads, options))?;
            }
        }
        Ok(Generation {
            rules,
            kernel,
            folder,
            plan,
            threads: Arc::new(threads),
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

    /// The memory that the largest job still to do leaves unused.
    pub fn spare_memory(&self, options: &GenerateOptions) -> Result<u64> {
        let largest = largest(&self.plan.todo(&self.on_disk()?).jobs);
        let used = largest.map_or(0, |job| needed(job, self.threads(), options));
        Ok(options.memory_limit().saturating_sub(used))
    }

    /// Refuses jobs that do not fit in memory, and returns the memory that `--verify` may use.
    pub(super) fn check_memory(&self, jobs: &[&Job], options: &GenerateOptions) -> Result<u64> {
        let (limit, threads) = (options.memory_limit(), self.threads());
        let Some(job) = largest(jobs) else {
            return Ok(VERIFY_BYTES);
        };
        let needs = |threads| needed(job, threads, options);
        if needs(threads) <= limit {
            return Ok(limit - job.memory(threads));
        }
        Err(options.refuse(&Refusal::Memory {
            table: job.tables()[0],
            needed: needs(threads),
            limit,
            threads,
            threads_that_fit: most_threads(threads, limit, &needs),
        }))
    }

    pub(super) fn check_disk(&self, cost: Cost, options: &GenerateOptions) -> Result<()> {
        let free = estimate::free_disk(self.folder.path());
        match free.filter(|&free| free < cost.disk && !options.force) {
            None => Ok(()),
            Some(free) => Err(options.refuse(&Refusal::Disk {
                folder: self.folder.path().into(),
                needed: cost.disk,
                free,
            })),
        }
    }
}
