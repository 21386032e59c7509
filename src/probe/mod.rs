//! [`Tablebase`], which answers for positions from the tables and the opening books.

mod answer;
mod batch;
pub mod book;
mod options;
mod pages;
mod search;
mod shelf;
mod tablebase;

pub use answer::{Answer, Coverage, Lookup, Source};
pub use options::TablebaseOptions;
pub use pages::{missing, table_of};
pub use tablebase::Tablebase;
