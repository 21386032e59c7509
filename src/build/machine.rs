//! How much memory this process may use: the machine's, its control groups' and its own limits.

use std::sync::LazyLock;

use crate::store::address_space_limit;

/// What the program's code, its stacks and the allocator take of the address space, unused or not.
const ADDRESS_OVERHEAD: u64 = 40 << 20;

/// Three quarters of the least of those limits.
pub fn default_memory() -> u64 {
    static GRANTED: LazyLock<Option<u64>> =
        LazyLock::new(|| installed().into_iter().chain(control_group_limit()).min());
    let least = GRANTED.iter().copied().chain(address_space_limit()).min();
    (least.map_or(u64::MAX, |bytes| bytes / 4 * 3)).min(allocatable_memory())
}

/// The memory past which an allocation may fail, and so end the process, because of a `ulimit`.
pub fn allocatable_memory() -> u64 {
    address_space_limit().map_or(u64::MAX, |bytes| bytes.saturating_sub(ADDRESS_OVERHEAD))
}

/// Some containers hide /proc/meminfo, or put their own limit there; the system call has neither.
#[cfg(target_os = "linux")]
#[allow(clippy::useless_conversion, reason = "a C long may have 32 bits")]
fn installed() -> Option<u64> {
    let system = rustix::system::sysinfo();
    let by_call = u64::from(system.totalram).saturating_mul(system.mem_unit.into());
    reported().into_iter().chain([by_call]).min()
}

#[cfg(not(target_os = "linux"))]
fn installed() -> Option<u64> {
    reported()
}

fn reported() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

fn control_group_limit() -> Option<u64> {
    let read = |path: &str| Some(String::from_utf8_lossy(&std::fs::read(path).ok()?).into_owned());
    control_groups::least_limit(&read("/proc/self/cgroup")?, &read("/proc/self/mountinfo")?)
}

mod control_groups {
    use std::fs;
    use std::path::{Path, PathBuf};

    /// The least memory limit of the process's groups and their ancestors, of either version.
    ///
    /// Slurm and systemd set theirs on a group above the one that the process is in.
    pub fn least_limit(memberships: &str, mounts: &str) -> Option<u64> {
        let each_mount = mounts.lines().filter_map(|mount| {
            let (place, source) = mount.split_once(" - ")?;
            let (controller, files): (_, &[&str]) = match source.split(' ').next()? {
                "cgroup2" => ("", &["memory.max", "memory.high"]),
                "cgroup" => ("memory", &["memory.limit_in_bytes"]),
                _ => return None,
            };
            let mut fields = place.split(' ').skip(3).map(unescaped);
            let (root, mount_point) = (fields.next()?, fields.next()?);
            // In a container, only the groups from `root` down are mounted.
            let group = group_of(memberships, controller)?.strip_prefix(root).ok()?;
            let folders = group.ancestors().map(|group| mount_point.join(group));
            let paths = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
            // No limit is written `max`.
            (paths.filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok())).min()
        });
        each_mount.min()
    }

    /// Version 2 has one group for everything, which names no controller.
    fn group_of<'a>(memberships: &'a str, controller: &str) -> Option<&'a Path> {
        memberships.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            let mut controllers = controllers.split(',');
            (controllers.any(|name| name == controller)).then_some(Path::new(group))
        })
    }

    fn unescaped(path: &str) -> PathBuf {
        path.replace("\\040", " ").replace("\\134", "\\").into()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::control_groups::least_limit;

    #[test]
    fn the_least_limit_of_any_ancestor_counts() {
        let top = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("two/slurm/memory.max", "9000\n"),
            ("two/slurm/job/memory.max", "4000\n"),
            ("two/slurm/job/step/memory.max", "max\n"),
            ("two/slurm/other/memory.max", "10\n"),
            ("two/user/memory.high", "500\n"),
            ("v 1/memory.limit_in_bytes", "9223372036854771712\n"),
            ("v 1/job/memory.limit_in_bytes", "3000\n"),
        ] {
            let path = top.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        let top = top.path().display();
        let mounts = format!(
            "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n\
             30 22 0:26 / {top}/two rw shared:4 - cgroup2 cgroup2 rw\n\
             31 22 0:27 /docker/a {top}/v\\0401 rw - cgroup cgroup rw,memory\n"
        );
        for (memberships, limit) in [
            ("0::/slurm/job/step\n", Some(4000)),
            ("0::/user/shell\n", Some(500)),
            ("0::/\n", None),
            (
                "5:cpu:/\n4:hugetlb,memory:/docker/a/job/step\n0::/\n",
                Some(3000),
            ),
            ("4:memory:/elsewhere/job\n", None),
            ("", None),
        ] {
            assert_eq!(least_limit(memberships, &mounts), limit, "{memberships}");
        }
    }
}
