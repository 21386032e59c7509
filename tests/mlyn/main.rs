//! The integration tests: one module for each topic.

mod records;
