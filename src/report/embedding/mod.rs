//! Places the state graph in the plane, so that layouts lie about as far apart as the moves between
//! them. Clusters then show as patches, and bridges as the threads between them.
//!
//! Distances are measured from a few *pivots* only. Pivot MDS (Brandes and Pich) turns those into
//! rough places, and the sparse stress model (Ortmann, Klimenta and Brandes) refines them. The
//! arithmetic is all exactly rounded and in a fixed order, so every run gives the same picture.

mod mds;
mod network;
mod pivots;
mod sample;
mod stress;

use std::iter::successors;

use network::{Network, Vertex};
use pivots::Pivots;
use stress::Stress;

use crate::common::error::{Error, Limit};
use crate::explore::{Graph, NodeId};
use crate::run::options::Options;
use crate::search::Context;

/// A graph with more nodes or edges than these is sampled.
const MOST_NODES: usize = 50_000;
const MOST_EDGES: usize = 150_000;
/// The size of a sample.
const SAMPLE: usize = 20_000;
/// A page holds the board of every vertex, which together may have so many pieces.
const MOST_PIECES: usize = 1_000_000;
/// Beside the tables of the pivots: a vertex's links, its near terms, its places and its markup.
const VERTEX_BYTES: usize = 400;
/// Each candidate is relaxed for so many rounds, and then the best for so many more.
const TRIAL_ROUNDS: usize = 25;
const FINAL_ROUNDS: usize = 55;

type Point = [f32; 2];

/// A place in the plane for each node of a [`Graph`], or for a sample of them if it is large.
/// [`puzzle_page`](crate::report::puzzle_page) draws it.
#[derive(Clone, Debug, PartialEq)]
pub struct Embedding {
    /// The node of each vertex, ascending.
    pub(crate) nodes: Vec<NodeId>,
    /// The place of each vertex. The longest extent lies across, with the start on the left.
    pub(crate) points: Vec<Point>,
    /// Pairs of vertices, the lesser first.
    pub(crate) links: Vec<(Vertex, Vertex)>,
    /// The links that are bridges of the graph, ascending. A sample shows none.
    pub(crate) bridges: Vec<(Vertex, Vertex)>,
    /// The vertices along the optimal solution.
    pub(crate) solution: Vec<Vertex>,
    /// The number of nodes in the whole graph.
    pub(crate) graph_size: usize,
}

impl Graph {
    /// Places the graph in the plane. The graph counts towards the memory ceiling.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit.
    pub fn embedding(&self, options: &Options) -> Result<Embedding, Error> {
        let most = MOST_NODES.min(MOST_PIECES / self.puzzle.marks.len());
        options
            .holding(self.bytes)
            .run(|query| Embedding::new(self, most, &query.context))?
            .map_err(Error::Stopped)
    }
}

impl Embedding {
    fn new(graph: &Graph, most: usize, context: &Context) -> Result<Self, Limit> {
        let mut lease = context.budget.lease(graph.bytes)?;
        let (graph_size, solution) = (graph.nodes().len(), solution(graph));
        let (nodes, network) = if graph_size <= most && graph.edges().nth(MOST_EDGES).is_none() {
            (graph.nodes().collect(), Network::new(graph_size, graph.edges().collect()))
        } else {
            sample::of(graph, SAMPLE.min(most).min(graph_size / 2), &solution, context)?
        };
        lease.grow(nodes.len() * (pivots::VERTEX_BYTES + VERTEX_BYTES))?;
        let vertex = |node| nodes.binary_search(node).ok().map(|index| index as Vertex);
        Ok(Self {
            points: straightened(place(&network, context)?),
            links: network.links().collect(),
            bridges: if nodes.len() == graph_size { network.bridges() } else { Vec::new() },
            solution: solution.iter().filter_map(vertex).collect(),
            nodes,
            graph_size,
        })
    }

    /// Whether the graph was too large to place every node.
    pub(crate) fn is_sample(&self) -> bool {
        self.nodes.len() < self.graph_size
    }
}

/// The nodes of the solution that every search gives, which steps each time to the least layout.
fn solution(graph: &Graph) -> Vec<NodeId> {
    let next = |&node: &NodeId| {
        let neighbours = graph.neighbours(node).iter().copied();
        let closer = neighbours.filter(|&next| graph.to_goal(next) < graph.to_goal(node));
        closer.min_by_key(|&next| graph.layout(next))
    };
    successors(graph.to_goal(0).map(|_| 0), next).collect()
}

fn place(network: &Network, context: &Context) -> Result<Vec<Point>, Limit> {
    if network.len() == 1 {
        return Ok(vec![[0.0; 2]]);
    }
    let pivots = Pivots::new(network);
    let (axes, stress) = (mds::coordinates(&pivots), Stress::new(network, &pivots));
    // The second axis may fold the mirror halves of a graph together, where the third parts them.
    let trial = |axis: usize| {
        let rough = axes.iter().map(|point| [point[0], point[axis]]).collect();
        stress.relax(stress.scaled(rough), TRIAL_ROUNDS, context)
    };
    let (second, third) = (trial(1)?, trial(2)?);
    let best = if stress.energy(&third) < stress.energy(&second) { third } else { second };
    stress.relax(best, FINAL_ROUNDS, context)
}

