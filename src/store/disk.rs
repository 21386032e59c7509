//! Files on disk: mapped, or read by range.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::source::SharedSource;

/// A whole game has more files than a process may keep open. Past this many, each read opens its own.
const MOST_KEPT_OPEN: usize = 128;
static KEPT_OPEN: AtomicUsize = AtomicUsize::new(0);

/// How the files of a database are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// Memory-mapped, which is a little faster. A file that is cut in place while it is mapped
    /// kills the process. This is the same as `Read` without the `mmap` feature, and under a
    /// `ulimit` on memory, which mapped files would use up.
    #[default]
    Map,
    /// By plain reads, so that a file that is cut in place gives an error.
    Read,
}

impl Access {
    /// Opens the file at `path`, if there is one.
    pub(super) fn open(self, path: &Path) -> io::Result<Option<SharedSource>> {
        let file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        #[cfg(feature = "mmap")]
        if self == Access::Map && super::map::address_space_limit().is_none() {
            let map = super::map::map(&file)?;
            return Ok(Some(Arc::new(super::source::InMemory(map))));
        }
        let size = file.metadata()?.len();
        let counted = |open: usize| (open < MOST_KEPT_OPEN).then_some(open + 1);
        let kept = KEPT_OPEN
            .fetch_update(Relaxed, Relaxed, counted)
            .ok()
            .map(|_| file);
        let path = path.into();
        Ok(Some(Arc::new(PlainFile { path, size, kept })))
    }
}

struct PlainFile {
    path: PathBuf,
    size: u64,
    kept: Option<File>,
}

impl super::source::ByteSource for PlainFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        match &self.kept {
            Some(file) if cfg!(any(unix, windows)) => read_at(file, &mut bytes, range.start)?,
            _ => read_at(&File::open(&self.path)?, &mut bytes, range.start)?,
        }
        Ok(bytes.into())
    }
}

impl Drop for PlainFile {
    fn drop(&mut self) {
        KEPT_OPEN.fetch_sub(self.kept.is_some().into(), Relaxed);
    }
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        let at = offset + done as u64;
        match std::os::windows::fs::FileExt::seek_read(file, &mut bytes[done..], at)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            read => done += read,
        }
    }
    Ok(())
}

/// This moves the file's cursor, so the file must not be shared.
#[cfg(not(any(unix, windows)))]
fn read_at(mut file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    io::Read::read_exact(&mut file, bytes)
}
