//! What the operating system and the job scheduler say about memory. Each figure is read once.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::memory::{KIB, MIB};

/// The bytes that the machine, the container and the batch job all have free, if any of them says.
pub fn free_memory() -> Option<usize> {
    static FREE: LazyLock<Option<usize>> = LazyLock::new(|| {
        let throttle = below_throttle(Path::new("/sys/fs/cgroup"), &about_self("cgroup"));
        let granted = slurm_memory(|name| std::env::var(name).ok());
        [unused_memory(), throttle, granted].into_iter().flatten().min()
    });
    *FREE
}

/// The bytes that the process may still map, if `ulimit -v` or `ulimit -d` limits them.
pub fn free_address_space() -> Option<usize> {
    static FREE: LazyLock<Option<usize>> = LazyLock::new(|| {
        let limits = about_self("limits");
        let left = |(limit, used)| {
            let limit = number(&limits, limit)?;
            Some(limit.saturating_sub(KIB * number(&about_self("status"), used).unwrap_or(0)))
        };
        let kinds = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];
        kinds.into_iter().filter_map(left).min()
    });
    *FREE
}

/// The bytes that the process will have resident once all of its code has run.
pub fn footprint() -> Option<usize> {
    let status = about_self("status");
    let kib = |name| number(&status, name);
    let code = (kib("VmExe:")? + kib("VmLib:")?).max(kib("RssFile:")?);
    Some(KIB * (code + kib("RssAnon:")?))
}

/// One of Linux's files on this process. Elsewhere it is empty.
fn about_self(name: &str) -> String {
    if cfg!(target_os = "linux") {
        read(&Path::new("/proc/self").join(name))
    } else {
        String::new()
    }
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The number that follows `name` at the start of a line. A word such as `unlimited` is none.
fn number(table: &str, name: &str) -> Option<usize> {
    table.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

/// What is free on the machine, and below the hard limit of the process's cgroup.
fn unused_memory() -> Option<usize> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    // Only the process, not the system, sees the limit of a cgroup that it was put in.
    let group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    // A group's cached files count as used, but yield on demand; its resident pages do not.
    let in_group = group.map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));
    // macOS counts the pages that programs are using as available.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    let free = system.available_memory().min(unused).min(in_group);
    usize::try_from(free).ok().filter(|&free| free > 0)
}

/// What is free below `memory.high`, where the kernel starts to stall a cgroup. `groups` lists the
/// process's own, and each one above it counts too.
fn below_throttle(root: &Path, groups: &str) -> Option<usize> {
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/"))?;
    let free = |group: &Path| {
        let file = |name| read(&root.join(group).join(name));
        let high = number(&file("memory.high"), "")?;
        Some(high.saturating_sub(number(&file("memory.stat"), "anon ").unwrap_or(0)))
    };
    Path::new(own).ancestors().filter_map(free).min()
}

/// This task's share of what Slurm granted on the node. Slurm need not enforce that with a cgroup.
fn slurm_memory(variable: impl Fn(&str) -> Option<String>) -> Option<usize> {
    // Counts may go on, as in `2(x3),1`. A grant of 0 means the whole node.
    let leading = |name| {
        let value = variable(name)?;
        let digits = value.split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse::<usize>().ok().filter(|&number| number > 0)
    };
    let cores = leading("SLURM_CPUS_ON_NODE").or_else(|| leading("SLURM_CPUS_PER_TASK"));
    let by_core = || Some(leading("SLURM_MEM_PER_CPU")?.saturating_mul(cores.unwrap_or(1)));
    let on_node = leading("SLURM_MEM_PER_NODE").or_else(by_core)?;
    Some(on_node.saturating_mul(MIB) / leading("SLURM_STEP_TASKS_PER_NODE").unwrap_or(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slurm_grants_memory_by_node_or_by_core() {
        for (variables, mebibytes) in [
            ("", None),
            ("MEM_PER_NODE=0", None),
            ("MEM_PER_NODE=4096 CPUS_ON_NODE=8", Some(4096)),
            ("MEM_PER_NODE=4096 STEP_TASKS_PER_NODE=4(x2),3", Some(1024)),
            ("MEM_PER_CPU=500 CPUS_ON_NODE=8", Some(4000)),
            ("MEM_PER_CPU=500 CPUS_PER_TASK=2", Some(1000)),
            ("MEM_PER_CPU=500", Some(500)),
        ] {
            let variable = |name: &str| {
                let mut all = variables.split(' ').filter_map(|pair| pair.split_once('='));
                all.find(|(key, _)| name == format!("SLURM_{key}")).map(|(_, value)| value.into())
            };
            assert_eq!(slurm_memory(variable), mebibytes.map(|count| count * MIB), "{variables}");
        }
    }

    #[test]
    fn the_tightest_throttle_above_the_process_counts() {
        let root = tempfile::tempdir().unwrap();
        for (group, high, stat) in [
            ("job", "1000\n", "anon_thp 1\nanon 300\nfile 600\n"),
            ("job/step", "900\n", "anon 100\n"),
            ("job/step/task", "max\n", "anon 100\n"),
        ] {
            let folder = root.path().join(group);
            fs::create_dir(&folder).unwrap();
            fs::write(folder.join("memory.high"), high).unwrap();
            fs::write(folder.join("memory.stat"), stat).unwrap();
        }
        assert_eq!(below_throttle(root.path(), "4:cpu:/other\n0::/job/step/task\n"), Some(700));
        assert_eq!(below_throttle(root.path(), "0::/elsewhere\n"), None);
    }
}
