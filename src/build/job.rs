//! One table, or a pair that is solved together: what it reads, makes and takes.

use super::estimate;
use super::inventory::{FileId, Product};
use crate::game::RuleSet;
use crate::index::TableId;
use crate::solve::{Item, Recipe};

/// One table, or a pair that is solved together.
#[derive(Clone, Debug)]
pub struct Job {
    pub(super) recipe: Recipe,
    pub(super) inputs: Vec<Item>,
    /// The most that its tables and ban sets take in memory at once.
    pub(super) slab_bytes: u64,
    /// The files that it makes, and their expected sizes.
    pub(super) outputs: Vec<(FileId, u64)>,
    /// The largest table that it maps.
    mapped_bytes: u64,
    cpu_seconds: f64,
}

fn table_files(table: TableId) -> [FileId; 2] {
    [(table, Product::Wdl), (table, Product::Depth)]
}

impl Job {
    pub(super) fn new(rules: RuleSet, recipe: Recipe, bytes: impl FnMut(Item) -> u64) -> Job {
        let file_bytes = |file| estimate::file_bytes(rules, file);
        let files = recipe.tables.iter().flat_map(|&table| {
            let bans = Item::ban_sets(rules, table).map(|_| (table, Product::Bans));
            table_files(table).into_iter().chain(bans)
        });
        let inputs = recipe.inputs();
        let mapped = |input: &Item| table_files(input.table()).map(file_bytes).iter().sum();
        let seconds = recipe
            .tables
            .iter()
            .map(|&table| estimate::cpu_seconds(rules, table));
        Job {
            slab_bytes: recipe.peak_bytes(bytes),
            outputs: files.map(|file| (file, file_bytes(file))).collect(),
            mapped_bytes: inputs.iter().map(mapped).max().unwrap_or(0),
            cpu_seconds: seconds.sum(),
            inputs,
            recipe,
        }
    }

    /// The tables that it makes.
    pub fn tables(&self) -> &[TableId] {
        &self.recipe.tables
    }

    /// The tables whose files it reads.
    pub fn needs(&self) -> Vec<TableId> {
        let mut needs: Vec<TableId> = self.inputs.iter().map(|input| input.table()).collect();
        needs.sort_unstable();
        needs.dedup();
        needs
    }

    /// The slots of its tables.
    pub fn entries(&self) -> u64 {
        self.tables()
            .iter()
            .map(|table| table.layout().slots())
            .sum()
    }

    /// The memory that a process needs to run it on this many threads.
    pub fn memory(&self, threads: usize) -> u64 {
        self.slab_bytes + self.mapped_bytes + estimate::overhead(threads)
    }

    /// The expected size of its files.
    pub fn disk(&self) -> u64 {
        self.outputs.iter().map(|&(_, bytes)| bytes).sum()
    }

    /// The expected processor time.
    pub fn cpu_seconds(&self) -> f64 {
        self.cpu_seconds
    }

    pub(super) fn input_files(&self) -> impl Iterator<Item = FileId> {
        self.inputs.iter().flat_map(|&input| {
            let products: &[Product] = match input {
                Item::Table(_) => &[Product::Wdl, Product::Depth],
                _ => &[Product::Bans],
            };
            products
                .iter()
                .map(move |&product| (input.table(), product))
        })
    }

    pub(super) fn output_files(&self) -> impl Iterator<Item = FileId> {
        self.outputs.iter().map(|&(file, _)| file)
    }
}
