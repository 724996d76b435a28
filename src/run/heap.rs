//! Makes the allocator give freed memory back, so that a budget bounds resident memory too.
//!
//! Left alone, glibc keeps what is freed for reuse, which took runs 20% past their ceiling. Other
//! allocators are left as they are.
#![allow(unsafe_code)]

use bytemuck::Zeroable;

/// Sizes the allocator's hoards to suit a ceiling and so many threads. It affects the whole process.
pub fn fit(ceiling: usize, threads: usize) {
    let large = (ceiling / 512).clamp(32 << 10, 16 << 20) as i32;
    // Each thread may have an arena, which keeps this much free at its top.
    let kept = (ceiling / 32 / threads).clamp(64 << 10, 2 * large as usize) as i32;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set two of the allocator's thresholds, within their documented range.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, large);
        libc::mallopt(libc::M_TRIM_THRESHOLD, kept);
    }
    _ = (large, kept);
}

/// Keeps the address space of the threads' arenas within `bytes`. It affects the whole process.
pub fn limit_arenas(bytes: usize) {
    // The main arena grows as it is needed. Each other one maps 64 MiB at once.
    let arenas = (1 + (bytes >> 26)) as i32;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a count, for which any positive value is allowed.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, arenas);
    }
    _ = arenas;
}

/// Returns the pages between live allocations to the system.
pub fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that is free, under the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Asks Linux to back a large table, which is read at random, with huge pages. That took roughly a fifth
/// off the time of a wide beam.
pub fn prefer_huge_pages<T>(table: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let (start, bytes) = (table.as_ptr().cast_mut().cast::<u8>(), size_of_val(table));
    let skipped = start.align_offset(HUGE_PAGE).min(bytes);
    let len = (bytes - skipped) / HUGE_PAGE * HUGE_PAGE;
    #[cfg(target_os = "linux")]
    if len > 0 {
        // SAFETY: the range lies within the table, and this advice changes no byte of it.
        unsafe { libc::madvise(start.add(skipped).cast(), len, libc::MADV_HUGEPAGE) };
    }
    _ = len;
}

/// A large table of zeros, for which [huge pages are preferred](prefer_huge_pages).
pub fn zeroed_table<T: Zeroable>(len: usize) -> Vec<T> {
    let table = bytemuck::zeroed_vec(len);
    prefer_huge_pages(&table);
    table
}

/// Asks for some memory to be brought into the cache, and does not wait for it. That took a
/// quarter off the sifting of a wide level.
#[inline(always)]
pub fn prefetch<T>(items: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for line in items.iter().step_by(64usize.div_ceil(size_of::<T>())) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has this instruction, which neither faults nor writes.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(line).cast()) };
    }
    _ = items;
}
