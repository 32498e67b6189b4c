//! Large allocations that may fail.

use bytemuck::Zeroable;

/// Asking the system for less than this would take longer than the allocation itself.
const LEAST_BYTES_TO_ASK_FOR: usize = 1 << 20;

/// A list of zeros, or `None` if the memory cannot be had.
///
/// The system is asked first, since a host's allocator cannot tell that a failure would be handled.
pub(crate) fn try_zeroed<T: Zeroable>(length: usize) -> Option<Vec<T>> {
    let bytes = length.checked_mul(size_of::<T>())?;
    if bytes >= LEAST_BYTES_TO_ASK_FOR {
        memmap2::MmapMut::map_anon(bytes).ok()?;
    }
    bytemuck::allocation::try_zeroed_vec(length).ok()
}
