//! Status codes, messages, and the guard that keeps a panic from reaching C.

use std::borrow::Cow;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlyn::{Error, ErrorKind};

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
/// From `mlyn_probe_outcome` and `mlyn_probe_outcome2` only: a no-return ban is in force, so search on.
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

/// Just what went wrong, more finely than the status says. Later versions may add kinds.
pub type MlynErrorKind = i32;
/// The status says all that is known.
pub const MLYN_KIND_OTHER: MlynErrorKind = 0;
/// `MLYN_MISSING`: a table is not there.
pub const MLYN_KIND_MISSING_TABLE: MlynErrorKind = 1;
/// `MLYN_MISSING`: a table is there, but not the quiet distances that a count needs.
pub const MLYN_KIND_MISSING_DISTANCES: MlynErrorKind = 2;
/// `MLYN_MISSING`: a search across the placing phase ran out of time, or was stopped.
pub const MLYN_KIND_UNPROVED: MlynErrorKind = 3;
/// `MLYN_DAMAGED`: a file is cut, altered or misplaced, and `mlyn generate --repair` rebuilds it.
pub const MLYN_KIND_CORRUPT: MlynErrorKind = 4;
/// `MLYN_DAMAGED`: a later release wrote the file.
pub const MLYN_KIND_TOO_NEW: MlynErrorKind = 5;
/// `MLYN_DAMAGED`: a file's checksums hold, but its values are wrong.
pub const MLYN_KIND_WRONG_VALUES: MlynErrorKind = 6;

/// `MlynError` with a kind.
#[repr(C)]
pub struct MlynError2 {
    /// The cause and the way out, in UTF-8.
    pub message: [c_char; MLYN_MESSAGE_SIZE],
    /// One of `MLYN_KIND_*`.
    pub kind: MlynErrorKind,
    /// Room for later fields.
    pub reserved: [u8; 28],
}

/// Why a call failed, before it is copied to the caller.
pub(crate) struct Failure {
    status: MlynStatus,
    kind: MlynErrorKind,
    message: Cow<'static, str>,
}

impl Failure {
    pub fn new(status: MlynStatus, message: impl Into<Cow<'static, str>>) -> Failure {
        Failure {
            status,
            kind: MLYN_KIND_OTHER,
            message: message.into(),
        }
    }

    pub fn input(message: String) -> Failure {
        Failure::new(MLYN_BAD_INPUT, message)
    }

    /// This failure, as one of the argument `name`.
    pub fn of(self, name: &str) -> Failure {
        let message = format!("{name}: {}", self.message).into();
        Failure { message, ..self }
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
        let kind = match error.kind() {
            ErrorKind::MissingTable => MLYN_KIND_MISSING_TABLE,
            ErrorKind::MissingDistances => MLYN_KIND_MISSING_DISTANCES,
            ErrorKind::Unproved => MLYN_KIND_UNPROVED,
            ErrorKind::Corrupt => MLYN_KIND_CORRUPT,
            ErrorKind::TooNew => MLYN_KIND_TOO_NEW,
            ErrorKind::WrongValues => MLYN_KIND_WRONG_VALUES,
            _ => MLYN_KIND_OTHER,
        };
        Failure {
            kind,
            ..Failure::new(status, format!("{error}{advice}"))
        }
    }
}

impl From<Failure> for MlynError {
    fn from(failure: Failure) -> MlynError {
        let message = text::to_array(&failure.message);
        MlynError { message }
    }
}

impl From<Failure> for MlynError2 {
    fn from(failure: Failure) -> MlynError2 {
        MlynError2 {
            message: text::to_array(&failure.message),
            kind: failure.kind,
            reserved: [0; _],
        }
    }
}

/// Refuses a struct whose room for later fields is in use: by a later header, or by chance.
#[inline]
pub(crate) fn zeroed<const N: usize>(name: &str, reserved: &[u8; N]) -> Result<(), Failure> {
    if *reserved == [0; N] {
        return Ok(());
    }
    Err(Failure::input(format!(
        "{name}.reserved is not zero; zero the struct before setting its fields"
    )))
}

/// The pointer argument `name`, unless it is null.
pub(crate) fn required<T>(name: &str, pointer: Option<T>) -> Result<T, Failure> {
    pointer.ok_or_else(|| Failure::input(format!("{name} is null")))
}

/// Runs the body of an exported call, and turns its failure or panic into a status and a message.
pub(crate) fn guard(
    error: Option<&mut MaybeUninit<impl From<Failure>>>,
    body: impl FnOnce() -> Result<(), Failure>,
) -> MlynStatus {
    // Outputs are written last, and a tablebase holds only caches, so a panic spoils nothing.
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return MLYN_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let cause = (panic.downcast_ref::<&str>().copied())
                .or_else(|| panic.downcast_ref::<String>().map(String::as_str))
                .unwrap_or("no cause is known");
            let message = format!("a fault in mlyn itself; please report it: {cause}");
            Failure::new(MLYN_FAILED, message)
        }
    };
    let status = failure.status;
    if let Some(error) = error {
        error.write(failure.into());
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
