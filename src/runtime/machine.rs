//! The cores and the memory that the system allows this process.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use sysinfo::{MemoryRefreshKind, System};

use super::cgroup;

/// This is more threads than a machine has cores, and few enough that a slip of the keyboard cannot
/// exhaust the system.
const MOST_THREADS: usize = 1024;
/// The default budget leaves a tenth of the memory to the rest of the system.
const DEFAULT_TENTHS: u64 = 9;
/// A reading of the free memory is kept for this long. Taking one costs as much as a small count,
/// and little memory can be filled in this time.
const LIFE_OF_A_READING: Duration = Duration::from_millis(10);
pub(super) const UNLIMITED: u64 = u64::MAX;

/// The bytes that all the runs in the process have reserved.
pub(super) static RESERVED_BYTES: AtomicU64 = AtomicU64::new(0);

pub(super) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// Returns the number of threads to use, given the number that the user asked for, if any.
pub(super) fn thread_limit(asked: Option<usize>) -> usize {
    match asked {
        Some(threads) => threads.clamp(1, MOST_THREADS),
        None => cores(),
    }
}

/// The memory that the system allows the runs of this process.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    /// No budget can be honoured above this.
    pub ceiling: u64,
    /// The bytes that all other uses of the memory have left free.
    pub free: u64,
}

impl Allowance {
    pub const UNLIMITED: Self = Self {
        ceiling: UNLIMITED,
        free: UNLIMITED,
    };

    /// Asks the system. What the other runs of this process hold counts as free, since each run
    /// plans as if it were alone.
    pub fn now() -> Self {
        let address_space = address_space();
        Self::of_real_memory().within(Self {
            ceiling: address_space,
            free: address_space,
        })
    }

    /// Returns the bytes to stay within, given the number that the user asked for, if any.
    pub fn limit(self, asked: Option<u64>) -> u64 {
        match asked {
            Some(bytes) => bytes.min(self.ceiling),
            None => self.ceiling.min(self.free) / 10 * DEFAULT_TENTHS,
        }
    }

    /// Returns the allowance that keeps to both this one and the other.
    pub fn within(self, other: Self) -> Self {
        Self {
            ceiling: self.ceiling.min(other.ceiling),
            free: self.free.min(other.free),
        }
    }

    fn of_real_memory() -> Self {
        static LAST_READING: Mutex<Option<(Instant, Allowance)>> = Mutex::new(None);

        // This never waits for the lock, which a fork may have copied while another thread held it.
        if let Ok(Some((time, allowance))) = LAST_READING.try_lock().as_deref()
            && time.elapsed() < LIFE_OF_A_READING
        {
            return *allowance;
        }
        let mut allowance = Self::of_system().within(cgroup::allowance());
        // What is reserved may not have been filled yet.
        let held_by_runs = RESERVED_BYTES.load(Relaxed).min(Footprint::now().resident);
        allowance.free = allowance.free.saturating_add(held_by_runs);
        if let Ok(mut last) = LAST_READING.try_lock() {
            *last = Some((Instant::now(), allowance));
        }
        allowance
    }

    fn of_system() -> Self {
        let Ok(mut system) = System::new() else {
            return Self::UNLIMITED;
        };
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        // The system gives 0 for a figure that it does not know.
        let or_unlimited = |bytes| if bytes == 0 { UNLIMITED } else { bytes };
        Self {
            ceiling: or_unlimited(system.total_memory()),
            free: or_unlimited(system.available_memory()),
        }
    }
}

/// The bytes that the process has now. They are 0 where the system does not say.
#[derive(Default)]
pub(crate) struct Footprint {
    mapped: u64,
    pub resident: u64,
    /// The part of what is resident that is backed by files, which is mostly the program's code.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub code: u64,
    /// The part of what is mapped that `ulimit -d` limits.
    data: u64,
}

impl Footprint {
    pub fn now() -> Self {
        #[cfg(target_os = "linux")]
        if let Ok(text) = std::fs::read_to_string("/proc/self/statm") {
            let page_bytes = rustix::param::page_size() as u64;
            let bytes = |pages: &str| pages.parse().unwrap_or(0) * page_bytes;
            if let [mapped, resident, code, _, _, data, ..] =
                Vec::from_iter(text.split(' ').map(bytes))[..]
            {
                return Self {
                    mapped,
                    resident,
                    code,
                    data,
                };
            }
        }
        Self::default()
    }
}

/// Returns the bytes that `ulimit -v` and `ulimit -d` leave for the runs.
#[cfg(unix)]
fn address_space() -> u64 {
    use rustix::process::{Resource, getrlimit};

    /// A thread maps its stack, and an arena of 64 MiB for the GNU allocator.
    const MAPPED_BY_THREAD: u64 = 72 << 20;

    let limits = [Resource::As, Resource::Data].map(|kind| getrlimit(kind).current);
    if limits == [None; 2] {
        return UNLIMITED;
    }
    let footprint = Footprint::now();
    let room = |limit: Option<u64>, taken: u64| {
        let taken_by_others = taken.saturating_sub(RESERVED_BYTES.load(Relaxed));
        limit.map_or(UNLIMITED, |limit| limit.saturating_sub(taken_by_others))
    };
    let room = room(limits[0], footprint.mapped).min(room(limits[1], footprint.data));
    let for_threads = MAPPED_BY_THREAD * cores() as u64;
    room - for_threads.min(room / 2)
}

#[cfg(not(unix))]
fn address_space() -> u64 {
    UNLIMITED
}
