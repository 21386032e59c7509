//! The games: points, lines, rules, positions, moves and notations.

pub mod board;
mod rule_set;

pub use rule_set::RuleSet;
