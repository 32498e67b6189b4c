//! What the process may use. Each figure is read once.

use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

pub(super) const MAX_THREADS: usize = 1024;

pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

struct Memory {
    ceiling: u64,
    available: u64,
}

static MEMORY: LazyLock<Memory> = LazyLock::new(|| {
    let Ok(mut system) = System::new() else {
        return Memory {
            ceiling: address_space(),
            available: u64::MAX,
        };
    };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let known = |bytes: u64| if bytes == 0 { u64::MAX } else { bytes };
    let limit = address_space().min(cgroup.map_or(u64::MAX, |limits| known(limits.total_memory)));
    Memory {
        ceiling: limit.min(known(system.total_memory())),
        available: known(system.available_memory()),
    }
});

/// The address-space limit, less what the allocator and the threads map without using it.
fn address_space() -> u64 {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        if let Some(limit) = [Resource::As, Resource::Data]
            .into_iter()
            .filter_map(|kind| getrlimit(kind).current)
            .min()
        {
            return limit - (limit / 2).min((64 + 72 * cores() as u64) << 20);
        }
    }
    u64::MAX
}

/// No budget can be honoured above this.
pub(super) fn memory_ceiling() -> u64 {
    MEMORY.ceiling
}

pub(super) fn default_memory() -> u64 {
    MEMORY.ceiling.min(MEMORY.available) / 10 * 9
}
