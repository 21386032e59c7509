//! The explorer: a page in `page`, the answers that it asks for in `api`, and their way over `http`
//! or, with no server, through `embedded`.

mod api;
#[cfg(feature = "cli")]
mod database;
mod embedded;
#[cfg(feature = "cli")]
mod http;

pub use embedded::Explorer;
#[cfg(feature = "cli")]
pub use {
    api::Problem,
    database::{Database, Defaults, MAX_OPEN, Wording},
    http::{Admission, Origin, serve},
};
