//! What Linux says about the memory of the machine and of this process.

use std::path::Path;

use rustix::process::{Resource, getrlimit};

use super::cgroup;
use super::kernel_file::KernelFile;
use crate::run::memory::KIB;

/// What is free on the machine, and in each cgroup that holds the process.
pub fn unused_memory() -> Option<usize> {
    let machine = KernelFile::read("/proc/meminfo").number("MemAvailable:").map(|kib| kib * KIB);
    [machine, cgroup::free_memory(Path::new("/proc/self"))].into_iter().flatten().min()
}

/// The bytes that the process may still map, if `ulimit -v` or `ulimit -d` limits them.
pub fn free_address_space() -> Option<usize> {
    let left = |(resource, used)| {
        let limit = getrlimit(resource).current? as usize;
        Some(limit.saturating_sub(KIB * status().number(used).unwrap_or(0)))
    };
    [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")].into_iter().filter_map(left).min()
}

/// The resident bytes of the process that no file backs.
pub fn allocated() -> Option<usize> {
    Some(KIB * status().number("RssAnon:")?)
}

/// The bytes that the process will have resident once all of its code has run.
pub fn footprint() -> Option<usize> {
    let status = status();
    let kib = |name| status.number(name);
    let code = (kib("VmExe:")? + kib("VmLib:")?).max(kib("RssFile:")?);
    Some(KIB * (code + kib("RssAnon:")?))
}

fn status() -> KernelFile {
    KernelFile::read("/proc/self/status")
}
