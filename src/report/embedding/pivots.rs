//! The few vertices from which distances are measured.

use rand::RngExt;

use super::network::{Network, Vertex};
use crate::common::random;

/// With fewer, a long branch may have no pivot of its own to push it clear of the rest.
const MOST_PIVOTS: usize = 128;
/// A distance and a weight for each pivot.
pub const VERTEX_BYTES: usize = 2 * MOST_PIVOTS * size_of::<u16>();

pub struct Pivots {
    pub vertices: Vec<Vertex>,
    /// For each vertex, its distance from each pivot.
    distances: Vec<u16>,
    /// For each vertex, its distance from its nearest pivot and that pivot's index.
    pub nearest: Vec<(u16, usize)>,
}

impl Pivots {
    /// Takes by turns the vertex farthest from any pivot, which finds the tips of branches, and
    /// one at random, which finds the clusters.
    pub fn new(network: &Network) -> Self {
        let (size, count) = (network.len(), MOST_PIVOTS.min(network.len()));
        let (mut vertices, mut distances) = (Vec::new(), vec![0; size * count]);
        let mut nearest = vec![(u16::MAX, 0); size];
        let mut random = random::stream(0, [0, 0]);
        for index in 0..count {
            let chance = random.random_range(0..size);
            let pivot = if index % 2 == 0 && nearest[chance].0 > 0 {
                chance
            } else {
                (0..size).max_by_key(|&vertex| nearest[vertex].0).unwrap_or(0)
            };
            for (vertex, distance) in network.distances(pivot as Vertex).into_iter().enumerate() {
                distances[vertex * count + index] = distance;
                nearest[vertex] = nearest[vertex].min((distance, index));
            }
            vertices.push(pivot as Vertex);
        }
        Self { vertices, distances, nearest }
    }

    /// A vertex's distance from each pivot.
    pub fn row(&self, vertex: usize) -> &[u16] {
        &self.distances[vertex * self.vertices.len()..][..self.vertices.len()]
    }

    /// The row of each vertex.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u16]> {
        self.distances.chunks(self.vertices.len())
    }
}
