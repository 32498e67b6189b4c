//! Large allocations that may fail.

use bytemuck::Zeroable;

/// Below this size, asking the system first would take longer than the allocation itself.
const LEAST_BYTES_TO_ASK_FOR: usize = 1 << 20;

/// Allocates a list of zeros, or returns `None` if the memory cannot be had.
///
/// It first asks the system for as much. The allocators of the program and of the Python package
/// cannot tell that a failure here would be handled, and so they must not see one.
pub(crate) fn try_zeroed<T: Zeroable>(length: usize) -> Option<Vec<T>> {
    let bytes = length.checked_mul(size_of::<T>())?;
    if bytes >= LEAST_BYTES_TO_ASK_FOR {
        memmap2::MmapMut::map_anon(bytes).ok()?;
    }
    bytemuck::allocation::try_zeroed_vec(length).ok()
}
