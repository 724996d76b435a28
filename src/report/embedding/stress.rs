//! Sparse stress: springs that hold each vertex at its true distance from the pivots, which gives
//! the picture its shape, and from the vertices near it, which opens out the meshes.

use rand::RngExt;

use super::Point;
use super::network::{Network, Vertex};
use super::pivots::Pivots;
use crate::common::error::Limit;
use crate::common::random;
use crate::run::parallel;
use crate::search::Context;

/// A vertex has springs to whole rings around it until it has this many, and never more than the
/// second.
const ENOUGH_NEAR: usize = 12;
const MOST_NEAR: usize = 32;
/// A spring's stiffness is one over its length squared, times these for a link and for a pivot.
/// At full strength the pivots would flatten the meshes into threads.
const LINK: f32 = 3.0;
const PIVOT: f32 = 0.25;
/// The share of its last step that a vertex takes again, except in the last few rounds.
const MOMENTUM: f32 = 0.8;
const CALM_ROUNDS: usize = 8;
/// Every vertex moves at once, so a whole step would overshoot.
const DAMPING: f32 = 0.9;
/// The springs to the pivots are summed in so many columns, which lets the loop vectorise.
const LANES: usize = 8;
const CHUNK: usize = 512;

pub struct Stress<'a> {
    pivots: &'a Pivots,
    /// For each vertex and pivot, how many vertices the pivot stands for as seen from there.
    weights: Vec<u16>,
    /// For each vertex, those near it and their distances.
    near: Vec<Vec<(Vertex, f32)>>,
}

fn length(dx: f32, dy: f32) -> f32 {
    (dx * dx + dy * dy + 1e-6).sqrt()
}

/// The force of a spring on a vertex that lies at an offset from its other end, and its stiffness.
fn spring(dx: f32, dy: f32, rest: f32, weight: f32) -> [f32; 3] {
    let length = length(dx, dy);
    // One division serves for both.
    let per_length = weight / ((rest * rest + 1e-6) * length);
    let push = per_length * (rest - length);
    [push * dx, push * dy, per_length * length]
}

fn near(network: &Network, vertex: Vertex) -> Vec<(Vertex, f32)> {
    let (mut found, mut ring) = (vec![(vertex, 0.0)], 0..1);
    while !ring.is_empty() && found.len() <= ENOUGH_NEAR {
        for index in ring.clone() {
            let (inner, distance) = found[index];
            for &outer in network.neighbours(inner) {
                if found.len() <= MOST_NEAR && found.iter().all(|known| known.0 != outer) {
                    found.push((outer, distance + 1.0));
                }
            }
        }
        ring = ring.end..found.len();
    }
    found[1..].into()
}

impl<'a> Stress<'a> {
    pub fn new(network: &Network, pivots: &'a Pivots) -> Self {
        // A pivot stands for the vertices that are nearest to it, up to half way to the one it pulls.
        let mut within = vec![Vec::<u16>::new(); pivots.vertices.len()];
        for &(distance, pivot) in &pivots.nearest {
            let (counts, distance) = (&mut within[pivot], usize::from(distance));
            counts.resize(counts.len().max(distance + 1), 0);
            counts[distance] += 1;
        }
        for counts in &mut within {
            (1..counts.len()).for_each(|distance| counts[distance] += counts[distance - 1]);
        }
        let weight = |(&distance, counts): (&u16, &Vec<u16>)| match distance {
            0 => 0,
            _ => counts[usize::from(distance / 2).min(counts.len() - 1)],
        };
        let mut weights = Vec::with_capacity(network.len() * within.len());
        pivots.rows().for_each(|row| weights.extend(row.iter().zip(&within).map(weight)));
        let near = (0..network.len() as Vertex).map(|vertex| near(network, vertex)).collect();
        Self { pivots, weights, near }
    }

    fn weights(&self, vertex: usize) -> &[u16] {
        let count = self.pivots.vertices.len();
        &self.weights[vertex * count..][..count]
    }

