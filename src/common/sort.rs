//! Sorting that is not on a hot path.

/// A stable sort. The standard one is compiled anew for each caller, at about 3 KB of the compressed
/// WebAssembly module, where these callers all share one copy.
pub fn sort_by_number<T>(items: &mut [T], number: impl FnMut(&T) -> usize) {
    items.sort_by_cached_key(number);
}
