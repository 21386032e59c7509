//! Studying games and positions with the tables: records, analysis, search and play.

pub mod record;
