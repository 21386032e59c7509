//! One table, or a pair that is solved together: what it reads, makes and takes.

use super::estimate;
use super::inventory::{FileId, Product};
use crate::Distance;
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
    /// What the indexes of its whole plan take.
    pub(super) index_bytes: u64,
    /// The files that it makes, and their expected sizes.
    pub(super) outputs: Vec<(FileId, u64)>,
    input_files: Vec<FileId>,
    cpu_seconds: f64,
}

/// The files that the solver reads an item from.
fn files_to_read(item: Item, distance: Distance) -> impl Iterator<Item = FileId> {
    let products = match item {
        Item::Table(_) => vec![Product::Wdl, Product::DEPTH],
        Item::Outcomes(_) => vec![Product::Wdl],
        _ => vec![Product::Bans(distance)],
    };
    products
        .into_iter()
        .map(move |product| (item.table(), product))
}

impl Job {
    pub(super) fn new(
        rules: RuleSet,
        distance: Distance,
        recipe: Recipe,
        bytes: impl FnMut(Item) -> u64,
    ) -> Job {
        let file_bytes = |file| estimate::file_bytes(rules, file);
        let files = recipe.tables.iter().flat_map(|&table| {
            let bans = Item::ban_sets(rules, table).map(|_| Product::Bans(distance));
            let products = [
                Some(Product::Wdl),
                Product::distances(rules, table, distance),
                bans,
            ];
            products
                .into_iter()
                .flatten()
                .map(move |product| (table, product))
        });
        let inputs = recipe.inputs(distance);
        let seconds =
            (recipe.tables.iter()).map(|&table| estimate::cpu_seconds(rules, table, distance));
        Job {
            slab_bytes: recipe.peak_bytes(distance, bytes),
            index_bytes: 0,
            outputs: files.map(|file| (file, file_bytes(file))).collect(),
            input_files: (inputs.iter())
                .flat_map(|&item| files_to_read(item, distance))
                .collect(),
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
        self.slab_bytes + self.index_bytes + estimate::overhead(threads)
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
        self.input_files.iter().copied()
    }

    pub(super) fn output_files(&self) -> impl Iterator<Item = FileId> {
        self.outputs.iter().map(|&(file, _)| file)
    }
}
