//! Large buffers that are quick to fill and to visit in no order.

use std::io;

use memmap2::MmapMut;

/// Zeroed memory in huge pages, if the system will give them. Small pages would each cost a fault
/// when first touched, and a miss of the TLB after that.
pub(crate) fn map(bytes: usize) -> io::Result<MmapMut> {
    let pages = MmapMut::map_anon(bytes)?;
    // The advice may be declined, and the memory is as good.
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    Ok(pages)
}
