//! The solver: it fills tables in memory, and knows nothing of files.
//!
//! docs/method.md explains it. `stages` gives the order of the work, `moves` what each stage
//! offers to the kernel, and `simd` the kernel itself.

mod bans;
mod captures;
mod code;
mod cycle;
mod far;
mod follow;
mod grid;
mod groups;
mod item;
mod moves;
mod pages;
mod pass;
mod recipe;
mod rings;
mod simd;
mod slab;
mod solver;
mod stages;
mod statistics;

pub use item::Item;
pub use pages::PageWriter;
pub use recipe::Recipe;
pub use simd::Kernel;
pub use slab::{Pool, Slab};
pub use solver::{Solver, Supply};
pub use stages::Solved;
pub use statistics::PageCounts;
