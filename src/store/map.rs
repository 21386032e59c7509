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

/// The lower of `ulimit -v` and `ulimit -d`, if either is set.
pub fn address_space_limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, getrlimit};
        let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
        limits.into_iter().flatten().min()
    }
    #[cfg(not(target_os = "linux"))]
    None
}
