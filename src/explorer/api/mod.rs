//! From a request's path, parameters and body to JSON. Nothing here knows how they travel.
//!
//! page/types.js describes the objects.

mod call;
mod judge;
mod line;
mod parts;
mod paste;
mod routes;
mod view;

pub use call::{MAX_BODY_BYTES, Reporter};
pub use routes::Route;
