//! The report on one puzzle.

use std::collections::BTreeMap;
use std::io::{self, Write};

use askama::Template;
use serde::Serialize;

use super::page::{Header, page_bytes};
use super::plot::{Axis, Plot, span};
use crate::analysis::{Exit, Exits, Exploration, Graph, Statistics};
use crate::puzzle::{Metric, Move, Puzzle};
use crate::report::measures::measures;
use crate::text::{counted, grouped, printable};

/// The gallery stops at this many classes of exits, or this many bytes.
const MOST_CLASSES: usize = 300;
const MOST_BYTES: usize = 4 << 20;
/// The picture of the graph has at most this many cells a side.
const PICTURE: usize = 140;

/// What the player needs. A move is its piece's mark and then its path.
#[derive(Serialize)]
struct Play {
    board: Vec<String>,
    goal: Option<Vec<String>>,
    goal_pieces: Vec<char>,
    metric: Metric,
    solution: Vec<String>,
    /// To each exit in the gallery.
    routes: Vec<Vec<String>>,
}

struct ShownExit {
    record: Exit,
    route: usize,
}

#[derive(Template)]
#[template(path = "puzzle.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    header: Header,
    puzzle: &'a Puzzle,
    play: Play,
    classes: Vec<Vec<ShownExit>>,
    exits_left_out: usize,
    picture: Option<Plot>,
    plots: Vec<Plot>,
    measures: Vec<(&'static str, String)>,
    stats: &'a Statistics,
}

impl Page<'_> {
    fn length(&self, distance: &u32) -> String {
        counted(*distance, self.play.metric.name())
    }

    fn add_exits(&mut self, exits: &Exits, graph: &Graph) {
        let mut bytes = 0;
        for class in exits.nearest_classes(MOST_CLASSES) {
            let show = |&index: &usize| {
                let record = exits.get(index).expect("the class lists it");
                (
                    spelt(&graph.route(graph.node(exits.layout(index), record.distance as usize))),
                    record,
                )
            };
            let shown: Vec<_> = class.iter().map(show).collect();
            bytes += page_bytes(&shown);
            if bytes > MOST_BYTES {
                break;
            }
            let add = |(route, record)| {
                self.play.routes.push(route);
                ShownExit { record, route: self.play.routes.len() - 1 }
            };
            self.classes.push(shown.into_iter().map(add).collect());
        }
        self.exits_left_out = exits.len() - self.play.routes.len();
    }
}

fn spelt(moves: &[Move]) -> Vec<String> {
    moves.iter().map(|turn| turn.to_string().replace(' ', "")).collect()
}

/// Writes the page on one puzzle, from its exploration, its graph and that graph's statistics.
///
/// # Errors
///
/// If the writer fails, or the exploration is unfinished or not of the graph's puzzle and metric.
pub fn puzzle_page(
    out: &mut dyn Write,
    found: &Exploration,
    graph: &Graph,
    stats: &Statistics,
) -> io::Result<()> {
    let (puzzle, metric) = (&graph.puzzle, graph.metric);
    let searched = found.solution();
    if (searched.puzzle(), searched.metric(), searched.limit()) != (puzzle, metric, None) {
        return Err(io::Error::other("the exploration is unfinished, or is not of this graph"));
    }
    let (goal, solution) = (puzzle.goal(), spelt(found.solution.moves().unwrap_or_default()));
    let mut page = Page {
        header: header(puzzle, metric, found),
        puzzle,
        play: Play {
            board: puzzle.board(),
            goal,
            goal_pieces: puzzle.goal_pieces(),
            metric,
            solution,
            routes: Vec::new(),
        },
        classes: Vec::new(),
        exits_left_out: 0,
        picture: picture(graph, metric, stats),
        plots: plots(metric, found, stats),
        measures: measures(stats, metric),
        stats,
    };
    found.exit_list().into_iter().for_each(|exits| page.add_exits(exits, graph));
    page.write_into(out)
}

fn header(puzzle: &Puzzle, metric: Metric, found: &Exploration) -> Header {
    let solved = found.solution.optimal().is_some();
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
        title: printable(puzzle.name().unwrap_or("A sliding-block puzzle")).into(),
        subtitle: format!(
            "Every reachable layout, counted in {metric}: {}. Mirror images count separately.",
            metric.meaning()
        ),
        figures: figures.into_iter().filter_map(|(value, label)| Some((value?, label))).collect(),
    }
}

fn plots(metric: Metric, found: &Exploration, stats: &Statistics) -> Vec<Plot> {
    let from_start = || format!("{metric} from the start");
    let choices = stats.choices.as_ref().filter(|choices| (1..=2000).contains(&choices.len())).map(
        |choices| {
            let most = choices.iter().map(|choice| choice.legal).max().unwrap_or(0);
            let mut plot = Plot::new(
                "Choices along the solution",
                Axis::slots(format!("{metric} made"), choices.len()),
                Axis::amounts(format!("legal {metric}"), most as u64),
            );
            plot.note =
                format!("The solid part of each bar is the {metric} that bring the goal nearer.");
            for (made, choice) in choices.iter().enumerate() {
                let tip = format!("after {made}: {} of {}", choice.closer, choice.legal);
                plot.mark(
                    (made as f64 + 0.08, made as f64 + 0.92),
                    (0.0, choice.legal as f64),
                    0.3,
                    tip.clone(),
                );
                plot.bar((made, made + 1), choice.closer as u64, tip);
            }
            plot
        },
    );
    let all = [
        Some(Plot::bars("Level widths", from_start(), "layouts", found.layers())),
        stats.goal_distances.as_ref().map(|all| {
            Plot::bars(
                "Distance to the goal",
                format!("{metric} from the goal"),
                "layouts",
                all.counts(),
            )
        }),
        stats
            .optimal_layers
            .as_ref()
            .map(|layers| Plot::bars("Layouts on optimal paths", from_start(), "layouts", layers)),
        choices,
        Some(Plot::bars("Branching", "neighbours", "layouts", stats.branching.counts())),
    ];
    all.into_iter().flatten().collect()
}

/// Every layout by its two distances. An optimal solution is the diagonal between the axes.
fn picture(graph: &Graph, metric: Metric, stats: &Statistics) -> Option<Plot> {
    let (across, up) = (graph.levels().len(), stats.goal_distances.as_ref()?.counts().len());
    let side = across.max(up).div_ceil(PICTURE);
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
        "The whole graph",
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
