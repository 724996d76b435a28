//! Whole searches in process, set-up included. Each run checks its answer.
//!
//! `cargo bench --bench engine`, or `cargo bench --bench engine -- tiles-3x4` for the long ones.

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use klotski::{Error, Exploration, Maze, Options, Puzzle, Visited};

type Search = fn(&Puzzle, &Options) -> Result<Exploration, Error>;

/// A bundled name or a board, the search, and the layouts and the depth that it must find.
const GRAPHS: [(&str, Search, u64, usize); 5] = [
    ("classic", klotski::explore, 25_955, 124),
    ("10B7F33", klotski::explore, 964_656, 20),
    ("euler-766", klotski::count, 2_613_742, 964),
    ("tiles-2x5", klotski::count, 1_814_400, 55),
    ("tiles-3x4", klotski::count, 239_500_800, 53),
];

fn graphs(criterion: &mut Criterion) {
    for (name, search, states, depth) in GRAPHS {
        let is_long = states > 100_000_000;
        if is_long && !std::env::args().any(|argument| argument.contains(name)) {
            continue;
        }
        let puzzle = Puzzle::bundled(name).unwrap_or_else(|| name.parse().expect("a layout code"));
        let mut group = criterion.benchmark_group(name);
        group
            .throughput(Throughput::Elements(states))
            .sampling_mode(SamplingMode::Flat)
            .sample_size(10);
        for visited in [Visited::Auto, Visited::Partitions, Visited::Dashmap] {
            for threads in [1, 2] {
                let options = Options::new().threads(threads).visited(visited);
                group.bench_function(
                    BenchmarkId::new(format!("{visited:?}").to_lowercase(), threads),
                    |bencher| {
                        bencher.iter(|| {
                            let graph = search(&puzzle, &options).expect("there is no work folder");
                            assert_eq!((graph.states(), graph.layers().len() - 1), (states, depth));
                        });
                    },
                );
            }
        }
    }
}

/// The rate should not fall as the maze grows.
fn mazes(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("maze");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    for side in [1250, 5000] {
        let text = format!("{side} {side}\n{}", format!("{}\n", "0".repeat(side)).repeat(side));
        let maze: Maze = text.parse().expect("a maze");
        group.throughput(Throughput::Elements((side * side) as u64)).bench_function(
            BenchmarkId::new("open", side),
            |bencher| {
                bencher.iter(|| {
                    let flood = klotski::flood(&maze, 0, 0, &Options::new()).expect("it fits");
                    assert_eq!(flood.distance(side - 1, side - 1), Some(2 * side as u32 - 2));
                });
            },
        );
    }
}

criterion_group!(benches, graphs, mazes);
criterion_main!(benches);
