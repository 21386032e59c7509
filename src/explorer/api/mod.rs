//! From a request's path, parameters and body to JSON. Nothing here knows how they travel.
//!
//! page/types.js describes the objects.

mod backend;
mod branches;
mod call;
mod judge;
mod line;
mod parts;
mod paste;
mod routes;
mod tables;
mod view;

pub use backend::{Backend, Problem};
#[cfg(feature = "cli")]
pub use call::MAX_BODY_BYTES;
pub use routes::Route;
pub use tables::{Pace, Reporter, Tables};
