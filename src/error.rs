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
    #[error("table {table} of {rules} is missing; build it with `{command}`")]
    #[non_exhaustive]
    Missing {
        /// The name of the rule set's folder.
        rules: String,
        /// The table's name, such as `5-4-0-0`.
        table: String,
        /// The command that builds it, without `--db`.
        command: String,
    },
    /// A file is damaged, cut short, foreign, too new or holds a wrong value.
    #[error("{file}: {reason}")]
    #[non_exhaustive]
    Damaged {
        /// The file's path, or the name of a byte slice.
        file: String,
        /// What is wrong with it, and what to do.
        reason: String,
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

impl Error {
    /// For `map_err`: attaches the path to a system error.
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::Io {
            path: path.to_owned(),
            source,
        }
    }
}
