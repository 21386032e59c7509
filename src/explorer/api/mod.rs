//! From a request's path, parameters and body to JSON. Nothing here knows how they travel.

mod game;
mod query;
mod routes;
mod view;

pub use routes::Route;
pub use view::MAX_BODY_BYTES;
