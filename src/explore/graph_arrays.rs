//! A graph's boards and moves as arrays.

use std::ops::Range;

use super::graph::{Graph, NodeId};
use crate::common::error::{Error, Limit};
use crate::engine::Query;
use crate::puzzle::ArrayCodec;
use crate::run::options::Options;
use crate::run::parallel;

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
        let fill = |Query { context, .. }| -> Result<_, Limit> {
            let _lease = context.budget.lease(self.bytes + nodes * codec.cells())?;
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
        };
        options.run(fill)?.map_err(Error::Stopped)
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
        let gather = |Query { context, .. }| -> Result<_, Limit> {
            // The moves are held twice while their parts are joined.
            let bytes = 2 * self.edges().count() * size_of::<[u16; 3]>();
            let _lease = context.budget.lease(self.bytes + bytes)?;
            let tasks = parallel::chunks(0..self.nodes().len(), NODES_A_TASK);
            Ok(context.map(tasks, || (), moves_from)?.concat())
        };
        options.run(gather)?.map_err(Error::Stopped)
    }
}
