//! The rules of Mölkky.
