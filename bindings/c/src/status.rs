//! Status codes, messages, and the guard that keeps a panic from reaching C.

use std::borrow::Cow;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlyn::Error;

use crate::text;

/// What a call returns. Later versions may add codes.
pub type MlynStatus = i32;
/// The call succeeded.
pub const MLYN_OK: MlynStatus = 0;
/// The operating system refused to read a file.
pub const MLYN_IO: MlynStatus = 1;
/// An argument is null, malformed or impossible.
pub const MLYN_BAD_INPUT: MlynStatus = 2;
/// The answer needs a table that is not in the database.
pub const MLYN_MISSING: MlynStatus = 3;
/// A file is damaged, cut short, foreign, too new or holds a wrong value.
pub const MLYN_DAMAGED: MlynStatus = 4;
/// From `mlyn_probe_outcome` only: a no-return ban is in force, so search on.
pub const MLYN_NEEDS_SEARCH: MlynStatus = 5;
/// Any other failure, such as a fault in the library itself.
pub const MLYN_FAILED: MlynStatus = 6;

/// The size of a message, with its NUL.
pub const MLYN_MESSAGE_SIZE: usize = 1024;

/// Why a call failed. It is the caller's, so each thread has its own.
#[repr(C)]
pub struct MlynError {
    /// The cause and the way out, in UTF-8.
    pub message: [c_char; MLYN_MESSAGE_SIZE],
}

/// A status and its message.
pub(crate) struct Failure(pub MlynStatus, pub Cow<'static, str>);

impl Failure {
    pub fn input(message: String) -> Failure {
        Failure(MLYN_BAD_INPUT, message.into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let (status, advice) = match error {
            Error::Input(_) => (MLYN_BAD_INPUT, ""),
            Error::Missing { .. } => (MLYN_MISSING, ", adding --db and the database's folder"),
            Error::Damaged { .. } => (MLYN_DAMAGED, ""),
            Error::Io { .. } => (MLYN_IO, ""),
            _ => (MLYN_FAILED, ""),
        };
        Failure(status, format!("{error}{advice}").into())
    }
}

/// The pointer argument `name`, unless it is null.
pub(crate) fn required<T>(name: &str, pointer: Option<T>) -> Result<T, Failure> {
    pointer.ok_or_else(|| Failure::input(format!("{name} is null")))
}

/// Runs the body of an exported call, and turns its failure or panic into a status and a message.
pub(crate) fn guard(
    error: Option<&mut MaybeUninit<MlynError>>,
    body: impl FnOnce() -> Result<(), Failure>,
) -> MlynStatus {
    // Outputs are written last, and a tablebase holds only caches, so a panic spoils nothing.
    let Failure(status, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return MLYN_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let cause = (panic.downcast_ref::<&str>().copied())
                .or_else(|| panic.downcast_ref::<String>().map(String::as_str))
                .unwrap_or("no cause is known");
            let message = format!("a fault in mlyn itself; please report it: {cause}");
            Failure(MLYN_FAILED, message.into())
        }
    };
    if let Some(error) = error {
        let message = text::to_array(&message);
        error.write(MlynError { message });
    }
    status
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guarded(body: impl FnOnce() -> Result<(), Failure>) -> (MlynStatus, String) {
        let message = [1; MLYN_MESSAGE_SIZE];
        let mut error = MaybeUninit::new(MlynError { message });
        let status = guard(Some(&mut error), body);
        // SAFETY: it was made with a value.
        let bytes = (unsafe { error.assume_init() }.message).map(|c| c.to_ne_bytes()[0]);
        let message = std::ffi::CStr::from_bytes_until_nul(&bytes).unwrap();
        (status, message.to_str().unwrap().to_owned())
    }

    #[test]
    fn a_panic_becomes_a_status() {
        let (status, message) = guarded(|| panic!("a plain cause"));
        assert_eq!(status, MLYN_FAILED);
        assert!(message.ends_with("report it: a plain cause"), "{message}");
        let (_, message) = guarded(|| panic!("status {status}"));
        assert!(message.ends_with("report it: status 6"), "{message}");
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        let cut = guarded(|| Err(Failure::input("ж".repeat(MLYN_MESSAGE_SIZE))));
        assert_eq!(cut, (MLYN_BAD_INPUT, "ж".repeat(511)));
    }
}
