//! How a command fails, and the exit code that follows.

use std::io;

use crate::Error;

/// The exit code for a failure that has none of its own.
pub const FAILED: u8 = 1;
/// The exit code for bad usage or input.
pub const BAD_INPUT: u8 = 2;
/// The exit code for a missing table.
pub const MISSING: u8 = 3;
/// The exit code for a damaged or wrong table.
pub const DAMAGED: u8 = 4;

/// What a command returns.
pub type Done = Result<(), Failure>;

/// Why a command ends early, or with an exit code other than 0.
#[derive(Debug)]
pub enum Failure {
    /// An error that is still to be printed.
    Error(Error),
    /// Writing to stdout failed. A closed pipe ends the command quietly.
    Stdout(io::Error),
    /// The command has printed its own messages, and ends with this exit code.
    Exit(u8),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Error(error)
    }
}

/// The exit code of a command that ends with `error`.
pub fn exit_code(error: &Error) -> u8 {
    match error {
        Error::Input(_) => BAD_INPUT,
        Error::Missing { .. } => MISSING,
        Error::Damaged { .. } => DAMAGED,
        _ => FAILED,
    }
}

/// Ends a command that has reported its own errors with the highest exit code it met.
pub fn exit_with(code: u8) -> Done {
    if code == 0 {
        Ok(())
    } else {
        Err(Failure::Exit(code))
    }
}
