//! Studying games and positions with the tables: records, analysis, search and play.

pub mod analysis;
pub mod annotate;
pub mod drawing;
pub mod engine;
pub mod find;
pub mod play;
mod progress;
pub mod record;
pub mod search;
