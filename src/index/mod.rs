//! Table names, what each table needs, and the ranking of positions under the 16 symmetries.
//!
//! A table is a set of matrices: one for each class of middle ring and each way to share the
//! other men between the outer and inner rings. docs/format.md defines the order exactly.

mod layout;
pub mod ring;
mod stats;
pub mod symmetry;
mod table_id;

pub use layout::{Cell, Layout, MOST_MEN, Matrix, Run};
pub use stats::{Counts, Stats};
pub use table_id::TableId;
