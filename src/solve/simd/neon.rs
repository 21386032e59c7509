//! Vectors for 64-bit Arm.

use std::arch::aarch64::*;

use super::vector::{ShuffleBlock, Vector, intrinsics};

#[derive(Clone, Copy)]
pub struct Neon(uint8x16_t);

impl Vector for Neon {
    const BYTES: usize = 16;

    intrinsics! {
        fn zero() -> Self {
            Neon(vdupq_n_u8(0))
        }
        fn load(bytes: &[u8]) -> Self {
            Neon(vld1q_u8(bytes[..16].as_ptr()))
        }
        fn store(self, bytes: &mut [u8]) {
            vst1q_u8(bytes[..16].as_mut_ptr(), self.0)
        }
        fn join(blocks: [&ShuffleBlock; 4]) -> Self {
            Neon(vld1q_u8(blocks[0].as_ptr()))
        }
        fn max(self, other: Self) -> Self {
            Neon(vmaxq_u8(self.0, other.0))
        }
        fn and(self, other: Self) -> Self {
            Neon(vandq_u8(self.0, other.0))
        }
        fn or(self, other: Self) -> Self {
            Neon(vorrq_u8(self.0, other.0))
        }
        fn shuffle(self, order: Self) -> Self {
            Neon(vqtbl1q_u8(self.0, order.0))
        }
        fn back(self) -> Self {
            Neon(vsraq_n_u8::<7>(vmvnq_u8(self.0), self.0))
        }
        fn interleave(self, other: Self) -> [Self; 2] {
            [Neon(vzip1q_u8(self.0, other.0)), Neon(vzip2q_u8(self.0, other.0))]
        }
        fn differing(self, other: Self) -> u64 {
            let weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let bits = vbicq_u8(weights, vceqq_u8(self.0, other.0));
            u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
        }
        fn shuffle_word(bytes: u64, order: u64) -> u64 {
            vget_lane_u64::<0>(vreinterpret_u64_u8(vtbl1_u8(vcreate_u8(bytes), vcreate_u8(order))))
        }
    }
}
