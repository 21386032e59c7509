//! Studying games and positions with the tables.

pub mod analysis;
pub mod annotate;
pub mod draw_rules;
#[cfg(any(feature = "cli", feature = "study"))]
pub mod find;
pub mod report;
pub mod table_stats;
pub mod usual_limits;
