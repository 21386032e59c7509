//! The database, as the host reads it.

use std::borrow::Cow;
use std::io;
use std::ops::Range;

use mlyn::{ByteSource, Storage};
use serde_json::json;

use crate::host::{ask, ask_for};

pub struct HostStorage;

struct HostFile {
    path: String,
    size: u64,
}

impl Storage for HostStorage {
    fn open(&self, folder: &str, name: &str) -> io::Result<Option<Box<dyn ByteSource>>> {
        let path = format!("{folder}/{name}");
        let size: Option<u64> = ask_for(json!(["size", path]))?;
        Ok(size.map(|size| Box::new(HostFile { path, size }) as _))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        ask_for(json!(["list", folder]))
    }
}

impl ByteSource for HostFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        Ok(ask(json!(["read", self.path, range.start, range.end]))?.into())
    }
}
