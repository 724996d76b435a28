//! The report on one puzzle's whole graph.

use std::collections::BTreeMap;
use std::io::{self, Write};

use askama::Template;

use super::exits::Gallery;
use super::graph_picture::GraphPicture;
use super::kit::{Kit, KitBoard};
use super::page::{Header, title};
use super::player::Play;
use super::plot::{Axis, Plot, span};
use crate::common::text::{counted, grouped};
use crate::explore::{Exits, Exploration, Graph, Measured, Statistics};
use crate::formats;
use crate::puzzle::Metric;
use crate::report::embedding::Embedding;
use crate::report::measures::{Measure, explained};
use crate::report::svg::{BoardStyle, Scene};
use crate::solve::Solution;

/// The chart of the two distances has at most this many cells a side.
const MOST_CELLS: usize = 140;
/// A longer solution has no chart of its choices.
const MOST_CHOICES: usize = 2000;

#[derive(Template)]
#[template(path = "puzzle.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    header: Header,
    solution: &'a Solution,
    play: (KitBoard, Play),
    picture: Option<GraphPicture<'a>>,
    gallery: Gallery,
    measures: Vec<Measure>,
    /// Its board, and its rows as text.
    hardest_start: Option<(Scene, String)>,
    plots: Vec<Plot>,
    kit: Kit,
}

/// Writes the page on one puzzle, from its exploration, its graph, and that graph's statistics and
/// embedding. Without an embedding, the page has no picture of the graph.
///
/// # Errors
///
/// If the writer fails, the exploration is unfinished, or it or the embedding is of another graph.
pub fn puzzle_page(
    out: &mut dyn Write,
    found: &Exploration,
    graph: &Graph,
    stats: &Statistics,
    embedding: Option<&Embedding>,
) -> io::Result<()> {
    let (puzzle, metric, solution) = (&graph.puzzle, graph.metric, found.solution());
    if (solution.puzzle(), solution.metric(), solution.limit()) != (puzzle, metric, None) {
        return Err(io::Error::other("the exploration is unfinished, or is not of this graph"));
    }
    if embedding.is_some_and(|embedding| embedding.graph_size != graph.nodes().len()) {
        return Err(io::Error::other("the embedding is not of this graph"));
    }
    let gallery = |exits: &Exits| {
        let node = |index| graph.node(exits.layout(index), exits.distance(index) as usize);
        Gallery::new(exits, solution, &|index| graph.route(node(index)))
    };
    let picture = embedding.map(|embedding| GraphPicture::new(graph, embedding));
    write(out, found, stats, found.exit_list().map(gallery), picture, both_distances(graph, stats))
}

/// Writes the same page for a graph that is too large to hold. It lacks the picture of the graph and
/// the chart of both distances.
///
/// # Errors
///
/// If the writer fails, or the statistics are unfinished.
pub fn measured_page(out: &mut dyn Write, measured: &Measured) -> io::Result<()> {
    let Measured { exploration: found, statistics, routes } = measured;
    let stats =
        statistics.as_ref().map_err(|_| io::Error::other("the statistics are unfinished"))?;
    let route_to = |index| routes.get(&index).cloned().unwrap_or_default();
    let gallery = found.exit_list().map(|exits| Gallery::new(exits, found.solution(), &route_to));
    write(out, found, stats, gallery, None, None)
}

fn write(
    out: &mut dyn Write,
    found: &Exploration,
    stats: &Statistics,
    gallery: Option<Gallery>,
    picture: Option<GraphPicture>,
    both_distances: Option<Plot>,
) -> io::Result<()> {
    let (puzzle, solution) = (found.solution.puzzle(), found.solution());
    let (mut kit, hardest) = (Kit::default(), stats.hardest_start.as_ref());
    let page = Page {
        header: header(found),
        solution,
        play: Play::of(solution, &mut kit),
        picture,
        gallery: gallery.unwrap_or_default(),
        measures: explained(stats, solution.metric),
        hardest_start: hardest
            .map(|start| (BoardStyle::of(puzzle).scene(&start.board), start.board.join("/"))),
        plots: plots(found, stats, both_distances),
        kit,
    };
    page.write_into(out)
}

