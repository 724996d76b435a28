//! The picture of the state graph.

use std::fmt::Write;
use std::iter::once;

use askama::Template;
use serde::Serialize;

use crate::common::sort::sort_by_number;
use crate::common::text::grouped;
use crate::explore::Graph;
use crate::puzzle::Metric;
use crate::report::embedding::Embedding;

/// The units of the picture are small enough for whole numbers to do.
const WIDTH: f32 = 4000.0;
const TALLEST: f32 = 3400.0;
const SHORTEST: f32 = 1800.0;
const MARGIN: f32 = 150.0;
/// A graph of a few nodes is not stretched to fill the picture.
const LONGEST_EDGE: f32 = 500.0;
/// The room that the name of the start or of the goal may take.
const NAME_ROOM: i32 = 400;
/// A larger graph has no dots for its nodes.
const MOST_DOTS: usize = 3000;
/// A tangle has more edges than this, which on average are longer than this.
const TANGLE: (usize, f64) = (10_000, 250.0);

/// From near to far. It darkens steadily, so it survives printing in grey.
const RAMP: [[f32; 3]; 5] =
    [[240., 170., 20.], [110., 185., 70.], [25., 160., 160.], [50., 110., 200.], [125., 60., 175.]];
const MOST_BANDS: usize = 24;

/// The nodes at a range of distances, and the edges from them to farther ones.
struct Band {
    colour: String,
    edges: String,
    dots: String,
}

/// What the script needs to show the layout under the pointer. Each list has an item for a vertex.
#[derive(Serialize)]
pub struct Layouts {
    points: Vec<(i32, i32)>,
    from_start: Vec<usize>,
    to_goal: Option<Vec<u32>>,
    /// The corner of each piece of each vertex, in the order of their marks, as two digits of base 36.
    corners: String,
    columns: u16,
    /// The vertex after each move of the solution, unless the picture skips some.
    solution: Vec<u32>,
}

#[derive(Template)]
#[template(path = "graph.html", config = "src/report/html/askama.toml")]
pub struct GraphPicture<'a> {
    embedding: &'a Embedding,
    metric: Metric,
    height: f32,
    stroke: f32,
    /// Whether the edges are so many and so long that they show no shape.
    is_tangle: bool,
    bands: Vec<Band>,
    /// The path of every bridge.
    bridges: String,
    /// The greatest distance that has a colour, and what it is measured from.
    farthest: usize,
    origin: &'static str,
    pub layouts: Layouts,
}

impl askama::filters::HtmlSafe for GraphPicture<'_> {}

/// The colour at a `share` of the way along the ramp.
fn colour(share: f32) -> String {
    let along = share * (RAMP.len() - 1) as f32;
    let stop = (along as usize).min(RAMP.len() - 2);
    let blend = |part: usize| {
        (RAMP[stop][part] + (along - stop as f32) * (RAMP[stop + 1][part] - RAMP[stop][part])) as u8
    };
    format!("#{:02x}{:02x}{:02x}", blend(0), blend(1), blend(2))
}

/// The points in the middle of the picture, and its height.
fn fitted(points: &[[f32; 2]]) -> (Vec<(i32, i32)>, f32) {
    let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
        let values = points.iter().map(|point| point[axis]);
        values.fold((f32::MAX, f32::MIN), |(least, most), at| (least.min(at), most.max(at)))
    });
    let scale = LONGEST_EDGE
        .min((WIDTH - 2.0 * MARGIN) / (right - left))
        .min((TALLEST - 2.0 * MARGIN) / (bottom - top));
    let height = SHORTEST.max((bottom - top) * scale + 2.0 * MARGIN).round();
    let fit = |&[x, y]: &[f32; 2]| {
        let (x, y) = (x - (left + right) / 2.0, y - (top + bottom) / 2.0);
        ((WIDTH / 2.0 + x * scale) as i32, (height / 2.0 + y * scale) as i32)
    };
    (points.iter().map(fit).collect(), height)
}

