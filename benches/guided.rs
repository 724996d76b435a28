//! What a fixed amount of counted work reaches on the puzzles of `data/hard.txt`. The lengths and the
//! bounds are the same on every machine, so a change to the guided search can be judged by one run.
//!
//! `cargo bench --bench guided [-- NAME...]`

#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod inputs;

use klotski::{Options, formats};

/// A few seconds of one core.
const WORK: u64 = 500_000_000;

fn main() {
    let Some(named) = inputs::named_rows() else { return };
    let pack = include_bytes!("../data/hard.txt");
    let mut logarithms = Vec::new();
    println!("{:<22} {:>6} {:>9} {:>8}", "puzzle", "best", "at least", "seconds");
    for record in formats::records("hard.txt", &pack[..], Default::default()) {
        let puzzle = record.parse().expect("a puzzle");
        let name = puzzle.name().expect("a name");
        if !named.is_empty() && !named.iter().any(|part| name.contains(part)) {
            continue;
        }
        let answer = klotski::solve(&puzzle, &Options::new().max_work(WORK)).expect("no folder");
        let moves = answer.moves().or(answer.best()).expect("a solution");
        let verdict = klotski::replay(&puzzle, moves, &Options::new()).expect("a goal");
        assert!(verdict.reaches_goal);
        let least = answer.optimal().or(answer.no_solution_within().map(|few| few + 1));
        let (best, least, seconds) = (moves.len(), least.unwrap_or(0), answer.usage().seconds);
        println!("{name:<22} {best:>6} {least:>9} {seconds:>8.1}");
        logarithms.push([best as f64, least.into()].map(f64::ln));
    }
    let mean = |at: usize| {
        (logarithms.iter().map(|own| own[at]).sum::<f64>() / logarithms.len() as f64).exp()
    };
    println!("{:<22} {:>6.1} {:>9.1}", "geometric mean", mean(0), mean(1));
}
