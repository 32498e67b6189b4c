//! What the process may use. Each figure is read from the system once, when first needed.

use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// More than any one machine has, and few enough that a slip of the keyboard cannot exhaust it.
const MOST_THREADS: usize = 1024;
/// The default budget leaves a tenth of the memory to the rest of the system.
const DEFAULT_TENTHS: u64 = 9;
const UNLIMITED: u64 = u64::MAX;

pub(super) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// The threads to use when the user asked for this many, or for no number.
pub(super) fn thread_limit(asked: Option<usize>) -> usize {
    match asked {
        Some(threads) => threads.clamp(1, MOST_THREADS),
        None => cores(),
    }
}

/// The bytes to stay within when the user asked for this many, or for no number.
pub(super) fn memory_limit(asked: Option<u64>) -> u64 {
    static MEMORY: LazyLock<Memory> = LazyLock::new(Memory::read);
    match asked {
        Some(bytes) => bytes.min(MEMORY.ceiling),
        None => MEMORY.ceiling.min(MEMORY.available) / 10 * DEFAULT_TENTHS,
    }
}

struct Memory {
    /// No budget can be honoured above this.
    ceiling: u64,
    /// What other processes have left.
    available: u64,
}

impl Memory {
    fn read() -> Self {
        let Ok(mut system) = System::new() else {
            return Self {
                ceiling: address_space(),
                available: UNLIMITED,
            };
        };
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let cgroup = cgroup_limit(&mut system).map_or(UNLIMITED, unlimited_if_unknown);
        let installed = unlimited_if_unknown(system.total_memory());
        Self {
            ceiling: address_space().min(cgroup).min(installed),
            available: unlimited_if_unknown(system.available_memory()),
        }
    }
}

/// The system gives 0 for a figure that it does not know.
fn unlimited_if_unknown(bytes: u64) -> u64 {
    if bytes == 0 { UNLIMITED } else { bytes }
}

fn cgroup_limit(system: &mut System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let no_details = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, no_details);
    Some(system.process(pid)?.cgroup_limits()?.total_memory)
}

/// The limit on address space, less what is mapped without being used.
#[cfg(unix)]
fn address_space() -> u64 {
    use rustix::process::{Resource, getrlimit};

    /// The program's code and libraries, and the main thread's stack and heap.
    const MAPPED_BY_PROGRAM: u64 = 64 << 20;
    /// The arena of 64 MiB that the GNU allocator maps for a thread, and its stack.
    const MAPPED_BY_THREAD: u64 = 72 << 20;

    let limits = [Resource::As, Resource::Data].map(|kind| getrlimit(kind).current);
    let Some(limit) = limits.into_iter().flatten().min() else {
        return UNLIMITED;
    };
    let unused = MAPPED_BY_PROGRAM + MAPPED_BY_THREAD * cores() as u64;
    limit - unused.min(limit / 2)
}

#[cfg(not(unix))]
fn address_space() -> u64 {
    UNLIMITED
}
