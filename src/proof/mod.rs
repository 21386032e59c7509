//! Proofs: a winning strategy, in a file that `check-proof` replays without tables.

mod cost;
mod cover;
mod distance;
mod guide;
mod key;
mod key_heap;
mod oracle;
mod walk;
mod winner;
mod writer;

pub use key::{Key, Keys, Stage};
pub use walk::{Milestone, Proof, Tables, prove};
pub use winner::winner_of;
pub use writer::{MAGIC, Writer, sealed};
