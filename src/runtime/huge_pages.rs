//! Large buffers that are quick to fill, and quick to read at random.

use std::io;

use memmap2::MmapMut;

/// Maps zeroed memory, in huge pages if the system will give them. Small pages would each cost a
/// fault when first touched, and a miss of the TLB after that.
pub(crate) fn map(bytes: usize) -> io::Result<MmapMut> {
    let pages = MmapMut::map_anon(bytes)?;
    // If the system declines the advice, the memory still works.
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    Ok(pages)
}
