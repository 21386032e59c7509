//! Where the bytes of files come from.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::Arc;

/// One file, read by range.
pub trait ByteSource: Send + Sync {
    /// Its length in bytes.
    fn size(&self) -> u64;

    /// Exactly the bytes of `range`, which lies within [`size`](Self::size).
    ///
    /// They are checked against checksums, so wrong bytes give an error and never a wrong value.
    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>>;
}

/// A database that is not a folder on disk: an archive, an app's assets, a web server.
///
/// It holds one folder for each rule set, such as `nine`, with files such as `5-4-0-0.wdl`.
/// A failure is passed on as [`Error::Io`](crate::Error::Io), and the read is tried again next time.
///
/// A storage that cannot wait fails with [`io::ErrorKind::WouldBlock`], fetches the bytes, and repeats
/// the call. A search keeps its proofs, and asks for the bytes of several moves before it gives up.
pub trait Storage: Send + Sync {
    /// A file, or `None` if there is no such file.
    fn open(&self, folder: &str, name: &str) -> io::Result<Option<Box<dyn ByteSource>>>;

    /// The names of the files in a folder; none if there is no such folder.
    fn list(&self, folder: &str) -> io::Result<Vec<String>>;
}

/// A file that several readers hold.
pub type SharedSource = Arc<dyn ByteSource>;

/// A file that is in memory already: a map, a vector or a static slice.
pub struct InMemory<B>(pub B);

impl<B: AsRef<[u8]> + Send + Sync> ByteSource for InMemory<B> {
    fn size(&self) -> u64 {
        self.0.as_ref().len() as u64
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        let ends = usize::try_from(range.start)
            .ok()
            .zip(usize::try_from(range.end).ok());
        let bytes = ends.and_then(|(start, end)| self.0.as_ref().get(start..end));
        Ok(bytes.ok_or(io::ErrorKind::UnexpectedEof)?.into())
    }
}

/// One file inside another.
pub(super) struct Excerpt(pub SharedSource, pub Range<u64>);

impl ByteSource for Excerpt {
    fn size(&self) -> u64 {
        self.1.end - self.1.start
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        self.0
            .read(self.1.start + range.start..self.1.start + range.end)
    }
}
