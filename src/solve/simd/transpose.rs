//! Transposing a matrix of bytes.

use super::LINE;
use super::vector::{Block, Vector};

const BLOCK: usize = size_of::<Block>();

#[inline(always)]
pub fn transpose<V: Vector>(to: &mut [u8], from: &[u8], rows: usize, columns: usize) {
    let (from_stride, to_stride) = (columns.next_multiple_of(LINE), rows.next_multiple_of(LINE));
    let from = &from[..rows * from_stride];
    let to = &mut to[..columns.next_multiple_of(BLOCK) * to_stride];
    for band in (0..rows).step_by(V::BYTES) {
        // Past the last row, the padding repeats it.
        let mut starts = [0; LINE];
        for (row, start) in starts.iter_mut().enumerate() {
            *start = (band + row).min(rows - 1) * from_stride;
        }
        let next_band = from.get((band + V::BYTES) * from_stride..).unwrap_or(&[]);
        let mut soon = next_band.chunks_exact(LINE);
        for (block, to) in to.chunks_exact_mut(BLOCK * to_stride).enumerate() {
            let mut vectors = [V::zero(); BLOCK];
            for (row, vector) in vectors.iter_mut().enumerate() {
                let at = |part: usize| {
                    let offset = starts[part * BLOCK + row] + block * BLOCK;
                    // SAFETY: the row is one of `from`'s, and `block * BLOCK` is less than
                    // `columns`, so the block ends within the row's stride.
                    unsafe { &*from.as_ptr().add(offset).cast::<Block>() }
                };
                *vector = V::join([at(0), at(1), at(2), at(3)]);
            }
            for line in soon.by_ref().take(V::BYTES * BLOCK / LINE) {
                V::prefetch(&line[0]);
            }
            let vectors = riffle(riffle(riffle(riffle(vectors))));
            for (row, vector) in vectors.into_iter().enumerate() {
                vector.store(&mut to[row * to_stride + band..]);
            }
        }
    }
}

/// Four of these transpose each 16 by 16 block.
#[inline(always)]
fn riffle<V: Vector>(rows: [V; BLOCK]) -> [V; BLOCK] {
    let mut mixed = rows;
    for row in 0..BLOCK / 2 {
        [mixed[2 * row], mixed[2 * row + 1]] = rows[row].interleave(rows[row + BLOCK / 2]);
    }
    mixed
}
