//! What is free in the cgroups that hold a process, in either version of their interface.
//!
//! A limit covers everything below its group. So each group from the process's own up to the root
//! is asked for its own limit and its own use, and the least difference counts.

use std::path::Path;

use super::kernel_file::KernelFile;

/// What one version of the interface calls things.
struct Interface {
    /// Whether a list of controllers in `/proc/PID/cgroup` is that of the memory's hierarchy.
    lists_memory: fn(&str) -> bool,
    /// Whether a type of file system and its options are that hierarchy.
    mounts_memory: fn(&str, &str) -> bool,
    /// The files that hold a limit.
    limits: &'static [&'static str],
    /// The lines of `memory.stat` for pages that cannot be dropped on demand, as cached files can.
    held: [&'static str; 2],
}

const V1: Interface = Interface {
    lists_memory: has_memory,
    mounts_memory: |kind, options| kind == "cgroup" && has_memory(options),
    limits: &["memory.limit_in_bytes"],
    held: ["total_rss ", "total_shmem "],
};

const V2: Interface = Interface {
    lists_memory: str::is_empty,
    mounts_memory: |kind, _| kind == "cgroup2",
    // Above `memory.high`, the kernel stalls the group.
    limits: &["memory.max", "memory.high"],
    held: ["anon ", "shmem "],
};

fn has_memory(list: &str) -> bool {
    list.split(',').any(|item| item == "memory")
}

/// The least that is free below any limit. `process` is its folder in `/proc`.
pub fn free_memory(process: &Path) -> Option<usize> {
    let [groups, mounts] = ["cgroup", "mountinfo"].map(|name| KernelFile::read(process.join(name)));
    [V1, V2].iter().filter_map(|interface| interface.free_memory(&groups, &mounts)).min()
}

impl Interface {
    fn free_memory(&self, groups: &KernelFile, mounts: &KernelFile) -> Option<usize> {
        let own = groups.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            (self.lists_memory)(controllers).then_some(Path::new(path))
        })?;
        // A container may have only a part of the hierarchy mounted. A later mount hides an earlier.
        let (mount_point, below) = mounts.lines().rev().find_map(|line| {
            let (mount, file_system) = line.split_once(" - ")?;
            let (kind, options) = (file_system.split(' ').next()?, file_system.split(' ').nth(2)?);
            let (root, mount_point) = (mount.split(' ').nth(3)?, mount.split(' ').nth(4)?);
            let below = own.strip_prefix(root).ok()?;
            (self.mounts_memory)(kind, options).then_some((Path::new(mount_point), below))
        })?;
        below.ancestors().filter_map(|group| self.free_in(&mount_point.join(group))).min()
    }

    fn free_in(&self, group: &Path) -> Option<usize> {
        let limits =
            self.limits.iter().filter_map(|name| KernelFile::read(group.join(name)).number(""));
        let (limit, stat) = (limits.min()?, KernelFile::read(group.join("memory.stat")));
        // Interface 1 also gives the least limit of the groups above, which may be out of sight.
        let limit = stat.number("hierarchical_memory_limit ").map_or(limit, |all| all.min(limit));
        Some(limit.saturating_sub(self.held.iter().filter_map(|name| stat.number(name)).sum()))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// What is free for a process in `groups`, with a tree of `files` mounted from `root`.
    fn free(groups: &str, root: &str, file_system: &str, files: &[(&str, &str)]) -> Option<usize> {
        let folder = tempfile::tempdir().unwrap();
        let tree = folder.path().join("tree");
        let mounts = format!(
            "1 0 0:1 / / rw - ext4 /dev/a rw\n2 1 0:2 {root} {} rw shared:4 - {file_system}\n\
             3 1 0:3 / /nowhere rw - cgroup cgroup rw,cpu\n",
            tree.display()
        );
        fs::write(folder.path().join("mountinfo"), mounts).unwrap();
        fs::write(folder.path().join("cgroup"), groups).unwrap();
        for (name, text) in files {
            fs::create_dir_all(tree.join(name).parent().unwrap()).unwrap();
            fs::write(tree.join(name), text).unwrap();
        }
        free_memory(folder.path())
    }

    #[test]
    fn each_group_above_the_process_counts_with_its_own_use() {
        let files = [
            ("job/memory.max", "1000\n"),
            ("job/memory.high", "max\n"),
            ("job/memory.stat", "anon_thp 1\nanon 700\nfile 290\nshmem_thp 2\nshmem 200\n"),
            ("job/step/memory.max", "900\n"),
            ("job/step/memory.stat", "anon 10\n"),
            ("other/memory.max", "900\n"),
            ("other/memory.high", "500\n"),
            ("other/memory.stat", "anon 100\n"),
        ];
        let free = |groups| free(groups, "/", "cgroup2 cgroup2 rw", &files);
        assert_eq!(free("4:cpu:/other\n0::/job/step\n"), Some(100));
        // The process's own group has no memory controller.
        assert_eq!(free("0::/job/step/task\n"), Some(100));
        assert_eq!(free("0::/other\n"), Some(400));
        assert_eq!(free("0::/elsewhere\n"), None);
    }

    #[test]
    fn version_1_is_read_from_wherever_it_is_mounted() {
        const NONE: &str = "9223372036854771712\n";
        let files = [
            ("job/memory.limit_in_bytes", "1000\n"),
            ("job/memory.stat", "rss 0\ntotal_cache 290\ntotal_rss 700\ntotal_shmem 200\n"),
            ("job/step/memory.limit_in_bytes", NONE),
            ("job/step/memory.stat", "hierarchical_memory_limit 1000\ntotal_rss 10\n"),
            ("memory.limit_in_bytes", NONE),
            ("memory.stat", "hierarchical_memory_limit 5000\ntotal_rss 1000\n"),
        ];
        let free = |groups, root| free(groups, root, "cgroup cgroup rw,memory", &files);
        assert_eq!(free("5:cpu:/\n4:memory:/job/step\n0::/\n", "/"), Some(100));
        assert_eq!(free("4:memory:/docker/7/job/step\n", "/docker/7"), Some(100));
        assert_eq!(free("4:memory:/docker/7\n", "/docker/7"), Some(4000));
    }
}
