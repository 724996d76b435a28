//! The report on a census.

use std::io::{self, Write};

use askama::Template;

use super::page::Header;
use super::plot::{Axis, Plot, brief, span};
use crate::analysis::RatedBoard;
use crate::census::Census;
use crate::histogram::Histogram;
use crate::report::census_table::cells;
use crate::text::{counted, grouped, printable};

#[derive(Template)]
#[template(path = "census.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    header: Header,
    census: &'a Census,
    plots: Vec<Plot>,
    hardest: &'a [RatedBoard],
    hardest_left_out: u64,
    /// For each piece set, its figures and its hardest layout.
    lines: Vec<Vec<serde_json::Value>>,
}

/// Component sizes span many orders of magnitude, so each bar is a power of two.
fn component_sizes(sizes: &[(u64, u64)]) -> Plot {
    let mut powers = Histogram::default();
    sizes.iter().for_each(|&(size, count)| powers.add(size.ilog2() as usize, count));
    let across = Axis::slots("layouts in the component, in doublings", powers.counts().len())
        .named(|power| brief((1u64 << power) as f64));
    let mut plot = Plot::new(
        "Component sizes",
        across,
        Axis::amounts("components", powers.counts().iter().copied().max().unwrap_or(0)),
    );
    for (power, &count) in powers.counts().iter().enumerate().filter(|(_, count)| **count > 0) {
        plot.bar(
            (power, power + 1),
            count,
            format!("{} layouts: {}", span(1 << power, 2 << power), counted(count, "components")),
        );
    }
    plot
}

/// Writes the page on a census.
///
/// # Errors
///
/// If the writer fails.
pub fn census_page(out: &mut dyn Write, census: &Census) -> io::Result<()> {
    let (totals, metric) = (&census.totals, census.metric());
    let mut figures = vec![
        (grouped(totals.layouts), "layouts"),
        (grouped(census.sets.len()), "piece sets"),
        (grouped(totals.components), "components"),
        (grouped(totals.largest_component), "in the largest component"),
        (grouped(totals.solvable), "solvable"),
    ];
    let mut plots = vec![component_sizes(&totals.component_sizes)];
    if let Some(farthest) = totals.distances.highest() {
        figures.push((counted(farthest as u64, metric.name()), "for the hardest"));
        plots.insert(
            0,
            Plot::bars(
                "Distance to the goal",
                format!("{metric} from the goal"),
                "layouts",
                totals.distances.counts(),
            ),
        );
    }
    let line = |set: &crate::census::SetResult| {
        let board = set.totals.hardest.first().map(|hardest| hardest.board.join("\n"));
        cells(set).into_iter().map(Into::into).chain([board.into()]).collect()
    };
    let subtitle = format!(
        "Every layout, and its distance from the goal in {metric}: {}. Mirror images count separately.",
        metric.meaning()
    );
    let page = Page {
        header: Header { title: printable(&census.heading()).into(), subtitle, figures },
        census,
        plots,
        hardest: &totals.hardest,
        hardest_left_out: totals.distances.counts().last().unwrap_or(&0)
            - totals.hardest.len() as u64,
        lines: census.sets.iter().map(line).collect(),
    };
    page.write_into(out)
}
