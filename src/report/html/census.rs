//! The report on a census.

use std::io::{self, Write};

use askama::Template;

use super::kit::Kit;
use super::page::{Header, Line};
use super::plot::{Axis, Plot, brief, span};
use crate::common::histogram::Histogram;
use crate::common::text::{counted, grouped, printable};
use crate::explore::RatedBoard;
use crate::piece_sets::{Census, SetResult};
use crate::report::census_table::cells;
use crate::report::svg::{BoardStyle, Scene};

#[derive(Template)]
#[template(path = "census.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    header: Header,
    census: &'a Census,
    plots: Vec<Plot>,
    goal: Option<Scene>,
    /// Each one's board, its distance, and its rows as text.
    hardest: Vec<(Scene, String, String)>,
    hardest_left_out: u64,
    /// For each piece set, its figures and its hardest layout.
    lines: Vec<Line<[Option<u64>; 9]>>,
    kit: Kit,
}

impl Page<'_> {
    /// What the picture of the goal asks for, or why there is none.
    fn aim(&self) -> &'static str {
        match (&self.census.model, &self.goal, self.census.goal_pieces()) {
            (None, ..) => "The shards that were merged are too old to say what the goal was.",
            (_, None, _) => "There is no goal, so no layout is solvable.",
            (.., []) => {
                "Pieces of these shapes must reach these places. Any others may be anywhere."
            }
            (.., [_]) => "This piece must reach this place. Any others may be anywhere.",
            _ => "These pieces must reach these places. Any others may be anywhere.",
        }
    }
}

/// Component sizes span many orders of magnitude, so each bar is a power of two.
fn component_sizes(sizes: &[(u64, u64)]) -> Plot {
    let mut powers = Histogram::default();
    sizes.iter().for_each(|&(size, count)| powers.add(size.ilog2() as usize, count));
    let across = Axis::slots("layouts in the component, in doublings", powers.counts().len())
        .named(
            |power| if power < 20 { grouped(1 << power) } else { brief((1u64 << power) as f64) },
        );
    let mut plot =
        Plot::new("Component sizes", across, Axis::heights("components", powers.counts()));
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
            Plot::bars_on(
                Axis::logarithmic,
                "Distance to the goal",
                format!("{metric} from the goal"),
                "layouts",
                totals.distances.counts(),
            ),
        );
    }
    let (model, mut kit) = (census.model.as_ref(), Kit::default());
    let style = model.map_or_else(|| BoardStyle::plain(census.goal_pieces()), BoardStyle::of);
    let line = |set: &SetResult| {
        let board = set.totals.hardest.first().map(|hardest| kit.add(&style.scene(&hardest.board)));
        Line { board, cells: cells(set), tags: Vec::new(), level: None }
    };
    let shown = |RatedBoard { distance, board }: &RatedBoard| {
        (style.scene(board), counted(*distance, metric.name()), board.join("/"))
    };
    let subtitle = format!(
        "Every layout, and its distance from the goal in {metric}: {}. Mirror images count separately.",
        metric.description()
    );
    let page = Page {
        header: Header { title: printable(&census.heading()).into(), subtitle, figures },
        census,
        plots,
        goal: model.and_then(BoardStyle::goal_scene),
        hardest: totals.hardest.iter().map(shown).collect(),
        hardest_left_out: totals.distances.counts().last().unwrap_or(&0)
            - totals.hardest.len() as u64,
        lines: census.sets.iter().map(line).collect(),
        kit,
    };
    page.write_into(out)
}
