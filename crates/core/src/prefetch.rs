//! Hints that start memory on its way to the cache, so that the waits for several items overlap.

#![allow(unsafe_code)]

const CACHE_LINE: usize = 64;
/// The processor follows a longer run by itself.
const MOST_BYTES: usize = 1024;

/// Starts to fetch `value`, or its first kilobyte. It changes no result.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "stable Rust has no such hint there"))]
pub fn prefetch<T: ?Sized>(value: &T) {
    let (start, size) = (std::ptr::from_ref(value).cast::<i8>(), size_of_val(value).min(MOST_BYTES));
    // A value that does not start on a line may end on one more.
    for line in 0..=size.div_ceil(CACHE_LINE) {
        let offset = (line * CACHE_LINE).min(size.saturating_sub(1));
        #[cfg(target_arch = "x86_64")]
        // SAFETY: x86-64 includes SSE, and a hint touches no memory.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(start.wrapping_add(offset));
        }
    }
}
