//! What a check is asked for, and what it reports.

use crate::Result;

/// Is told how many batches of how many are done, from any thread. An error stops the check.
pub type Watch<'a> = &'a (dyn Fn(u64, u64) -> Result<()> + Sync);

/// How much of a table to check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The files, but no value against its successors.
    Quick,
    /// Random positions, or as `All` if the table has no more slots than `count`.
    Sample {
        /// How many positions.
        count: u64,
        /// The same seed draws the same positions, on any machine and number of threads.
        seed: u64,
    },
    /// Every slot, and the statistics in the headers.
    All,
}

/// How values were checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Each slot by itself, with a search under bans. It needs little memory.
    #[default]
    SlotBySlot,
    /// The whole table at once.
    Streamed,
    /// By an earlier run, which was killed before its end.
    Remembered,
}

/// Which of a table's values were checked against their successors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CheckedValues {
    /// How.
    pub method: Method,
    /// How many slots.
    pub positions: u64,
    /// Whether that is every slot, and the headers' statistics were counted again.
    pub complete: bool,
    /// Whether depths were checked, which needs the `.depth` files of the successors too.
    pub depths: bool,
    /// Whether quiet distances were checked, which needs the `.quiet` file of its twin too.
    pub quiet: bool,
    /// The number of clusters, if the sample was drawn in clusters.
    pub clusters: Option<u64>,
    /// With no-return, how many of the positions give the mover a slide that starts a ban.
    pub shuttles: u64,
    /// How many of those give the other side one too.
    pub double_shuttles: u64,
}
