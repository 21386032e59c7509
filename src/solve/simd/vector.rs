//! What the vector code needs from an instruction set, and a version in plain Rust.

use crate::solve::code::back;

/// The bytes in the widest vector, and in a cache line.
pub const LINE: usize = 64;

/// The bytes that one shuffle works within.
pub type ShuffleBlock = [u8; 16];

const TOP_BITS: u64 = 0x8080_8080_8080_8080;

/// By a set of 8 lanes: the orders that gather those lanes, and that spread bytes out to them.
static ORDERS: [[u64; 2]; 256] = {
    let mut orders = [[0; 2]; 256];
    let mut set = 0;
    while set < 256 {
        let (mut lane, mut count) = (0, 0);
        while lane < 8 {
            if set >> lane & 1 == 1 {
                orders[set][0] |= lane << (8 * count);
                orders[set][1] |= count << (8 * lane);
                count += 1;
            }
            lane += 1;
        }
        set += 1;
    }
    orders
};

/// The lanes of eight bytes whose top bit is clear.
#[inline(always)]
fn low_lanes(bytes: [u8; 8]) -> usize {
    ((!u64::from_le_bytes(bytes) & TOP_BITS).wrapping_mul(0x0002_0408_1020_4081) >> 56) as usize
}

/// A vector of bytes. Its methods may be called only where the processor has its instructions,
/// which `dispatch!` ensures.
pub trait Vector: Copy {
    /// The lanes in a vector: 16, 32 or 64.
    const BYTES: usize;

    fn zero() -> Self;
    /// The first `BYTES` bytes.
    fn load(bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);
    /// The first `BYTES / 16` blocks, side by side.
    fn join(blocks: [&ShuffleBlock; 4]) -> Self;
    fn max(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// Reorders each block. An index of 128 gives zero.
    fn shuffle(self, order: Self) -> Self;
    /// [`back`] in every lane.
    fn back(self) -> Self;
    /// Interleaves the low halves of each block, and the high halves.
    fn interleave(self, other: Self) -> [Self; 2];
    /// One bit for each lane that differs.
    fn differing(self, other: Self) -> u64;
    /// Reorders eight bytes.
    fn shuffle_word(bytes: u64, order: u64) -> u64;

    /// Hints that a cache line will soon be read.
    #[inline(always)]
    fn prefetch(_line: *const u8) {}

    /// MoveSet the bytes under 128 to the start of `out`, and counts them.
    #[inline(always)]
    fn compress(line: &[u8; LINE], out: &mut [u8; LINE]) -> usize {
        let mut count = 0;
        for &word in line.as_chunks().0 {
            let lanes = low_lanes(word);
            let kept = Self::shuffle_word(u64::from_le_bytes(word), ORDERS[lanes][0]);
            out[count..][..8].copy_from_slice(&kept.to_le_bytes());
            count += lanes.count_ones() as usize;
        }
        count
    }

    /// Spreads `packed` out to the lanes where `marks` is under 128, and counts them.
    /// The other lanes get any value.
    #[inline(always)]
    fn expand(packed: &[u8; LINE], marks: &[u8; LINE], out: &mut [u8; LINE]) -> usize {
        let mut count = 0;
        for (out, &marks) in out.as_chunks_mut().0.iter_mut().zip(marks.as_chunks().0) {
            let lanes = low_lanes(marks);
            let mut word = [0; 8];
            word.copy_from_slice(&packed[count..][..8]);
            *out = Self::shuffle_word(u64::from_le_bytes(word), ORDERS[lanes][1]).to_le_bytes();
            count += lanes.count_ones() as usize;
        }
        count
    }
}

/// Methods whose bodies call intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($(fn $name:ident($($arguments:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($($arguments)*) $(-> $result)? {
            // SAFETY: `dispatch!` uses a vector type only where the processor has its
            // instructions. Every pointer comes from an array or slice of the size that is moved.
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use intrinsics;

/// For processors that have no kernel of their own.
#[derive(Clone, Copy)]
pub struct Portable(ShuffleBlock);

impl Portable {
    #[inline(always)]
    fn from_lanes(lane: impl Fn(usize) -> u8) -> Portable {
        Portable(std::array::from_fn(lane))
    }
}

impl Vector for Portable {
    const BYTES: usize = 16;

    #[inline(always)]
    fn zero() -> Self {
        Portable([0; 16])
    }
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Portable(bytes.as_chunks().0[0])
    }
    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..16].copy_from_slice(&self.0);
    }
    #[inline(always)]
    fn join(blocks: [&ShuffleBlock; 4]) -> Self {
        Portable(*blocks[0])
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::from_lanes(|i| self.0[i].max(other.0[i]))
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self::from_lanes(|i| self.0[i] & other.0[i])
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self::from_lanes(|i| self.0[i] | other.0[i])
    }
    #[inline(always)]
    fn shuffle(self, order: Self) -> Self {
        let picked = Self::from_lanes(|i| self.0[usize::from(order.0[i] % 16)]);
        picked.and(Self::from_lanes(|i| (order.0[i] >> 7).wrapping_sub(1)))
    }
    #[inline(always)]
    fn back(self) -> Self {
        Self::from_lanes(|i| back(self.0[i]))
    }
    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        [0, 8].map(|half| Self::from_lanes(|i| [self, other][i % 2].0[half + i / 2]))
    }
    #[inline(always)]
    fn differing(self, other: Self) -> u64 {
        (0..16).fold(0, |set, i| set | u64::from(self.0[i] != other.0[i]) << i)
    }
    #[inline(always)]
    fn shuffle_word(bytes: u64, order: u64) -> u64 {
        u64::from_le_bytes(order.to_le_bytes().map(|lane| (bytes >> (8 * lane)) as u8))
    }
}
