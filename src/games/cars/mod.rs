//! The hardest puzzles over the whole game of Rush Hour.
//!
//! A car never leaves its *lane*, which is a row or a column, and never passes another car there.
//! So a piece set is a [`Load`] for each lane, and a layout is a parking for each. The sets are
//! walked lane by lane, along with the layouts that are one move from the goal. A branch ends when
//! none of those is left.
//!
//! The search of a set does not go through the level loop: there are many millions of sets, and
//! most are finished in less time than it takes to set the loop up.

mod lanes;
mod search;

use lanes::Load;
pub use lanes::MOST_CELLS as MOST_SIDE;
use search::{CarSearch, Lane};

use super::kernel::{CountFilter, Kernel};
use super::records::Records;
use crate::common::error::Limit;
use crate::puzzle::{Grid, Metric};
use crate::search::Context;

/// The game is cut into parts by the loads of its first lanes, until there are so many.
const LEAST_PARTS: usize = 1 << 14;

/// The game on one board.
pub struct Cars {
    grid: Grid,
    slice: CountFilter,
    metric: Metric,
    red_row: u32,
    red: Load,
    /// The loads of a row, and those of a column.
    loads: [Vec<Load>; 2],
    /// All but the red car's.
    lanes: Vec<Lane>,
    /// So many lanes, the first, have one load in each part.
    fixed: usize,
}

impl Cars {
    pub fn new(grid: Grid, red_row: u32, slice: CountFilter, metric: Metric) -> Self {
        let loads = [grid.width, grid.height].map(|length| Load::all(length, metric));
        let rows = (0..grid.height).filter(|&row| row != red_row).map(Lane::Row);
        let lanes = (0..grid.width).map(Lane::Column).chain(rows).collect();
        let red = Load::red(grid.width, metric);
        let mut cars = Self { grid, slice, metric, red_row, red, loads, lanes, fixed: 0 };
        while cars.parts() < LEAST_PARTS && cars.fixed < cars.lanes.len() / 2 {
            cars.fixed += 1;
        }
        cars
    }

    fn loads(&self, lane: Lane) -> &[Load] {
        &self.loads[usize::from(matches!(lane, Lane::Column(_)))]
    }

    /// Gives a load to each lane from `depth` on, and searches each set that results.
    fn walk<'a>(
        &'a self,
        search: &mut CarSearch<'a>,
        depth: usize,
        part: usize,
    ) -> Result<(), Limit> {
        let (cars, free) = search.cars_and_free_cells();
        let Some(&lane) = self.lanes.get(depth) else {
            return if self.slice.has(cars, free) { search.run() } else { Ok(()) };
        };
        let all = self.loads(lane);
        let (loads, part) = match depth < self.fixed {
            true => (&all[part % all.len()..][..1], part / all.len()),
            false => (all, 0),
        };
        for load in loads.iter().filter(|load| load.cells < free) {
            if self.slice.is_within_reach(cars + load.cars, free - load.cells, 2, 3) {
                if search.push(lane, load)? {
                    self.walk(search, depth + 1, part)?;
                }
                search.pop();
            }
        }
        Ok(())
    }
}

impl Kernel for Cars {
    fn parts(&self) -> usize {
        self.lanes[..self.fixed].iter().map(|&lane| self.loads(lane).len()).product()
    }

    fn search(
        &self,
        parts: &mut dyn Iterator<Item = usize>,
        records: &Records,
        context: &Context,
    ) -> Result<u64, Limit> {
        let mut search =
            CarSearch::new(self.grid, self.red_row, &self.red, self.metric, records, context);
        for part in parts {
            context.check()?;
            self.walk(&mut search, 0, part)?;
        }
        Ok(search.layouts)
    }
}
