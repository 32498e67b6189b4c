//! What the process may use. Each figure is read from the system once, when first needed.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use sysinfo::{
    CGroupLimits, MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System,
};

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
        let cgroup = cgroup_limits(&mut system);
        let cgroup_limit = cgroup.as_ref().map_or(0, |cgroup| cgroup.total_memory);
        let cgroup_limit = unlimited_if_unknown(cgroup_limit);
        // Cached files count towards a cgroup's use too, but they give way.
        let used_in_cgroup = cgroup.map_or(0, |cgroup| cgroup.rss);
        let used_by_others = used_in_cgroup.saturating_sub(own_memory(&system));
        let left_in_cgroup = cgroup_limit
            .min(cgroup_throttle())
            .saturating_sub(used_by_others);
        let installed = unlimited_if_unknown(system.total_memory());
        Self {
            ceiling: address_space().min(cgroup_limit).min(installed),
            available: unlimited_if_unknown(system.available_memory()).min(left_in_cgroup),
        }
    }
}

/// The system gives 0 for a figure that it does not know.
fn unlimited_if_unknown(bytes: u64) -> u64 {
    if bytes == 0 { UNLIMITED } else { bytes }
}

/// Of the process's cgroup and those above it.
fn cgroup_limits(system: &mut System) -> Option<CGroupLimits> {
    let pid = sysinfo::get_current_pid().ok()?;
    let details = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
    system.process(pid)?.cgroup_limits()
}

/// Known once [`cgroup_limits`] has been asked for.
fn own_memory(system: &System) -> u64 {
    system.processes().values().map(Process::memory).sum()
}

/// Past its `memory.high` a cgroup is not killed, but slowed to a crawl.
fn cgroup_throttle() -> u64 {
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    least_throttle(Path::new("/sys/fs/cgroup"), &memberships)
}

fn least_throttle(root: &Path, memberships: &str) -> u64 {
    let own = memberships
        .lines()
        .filter_map(|line| line.strip_prefix("0::/"));
    let groups = own.flat_map(|group| Path::new(group).ancestors());
    let texts =
        groups.filter_map(|group| fs::read_to_string(root.join(group).join("memory.high")).ok());
    let limits = texts.filter_map(|text| text.trim().parse().ok());
    limits.min().unwrap_or(UNLIMITED)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_throttle_of_a_cgroup_and_its_parents_holds() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("job/step")).unwrap();
        for (group, high) in [("", "9000\n"), ("job", "5000\n"), ("job/step", "max\n")] {
            fs::write(root.path().join(group).join("memory.high"), high).unwrap();
        }
        assert_eq!(
            least_throttle(root.path(), "1:cpu:/x\n0::/job/step\n"),
            5000
        );
        assert_eq!(least_throttle(root.path(), "1:memory:/job\n"), UNLIMITED);
    }
}
