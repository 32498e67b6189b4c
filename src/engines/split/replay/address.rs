//! The address of a block, and the ways to move a block between the memory and the cache.

use std::ptr::NonNull;

use crate::arith::vector::Vector;
use crate::runtime::{Urgency, prefetch};

/// The address of a block. The block is aligned, and is mapped for as long as its store lives.
#[derive(Clone, Copy)]
pub(super) struct Address(pub NonNull<Vector>);

// SAFETY: an address alone gives no access to its block. Each use of one is unsafe in its turn.
unsafe impl Send for Address {}

impl Address {
    /// Borrows the block.
    ///
    /// # Safety
    /// The block's store must have `LANES` lanes, and must outlive `'a`. No one may write the
    /// block during `'a`.
    #[inline(always)]
    pub unsafe fn read<'a, const LANES: usize>(self) -> &'a [Vector; LANES] {
        // SAFETY: the block is `LANES` aligned and mapped vectors, and any bits are a valid vector.
        unsafe { self.0.cast().as_ref() }
    }

    #[inline(always)]
    pub fn prefetch(self, lanes: usize, urgency: Urgency) {
        for vector in 0..lanes {
            prefetch(self.0.as_ptr().wrapping_add(vector), urgency);
        }
    }
}

/// Spreads the prefetching of some blocks evenly over the sums of a tape.
pub(super) struct Prefetcher<'a, const LANES: usize> {
    coming: std::slice::Iter<'a, Address>,
    sums_per_block: usize,
    sums_until_next: usize,
}

impl<'a, const LANES: usize> Prefetcher<'a, LANES> {
    /// A block has at least one sum for each of its lines, or the sums would wait for the memory.
    #[inline(always)]
    pub fn new(coming: &'a [Address], sums: usize) -> Self {
        Self {
            coming: coming.iter(),
            sums_per_block: (sums / (coming.len() + 1)).max(LANES),
            sums_until_next: 1,
        }
    }

    /// Counts one sum.
    #[inline(always)]
    pub fn tick(&mut self) {
        self.sums_until_next -= 1;
        if self.sums_until_next == 0 {
            self.sums_until_next = self.sums_per_block;
            if let Some(block) = self.coming.next() {
                block.prefetch(LANES, Urgency::Later);
            }
        }
    }
}

/// Copies vectors straight to the memory, which neither reads the old ones nor evicts any others.
///
/// # Safety
/// No one may touch `to` again until this thread has called [`finish_streaming`].
#[inline(always)]
pub(super) unsafe fn stream(from: &[Vector], to: &mut [Vector]) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{__m128i, _mm_stream_si128};
        let from: &[__m128i] = bytemuck::cast_slice(from);
        let to: &mut [__m128i] = bytemuck::cast_slice_mut(to);
        for (to, &from) in to[..from.len()].iter_mut().zip(from) {
            // SAFETY: `to` is aligned, every x86-64 CPU has this store, and the caller fences it.
            unsafe { _mm_stream_si128(to, from) };
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    to.copy_from_slice(from);
}

pub(super) fn finish_streaming() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has this fence.
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}
