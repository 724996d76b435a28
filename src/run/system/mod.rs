//! What the operating system and the job scheduler say about memory.

#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(target_os = "linux")]
mod kernel_file;
#[cfg(target_os = "linux")]
mod linux;
mod slurm;

use std::sync::Mutex;
use std::time::Duration;

use web_time::Instant;

#[cfg(target_os = "linux")]
use linux as os;
pub use os::footprint;

/// A reading serves for this long. It costs as much as a small search, and pages cannot be filled
/// quickly enough for it to be far out.
const READING_LIFE: Duration = Duration::from_millis(10);

/// The bytes that the machine, the container and the batch job all have free, if any of them says.
pub fn free_memory() -> Option<usize> {
    let granted = slurm::grant(|name| std::env::var(name).ok());
    let in_job = granted.map(|bytes| bytes.saturating_sub(os::allocated().unwrap_or(0)));
    [recently_unused(), in_job].into_iter().flatten().min()
}

/// The bytes that may still be mapped, if there is a limit. No allocation may pass half of a 32-bit
/// address space, so that half is the limit there.
pub fn free_address_space() -> Option<usize> {
    let half = (usize::BITS < 64).then_some(usize::MAX / 2);
    #[cfg(target_os = "linux")]
    let half = half.into_iter().chain(os::free_address_space()).min();
    half
}

fn recently_unused() -> Option<usize> {
    static LAST: Mutex<Option<(Instant, Option<usize>)>> = Mutex::new(None);
    // Nobody waits for this lock, since a forked process may find it held for good.
    let Ok(mut last) = LAST.try_lock() else { return os::unused_memory() };
    last.take_if(|(when, _)| when.elapsed() > READING_LIFE);
    last.get_or_insert_with(|| (Instant::now(), os::unused_memory())).1
}

/// Other systems tell only what the machine has free.
#[cfg(not(target_os = "linux"))]
mod os {
    #[cfg(target_family = "wasm")]
    pub fn unused_memory() -> Option<usize> {
        None
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn unused_memory() -> Option<usize> {
        let mut system = sysinfo::System::new().ok()?;
        system.refresh_memory();
        // macOS counts the pages that programs are using as available.
        let unused = system.total_memory().saturating_sub(system.used_memory());
        usize::try_from(system.available_memory().min(unused)).ok().filter(|&free| free > 0)
    }

    pub fn allocated() -> Option<usize> {
        None
    }

    pub fn footprint() -> Option<usize> {
        None
    }
}
