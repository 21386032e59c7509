//! Memory for tables and rows. They are read all over, so it is in huge pages where there are any.

use memmap2::MmapMut;

use crate::{Error, Result};

/// Bytes that are used again, as fresh ones cost as much as filling them.
#[derive(Default)]
pub struct Arena(Option<MmapMut>);

impl Arena {
    pub fn size(&self) -> usize {
        self.0.as_ref().map_or(0, |map| map.len())
    }

    /// So many bytes, which may hold anything.
    pub fn bytes(&mut self, count: usize) -> Result<&mut [u8]> {
        self.0.take_if(|map| map.len() < count);
        let map = match &mut self.0 {
            Some(map) => map,
            none => {
                let map = MmapMut::map_anon(count.max(1));
                let map = map.map_err(|error| Error::Limit(format!("out of memory: {error}")))?;
                // Only a hint.
                #[cfg(target_os = "linux")]
                drop(map.advise(memmap2::Advice::HugePage));
                none.insert(map)
            }
        };
        Ok(&mut map[..count])
    }
}

/// For a table, and for where its placements and its slides lead without and with a capture.
pub type Spares = [Arena; TABLES];
pub const TABLES: usize = 5;
