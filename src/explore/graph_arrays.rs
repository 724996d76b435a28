//! A graph's boards, distances, edges and moves as arrays, each made within the memory ceiling.

use std::ops::Range;

use super::graph::{Graph, NodeId};
use crate::common::error::{Error, Limit};
use crate::puzzle::ArrayCodec;
use crate::run::options::Options;
use crate::run::parallel;
use crate::search::Context;

/// So many nodes are one thread's task.
const NODES_A_TASK: usize = 1024;

impl Graph {
    /// The [array](crate::Puzzle::to_array) of every node, one after another.
    ///
    /// ```
    /// let options = klotski::Options::new();
    /// let graph = klotski::Graph::new(&"A.\n#.".parse()?, &options)?;
    /// assert_eq!(graph.boards(&options)?[..4], [1, 0, 255, 0]);
    /// assert_eq!(graph.edges().collect::<Vec<_>>(), [(0, 1), (0, 2), (1, 2)]);
    /// assert_eq!(graph.edge_moves(&options)?, [[1, 0, 1], [1, 1, 1], [1, 1, 1]]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit. The graph counts towards the memory ceiling.
    pub fn boards(&self, options: &Options) -> Result<Vec<u8>, Error> {
        let (codec, nodes) = (ArrayCodec::new(&self.puzzle.family), self.nodes().len());
        self.array(nodes * codec.cells(), options, &|context| {
            let mut boards = vec![0; nodes * codec.cells()];
            let write = |(): &mut (), (task, boards): (usize, &mut [u8])| {
                for (node, board) in (task * NODES_A_TASK..).zip(boards.chunks_mut(codec.cells())) {
                    codec.write(&self.layout(node as NodeId).0, board);
                }
            };
            context.map(
                boards.chunks_mut(NODES_A_TASK * codec.cells()).enumerate(),
                || (),
                write,
            )?;
            Ok(boards)
        })
    }

    /// Each node's distance from the start.
    ///
    /// # Errors
    ///
    /// As for [`boards`](Self::boards).
    pub fn start_distances(&self, options: &Options) -> Result<Vec<i32>, Error> {
        let distances = || (0..).zip(self.levels()).flat_map(|(at, level)| level.map(move |_| at));
        self.collect(self.nodes().len(), options, distances)
    }

    /// Each node's distance [to the goal](Self::to_goal), or -1 if that cannot be reached.
    ///
    /// # Errors
    ///
    /// As for [`boards`](Self::boards).
    pub fn goal_distances(&self, options: &Options) -> Result<Vec<i32>, Error> {
        let distances = || self.nodes().map(|node| self.to_goal(node).map_or(-1, u32::cast_signed));
        self.collect(self.nodes().len(), options, distances)
    }

    /// The [edges](Self::edges), in the type with which numpy and PyTorch index.
    ///
    /// # Errors
    ///
    /// As for [`boards`](Self::boards).
    pub fn edge_pairs(&self, options: &Options) -> Result<Vec<[i64; 2]>, Error> {
        let pairs = || self.edges().map(|(source, target)| [source.into(), target.into()]);
        self.collect(self.edge_count(), options, pairs)
    }

    /// For each of the [edges](Self::edges), the move from its first node to its second. That is
    /// the piece's number on the first node's [board](Self::boards), and the row and the column at
    /// which the top left corner of its bounding box arrives.
    ///
    /// # Errors
    ///
    /// As for [`boards`](Self::boards).
    pub fn edge_moves(&self, options: &Options) -> Result<Vec<[u16; 3]>, Error> {
        let family = &self.puzzle.family;
        let moves_from = |(): &mut (), nodes: Range<usize>| {
            let mut moves = Vec::new();
            for source in nodes.map(|node| node as NodeId) {
                let before = self.layout(source);
                for &target in self.neighbours(source).iter().filter(|&&target| source < target) {
                    let moved = family.difference(&before.0, &self.layout(target).0);
                    let (piece, to) = moved.expect("a move changes the layout");
                    let (row, column) = family.size.row_and_column(to);
                    moves.push([piece as u16 + 1, row, column]);
                }
            }
            moves
        };
        // The moves are held twice while their parts are joined.
        self.array(2 * self.edge_count() * size_of::<[u16; 3]>(), options, &|context| {
            let tasks = parallel::chunks(0..self.nodes().len(), NODES_A_TASK);
            Ok(context.map(tasks, || (), moves_from)?.concat())
        })
    }

    fn edge_count(&self) -> usize {
        self.nodes().map(|node| self.neighbours(node).len()).sum::<usize>() / 2
    }

    /// The array of so many `items`, which is allocated just once.
    fn collect<I: Iterator<Item: Send>>(
        &self,
        len: usize,
        options: &Options,
        items: impl Fn() -> I + Sync,
    ) -> Result<Vec<I::Item>, Error> {
        self.array(len * size_of::<I::Item>(), options, &|context| {
            let mut array = Vec::with_capacity(len);
            items()
                .try_for_each(|item| context.check_at(array.len()).map(|()| array.push(item)))?;
            Ok(array)
        })
    }

    /// Makes an array, if the ceiling has room for so many `bytes` beside the graph.
    fn array<T: Send>(
        &self,
        bytes: usize,
        options: &Options,
        make: &(dyn Fn(&Context) -> Result<Vec<T>, Limit> + Sync),
    ) -> Result<Vec<T>, Error> {
        let made = options.holding(self.bytes).run(|query| {
            let _lease = query.context.budget.lease(self.bytes + bytes)?;
            make(&query.context)
        });
        made?.map_err(Error::Stopped)
    }
}
