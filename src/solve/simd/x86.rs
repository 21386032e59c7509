//! Vectors for x86-64.

use std::arch::x86_64::*;

use super::vector::{LINE, ShuffleBlock, Vector, intrinsics};

pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("popcnt")
}

pub fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vbmi2")
}

/// What both widths do alike, with narrower instructions.
macro_rules! shared_methods {
    () => {
        intrinsics! {
            fn shuffle_word(bytes: u64, order: u64) -> u64 {
                let (bytes, order) = (_mm_cvtsi64_si128(bytes as i64), _mm_cvtsi64_si128(order as i64));
                _mm_cvtsi128_si64(_mm_shuffle_epi8(bytes, order)) as u64
            }
            fn prefetch(line: *const u8) {
                _mm_prefetch::<_MM_HINT_T1>(line.cast())
            }
        }
    };
}

#[derive(Clone, Copy)]
pub struct Avx2(__m256i);

impl Vector for Avx2 {
    const BYTES: usize = 32;

    shared_methods!();
    intrinsics! {
        fn zero() -> Self {
            Avx2(_mm256_setzero_si256())
        }
        fn load(bytes: &[u8]) -> Self {
            Avx2(_mm256_loadu_si256(bytes[..32].as_ptr().cast()))
        }
        fn store(self, bytes: &mut [u8]) {
            _mm256_storeu_si256(bytes[..32].as_mut_ptr().cast(), self.0)
        }
        fn join(blocks: [&ShuffleBlock; 4]) -> Self {
            Avx2(_mm256_loadu2_m128i(blocks[1].as_ptr().cast(), blocks[0].as_ptr().cast()))
        }
        fn max(self, other: Self) -> Self {
            Avx2(_mm256_max_epu8(self.0, other.0))
        }
        fn and(self, other: Self) -> Self {
            Avx2(_mm256_and_si256(self.0, other.0))
        }
        fn or(self, other: Self) -> Self {
            Avx2(_mm256_or_si256(self.0, other.0))
        }
        fn shuffle(self, order: Self) -> Self {
            Avx2(_mm256_shuffle_epi8(self.0, order.0))
        }
        fn back(self) -> Self {
            let below_draw = _mm256_cmpgt_epi8(self.0, _mm256_set1_epi8(-1));
            Avx2(_mm256_sub_epi8(below_draw, self.0))
        }
        fn interleave(self, other: Self) -> [Self; 2] {
            [Avx2(_mm256_unpacklo_epi8(self.0, other.0)), Avx2(_mm256_unpackhi_epi8(self.0, other.0))]
        }
        fn differing(self, other: Self) -> u64 {
            u64::from(!_mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, other.0)) as u32)
        }
    }
}

#[derive(Clone, Copy)]
pub struct Avx512(__m512i);

impl Vector for Avx512 {
    const BYTES: usize = 64;

    shared_methods!();
    intrinsics! {
        fn zero() -> Self {
            Avx512(_mm512_setzero_si512())
        }
        fn load(bytes: &[u8]) -> Self {
            Avx512(_mm512_loadu_si512(bytes[..64].as_ptr().cast()))
        }
        fn store(self, bytes: &mut [u8]) {
            _mm512_storeu_si512(bytes[..64].as_mut_ptr().cast(), self.0)
        }
        fn join(blocks: [&ShuffleBlock; 4]) -> Self {
            let all = _mm512_castsi128_si512(_mm_loadu_si128(blocks[0].as_ptr().cast()));
            let all = _mm512_inserti32x4::<1>(all, _mm_loadu_si128(blocks[1].as_ptr().cast()));
            let all = _mm512_inserti32x4::<2>(all, _mm_loadu_si128(blocks[2].as_ptr().cast()));
            Avx512(_mm512_inserti32x4::<3>(all, _mm_loadu_si128(blocks[3].as_ptr().cast())))
        }
        fn max(self, other: Self) -> Self {
            Avx512(_mm512_max_epu8(self.0, other.0))
        }
        fn and(self, other: Self) -> Self {
            Avx512(_mm512_and_si512(self.0, other.0))
        }
        fn or(self, other: Self) -> Self {
            Avx512(_mm512_or_si512(self.0, other.0))
        }
        fn shuffle(self, order: Self) -> Self {
            Avx512(_mm512_shuffle_epi8(self.0, order.0))
        }
        fn back(self) -> Self {
            let below_draw = _mm512_movm_epi8(!_mm512_movepi8_mask(self.0));
            Avx512(_mm512_sub_epi8(below_draw, self.0))
        }
        fn interleave(self, other: Self) -> [Self; 2] {
            [Avx512(_mm512_unpacklo_epi8(self.0, other.0)), Avx512(_mm512_unpackhi_epi8(self.0, other.0))]
        }
        fn differing(self, other: Self) -> u64 {
            _mm512_cmpneq_epi8_mask(self.0, other.0)
        }
        fn compress(line: &[u8; LINE], out: &mut [u8; LINE]) -> usize {
            let line = Self::load(line).0;
            let lanes = !_mm512_movepi8_mask(line);
            Avx512(_mm512_mask_compress_epi8(line, lanes, line)).store(out);
            lanes.count_ones() as usize
        }
        fn expand(packed: &[u8; LINE], marks: &[u8; LINE], out: &mut [u8; LINE]) -> usize {
            let marks = Self::load(marks).0;
            let lanes = !_mm512_movepi8_mask(marks);
            Avx512(_mm512_mask_expand_epi8(marks, lanes, Self::load(packed).0)).store(out);
            lanes.count_ones() as usize
        }
    }
}
