//! The system's allocator, made to end the program with exit 3 where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

#[cfg(all(target_os = "linux", target_env = "gnu"))]
use rustix::process::{Resource, getrlimit};

use crate::runtime::Footprint;

/// The program by itself starts with less than this.
const BYTES_AT_START: u64 = 6 << 20;
/// A release build has about this much of its code in memory. A build for debugging has more, for
/// which a count that fits its budget must not be ended.
const MOST_BYTES_OF_CODE: u64 = 7 << 20;

static MOST_BYTES_AT_ONCE: AtomicUsize = AtomicUsize::new(usize::MAX);
static HAS_FAILED: AtomicBool = AtomicBool::new(false);
/// What the process held before the program began, if that runs within another, such as Python.
static BYTES_OF_OTHERS: AtomicU64 = AtomicU64::new(0);

/// As the global allocator, it lets [`run`](crate::cli::run) end with exit 3 where Rust would abort
/// for want of memory. Otherwise it is the system's.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Allocator;

impl Allocator {
    /// Makes the allocator, as a `static` needs it.
    pub const fn new() -> Self {
        Self
    }

    /// Under `ulimit -v`, makes threads share one heap. The GNU allocator would take 64 MiB of
    /// addresses for each.
    pub fn spare_addresses_if_limited() {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        if getrlimit(Resource::As).current.is_some() {
            // SAFETY: It only changes a setting, under the allocator's own lock.
            unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
        }
    }
}

// SAFETY: Each call goes to `System` as it came, or else fails, which any allocation may.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller's promises are those that `System` needs.
        attempt(layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller's promises are those that `System` needs.
        attempt(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The caller's promises are those that `System` needs, and `old` came from it. A
        // list that grows may leave half of its room untouched, so only the other half counts.
        attempt(size / 2, || unsafe { System.realloc(old, layout, size) })
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: The caller's promises are those that `System` needs.
        unsafe { System.dealloc(old, layout) }
    }
}

#[inline]
fn attempt(bytes: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let is_allowed = bytes <= MOST_BYTES_AT_ONCE.load(Relaxed);
    let memory = if is_allowed {
        allocate()
    } else {
        std::ptr::null_mut()
    };
    if memory.is_null() {
        HAS_FAILED.store(true, Relaxed);
    }
    memory
}

/// Refuses any one allocation of more than this, which could be filled before the watchdog looked.
pub(super) fn refuse_more_than(bytes: u64) {
    MOST_BYTES_AT_ONCE.store(bytes as usize, Relaxed);
}

/// Prepares for a shortage of memory. Call it before any thread is started.
pub fn install() {
    BYTES_OF_OTHERS.store(resident_bytes().saturating_sub(BYTES_AT_START), Relaxed);
    #[cfg(unix)]
    exit_in_place_of_aborting();
    Allocator::spare_addresses_if_limited();
}

/// Code that can do without an allocation is told of the failure. Any other aborts.
#[cfg(unix)]
fn exit_in_place_of_aborting() {
    use signal_hook::consts::SIGABRT;
    use signal_hook::low_level;

    const MESSAGE: &[u8] =
        b"tilecount: this needs more memory than --memory or the system allows\n";
    let exit_if_out_of_memory = || {
        if HAS_FAILED.load(Relaxed) {
            crate::files::unfinished::remove_all();
            let _ = rustix::io::write(rustix::stdio::stderr(), MESSAGE);
            low_level::exit(super::exit::LIMIT);
        }
        let _ = low_level::emulate_default_handler(SIGABRT);
    };
    // SAFETY: The handler only reads an atomic, removes files, writes, and exits or aborts, all of
    // which one may do.
    let _ = unsafe { low_level::register(SIGABRT, exit_if_out_of_memory) };
}

/// Hands back to the system what has been freed.
pub(super) fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: It takes the allocator's own locks, and touches nothing that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Gives the memory that the program holds, or 0 where that is not known.
pub fn resident_bytes() -> u64 {
    let Footprint { resident, code, .. } = Footprint::now();
    let of_process = resident.saturating_sub(code.saturating_sub(MOST_BYTES_OF_CODE));
    of_process.saturating_sub(BYTES_OF_OTHERS.load(Relaxed))
}
