//! Checking every value of a table at once: one side's army is fixed, and all the armies that can
//! face it stream past. docs/verifying.md has the method.

mod arena;
mod armies;
mod bans;
mod census;
mod cost;
mod decode;
mod exceptions;
mod gather;
mod grade;
mod moves;
mod pass;
mod slides;
mod unfolded;

pub use arena::Spares;
pub use census::slots_with_shuttles;
pub use cost::{CheckCost, Footprint, ban_sources};
pub use exceptions::{Inherited, Ration};
pub use grade::{FIELDS, Measure};
pub use pass::{Findings, StreamPass};