impl Layouts {
    fn new(graph: &Graph, embedding: &Embedding, points: Vec<(i32, i32)>) -> Self {
        let (nodes, marks) = (&embedding.nodes, &graph.puzzle.marks);
        let mut pieces: Vec<_> = (0..marks.len()).collect();
        sort_by_number(&mut pieces, |&piece| marks[piece] as usize);
        let mut corners = String::new();
        for layout in nodes.iter().map(|&node| graph.layout(node)) {
            let cells = pieces.iter().map(|&piece| u32::from(layout.0[piece].0));
            let digits = cells.flat_map(|cell| [cell / 36, cell % 36]);
            corners.extend(digits.filter_map(|digit| char::from_digit(digit, 36)));
        }
        let is_whole =
            graph.to_goal(0).map(|moves| moves as usize + 1) == Some(embedding.solution.len());
        Self {
            points,
            from_start: nodes.iter().map(|&node| graph.level_of(node)).collect(),
            to_goal: nodes.iter().map(|&node| graph.to_goal(node)).collect(),
            corners,
            columns: graph.puzzle.family.size.width,
            solution: if is_whole { embedding.solution.clone() } else { Vec::new() },
        }
    }
}

impl<'a> GraphPicture<'a> {
    pub fn new(graph: &Graph, embedding: &'a Embedding) -> Self {
        let (points, height) = fitted(&embedding.points);
        let layouts = Layouts::new(graph, embedding, points);
        let (distances, origin) = match &layouts.to_goal {
            Some(to_goal) => (to_goal.iter().map(|&moves| moves as usize).collect(), "goal"),
            None => (layouts.from_start.clone(), "start"),
        };
        let farthest = distances.iter().copied().max().unwrap_or(0);
        let count = MOST_BANDS.min(farthest + 1);
        let band = |index: usize| Band {
            colour: colour(index as f32 / (count - 1).max(1) as f32),
            edges: String::new(),
            dots: String::new(),
        };
        let (mut bands, points) = (Vec::from_iter((0..count).map(band)), &layouts.points);
        let band_of = |vertex: usize| distances[vertex] * count / (farthest + 1);
        let (mut ink, mut bridges) = (1.0, String::new());
        for link in &embedding.links {
            let (a, b) = (link.0 as usize, link.1 as usize);
            let ((x, y), (to_x, to_y)) = (points[a], points[b]);
            let (across, down) = (to_x - x, to_y - y);
            let line = format!("M{x} {y}l{across} {down}");
            bands[band_of(a).min(band_of(b))].edges += &line;
            if embedding.bridges.binary_search(link).is_ok() {
                bridges += &line;
            }
            ink += f64::from(across * across + down * down).sqrt();
        }
        for (vertex, (x, y)) in points.iter().enumerate().filter(|_| points.len() <= MOST_DOTS) {
            write!(bands[band_of(vertex)].dots, "M{x} {y}h0").ok();
        }
        // The more line there is, the finer it is drawn.
        let stroke = ((1900.0 / ink.sqrt()).clamp(0.3, 12.0) * 10.0).round() as f32 / 10.0;
        let links = embedding.links.len();
        let is_tangle = links > TANGLE.0 && ink / links as f64 > TANGLE.1;
        Self {
            embedding,
            metric: graph.metric,
            height,
            stroke,
            is_tangle,
            bands,
            bridges,
            farthest,
            origin,
            layouts,
        }
    }

    /// The points along the solution.
    fn path(&self) -> impl Iterator<Item = (i32, i32)> {
        self.embedding.solution.iter().map(|&vertex| self.layouts.points[vertex as usize])
    }

    /// The start and any other end of the solution, each with its name and whether that is written
    /// under it. A name keeps clear of the other if that is near, and otherwise of the solution.
    fn ends(&self) -> impl Iterator<Item = ((i32, i32), &'static str, bool)> {
        let (start, goal) = (self.layouts.points[0], self.path().skip(1).last());
        let is_under = |(x, y): (i32, i32), other: Option<(i32, i32)>| {
            let is_near = |at: &(i32, i32)| (at.0 - x).abs().max((at.1 - y).abs()) < NAME_ROOM;
            match other.filter(is_near) {
                Some((other_x, other_y)) => (y, x) > (other_y, other_x),
                None => self.path().filter(is_near).map(|at| at.1 - y).sum::<i32>() < 0,
            }
        };
        let first = (start, "start", is_under(start, goal));
        once(first).chain(goal.map(|goal| (goal, "goal", is_under(goal, Some(start)))))
    }
}
