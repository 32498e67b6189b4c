//! An allocator that turns a lack of memory into a `MemoryError`, where Rust would abort Python.
//!
//! Rust cannot unwind from a failed allocation, so none may fail. When the system refuses one,
//! every call under way is stopped, and some address space that was kept back is given up. That is
//! enough for the calls to reach their next look at the stop flag, and to free all that they hold.
//! If the allocation is still refused, its thread waits until it is not, while Python goes on
//! without it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;
use std::{hint, thread};

use pyo3::exceptions::PyMemoryError;
use pyo3::{PyErr, PyResult};
use tilecount::cli;

use crate::locked;

/// It is never touched, so it takes no real memory. No call allocates as much between two looks at
/// its stop flag, but for the large tables whose room it has made sure of.
pub const BYTES_KEPT_BACK: usize = 16 << 20;
/// Raising an exception takes far less than this.
const LEAST_BYTES_KEPT_BACK: usize = 64 << 10;
/// A thread that waits for memory tries again this often.
const NAP: Duration = Duration::from_millis(20);
/// One of Python's own threads cannot be done without, so it waits only for the calls to end.
const MOST_NAPS_OF_PYTHON: usize = 250;

static KEPT_BACK: Mutex<Option<Block>> = Mutex::new(None);
static STOP_FLAGS: Mutex<Vec<Weak<AtomicBool>>> = Mutex::new(Vec::new());
/// How often the system has refused an allocation.
static SHORTAGES: AtomicU64 = AtomicU64::new(0);
/// The program has the process to itself, and ends it when memory runs out.
static IS_PROGRAM: AtomicBool = AtomicBool::new(false);

pub struct Allocator(pub cli::Allocator);

// SAFETY: Each call goes to the inner allocator as it came, and is repeated only after it has
// failed, which leaves everything as it was. Nothing that is done in between allocates or unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller's promises are those that the inner allocator needs.
        insist(|| unsafe { self.0.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller's promises are those that the inner allocator needs.
        insist(|| unsafe { self.0.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The old block came from the inner allocator, and a failure leaves it valid.
        insist(|| unsafe { self.0.realloc(old, layout, size) })
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: The block came from the inner allocator.
        unsafe { self.0.dealloc(old, layout) }
    }
}

#[inline]
fn insist(allocate: impl Fn() -> *mut u8) -> *mut u8 {
    let memory = allocate();
    if memory.is_null() && !IS_PROGRAM.load(SeqCst) {
        return allocate_after_shortage(&allocate);
    }
    memory
}

#[cold]
fn allocate_after_shortage(allocate: &dyn Fn() -> *mut u8) -> *mut u8 {
    SHORTAGES.fetch_add(1, SeqCst);
    // The locks are only tried, since this very thread may hold them.
    if let Ok(flags) = STOP_FLAGS.try_lock() {
        for flag in flags.iter().filter_map(Weak::upgrade) {
            flag.store(true, SeqCst);
        }
    }
    if let Ok(mut kept_back) = KEPT_BACK.try_lock() {
        *kept_back = None;
    }
    // SAFETY: This only reads a value of the thread's own, and needs no GIL.
    let is_of_python = !unsafe { pyo3::ffi::PyGILState_GetThisThreadState() }.is_null();
    let mut naps = 0;
    loop {
        let memory = allocate();
        if !memory.is_null() || is_of_python && naps == MOST_NAPS_OF_PYTHON {
            return memory;
        }
        thread::sleep(NAP);
        naps += 1;
    }
}

/// From now on a failed allocation is the program's to deal with.
pub fn leave_to_program() {
    IS_PROGRAM.store(true, SeqCst);
}

/// Watches for a shortage of memory during one call.
pub struct Watch {
    shortages_before: u64,
}

impl Watch {
    /// The flag is raised at a shortage. It fails if the memory is short already.
    pub fn new(stop: &Arc<AtomicBool>) -> PyResult<Self> {
        let shortages_before = SHORTAGES.load(SeqCst);
        keep_back(LEAST_BYTES_KEPT_BACK)?;
        cli::Allocator::spare_addresses_if_limited();
        let mut flags = locked(&STOP_FLAGS);
        flags.retain(|flag| flag.strong_count() > 0);
        flags.push(Arc::downgrade(stop));
        Ok(Self { shortages_before })
    }

    pub fn has_seen_shortage(&self) -> bool {
        SHORTAGES.load(SeqCst) != self.shortages_before
    }
}

/// Fails unless this many bytes can be had, before one of Python's own threads allocates them.
pub fn ensure_room_for(bytes: usize) -> PyResult<()> {
    keep_back(LEAST_BYTES_KEPT_BACK)?;
    // Python takes its small objects from larger blocks.
    let asked = bytes.saturating_add(LEAST_BYTES_KEPT_BACK);
    Block::new(asked).map(drop).ok_or_else(shortage)
}

pub fn shortage() -> PyErr {
    PyMemoryError::new_err("this needs more memory than the system allows the process")
}

/// Keeps back up to this many bytes, as far as they can be had. It fails if next to none can.
pub fn keep_back(most_bytes: usize) -> PyResult<()> {
    let mut kept_back = locked(&KEPT_BACK);
    let bytes_kept = kept_back.as_ref().map_or(0, |block| block.layout.size());
    let halvings = std::iter::successors(Some(most_bytes), |bytes| Some(bytes / 2));
    let is_of_use = |&bytes: &usize| bytes > bytes_kept && bytes >= LEAST_BYTES_KEPT_BACK;
    if let Some(block) = halvings.take_while(is_of_use).find_map(Block::new) {
        *kept_back = Some(block);
    }
    kept_back.as_ref().map(|_| ()).ok_or_else(shortage)
}

/// Some memory that is held and never used. It comes straight from the system, which may refuse it.
struct Block {
    address: usize,
    layout: Layout,
}

impl Block {
    fn new(bytes: usize) -> Option<Self> {
        let layout = Layout::array::<u8>(bytes.max(1)).ok()?;
        // SAFETY: The size is not 0. The compiler must not drop the call for being unused.
        let address = hint::black_box(unsafe { System.alloc(layout) }) as usize;
        (address != 0).then(|| Self { address, layout })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: The system gave this address for this layout, and it is given back only once.
        unsafe { System.dealloc(self.address as *mut u8, self.layout) }
    }
}
