//! Hints that some memory will soon be read.

/// How soon memory that is prefetched will be read.
#[derive(Clone, Copy)]
pub(crate) enum Urgency {
    /// It is fetched into the first-level cache.
    Soon,
    /// It is fetched into the second-level cache.
    Later,
}

/// Starts to fetch the cache line at an address, which need not be valid.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T, urgency: Urgency) {
    use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
    // SAFETY: a prefetch is a hint, harmless at any address, and every x86-64 CPU has it.
    unsafe {
        match urgency {
            Urgency::Soon => _mm_prefetch::<_MM_HINT_T0>(address.cast()),
            Urgency::Later => _mm_prefetch::<_MM_HINT_T1>(address.cast()),
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn prefetch<T>(_: *const T, _: Urgency) {}
