//! [`Tablebase`], which answers for positions from the tables and the opening books, and searches
//! where they hold none: under bans, and across the placing phase.

mod answer;
mod bans;
mod batch;
mod compact;
mod open;
mod pages;
mod placing;
mod shelf;
mod tablebase;

pub use answer::{Answer, Coverage, Lookup, Source};
pub use open::TablebaseOptions;
pub use placing::{SearchOptions, SearchProgress};
pub use tablebase::Tablebase;
