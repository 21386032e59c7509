//! The explorer: a page in `page`, the answers that it asks for in `api`, and their way over `http`.

mod api;
mod database;
mod http;

pub use database::{Database, Defaults, MAX_OPEN, Problem, Wording};
pub use http::{Admission, Origin, serve};
