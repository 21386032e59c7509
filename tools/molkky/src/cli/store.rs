//! Sheets on disk.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use molkky::sheet::MAX_BYTES;
use tempfile::NamedTempFile;

/// Reads just enough to tell that a sheet is too large.
pub fn read(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    read(File::open(path)?)
}

/// The first of `molkky-1.txt`, `molkky-2.txt`, … that is free.
pub fn unused_path() -> PathBuf {
    (1u64..)
        .map(|number| PathBuf::from(format!("molkky-{number}.txt")))
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_default()
}

/// The file that a game is saved in.
pub struct Store {
    path: PathBuf,
    last_seen: Vec<u8>,
}

impl Store {
    /// Makes a new file, never replacing one.
    pub fn create(path: &Path, text: &str) -> io::Result<Self> {
        File::create_new(path)?.write_all(text.as_bytes())?;
        Ok(Self::existing(path, text.into()))
    }

    pub fn existing(path: &Path, last_seen: Vec<u8>) -> Self {
        Self {
            path: path.into(),
            last_seen,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the file in one step, so that a kill leaves a whole sheet.
    pub fn save(&mut self, text: &str) -> io::Result<()> {
        match read_file(&self.path) {
            Ok(bytes) if bytes == self.last_seen => self.replace(text)?,
            Ok(_) => return Err(io::Error::other("another program has changed it")),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Self::create(&self.path, text)?;
            }
            Err(error) => return Err(error),
        }
        self.last_seen = text.into();
        Ok(())
    }

    fn replace(&self, text: &str) -> io::Result<()> {
        // Renaming onto a symbolic link would replace the link and not the sheet.
        let target = self.path.canonicalize()?;
        let permissions = fs::metadata(&target)?.permissions();
        if permissions.readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        let mut file = NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        file.write_all(text.as_bytes())?;
        file.as_file().set_permissions(permissions)?;
        file.as_file().sync_all()?;
        file.persist(target)?;
        Ok(())
    }
}
