//! What a full check keeps on disk: the tables that have passed, and the exceptions under bans.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::provable::tables_read;
use crate::index::TableId;
use crate::store::{Folder, Table};
use crate::{Error, Result};

const JOURNAL: &str = "journal";
const RECORDS: &str = "records";

/// Stands for this release, a table's files and all those that its check reads.
pub fn fingerprint(folder: &Folder, table: TableId) -> Result<u128> {
    let mut hash = Xxh3::new();
    hash.update(format!("{} {table}", env!("CARGO_PKG_VERSION")).as_bytes());
    for id in tables_read(folder.rules(), table) {
        if let Some(table) = Table::open(folder, id)? {
            for file in table.files()? {
                hash.update(format!("{:?} {}", file.header(), file.size()).as_bytes());
            }
        }
    }
    Ok(hash.digest128())
}

/// Entries of two numbers each, and lists of records. A key starts with the name of a table.
pub struct Notebook {
    /// Its own folder if it outlives a kill, and otherwise where to try for a nameless file.
    place: PathBuf,
    /// Locked, with a line for each entry.
    journal: Option<File>,
    records: Option<File>,
    entries: HashMap<String, [u64; 2]>,
}

fn open(path: &Path) -> io::Result<File> {
    (File::options().read(true).append(true).create(true)).open(path)
}

impl Notebook {
    /// One that ends with the process.
    pub fn private(near: &Path) -> Notebook {
        Notebook {
            place: near.into(),
            journal: None,
            records: None,
            entries: HashMap::new(),
        }
    }

    /// The one in the folder `place`, with what a killed run left there. It fails if that cannot
    /// be written, or if another run is using it.
    pub fn resumable(place: &Path) -> io::Result<Notebook> {
        fs::create_dir_all(place)?;
        let mut journal = open(&place.join(JOURNAL))?;
        journal.try_lock().map_err(|error| match error {
            fs::TryLockError::WouldBlock => io::Error::other("another check is using it"),
            fs::TryLockError::Error(error) => error,
        })?;
        let mut bytes = Vec::new();
        journal.read_to_end(&mut bytes)?;
        // A line that a kill cut short lacks its full stop.
        let entry = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
            [key, a, b, "."] => Some((key.into(), [a.parse().ok()?, b.parse().ok()?])),
            _ => None,
        };
        Ok(Notebook {
            place: place.into(),
            records: Some(open(&place.join(RECORDS))?),
            journal: Some(journal),
            entries: String::from_utf8_lossy(&bytes)
                .lines()
                .filter_map(entry)
                .collect(),
        })
    }

    pub(super) fn get(&self, key: &str) -> Option<[u64; 2]> {
        self.entries.get(key).copied()
    }

    pub(super) fn set(&mut self, key: String, [a, b]: [u64; 2]) -> Result<()> {
        if let Some(journal) = &mut self.journal {
            let line = format!("\n{key} {a} {b} .");
            (journal.write_all(line.as_bytes())).map_err(Error::io(&self.place))?;
        }
        self.entries.insert(key, [a, b]);
        Ok(())
    }

    /// Keeps a list. Its entry has its offset and its length.
    pub(super) fn save<T: IntoBytes + Immutable>(&mut self, key: String, list: &[T]) -> Result<()> {
        let offset = match list {
            [] => 0,
            _ => self
                .append(list.as_bytes())
                .map_err(Error::io(&self.place))?,
        };
        self.set(key, [offset, list.len() as u64])
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<u64> {
        let file = match &mut self.records {
            Some(file) => file,
            none => {
                none.insert(tempfile::tempfile_in(&self.place).or_else(|_| tempfile::tempfile())?)
            }
        };
        let offset = file.seek(SeekFrom::End(0))?;
        let mut encoder = zstd::Encoder::new(file, 1)?;
        encoder.include_checksum(true)?;
        encoder.write_all(bytes)?;
        encoder.finish()?;
        Ok(offset)
    }

    /// A list that was kept. If it is damaged, as after a power cut, it is forgotten.
    pub(super) fn load<T: FromBytes + IntoBytes>(&mut self, key: &str) -> Option<Vec<T>> {
        let [offset, len] = self.get(key)?;
        let read = || {
            let mut list = T::new_vec_zeroed(len.try_into().ok()?).ok()?;
            if len > 0 {
                let mut file = self.records.as_ref()?;
                file.seek(SeekFrom::Start(offset)).ok()?;
                let mut decoder = zstd::Decoder::new(file).ok()?.single_frame();
                decoder.read_exact(list.as_mut_bytes()).ok()?;
                // The checksum is tested at the end.
                decoder.read(&mut [0]).ok().filter(|&more| more == 0)?;
            }
            Some(list)
        };
        let list = read();
        if list.is_none() {
            self.entries.remove(key);
        }
        list
    }

    /// Deletes it at the end of a run, unless it has passes of other tables than `checked`: those
    /// of a larger run that was killed.
    pub(super) fn close(self, checked: &[TableId], is_pass: impl Fn(&str) -> bool) {
        let table = |key: &str| key.split(':').next()?.parse::<TableId>().ok();
        let mut passed = self
            .entries
            .keys()
            .filter(|key| is_pass(key))
            .filter_map(|key| table(key));
        if self.journal.is_some() && passed.all(|table| checked.contains(&table)) {
            // What cannot be deleted is still true, and only spares a later run some work.
            drop(self.records);
            for name in [RECORDS, JOURNAL] {
                drop(fs::remove_file(self.place.join(name)));
            }
            drop(self.journal);
            drop(fs::remove_dir(&self.place));
        }
    }
}
