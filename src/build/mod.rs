//! Making a database: what to build and in which order, the files, and the locks around them.

mod advice;
mod ban_file;
mod book_writer;
mod claim;
mod committer;
mod compact;
mod estimate;
mod generate;
mod generation;
mod inventory;
mod job;
mod lock;
mod machine;
mod options;
mod pack;
mod plan;
mod progress;
mod refusal;
mod repair;
mod stock;
mod stopwatch;
mod table_files;
mod worker;

pub use advice::Advice;
pub use book_writer::write_book;
pub use compact::{CompactContents, check_compact_values, compact_table, write_listing};
pub use estimate::{size, thread_pool};
pub use generate::generate;
pub use generation::Generation;
pub use inventory::Inventory;
pub use job::Job;
pub use machine::{allocatable_memory, default_memory};
pub use options::GenerateOptions;
pub use pack::{Packed, pack_table};
pub use plan::{Cost, Plan, Todo};
pub use progress::{Event, Progress, Summary};
pub use refusal::{Refusal, with_space_needed};
pub use stopwatch::Timing;

/// The names of the kernels that this processor runs, fastest first.
pub fn kernel_names() -> Vec<&'static str> {
    let kernels = crate::solve::Kernel::available().into_iter();
    kernels.map(|kernel| kernel.name()).collect()
}
