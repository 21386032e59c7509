//! [`Tablebase`], which answers for positions from the tables and the opening books.

mod answer;
mod batch;
pub mod book;
#[cfg(feature = "generate")]
mod book_writer;
mod options;
mod pages;
mod search;
mod shelf;
mod tablebase;

pub use answer::{Answer, Coverage, Lookup, Source};
#[cfg(feature = "generate")]
pub use book_writer::write_book;
pub use options::TablebaseOptions;
pub use pages::{missing, table_of};
pub use tablebase::Tablebase;
