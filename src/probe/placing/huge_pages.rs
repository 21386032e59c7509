//! Huge pages for memory that is read at random, which spare it most of its waits.
#![allow(unsafe_code)]

/// Asks the system to back `memory` with huge pages. It is only a hint.
pub fn advised<T>(memory: Box<[T]>) -> Box<[T]> {
    #[cfg(all(target_os = "linux", feature = "mmap"))]
    {
        use rustix::mm::{Advice, madvise};
        const HUGE_PAGE: usize = 2 << 20;
        let start = memory.as_ptr().cast::<u8>();
        let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
        let length = size_of_val(&*memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range lies within `memory`, and this advice changes none of its bytes.
        let _ = unsafe {
            madvise(
                start.wrapping_add(skipped).cast_mut().cast(),
                length,
                Advice::LinuxHugepage,
            )
        };
    }
    memory
}
