//! The statistics of a state graph, in words.

use crate::common::text::{counted, grouped};
use crate::explore::Statistics;
use crate::puzzle::Metric;

/// Ascending numbers with their runs joined: `1, 4-6`.
fn runs(numbers: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(", ")
}

pub struct Measure {
    pub label: &'static str,
    pub value: String,
    pub meaning: &'static str,
}

/// Each measure with its label, in the words of the page on a puzzle.
pub fn measures(stats: &Statistics, metric: Metric) -> Vec<(&'static str, String)> {
    explained(stats, metric).into_iter().map(|measure| (measure.label, measure.value)).collect()
}

pub fn explained(stats: &Statistics, metric: Metric) -> Vec<Measure> {
    let branching = &stats.branching;
    let fixed: Vec<_> = stats.fixed_pieces.iter().map(char::to_string).collect();
    let choices = stats.choices.iter().flatten();
    let (legal, closer) =
        choices.clone().fold((0, 0), |sum, choice| (sum.0 + choice.legal, sum.1 + choice.closer));
    let all = [
        (
            "hardest start",
            "The distance of the layout that is farthest from the goal.",
            stats.hardest_start.as_ref().map(|hardest| counted(hardest.distance, metric.name())),
        ),
        (
            "on optimal paths",
            "The layouts that some optimal solution passes through.",
            stats.states_on_optimal_paths.map(|states| counted(states, "layouts")),
        ),
        (
            "narrowest levels",
            "The distances from the start at which optimal solutions have the fewest layouts to choose from.",
            stats.bottlenecks.as_ref().map(|narrow| {
                format!("{} wide, at {}", counted(narrow.width, "layouts"), runs(&narrow.distances))
            }),
        ),
        (
            "making progress",
            "The moves that bring the goal nearer, out of all that a player could choose.",
            (legal > 0).then(|| {
                format!(
                    "{closer} of the {} along the solution",
                    counted(legal as u64, &format!("legal {metric}"))
                )
            }),
        ),
        (
            "branching",
            "The number of layouts that are one move from a layout.",
            Some(format!(
                "{:.2} on average, {} at most",
                branching.mean(),
                branching.highest().unwrap_or(0)
            )),
        ),
        ("dead ends", "Layouts from which the only move is back.", Some(grouped(stats.dead_ends))),
        (
            "bridges",
            "Edges that are the only link between two parts of the graph.",
            Some(grouped(stats.bridges)),
        ),
        (
            "cut layouts",
            "Layouts that every way between two parts of the graph must pass through.",
            Some(grouped(stats.cut_states)),
        ),
        (
            "never move",
            "Pieces that stand in the same place in every layout.",
            Some(if fixed.is_empty() { "no piece".into() } else { fixed.join(" ") }),
        ),
    ];
    let known = |(label, meaning, value): (_, _, Option<_>)| {
        Some(Measure { label, value: value?, meaning })
    };
    all.into_iter().filter_map(known).collect()
}
