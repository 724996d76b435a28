//! The fast searches against a slow, obvious one, on seeded random puzzles. These tests are inside
//! the crate because they shrink its thresholds and fail its writes.

mod answers;
mod arrays;
mod audit;
mod batch;
mod bounds;
mod census;
mod games;
mod guided;
mod hard;
mod kernels;
mod packs;
pub mod random;
mod search;
mod slow;
mod stats;
mod tiles;
mod work_folder;

use crate::engine::Query;
use crate::puzzle::Metric;
use crate::run::options::Options;
use crate::search::Tuning;

/// Every level goes down the wide path, in many partitions and several rounds.
const TINY: Tuning = Tuning {
    grain: 1,
    partition: 128,
    wave: 1,
    key_bits: 0,
    tight: false,
    patience: f64::INFINITY,
    max_work: None,
    table_size: 1 << 20,
    by_sets: None,
};

fn options(metric: Metric, threads: usize) -> Options {
    Options::new().metric(metric).threads(threads).memory(1 << 30)
}

fn with_query<T: Send>(metric: Metric, threads: usize, work: impl FnOnce(Query) -> T + Send) -> T {
    options(metric, threads).run(work).unwrap()
}
