//! What to tell a user whose disk takes no more.

use std::fs::File;
use std::io::{self, ErrorKind};

use super::estimate::size;
use crate::Error;

/// Adds the bytes that are `needed` to the error of a full disk or a read-only folder.
pub fn with_space_needed(error: Error, needed: impl FnOnce() -> u64) -> Error {
    let Error::Io { path, source } = error else {
        return error;
    };
    let refuses_writes = match source.kind() {
        ErrorKind::StorageFull
        | ErrorKind::QuotaExceeded
        | ErrorKind::FileTooLarge
        | ErrorKind::ReadOnlyFilesystem => true,
        // More room would not help with a file that cannot be read.
        ErrorKind::PermissionDenied => !path.is_file() || File::open(&path).is_ok(),
        _ => false,
    };
    if !refuses_writes {
        return Error::Io { path, source };
    }
    let advice = format!(
        "{source}; the rest needs about {} in a folder that can be written. Finished tables are \
         kept: make room, allow writing or choose another folder, and run this again",
        size(needed())
    );
    let source = io::Error::new(source.kind(), advice);
    Error::Io { path, source }
}
