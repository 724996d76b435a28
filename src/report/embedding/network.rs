//! The graph that is drawn: all of a state graph, or a sample of it.

use crate::common::union_find::UnionFind;

/// A node's number in a [`Network`].
pub type Vertex = u32;

/// A connected graph, small enough for its distances to fit 16 bits.
pub struct Network(Vec<Vec<Vertex>>);

impl Network {
    /// A link may be given more than once, and either way round.
    pub fn new(vertices: usize, links: Vec<(Vertex, Vertex)>) -> Self {
        let mut lists = vec![Vec::new(); vertices];
        for (a, b) in links {
            lists[a as usize].push(b);
            lists[b as usize].push(a);
        }
        for list in &mut lists {
            list.sort_unstable();
            list.dedup();
        }
        Self(lists)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn neighbours(&self, vertex: Vertex) -> &[Vertex] {
        &self.0[vertex as usize]
    }

    /// Each link once, the lesser vertex first.
    pub fn links(&self) -> impl Iterator<Item = (Vertex, Vertex)> {
        let arcs = (0..).zip(&self.0).flat_map(|(a, list)| list.iter().map(move |&b| (a, b)));
        arcs.filter(|(a, b)| a < b)
    }

    /// The links that lie on no cycle, ascending, if the vertices are numbered level by level. Each
    /// hangs from its first neighbour, and any other link closes a cycle with those above its ends.
    pub fn bridges(&self) -> Vec<(Vertex, Vertex)> {
        let (parent, cycles) =
            (|vertex| self.neighbours(vertex)[0], UnionFind::new(self.len() as u32));
        for (a, b) in self.links().filter(|&(a, b)| parent(b) != a) {
            while cycles.root(a) != cycles.root(b) {
                let lower = cycles.root(a).max(cycles.root(b));
                cycles.join(lower, parent(lower));
            }
        }
        self.links().filter(|&(a, b)| cycles.root(a) != cycles.root(b)).collect()
    }

    /// The fewest links from one vertex to each.
    pub fn distances(&self, from: Vertex) -> Vec<u16> {
        let (mut distances, mut queue, mut next) = (vec![u16::MAX; self.len()], vec![from], 0);
        distances[from as usize] = 0;
        while let Some(&vertex) = queue.get(next) {
            for &neighbour in self.neighbours(vertex) {
                if distances[neighbour as usize] == u16::MAX {
                    distances[neighbour as usize] = distances[vertex as usize] + 1;
                    queue.push(neighbour);
                }
            }
            next += 1;
        }
        distances
    }
}
