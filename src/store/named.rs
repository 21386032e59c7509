//! A source of bytes whose failures name it.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::source::{InMemory, SharedSource};
use crate::{Error, ErrorKind, Result};

/// The bytes of a file, and what errors call it.
#[derive(Clone)]
pub struct NamedSource {
    /// The path, or a name given to bytes in memory.
    pub name: String,
    /// The bytes.
    pub source: SharedSource,
}

impl NamedSource {
    /// Bytes that are in memory.
    pub fn in_memory(
        name: impl Into<String>,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Self {
        NamedSource {
            name: name.into(),
            source: Arc::new(InMemory(bytes)),
        }
    }

    /// The length that it had when it was opened.
    pub fn size(&self) -> u64 {
        self.source.size()
    }

    /// The bytes of a range; `None` if the file ends before the range does.
    pub(super) fn read(&self, range: Range<u64>) -> Result<Option<Cow<'_, [u8]>>> {
        if range.start > range.end || range.end > self.size() {
            return Ok(None);
        }
        let length = range.end - range.start;
        match self.source.read(range) {
            Ok(bytes) => Ok((bytes.len() as u64 == length).then_some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
            Err(error) => Err(Error::io(self.name.as_ref())(error)),
        }
    }

    /// Its first bytes, or all of them if it has no more.
    pub(super) fn start(&self, bytes: usize) -> Result<Cow<'_, [u8]>> {
        Ok(self
            .read(0..self.size().min(bytes as u64))?
            .unwrap_or_default())
    }

    /// An error that names this file.
    pub(super) fn error(&self, kind: ErrorKind, reason: impl Into<String>) -> Error {
        Error::damaged(kind, &self.name, reason)
    }
}