/// Turns the points about their mean until their principal axis lies across.
fn straightened(points: Vec<Point>) -> Vec<Point> {
    let mean = |term: &dyn Fn(f64, f64) -> f64| {
        points.iter().map(|&[x, y]| term(x.into(), y.into())).sum::<f64>() / points.len() as f64
    };
    let (mid_x, mid_y) = (mean(&|x, _| x), mean(&|_, y| y));
    // The variances give the cosine and the sine of twice the axis's angle.
    let across = mean(&|x, y| (x - mid_x) * (x - mid_x) - (y - mid_y) * (y - mid_y));
    let skew = mean(&|x, y| 2.0 * (x - mid_x) * (y - mid_y));
    let length = (across * across + skew * skew).sqrt();
    let twice = if length > 0.0 { (across / length).clamp(-1.0, 1.0) } else { 1.0 };
    let (cos, sin) = (((1.0 + twice) / 2.0).sqrt(), ((1.0 - twice) / 2.0).sqrt().copysign(skew));
    let turned = |&[x, y]: &Point| {
        let (x, y) = (f64::from(x) - mid_x, f64::from(y) - mid_y);
        [(x * cos + y * sin) as f32, (y * cos - x * sin) as f32]
    };
    let flip = if turned(&points[0])[0] > 0.0 { -1.0 } else { 1.0 };
    points.iter().map(turned).map(|[x, y]| [flip * x, y]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Player, Puzzle};

    fn embedded(puzzle: &Puzzle, most: usize, threads: usize) -> (Graph, Embedding) {
        let options = Options::new().threads(threads);
        let graph = Graph::new(puzzle, &options).unwrap();
        let embedding = options.run(|query| Embedding::new(&graph, most, &query.context));
        (graph, embedding.unwrap().unwrap())
    }

    fn gap([ax, ay]: Point, [bx, by]: Point) -> f32 {
        (ax - bx).hypot(ay - by)
    }

    #[test]
    fn a_grid_is_laid_out_as_a_grid() {
        // In steps, the graph of one square in a room is the room itself.
        let puzzle = "A........../.........../.........../...........".parse().unwrap();
        let options = Options::new().metric(crate::Metric::Steps);
        let graph = Graph::new(&puzzle, &options).unwrap();
        let Embedding { points, links, .. } = graph.embedding(&options).unwrap();
        let lengths = links.iter().map(|&(a, b)| gap(points[a as usize], points[b as usize]));
        assert!(lengths.clone().all(|length| (0.8..1.5).contains(&length)), "{points:?}");
        let (start, corner) = (points[0], points[43]);
        assert!(corner[0] - start[0] > 9.0 && (corner[1] - start[1]).abs() > 2.5, "{points:?}");
    }

    #[test]
    fn a_sample_is_connected_holds_the_solution_and_ignores_the_threads() {
        let puzzle = Puzzle::bundled("pennant").unwrap();
        let (graph, sample) = embedded(&puzzle, 300, 1);
        assert!(sample.is_sample() && (250..=300).contains(&sample.nodes.len()));
        assert_eq!(sample, embedded(&puzzle, 300, 4).1);
        let network = Network::new(sample.nodes.len(), sample.links.clone());
        assert!(!network.distances(0).contains(&u16::MAX));

        let (solved, mut player) = (crate::solve(&puzzle, &Options::new()), Player::start(&puzzle));
        let layouts = sample.solution.iter().map(|&at| graph.layout(sample.nodes[at as usize]));
        let moves: Vec<_> = layouts.skip(1).map(|layout| player.advance(&layout.0)).collect();
        assert_eq!(solved.unwrap().moves(), Some(&moves[..]));
    }

    #[test]
    fn the_bridges_that_are_drawn_are_those_that_are_counted() {
        for puzzle in ["AB.", "A./..", "AA./B../CC."] {
            let (graph, embedding) = embedded(&puzzle.parse().unwrap(), MOST_NODES, 1);
            let counted = graph.statistics(&Options::new()).unwrap().bridges;
            assert_eq!(embedding.bridges.len() as u64, counted, "{puzzle}");
        }
        let (graph, pennant) = embedded(&Puzzle::bundled("pennant").unwrap(), MOST_NODES, 1);
        assert_eq!(
            pennant.bridges.len() as u64,
            graph.statistics(&Options::new()).unwrap().bridges
        );
        for &bridge in &pennant.bridges {
            let others = pennant.links.iter().copied().filter(|&link| link != bridge).collect();
            assert!(Network::new(pennant.nodes.len(), others).distances(0).contains(&u16::MAX));
        }
    }

    #[test]
    fn the_smallest_graphs_have_places() {
        for (board, nodes) in [("AA/AA", 1), ("A.", 2), ("A..", 3), ("A./..", 4)] {
            let points = embedded(&board.parse().unwrap(), MOST_NODES, 1).1.points;
            assert_eq!(points.len(), nodes);
            assert!(points[0][0].is_finite());
            assert!(points.windows(2).all(|pair| gap(pair[0], pair[1]) > 0.5), "{points:?}");
        }
    }
}
