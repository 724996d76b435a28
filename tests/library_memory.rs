//! The ceiling of a caller who leaves the allocator alone. The peak is the whole process's, so this
//! file has only one test.
#![cfg(target_os = "linux")]

use klotski::{Limit, Options, Puzzle};

fn kibibytes(field: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let (_, rest) = status.split_once(field).unwrap();
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn a_search_adds_no_more_than_is_documented() {
    let ceiling = 32 << 20;
    let roomy: Puzzle = "ABCDEF../GH....../......../......../II.JJJ.K/LLLL...K".parse().unwrap();
    let held = kibibytes("RssAnon:");
    let graph = klotski::count(&roomy, &Options::new().memory(ceiling).threads(64)).unwrap();
    assert_eq!(graph.solution().limit(), Some(Limit::Memory));
    let added = kibibytes("VmHWM:") - kibibytes("RssFile:") - held;
    assert!(added << 10 <= ceiling / 4 * 5, "{added} KiB");
}
