//! The games: points, lines, rules, positions, moves and notations.

pub mod board;
mod diagram;
mod fen;
mod legality;
mod moves;
mod notation;
mod point;
mod position;
mod position_text;
mod quote;
mod rule_set;
mod rules;
mod setup;
mod symmetry;
mod value;

pub use diagram::draw_board;
pub use legality::Illegal;
pub use moves::{Move, Moves};
pub use notation::Notation;
pub use point::{Point, Side};
pub use position::Position;
pub use position_text::MAX_POSITION_BYTES;
pub use quote::quote;
pub use rule_set::RuleSet;
pub use rules::Rules;
pub use symmetry::Symmetry;
pub use value::{Outcome, Value};
