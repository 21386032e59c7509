//! The integration tests: one binary, with a module for each topic.

mod common;
mod records;
mod serve;
mod verify;
