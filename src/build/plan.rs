//! The jobs that a selection needs, their order, and which of them are still to do.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Job;
use super::inventory::{FileId, Inventory, Product};
use crate::Distance;
use crate::game::RuleSet;
use crate::index::TableId;
use crate::solve::{Item, Recipe};

/// `--drop-depths` keeps depth files smaller than this.
const SMALL_DEPTH_BYTES: u64 = 4 << 20;

/// The jobs behind some selected tables, each after all that it needs.
#[derive(Clone, Debug)]
pub struct Plan {
    jobs: Vec<Job>,
    distance: Distance,
    /// The files that are wanted for their own sake.
    pub(super) goals: HashSet<FileId>,
}

/// What is left of a plan.
#[derive(Clone, Debug)]
pub struct Todo<'a> {
    /// The jobs, in order.
    pub jobs: Vec<&'a Job>,
    /// The files that are goals, or that those jobs read.
    pub(super) wanted: HashSet<FileId>,
}

impl Todo<'_> {
    /// Whether a job of the plan is among them.
    pub fn includes(&self, job: &Job) -> bool {
        self.jobs.iter().any(|&left| std::ptr::eq(left, job))
    }
}

/// What some jobs take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// How many tables they make.
    pub tables: usize,
    /// The most disk that their files take at once.
    pub disk: u64,
    /// The processor time.
    pub cpu_seconds: f64,
}

impl Plan {
    /// The plan for these tables with their distances, and the outcomes of all that they need.
    /// Quiet distances are wanted of those too, as no table's tell the way through the next.
    pub fn new(rules: RuleSet, distance: Distance, selected: &[TableId]) -> Plan {
        let distances =
            |&table: &TableId| Some((table, Product::distances(rules, table, distance)?));
        let outcomes = selected.iter().map(|&table| (table, Product::Wdl));
        let goals = selected.iter().filter_map(distances).chain(outcomes);
        let mut plan = Plan::for_files(rules, distance, goals.collect());
        for table in plan.jobs.iter().flat_map(Job::tables) {
            plan.goals.insert((*table, Product::Wdl));
            plan.goals
                .extend(distances(table).filter(|_| distance == Distance::Capture));
        }
        plan
    }

    /// The plan for these files alone.
    pub(super) fn for_files(rules: RuleSet, distance: Distance, goals: HashSet<FileId>) -> Plan {
        let mut known_bytes = HashMap::new();
        let mut bytes = |item: Item| {
            let key = (std::mem::discriminant(&item), item.table().layout().men());
            *known_bytes.entry(key).or_insert_with(|| item.bytes(rules))
        };
        let mut jobs = BTreeMap::new();
        let mut reached: Vec<TableId> = goals.iter().map(|&(table, _)| table).collect();
        while let Some(table) = reached.pop() {
            let recipe = Recipe::of(rules, table);
            jobs.entry(order(rules, recipe.tables[0]))
                .or_insert_with(|| {
                    let job = Job::new(rules, distance, recipe, &mut bytes);
                    reached.extend(job.needs());
                    job
                });
        }
        let tables = jobs.values().flat_map(Job::tables).copied();
        let index_bytes = super::estimate::index_bytes(rules, tables);
        jobs.values_mut()
            .for_each(|job| job.index_bytes = index_bytes);
        Plan {
            jobs: jobs.into_values().collect(),
            distance,
            goals,
        }
    }

    /// The kind of distance that it solves.
    pub fn distance(&self) -> Distance {
        self.distance
    }

    /// Every job, done or not.
    pub fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = TableId> {
        self.jobs.iter().flat_map(Job::tables).copied()
    }

    /// The jobs that must run, given what is on disk.
    pub fn todo(&self, on_disk: &Inventory) -> Todo<'_> {
        let (mut jobs, mut wanted) = (Vec::new(), self.goals.clone());
        for job in self.jobs.iter().rev() {
            if job
                .output_files()
                .any(|file| wanted.contains(&file) && !on_disk.has(file))
            {
                wanted.extend(job.input_files());
                jobs.push(job);
            }
        }
        jobs.reverse();
        Todo { jobs, wanted }
    }

    /// What the jobs that must run will take.
    pub fn cost(&self, on_disk: &Inventory, drop_depths: bool) -> Cost {
        let jobs = self.todo(on_disk).jobs;
        let mut last_reader = HashMap::new();
        for (number, job) in jobs.iter().enumerate() {
            last_reader.extend(job.input_files().map(|file| (file, number)));
        }
        let (mut cost, mut disk, mut freed_after) = (Cost::default(), 0, vec![0; jobs.len()]);
        for (number, job) in jobs.iter().enumerate() {
            for &(file, bytes) in job.outputs.iter().filter(|output| !on_disk.has(output.0)) {
                disk += bytes;
                if drop_depths && !self.goals.contains(&file) && may_drop(file, bytes) {
                    freed_after[*last_reader.get(&file).unwrap_or(&number)] += bytes;
                }
            }
            cost.tables += job.tables().len();
            cost.cpu_seconds += job.cpu_seconds();
            cost.disk = cost.disk.max(disk);
            disk -= freed_after[number];
        }
        cost
    }
}

/// Whether `--drop-depths` deletes a file of this size once it is no longer wanted.
pub(super) fn may_drop((table, product): FileId, bytes: u64) -> bool {
    matches!(product, Product::Bans(_))
        || product == Product::DEPTH && table.has_hands() && bytes >= SMALL_DEPTH_BYTES
}

/// Sorts each job after those it needs. Neighbours among the placing tables share an input, which
/// is then decoded once.
fn order(rules: RuleSet, table: TableId) -> (u8, bool, u8, u8, u8) {
    let moves = table.after_moving(rules).is_some() || table.is_full();
    let hands = table.mover_hand + table.other_hand;
    (hands, moves, table.mover_hand, table.mover, table.other)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rules;

    #[test]
    fn every_job_comes_after_what_it_needs() {
        let handicap = TableId::new(0, 0, 4, 7).map(|start| (Rules::NINE, start));
        let starts = Rules::variants().filter_map(|(_, rules)| Some((rules, TableId::start(7)?)));
        let games = starts.chain(handicap);
        for ((rules, start), distance) in
            games.flat_map(|game| Distance::ALL.map(|kind| (game, kind)))
        {
            let mut made = HashSet::new();
            for job in Plan::new(rules.rule_set(), distance, &[start]).jobs() {
                assert!(
                    job.input_files().all(|file| made.contains(&file)),
                    "{job:?}"
                );
                assert!(job.output_files().all(|file| made.insert(file)), "{job:?}");
            }
            assert!(made.contains(&(start, Product::Wdl)));
        }
    }
}
