//! Memory-mapping of files.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;

use memmap2::Mmap;

/// Maps a whole file for reading.
pub fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the map is sound while nobody changes the file. Tables are written under another
    // name and renamed into place, never rewritten, and the manual asks users to do likewise.
    unsafe { Mmap::map(file) }
}
