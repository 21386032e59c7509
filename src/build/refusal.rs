//! What to tell a user whose memory or disk takes no more.

use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use super::estimate::size;
use crate::Error;
use crate::index::TableId;

/// Why a run is not started. It prints as the cause; each front end words the way out.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// The largest job does not fit in memory.
    Memory {
        /// Its first table.
        table: TableId,
        /// The bytes that it needs on `threads`.
        needed: u64,
        /// The bytes that the run may use.
        limit: u64,
        /// The threads of the run.
        threads: usize,
        /// The most threads that it would fit with, if any.
        threads_that_fit: Option<usize>,
    },
    /// The tables do not fit on the disk.
    Disk {
        /// Where they would go.
        folder: PathBuf,
        /// About how many bytes they take.
        needed: u64,
        /// The bytes that are free there.
        free: u64,
    },
}

impl Refusal {
    /// The way out for a caller of the library, which has no command line.
    pub(super) fn way_out(&self) -> String {
        match self {
            Refusal::Memory {
                threads_that_fit: Some(threads),
                ..
            } => {
                format!("limit the threads to {threads}, or allow more memory")
            }
            Refusal::Memory { .. } => "allow more memory, or select smaller tables".into(),
            Refusal::Disk { .. } => {
                "make room, choose another folder, drop the depths, or force the start".into()
            }
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Refusal::Memory {
                table,
                needed,
                limit,
                threads,
                ..
            } => write!(
                f,
                "table {table} needs {} of memory ({needed} bytes) on {threads} thread{}, but the limit is {}",
                size(needed),
                if threads == 1 { "" } else { "s" },
                size(limit),
            ),
            Refusal::Disk {
                ref folder,
                needed,
                free,
            } => write!(
                f,
                "{}: the tables need about {} of disk, but {} is free",
                folder.display(),
                size(needed),
                size(free),
            ),
        }
    }
}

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
