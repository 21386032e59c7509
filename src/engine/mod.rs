//! Sanmill's dialect of UCI, as a state machine that neither reads nor prints.

mod actions;
mod answer;
mod client;
mod game_so_far;
mod go;
mod ladder;
mod option_table;
mod options;
mod rejection;
mod request;
mod resources;
mod scores;
mod session;
mod state;
mod thinking;

pub use client::Client;
pub use go::Go;
pub use request::{MAX_LINE_BYTES, Request};
pub use resources::{EngineResources, MOST_TABLEBASES};
pub use session::Engine;