fn header(found: &Exploration) -> Header {
    let (metric, solved) = (found.solution.metric, found.solution.optimal().is_some());
    let figures = [
        (Some(found.solution.summary()), "optimum"),
        (Some(grouped(found.states())), "layouts"),
        (found.edges().map(grouped), "edges"),
        (Some(counted(found.layers().len() as u64 - 1, metric.name())), "to the farthest layout"),
        (found.optimal_solutions().filter(|_| solved).map(grouped), "optimal solutions"),
        (solved.then(|| grouped(found.goal_states)), "goal layouts"),
        (found.exit_list().filter(|_| solved).map(|exits| grouped(exits.len())), "exit layouts"),
    ];
    Header {
        title: title(found.solution.puzzle()),
        subtitle: format!(
            "Every reachable layout, counted in {metric}: {}. Mirror images count separately.",
            metric.description()
        ),
        figures: figures.into_iter().filter_map(|(value, label)| Some((value?, label))).collect(),
    }
}

fn plots(found: &Exploration, stats: &Statistics, both_distances: Option<Plot>) -> Vec<Plot> {
    let metric = found.solution.metric;
    let by_distance = |title, origin, counts: &[u64]| {
        Plot::bars(title, format!("{metric} from the {origin}"), "layouts", counts)
    };
    let (to_goal, optimal) = (stats.goal_distances.as_ref(), stats.optimal_layers.as_ref());
    let all = [
        Some(by_distance("Distance from the start", "start", found.layers())),
        to_goal.map(|all| by_distance("Distance to the goal", "goal", all.counts())),
        optimal.map(|layers| by_distance("Layouts on optimal paths", "start", layers)),
        choices(stats, metric),
        both_distances,
        Some(Plot::bars("Branching", "neighbours", "layouts", stats.branching.counts())),
    ];
    all.into_iter().flatten().collect()
}

fn choices(stats: &Statistics, metric: Metric) -> Option<Plot> {
    let choices = stats.choices.as_ref().filter(|choices| choices.len() <= MOST_CHOICES)?;
    let most = choices.iter().map(|choice| choice.legal).max()?;
    let mut plot = Plot::new(
        "Choices along the solution",
        Axis::slots(format!("{metric} made"), choices.len()),
        Axis::amounts(format!("legal {metric}"), most as u64),
    );
    plot.note = format!("The solid part of each bar is the {metric} that bring the goal nearer.");
    for (made, choice) in choices.iter().enumerate() {
        let tip = format!("after {made}: {} of {}", choice.closer, choice.legal);
        let sides = (made as f64 + 0.08, made as f64 + 0.92);
        plot.mark(sides, (0.0, choice.legal as f64), 0.3, tip.clone());
        plot.bar((made, made + 1), choice.closer as u64, tip);
    }
    Some(plot)
}

/// Every layout by its two distances. An optimal solution is the diagonal between the axes.
fn both_distances(graph: &Graph, stats: &Statistics) -> Option<Plot> {
    let (across, up) = (graph.levels().len(), stats.goal_distances.as_ref()?.counts().len());
    let (metric, side) = (graph.metric, across.max(up).div_ceil(MOST_CELLS));
    let mut cells = BTreeMap::<(usize, usize), u64>::new();
    for (from_start, nodes) in graph.levels().enumerate() {
        for to_goal in nodes.filter_map(|node| graph.to_goal(node)) {
            *cells
                .entry((from_start / side * side, to_goal as usize / side * side))
                .or_default() += 1;
        }
    }
    let most = *cells.values().max()?;
    let mut plot = Plot::new(
        "Both distances",
        Axis::slots(format!("{metric} from the start"), across),
        Axis::slots(format!("{metric} from the goal"), up),
    );
    plot.note = format!(
        "Each cell holds the layouts at those two distances, from 1 (faint) to {} (strong) on a logarithmic scale. The line is the optimal solution.",
        grouped(most)
    );
    for ((x, y), count) in cells {
        let (right, top) = (across.min(x + side), up.min(y + side));
        let tip = format!(
            "{} from the start, {} from the goal: {}",
            span(x, right),
            span(y, top),
            grouped(count)
        );
        plot.mark(
            (x as f64, right as f64),
            (y as f64, top as f64),
            0.15 + 0.85 * (count as f64).ln() / (most.max(2) as f64).ln(),
            tip,
        );
    }
    let optimal = f64::from(graph.to_goal(0)?);
    plot.line_to(0.5, optimal + 0.5);
    plot.line_to(optimal + 0.5, 0.5);
    Some(plot)
}
