//! The hardest puzzles over every set of polyominoes.
//!
//! A *skeleton* is the places of the goal piece and of all the pieces that are larger than a square.
//! Taking a piece away never spoils a solution. So the sets of such pieces form a tree, in which a
//! child has one more piece, no larger than the others, and only the skeletons that lie between a
//! start and the goal are passed on. Most sets are never reached.
//!
//! Each component of skeletons then takes any number of squares. The [`sieve`] finds its greatest
//! distance in steps, for all those numbers at once. No metric counts more than steps do, so only
//! the few sets that could still break a record get an [`exact`] search.
//!
//! None of this goes through the level loop: there are many millions of sets, and most are
//! finished in less time than it takes to set the loop up.

mod exact;
mod sieve;
mod skeletons;
mod tree;

use skeletons::Polyomino;
use tree::{Branch, TreeWalk};

use super::kernel::{CountFilter, Kernel};
use super::masks::{Mask, each_cell};
use super::records::Records;
use crate::common::error::Limit;
use crate::engine::Cpu;
use crate::puzzle::{Direction, Grid, Metric};
use crate::run::memory::Lease;
use crate::search::Context;

/// The most cells on the board, so that a skeleton's key has four masks of them.
pub const MOST_CELLS: usize = 32;

/// The game on one board.
pub struct Polyominoes {
    grid: Grid,
    slice: CountFilter,
    metric: Metric,
    cpu: Cpu,
    /// Each shape of goal piece, at the start, with the number of the first part after its own.
    goal_pieces: Vec<(Mask, usize)>,
    _lease: Lease,
}

impl Polyominoes {
    pub fn new(
        grid: Grid,
        slice: CountFilter,
        metric: Metric,
        cpu: Cpu,
        context: &Context,
    ) -> Result<Self, Limit> {
        let area = grid.area() as u32;
        let is_wanted = |size: u32| slice.is_within_reach(1, area - size, 1, area);
        let most = (1..area).rfind(|&size| is_wanted(size)).unwrap_or(1);
        let (mut goal_pieces, mut lease) = (Vec::new(), context.budget.empty_lease());
        let (mut parts, mut tried) = (0, 0);
        let mut keep = |piece: Mask| {
            tried += 1;
            context.check_at(tried)?;
            let touches = |direction| piece & grid.edge(direction) != 0;
            let can_cross = |direction| {
                touches(direction)
                    || Polyomino::new(&grid, piece, true, slice.most_empty()).may_step(direction)
            };
            if touches(Direction::Left)
                && !(touches(Direction::Down) && touches(Direction::Right))
                && is_wanted(piece.count_ones())
                && can_cross(Direction::Down)
                && can_cross(Direction::Right)
                && (grid.width != grid.height || grid.transpose(piece) <= piece)
            {
                if goal_pieces.len() == goal_pieces.capacity() {
                    lease.cover(3 * size_of_val(&goal_pieces[..]))?;
                }
                parts += Branch::count(area - piece.count_ones(), area);
                goal_pieces.push((piece, parts));
            }
            Ok(())
        };
        for first in each_cell(grid.edge(Direction::Up)) {
            grid.pieces_from(first, grid.all, most, &mut keep)?;
        }
        Ok(Self { grid, slice, metric, cpu, goal_pieces, _lease: lease })
    }
}

impl Kernel for Polyominoes {
    fn parts(&self) -> usize {
        self.goal_pieces.last().map_or(0, |&(_, end)| end)
    }

    fn search(
        &self,
        parts: &mut dyn Iterator<Item = usize>,
        records: &Records,
        context: &Context,
    ) -> Result<u64, Limit> {
        let mut walk =
            TreeWalk::new(self.grid, self.slice, self.metric, self.cpu, records, context);
        let area = self.grid.area() as u32;
        for part in parts {
            let at = self.goal_pieces.partition_point(|&(_, end)| end <= part);
            let (piece, end) = self.goal_pieces[at];
            walk.run(piece, Branch::new(end - 1 - part, area - piece.count_ones(), area))?;
        }
        Ok(walk.layouts)
    }
}
