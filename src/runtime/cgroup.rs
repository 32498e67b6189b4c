//! The memory that Linux's control groups allow the process.
//!
//! A group's limit covers all the groups below it, so the least room at any level is what is left.

use std::fs;
use std::path::Path;

use super::machine::{Allowance, UNLIMITED};

/// The names that one version of control groups gives to its files.
struct Hierarchy {
    /// The name of the memory controller, which is also its folder below the root.
    controller: &'static str,
    /// The file with the limit past which a process is killed.
    limit: &'static str,
    /// The file with the limit past which a process is slowed to a crawl.
    throttle: Option<&'static str>,
    /// The file with the bytes in use, cached files included.
    usage: &'static str,
    /// The lines of `memory.stat` that count cached files, which the system drops when it needs
    /// room. Neither of them counts shared memory.
    cache: [&'static str; 2],
}

/// Versions 2 and 1 of control groups, in that order.
const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy {
        controller: "",
        limit: "memory.max",
        throttle: Some("memory.high"),
        usage: "memory.current",
        cache: ["active_file", "inactive_file"],
    },
    Hierarchy {
        controller: "memory",
        limit: "memory.limit_in_bytes",
        throttle: None,
        usage: "memory.usage_in_bytes",
        cache: ["total_active_file", "total_inactive_file"],
    },
];

/// Reads what the process's groups allow. A system without control groups sets no limit.
pub(super) fn allowance() -> Allowance {
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    least_allowance(Path::new("/sys/fs/cgroup"), &memberships)
}

/// Finds the least allowance of some groups and of all those above them. Each line of `memberships`
/// names one, as `NUMBER:CONTROLLERS:/GROUP`.
fn least_allowance(root: &Path, memberships: &str) -> Allowance {
    let mut least = Allowance::UNLIMITED;
    for line in memberships.lines() {
        let [_, controllers, group] = Vec::from_iter(line.splitn(3, ':'))[..] else {
            continue;
        };
        let is_listed = |it: &&Hierarchy| controllers.split(',').any(|name| name == it.controller);
        let Some(hierarchy) = HIERARCHIES.iter().find(is_listed) else {
            continue;
        };
        for level in Path::new(group.trim_start_matches('/')).ancestors() {
            let folder = root.join(hierarchy.controller).join(level);
            least = least.within(hierarchy.allowance_of(&folder));
        }
    }
    least
}

impl Hierarchy {
    fn allowance_of(&self, folder: &Path) -> Allowance {
        let text_of = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
        let number_in = |name: &str| text_of(name).trim().parse::<u64>().ok();
        let ceiling = number_in(self.limit).unwrap_or(UNLIMITED);
        let throttle = self.throttle.and_then(number_in).unwrap_or(UNLIMITED);
        let limit = ceiling.min(throttle);
        // The first version writes a number just below 2^63 for a group that has no limit.
        if limit > UNLIMITED / 4 {
            return Allowance::UNLIMITED;
        }
        let statistics = text_of("memory.stat");
        let cached: u64 = statistics
            .lines()
            .filter_map(|line| line.split_once(' '))
            .filter(|(name, _)| self.cache.contains(name))
            .filter_map(|(_, bytes)| bytes.parse::<u64>().ok())
            .sum();
        let in_use = number_in(self.usage).unwrap_or(0).saturating_sub(cached);
        Allowance {
            ceiling,
            free: limit.saturating_sub(in_use),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the ceiling and the free bytes of a system that has these files.
    fn allowance_with(memberships: &str, files: &[(&str, &str)]) -> (u64, u64) {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let allowance = least_allowance(root.path(), memberships);
        (allowance.ceiling, allowance.free)
    }

    #[test]
    fn siblings_and_shared_memory_take_room_but_cached_files_do_not() {
        let statistics = "anon 500\nfile 450\nshmem 400\nactive_file 20\ninactive_file 30\n";
        let files = [
            ("job/memory.max", "1024\n"),
            ("job/memory.current", "950\n"),
            ("job/memory.stat", statistics),
            ("job/step/memory.max", "512\n"),
            ("job/step/memory.current", "2\n"),
        ];
        assert_eq!(allowance_with("0::/job/step\n", &files), (512, 124));
    }

    #[test]
    fn a_throttle_takes_room_but_is_no_ceiling() {
        let files = [
            ("memory.high", "9000\n"),
            ("job/memory.high", "5000\n"),
            ("job/step/memory.high", "max\n"),
        ];
        let memberships = "1:cpu:/x\n0::/job/step\n";
        assert_eq!(allowance_with(memberships, &files), (UNLIMITED, 5000));
        let elsewhere = "1:memory:/job\n";
        assert_eq!(allowance_with(elsewhere, &files), (UNLIMITED, UNLIMITED));
    }

    #[test]
    fn the_first_version_is_read_too() {
        let statistics = "inactive_file 1\ntotal_inactive_file 50\ntotal_shmem 400\n";
        let files = [
            ("memory/job/memory.limit_in_bytes", "1024\n"),
            ("memory/job/memory.usage_in_bytes", "950\n"),
            ("memory/job/memory.stat", statistics),
            (
                "memory/job/step/memory.limit_in_bytes",
                "9223372036854771712\n",
            ),
        ];
        assert_eq!(allowance_with("4:memory:/job/step\n", &files), (1024, 124));
    }
}
