//! What the benchmarks share.

use rand::{RngExt, SeedableRng};

/// The rows that the command names. Nothing under `cargo test --benches`, which does not optimise.
pub fn named_rows() -> Option<Vec<String>> {
    let (options, rows): (Vec<_>, _) = std::env::args().skip(1).partition(|it| it.starts_with('-'));
    options.iter().any(|option| option == "--bench").then_some(rows)
}

/// Short codes, six bytes to a line. They are ranks, so random ones are uniform over all layouts.
pub fn random_codes(count: usize) -> Vec<u8> {
    let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(1);
    let line = |rank: usize| {
        let digit =
            move |place: usize| b"123456789ABCDEFGHJKMNPQRSTUVWXYZ"[rank >> (5 * place) & 31];
        (0..5).rev().map(digit).chain(*b"\n")
    };
    (0..count).flat_map(|_| line(random.random_range(0..29_334_498))).collect()
}
