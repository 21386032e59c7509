//! The solver's supply: tables from disk, and those kept in memory for a later job.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::committer::Committer;
use super::{Job, ban_file, table_files};
use crate::solve::{Item, Pool, Slab, Solved, Solver, Supply};
use crate::store::{Folder, Table, missing};
use crate::{Error, Result, Rules};

/// Hands out tables and memory within a budget.
pub struct Stock<'a> {
    rules: Rules,
    folder: &'a Folder,
    solver: &'a Solver,
    pool: &'a Pool,
    stop: &'a AtomicBool,
    committer: &'a Committer,
    /// The most that the pool may have in use. Kept tables fill only what the job in hand leaves.
    budget: u64,
    kept: HashMap<Item, Arc<Slab>>,
    /// What the job in hand has yet to load, and how many jobs later each item is next read.
    awaited: Vec<Item>,
    next_use: HashMap<Item, usize>,
}

impl<'a> Stock<'a> {
    /// An empty stock.
    pub fn new(
        rules: Rules,
        folder: &'a Folder,
        solver: &'a Solver,
        pool: &'a Pool,
        stop: &'a AtomicBool,
        committer: &'a Committer,
    ) -> Self {
        Stock {
            rules,
            folder,
            solver,
            pool,
            stop,
            committer,
            budget: 0,
            kept: HashMap::new(),
            awaited: Vec::new(),
            next_use: HashMap::new(),
        }
    }

    /// Prepares for a job, given all that are still to do, in order.
    pub fn begin(&mut self, job: &Job, todo: &[&Job]) {
        let scratch = Solver::bytes_per_thread() * rayon::current_num_threads() as u64;
        let largest = todo.iter().map(|job| job.slab_bytes).max().unwrap_or(0);
        self.budget = self.budget.max(scratch + largest);
        self.awaited.clone_from(&job.inputs);
        self.next_use.clear();
        for (later, other) in todo.iter().enumerate().rev() {
            if !std::ptr::eq(job, *other) {
                self.next_use
                    .extend(other.inputs.iter().map(|&item| (item, later + 1)));
            }
        }
        let (awaited, next_use) = (&self.awaited, &self.next_use);
        self.kept
            .retain(|item, _| awaited.contains(item) || next_use.contains_key(item));
    }

    /// Keeps what a job has made, in the form that a later job reads, if one does.
    pub fn receive(&mut self, Solved { item, slab, .. }: Solved) -> Result<()> {
        let outcomes = Item::Outcomes(item.table());
        if item == Item::Table(item.table()) && self.next_use.contains_key(&outcomes) {
            let mut folded = self.blank(outcomes)?;
            self.solver.fold(item.table(), &slab, &mut folded);
            self.keep(outcomes, Arc::new(folded));
        }
        self.keep(item, Arc::new(slab));
        Ok(())
    }

    /// Keeps something, if a later job reads it, until its memory is needed.
    fn keep(&mut self, item: Item, slab: Arc<Slab>) {
        if self.next_use.contains_key(&item) {
            self.kept.insert(item, slab);
        }
    }

    fn read(&mut self, item: Item) -> Result<Slab> {
        let (mut slab, table) = (self.blank(item)?, item.table());
        if self.committer.files().iter().any(|file| file.0 == table) {
            self.committer.finish()?;
        }
        let (missing, distance) = (|| missing(self.rules, table), self.solver.distance());
        if item.is_table() {
            let opened = Table::open(self.folder, table)?.ok_or_else(missing)?;
            table_files::restore(self.solver, self.rules, &opened, &mut slab)?;
        } else if !ban_file::read(self.folder, (item, distance), &mut slab)? {
            return Err(missing());
        }
        Ok(slab)
    }
}

impl Supply for Stock<'_> {
    fn load(&mut self, item: Item) -> Result<Arc<Slab>> {
        self.awaited.retain(|&awaited| awaited != item);
        let slab = match self.kept.remove(&item) {
            Some(slab) => slab,
            None => Arc::new(self.read(item)?),
        };
        self.keep(item, slab.clone());
        Ok(slab)
    }

    fn blank(&mut self, item: Item) -> Result<Slab> {
        self.carry_on()?;
        let rules = self.rules.rule_set();
        let bytes = item.bytes(rules);
        while self.pool.bytes_in_use() + bytes > self.budget {
            let idle = self
                .kept
                .iter()
                .filter(|(_, slab)| Arc::strong_count(slab) == 1);
            let wait = |item: &Item| match self.awaited.contains(item) {
                true => Some(0),
                false => self.next_use.get(item).copied(),
            };
            match idle.map(|(&item, _)| item).max_by_key(wait) {
                Some(needed_last) => self.kept.remove(&needed_last),
                None => break,
            };
        }
        self.pool.slab(item.sizes(rules))
    }

    fn carry_on(&self) -> Result<()> {
        if self.stop.load(Relaxed) {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }
}
