//! Transposing a matrix of bytes.

use super::vector::{LINE, ShuffleBlock, Vector};

const BLOCK: usize = size_of::<ShuffleBlock>();

/// An array of an expression's value for each row of a block, written out in full.
macro_rules! each_row {
    ($row:ident => $value:expr) => {
        each_row!($row => $value; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($row:ident => $value:expr; $($number:literal)*) => {
        [$({
            let $row: usize = $number;
            $value
        }),*]
    };
}

#[inline(always)]
pub fn transpose<V: Vector>(to: &mut [u8], from: &[u8], rows: usize, columns: usize) {
    let (from_stride, to_stride) = (columns.next_multiple_of(LINE), rows.next_multiple_of(LINE));
    let from = &from[..rows * from_stride];
    let to = &mut to[..columns.next_multiple_of(BLOCK) * to_stride];
    for band in (0..rows).step_by(V::BYTES) {
        // Past the last row, the padding repeats it.
        let mut starts = [0; LINE];
        for (row, start) in starts[..V::BYTES].iter_mut().enumerate() {
            *start = (band + row).min(rows - 1) * from_stride;
        }
        let next_band = from.get((band + V::BYTES) * from_stride..).unwrap_or(&[]);
        let mut soon = next_band.chunks_exact(LINE);
        for (block, to) in to.chunks_exact_mut(BLOCK * to_stride).enumerate() {
            let at = |part: usize, row: usize| {
                let offset = starts[part * BLOCK + row] + block * BLOCK;
                // SAFETY: the row is one of `from`'s, and `block * BLOCK` is less than `columns`,
                // so the block ends within the row's stride.
                unsafe { &*from.as_ptr().add(offset).cast::<ShuffleBlock>() }
            };
            for line in soon.by_ref().take(V::BYTES * BLOCK / LINE) {
                V::prefetch(line.as_ptr());
            }
            // Loops here would keep the vectors in memory. Four riffles transpose each block.
            let rows = each_row!(row => V::join([at(0, row), at(1, row), at(2, row), at(3, row)]));
            let rows = each_row!(row => riffled(&rows, row));
            let rows = each_row!(row => riffled(&rows, row));
            let rows = each_row!(row => riffled(&rows, row));
            each_row!(row => riffled(&rows, row).store(&mut to[row * to_stride + band..]));
        }
    }
}

#[inline(always)]
fn riffled<V: Vector>(rows: &[V; BLOCK], row: usize) -> V {
    rows[row / 2].interleave(rows[row / 2 + BLOCK / 2])[row % 2]
}
