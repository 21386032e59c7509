//! Memory for tables, in chunks that are reused: fresh pages can cost as much as solving.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memmap2::MmapMut;

use crate::{Error, Result};

/// The bytes in a chunk. Equal chunks cannot fragment, so the peak is known in advance.
pub const CHUNK_BYTES: usize = 8 << 20;

#[derive(Default)]
struct Chunks {
    free: Vec<MmapMut>,
    mapped: usize,
}

/// The chunks that have been mapped so far.
#[derive(Clone, Default)]
pub struct Pool(Arc<Mutex<Chunks>>);

impl Pool {
    fn stock(&self) -> MutexGuard<'_, Chunks> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The bytes that slabs hold now.
    pub fn bytes_in_use(&self) -> u64 {
        let stock = self.stock();
        ((stock.mapped - stock.free.len()) * CHUNK_BYTES) as u64
    }

    /// The most bytes that slabs have held at once.
    pub fn peak_bytes(&self) -> u64 {
        (self.stock().mapped * CHUNK_BYTES) as u64
    }

    /// A slab with pieces of these sizes, none above a chunk, holding any bytes.
    pub fn slab(&self, sizes: impl IntoIterator<Item = usize>) -> Result<Slab> {
        let mut slab = Slab {
            pool: self.clone(),
            chunks: Vec::new(),
            places: places(sizes).collect(),
        };
        for _ in 0..slab.places.last().map_or(0, |last| last.chunk + 1) {
            slab.chunks.push(self.chunk()?);
        }
        Ok(slab)
    }

    fn chunk(&self) -> Result<MmapMut> {
        let mut stock = self.stock();
        if let Some(chunk) = stock.free.pop() {
            return Ok(chunk);
        }
        let chunk = MmapMut::map_anon(CHUNK_BYTES).map_err(|error| {
            Error::Limit(format!(
                "the system gave no more memory ({error}); `mlyn plan` shows what each job needs"
            ))
        })?;
        // Only a hint: without huge pages the solver is slower, not wrong.
        #[cfg(target_os = "linux")]
        let _ = chunk.advise(memmap2::Advice::HugePage);
        stock.mapped += 1;
        Ok(chunk)
    }
}

#[derive(Clone, Copy)]
struct Place {
    chunk: u32,
    start: u32,
    end: u32,
}

impl Place {
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

fn places(sizes: impl IntoIterator<Item = usize>) -> impl Iterator<Item = Place> {
    let (mut chunk, mut end) = (0, 0);
    sizes.into_iter().map(move |size| {
        if end as usize + size > CHUNK_BYTES {
            (chunk, end) = (chunk + 1, 0);
        }
        let start = end;
        end += size as u32;
        Place { chunk, start, end }
    })
}

/// The memory that a slab with pieces of these sizes takes.
pub fn slab_bytes(sizes: impl IntoIterator<Item = usize>) -> u64 {
    let chunks = places(sizes).last().map_or(0, |last| last.chunk + 1);
    u64::from(chunks) * CHUNK_BYTES as u64
}

/// A numbered list of byte slices: the matrices of a table, or the blocks of a ban set.
pub struct Slab {
    pool: Pool,
    chunks: Vec<MmapMut>,
    places: Vec<Place>,
}

impl Slab {
    /// One piece.
    #[inline]
    pub fn piece(&self, number: usize) -> &[u8] {
        let place = self.places[number];
        &self.chunks[place.chunk as usize][place.range()]
    }

    /// Every piece.
    pub fn pieces(&self) -> Vec<&[u8]> {
        (0..self.places.len()).map(|n| self.piece(n)).collect()
    }

    /// Every piece, for writing.
    pub fn pieces_mut(&mut self) -> Vec<&mut [u8]> {
        let mut rests: Vec<&mut [u8]> = self.chunks.iter_mut().map(|c| &mut c[..]).collect();
        let cut = |place: &Place| {
            let rest = &mut rests[place.chunk as usize];
            let piece;
            (piece, *rest) = std::mem::take(rest).split_at_mut(place.range().len());
            piece
        };
        self.places.iter().map(cut).collect()
    }

    /// The pieces run together, a slice for each chunk.
    pub fn runs(&self) -> Vec<&[u8]> {
        let chunks = self.chunks.iter().zip(self.used());
        chunks.map(|(chunk, used)| &chunk[..used]).collect()
    }

    /// The same slices as [`runs`](Self::runs), for writing.
    pub fn runs_mut(&mut self) -> Vec<&mut [u8]> {
        let used = self.used();
        let chunks = self.chunks.iter_mut().zip(used);
        chunks.map(|(chunk, used)| &mut chunk[..used]).collect()
    }

    fn used(&self) -> Vec<usize> {
        let by_chunk = self.places.chunk_by(|a, b| a.chunk == b.chunk);
        by_chunk
            .map(|all| all[all.len() - 1].end as usize)
            .collect()
    }
}

impl Drop for Slab {
    fn drop(&mut self) {
        self.pool.stock().free.append(&mut self.chunks);
    }
}
