//! The one error type of the library.

use std::io;
use std::path::{Path, PathBuf};

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message names the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A position, move, rule set or option is malformed or impossible.
    #[error("{0}")]
    Input(String),
    /// The answer needs a table that is not in the database.
    #[error("table {table} of {rules} is missing{} `{command}`{}", way_out(*kind, *remedy), aside(*remedy))]
    #[non_exhaustive]
    Missing {
        /// The name of the rule set's folder.
        rules: String,
        /// The table's name, such as `5-4-0-0`.
        table: String,
        /// A command that gives the answer, without `--db`. Unless the rules have a clock or the
        /// tablebase searches, it builds depths.
        command: String,
        /// Just what is missing.
        kind: ErrorKind,
        /// What `command` builds, so that a front end can say what that takes.
        #[doc(hidden)]
        remedy: Remedy,
    },
    /// A file is damaged, cut short, foreign, too new or holds a wrong value.
    #[error("{file}: {reason}")]
    #[non_exhaustive]
    Damaged {
        /// The file's path, or the name of a byte slice.
        file: String,
        /// What is wrong with it, and what to do.
        reason: String,
        /// Just what is wrong.
        kind: ErrorKind,
    },
    /// The operating system refused to read or write.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The work needs more memory, disk or depth than there is.
    #[error("{0}")]
    Limit(String),
    /// The caller asked the work to stop.
    #[error("interrupted; finished tables are kept, and the same command resumes")]
    Interrupted,
}

/// What went wrong, finely enough for a program to choose the way out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// [`Error::Input`].
    Input,
    /// [`Error::Missing`]: a table's outcomes are not there.
    MissingTable,
    /// [`Error::Missing`]: a table is there, but not the distances that are needed.
    MissingDistances,
    /// [`Error::Missing`]: a search across the placing phase could give the value, but it
    /// ran out of time or was stopped.
    Unproved,
    /// [`Error::Damaged`]: a file is cut, altered or misplaced, and a repair would rebuild it.
    Corrupt,
    /// [`Error::Damaged`]: a later release wrote the file.
    TooNew,
    /// [`Error::Damaged`]: the file's checksums hold, but its values are wrong.
    WrongValues,
    /// [`Error::Io`].
    Io,
    /// [`Error::Limit`].
    Limit,
    /// [`Error::Interrupted`].
    Interrupted,
}

impl ErrorKind {
    /// The kind as Python and JavaScript spell it, such as `missing_table`.
    pub const fn name(self) -> &'static str {
        match self {
            ErrorKind::Input => "input",
            ErrorKind::MissingTable => "missing_table",
            ErrorKind::MissingDistances => "missing_distances",
            ErrorKind::Unproved => "unproved",
            ErrorKind::Corrupt => "corrupt",
            ErrorKind::TooNew => "too_new",
            ErrorKind::WrongValues => "wrong_values",
            ErrorKind::Io => "io",
            ErrorKind::Limit => "limit",
            ErrorKind::Interrupted => "interrupted",
        }
    }
}

/// A build, in plain numbers so that this file depends on no other.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Remedy {
    /// The code of the rules.
    pub(crate) rules: u32,
    /// The table that is wanted.
    pub(crate) table: [u8; 4],
    /// Whether its depths are wanted.
    pub(crate) depths: bool,
    /// Whether the error's own command builds depths even so, as programs that run it expect.
    pub(crate) depths_by_default: bool,
    /// Whether the endgames that it leads to will do.
    pub(crate) by_search: bool,
}

fn way_out(kind: ErrorKind, remedy: Remedy) -> &'static str {
    match kind {
        ErrorKind::Unproved => ", and no search has proved the value; allow more time, or run",
        _ if remedy.by_search => {
            "; a search gives its values from the endgames, so build those with"
        }
        _ => "; build it with",
    }
}

fn aside(remedy: Remedy) -> &'static str {
    match remedy.depths_by_default {
        true => ", or faster and smaller with `--distance capture`",
        false => "",
    }
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Error::Input(_) => ErrorKind::Input,
            Error::Missing { kind, .. } | Error::Damaged { kind, .. } => *kind,
            Error::Io { .. } => ErrorKind::Io,
            Error::Limit(_) => ErrorKind::Limit,
            Error::Interrupted => ErrorKind::Interrupted,
        }
    }

    /// Whether bytes are still on their way. Work then goes on, to ask for the others that it needs.
    pub(crate) fn would_block(&self) -> bool {
        matches!(self, Error::Io { source, .. } if source.kind() == io::ErrorKind::WouldBlock)
    }

    /// An [`Error::Damaged`].
    pub(crate) fn damaged(
        kind: ErrorKind,
        file: impl Into<String>,
        reason: impl Into<String>,
    ) -> Error {
        let (file, reason) = (file.into(), reason.into());
        Error::Damaged { file, reason, kind }
    }

    /// For `map_err`: attaches the path to a system error.
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::Io {
            path: path.to_owned(),
            source,
        }
    }
}
