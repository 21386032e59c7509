//! Writing table files so that a reader only ever sees whole ones.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;
use zerocopy::IntoBytes;
use zstd::zstd_safe::{CParameter, ParamSwitch};

use super::header::{HEADER_BYTES, Header, IndexEntry};
use super::page::page_count;
use crate::index::TableId;
use crate::{Error, Result};

/// How hard to compress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    /// About as fast as solving.
    Quick,
    /// Quicker still, for bytes of few values, where short matches cost much and save little.
    Skim,
    /// As small as zstd goes.
    Smallest,
}

/// Compresses pages, one zstd frame each.
pub struct Compressor(zstd::bulk::Compressor<'static>);

impl Compressor {
    /// A compressor for one thread.
    pub fn new(compression: Compression) -> Result<Compressor> {
        let parameters: &[CParameter] = match compression {
            Compression::Quick => &[
                CParameter::CompressionLevel(-4),
                CParameter::MinMatch(7),
                CParameter::LiteralCompressionMode(ParamSwitch::Enable),
            ],
            Compression::Skim => &[
                CParameter::CompressionLevel(-40),
                CParameter::MinMatch(7),
                CParameter::LiteralCompressionMode(ParamSwitch::Enable),
            ],
            Compression::Smallest => &[CParameter::CompressionLevel(19)],
        };
        let mut compressor = zstd::bulk::Compressor::default();
        for &parameter in parameters {
            compressor.set_parameter(parameter).map_err(zstd_failed)?;
        }
        Ok(Compressor(compressor))
    }

    /// Lends `work` this thread's compressor, which is kept because making one costs as much as
    /// several pages. `work` must not call this again.
    pub fn with<T>(
        compression: Compression,
        work: impl FnOnce(&mut Compressor) -> Result<T>,
    ) -> Result<T> {
        thread_local! {
            static KEPT: RefCell<[Option<Compressor>; 3]> = const { RefCell::new([None, None, None]) };
        }
        KEPT.with_borrow_mut(|kept| match &mut kept[compression as usize] {
            Some(compressor) => work(compressor),
            vacant => work(vacant.insert(Compressor::new(compression)?)),
        })
    }

    /// The frame of one page.
    pub fn compress(&mut self, contents: &[u8]) -> Result<Vec<u8>> {
        let mut frame = self.0.compress(contents).map_err(zstd_failed)?;
        frame.shrink_to_fit();
        Ok(frame)
    }
}

fn zstd_failed(error: io::Error) -> Error {
    Error::Limit(format!(
        "zstd could not compress a page ({error}); free some memory"
    ))
}

/// A file under a temporary name, removed again unless it is committed.
///
/// The name is fixed, so the caller must hold the lock of the table that the file belongs to.
pub struct StagedFile {
    destination: PathBuf,
    temporary: Temporary,
    file: BufWriter<File>,
}

struct Temporary(PathBuf);

impl Drop for Temporary {
    fn drop(&mut self) {
        // Already gone after a commit; any other leftover is swept by the next run.
        let _ = fs::remove_file(&self.0);
    }
}

impl StagedFile {
    /// The end of a temporary file's name.
    pub const EXTENSION: &str = "tmp";

    /// Starts a file that will replace `destination`.
    pub fn create(destination: &Path) -> Result<StagedFile> {
        let mut name = destination.as_os_str().to_owned();
        name.push(format!(".{}", Self::EXTENSION));
        let file = File::create(&name).map_err(Error::io(destination))?;
        Ok(StagedFile {
            destination: destination.to_owned(),
            temporary: Temporary(name.into()),
            file: BufWriter::with_capacity(1 << 18, file),
        })
    }

    /// Where the bytes are until `commit`.
    pub fn temporary_path(&self) -> &Path {
        &self.temporary.0
    }

    /// Adds bytes.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.attempt(|file| file.write_all(bytes))
    }

    /// Waits until every byte is on the disk.
    pub fn sync(&mut self) -> Result<()> {
        self.attempt(|file| file.flush().and_then(|()| file.get_ref().sync_data()))
    }

    /// Syncs the file, gives it its name, and syncs that too.
    pub fn commit(mut self) -> Result<()> {
        self.sync()?;
        drop(self.file);
        fs::rename(&self.temporary.0, &self.destination)
            .and_then(|()| sync_folder_of(&self.destination))
            .map_err(Error::io(&self.destination))
    }

    fn attempt(&mut self, step: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
        step(&mut self.file).map_err(Error::io(&self.destination))
    }
}

/// Until its folder is synced, a power cut can take a file's new name away.
pub fn sync_folder_of(file: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    let folder = file.parent().filter(|folder| *folder != Path::new(""));
    match File::open(folder.unwrap_or(Path::new("."))).and_then(|folder| folder.sync_all()) {
        // Windows, some file systems, and a folder that may be written but not read, cannot.
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}

/// Writes a table file page by page.
pub struct FileWriter {
    staged: StagedFile,
    index: Vec<IndexEntry>,
    length: u64,
}

impl FileWriter {
    /// Starts one of `table`'s files, to replace `destination`.
    pub fn create(destination: &Path, table: TableId) -> Result<FileWriter> {
        let pages = page_count(table);
        let length = (HEADER_BYTES + pages * size_of::<IndexEntry>()) as u64;
        let mut staged = StagedFile::create(destination)?;
        staged.attempt(|file| file.seek(SeekFrom::Start(length)).map(drop))?;
        Ok(FileWriter {
            staged,
            index: Vec::with_capacity(pages),
            length,
        })
    }

    /// Adds the next page's frame.
    pub fn push(&mut self, frame: &[u8]) -> Result<()> {
        self.length += frame.len() as u64;
        self.index.push(IndexEntry {
            end: self.length.into(),
            checksum: xxh3_64(frame).into(),
        });
        self.staged.write(frame)
    }

    /// Completes the file, which can then be read back before it is committed.
    pub fn finish(mut self, header: Header) -> Result<StagedFile> {
        self.staged.attempt(|file| {
            file.rewind()?;
            file.write_all(&header.to_bytes(&self.index))?;
            file.write_all(self.index.as_bytes())?;
            file.flush()
        })?;
        Ok(self.staged)
    }
}
