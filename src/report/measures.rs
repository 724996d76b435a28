//! The statistics of a state graph, in words.

use crate::analysis::Statistics;
use crate::puzzle::Metric;
use crate::text::{counted, grouped};

/// Ascending numbers with their runs joined: `1, 4-6`.
fn runs(numbers: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(", ")
}

/// Each measure with its label, in the words of the page on a puzzle.
pub fn measures(stats: &Statistics, metric: Metric) -> Vec<(&'static str, String)> {
    let branching = &stats.branching;
    let fixed: Vec<_> = stats.fixed_pieces.iter().map(char::to_string).collect();
    let choices = stats.choices.iter().flatten();
    let (legal, closer) =
        choices.clone().fold((0, 0), |sum, choice| (sum.0 + choice.legal, sum.1 + choice.closer));
    let all = [
        (
            "hardest start",
            stats.hardest_start.as_ref().map(|hardest| counted(hardest.distance, metric.name())),
        ),
        (
            "on optimal paths",
            stats.states_on_optimal_paths.map(|states| counted(states, "layouts")),
        ),
        (
            "narrowest levels",
            stats.bottlenecks.as_ref().map(|narrow| {
                format!("{} wide, at {}", counted(narrow.width, "layouts"), runs(&narrow.distances))
            }),
        ),
        (
            "making progress",
            (legal > 0)
                .then(|| format!("{closer} of the {legal} legal {metric} along the solution")),
        ),
        (
            "branching",
            Some(format!(
                "{:.2} on average, {} at most",
                branching.mean(),
                branching.highest().unwrap_or(0)
            )),
        ),
        ("dead ends", Some(grouped(stats.dead_ends))),
        ("bridges", Some(grouped(stats.bridges))),
        ("cut layouts", Some(grouped(stats.cut_states))),
        ("never move", Some(if fixed.is_empty() { "no piece".into() } else { fixed.join(" ") })),
    ];
    all.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}