    /// For each pivot: a vertex's distance from it in the plane, and in the graph.
    fn spans(&self, points: &[Point], vertex: usize) -> impl Iterator<Item = (f64, f64)> {
        let [x, y] = points[vertex];
        self.pivots.vertices.iter().zip(self.pivots.row(vertex)).map(move |(&pivot, &distance)| {
            let [pivot_x, pivot_y] = points[pivot as usize];
            (length(x - pivot_x, y - pivot_y).into(), distance.into())
        })
    }

    /// The points in units of one link, each nudged so that no two coincide.
    pub fn scaled(&self, mut points: Vec<Point>) -> Vec<Point> {
        let pivots = self.pivots.vertices.iter();
        let spans = pivots.flat_map(|&pivot| self.spans(&points, pivot as usize));
        let (drawn, wanted) = spans.fold((0.0, 0.0), |sum, span| (sum.0 + span.0, sum.1 + span.1));
        let mut random = random::stream(0, [0, 0]);
        for value in points.as_flattened_mut() {
            *value = *value * (wanted / drawn) as f32 + random.random::<f32>() / 3.0;
        }
        points
    }

    /// The energy in the springs to the pivots.
    pub fn energy(&self, points: &[Point]) -> f64 {
        let energy = |((drawn, wanted), &weight): ((f64, f64), &u16)| {
            let strain = (drawn - wanted) / wanted.max(1.0);
            f64::from(weight) * strain * strain
        };
        let springs = |vertex| self.spans(points, vertex).zip(self.weights(vertex));
        (0..points.len()).flat_map(springs).map(energy).sum()
    }

    /// In each round, every vertex moves towards the place where its springs would balance.
    pub fn relax(
        &self,
        mut points: Vec<Point>,
        rounds: usize,
        context: &Context,
    ) -> Result<Vec<Point>, Limit> {
        let mut steps = vec![[0.0; 2]; points.len()];
        for left in (0..rounds).rev() {
            context.check()?;
            let pivots = self.pivots.vertices.iter().map(|&pivot| points[pivot as usize]);
            let anchors: (Vec<_>, Vec<_>) = pivots.map(|[x, y]| (x, y)).unzip();
            let momentum = if left < CALM_ROUNDS { 0.0 } else { MOMENTUM };
            parallel::map(steps.chunks_mut(CHUNK).enumerate(), |(chunk, steps)| {
                for (vertex, step) in (chunk * CHUNK..).zip(steps) {
                    let pull = self.pull(vertex, &points, &anchors);
                    *step = [0, 1].map(|axis| momentum * step[axis] + DAMPING * pull[axis]);
                }
            });
            let values = points.as_flattened_mut().iter_mut();
            values.zip(steps.as_flattened()).for_each(|(value, step)| *value += step);
        }
        Ok(points)
    }

    /// The step that would balance a vertex's springs if all else stood still.
    fn pull(&self, vertex: usize, points: &[Point], (xs, ys): &(Vec<f32>, Vec<f32>)) -> Point {
        let ([x, y], rests, weights) =
            (points[vertex], self.pivots.row(vertex), self.weights(vertex));
        let mut lanes = [[0.0; LANES]; 3];
        let anchors = xs.as_chunks::<LANES>().0.iter().zip(ys.as_chunks::<LANES>().0);
        let springs = rests.as_chunks::<LANES>().0.iter().zip(weights.as_chunks::<LANES>().0);
        // A graph so small that its pivots leave a remainder is held by its near springs.
        for ((xs, ys), (rests, weights)) in anchors.zip(springs) {
            for lane in 0..LANES {
                let [across, down, stiffness] =
                    spring(x - xs[lane], y - ys[lane], rests[lane].into(), weights[lane].into());
                lanes[0][lane] += across;
                lanes[1][lane] += down;
                lanes[2][lane] += stiffness;
            }
        }
        let mut sums = lanes.map(|lane| PIVOT * lane.iter().sum::<f32>());
        for &(other, rest) in &self.near[vertex] {
            let [other_x, other_y] = points[other as usize];
            let force = spring(x - other_x, y - other_y, rest, if rest > 1.0 { 1.0 } else { LINK });
            sums = [sums[0] + force[0], sums[1] + force[1], sums[2] + force[2]];
        }
        [sums[0] / sums[2], sums[1] / sums[2]]
    }
}
