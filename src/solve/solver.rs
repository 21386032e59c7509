//! What every stage shares: the rules, the kernel, and a workspace for each thread.

use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use rayon::prelude::*;

use super::code::Scale;
use super::grid::Packing;
use super::groups::groups;
use super::item::Item;
use super::pass::{Pass, Workspace};
use super::simd::Kernel;
use super::slab::{Pool, Slab};
use crate::game::RuleSet;
use crate::index::TableId;
use crate::index::ring::RINGS;
use crate::{Distance, Result};

/// Where the solver gets its inputs and its memory.
pub trait Supply {
    /// A finished table or ban set.
    fn load(&mut self, item: Item) -> Result<Arc<Slab>>;
    /// Room for one, holding any bytes.
    fn blank(&mut self, item: Item) -> Result<Slab>;
    /// Fails if the work is to stop.
    fn carry_on(&self) -> Result<()>;
}

/// Solves tables under one rule set, on the current rayon pool.
pub struct Solver {
    pub(super) rules: RuleSet,
    pub(super) distance: Distance,
    pub(super) kernel: Kernel,
    workspaces: Vec<Mutex<Workspace>>,
}

impl Solver {
    /// A solver with scratch memory from `pool` for each thread of the current rayon pool.
    pub fn new(rules: RuleSet, distance: Distance, kernel: Kernel, pool: &Pool) -> Result<Solver> {
        let workspaces = (0..rayon::current_num_threads())
            .map(|_| Workspace::new(pool).map(Mutex::new))
            .collect::<Result<_>>()?;
        Ok(Solver {
            rules,
            distance,
            kernel,
            workspaces,
        })
    }

    /// The kind of distance that it solves.
    pub fn distance(&self) -> Distance {
        self.distance
    }

    /// A table as exits read it, and as its own are made.
    pub(super) fn beyond_exits(&self, table: TableId) -> Item {
        Item::beyond_exits(table, self.distance)
    }

    /// Keeps only the outcomes of a table's `codes`.
    pub fn fold(&self, table: TableId, codes: &Slab, folded: &mut Slab) {
        let matrices = (
            table.layout().matrices(),
            folded.pieces_mut(),
            codes.pieces(),
        );
        matrices
            .into_par_iter()
            .for_each(|(matrix, folded, codes)| {
                self.kernel.fold(folded, codes, RINGS.size(matrix.columns));
            });
    }

    /// A table with one of `meanings` for each win, draw and loss in `folded`.
    pub(super) fn unfold(
        &self,
        table: TableId,
        folded: &Slab,
        meanings: [u8; 3],
        supply: &mut dyn Supply,
    ) -> Result<Slab> {
        let mut codes = supply.blank(Item::Table(table))?;
        let matrices = (
            table.layout().matrices(),
            codes.pieces_mut(),
            folded.pieces(),
        );
        matrices
            .into_par_iter()
            .for_each(|(matrix, codes, folded)| {
                self.kernel
                    .unfold(codes, folded, RINGS.size(matrix.columns), meanings);
            });
        Ok(codes)
    }

    pub(super) fn scale(&self, table: TableId) -> Scale {
        Scale::of(self.rules, table, self.distance)
    }

    /// The scratch memory that `new` takes for each thread.
    pub fn bytes_per_thread() -> u64 {
        Workspace::bytes()
    }

    /// Runs `task` on a thread's own [`Pass`]. The task must not start parallel work itself.
    pub(super) fn with_pass<'a, T>(
        &self,
        packing: Packing,
        task: impl FnOnce(&mut Pass<'_, 'a>) -> T,
    ) -> T {
        let own = &self.workspaces[rayon::current_thread_index().unwrap_or(0)];
        let mut workspace = own.lock().unwrap_or_else(PoisonError::into_inner);
        task(&mut Pass::new(self.kernel, packing, &mut workspace))
    }

    /// Runs `task` once for the number of each matrix of an item, in parallel.
    pub(super) fn each_matrix<'a>(
        &self,
        item: Item,
        task: impl Fn(&mut Pass<'_, 'a>, usize) + Sync,
    ) {
        groups(item.table().layout())
            .iter()
            .par_bridge()
            .for_each(|group| {
                self.with_pass(item.packing(), |pass| {
                    group.iter().for_each(|&number| task(pass, number.into()))
                });
            });
    }
}

/// A table's matrices, each behind a lock of its own.
pub(super) fn locked(slab: &mut Slab) -> Vec<RwLock<&mut [u8]>> {
    slab.pieces_mut().into_iter().map(RwLock::new).collect()
}

/// Changes one locked matrix.
///
/// A writer that queued could deadlock readers that hold several matrices, so this one retries.
pub(super) fn write_to<T>(matrix: &RwLock<&mut [u8]>, change: impl FnOnce(&mut [u8]) -> T) -> T {
    loop {
        match matrix.try_write() {
            Ok(mut cells) => return change(&mut cells),
            Err(std::sync::TryLockError::Poisoned(cells)) => {
                return change(&mut cells.into_inner());
            }
            Err(std::sync::TryLockError::WouldBlock) => {
                std::thread::sleep(Duration::from_micros(20))
            }
        }
    }
}
