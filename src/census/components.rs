//! The components of a family, without visiting its layouts.
//!
//! Alike squares can take any arrangement within a connected region of free cells. So all layouts
//! with one skeleton and the same number of squares in each region are connected: call them a
//! *class*. Classes are far fewer than layouts, and a union-find over the steps of the other
//! pieces joins them into components. Components are the same in every metric.

use crate::bits::Bits;
use crate::engine::Engine;
use crate::error::Limit;
use crate::memory::Lease;
use crate::puzzle::{Cell, Metric, Size};
use crate::query::Query;
use crate::search::{Context, Space};
use crate::tables::{Ranking, binomial};

/// The components of one family, on boards of type `B`.
pub struct Components<B> {
    squares: u32,
    /// The regions of every skeleton, one skeleton after another.
    regions: Vec<Region<B>>,
    /// For each skeleton and then for the end, its first region and its first class.
    starts: Vec<(usize, u32)>,
    /// For each class, one in the same component; a root is its own.
    parents: Vec<u32>,
    lease: Lease,
}

/// A class's number within its skeleton is the sum, over the regions, of squares times weight.
#[derive(Clone, Copy)]
struct Region<B> {
    cells: B,
    weight: u32,
}

/// The edges of the board, for flooding.
struct Grid<B> {
    row: u32,
    has_left: B,
    has_right: B,
}

impl<B: Bits> Grid<B> {
    fn new(size: Size) -> Self {
        let columns = |keep: &dyn Fn(u16) -> bool| {
            B::from_indices(
                size.cells().filter(|cell| keep(cell.0 % size.width)).map(|cell| cell.0.into()),
            )
        };
        let (has_left, has_right) =
            (columns(&|column| column > 0), columns(&|column| column + 1 < size.width));
        Self { row: u32::from(size.width) % B::BITS, has_left, has_right }
    }

    fn regions(&self, mut free: B) -> impl Iterator<Item = B> {
        std::iter::from_fn(move || {
            let (mut region, mut before) = (free ^ free.without_lowest(), B::ZERO);
            while region != before {
                before = region;
                let sideways = (region & self.has_left) >> 1 | (region & self.has_right) << 1;
                region = (region | sideways | region >> self.row | region << self.row) & free;
            }
            free = free ^ region;
            (region != B::ZERO).then_some(region)
        })
    }
}

/// Calls `visit` with each way to share `squares` among bins of the given `sizes`, which add up to
/// `room`. Along the way, `add` folds each bin's index and share into a value.
fn share_out<T: Copy>(
    sizes: &[u32],
    (squares, room): (u32, u32),
    value: T,
    add: &impl Fn(T, usize, u32) -> T,
    visit: &mut impl FnMut(T),
) {
    let Some((&size, others)) = sizes.split_last() else {
        return if squares == 0 {
            visit(value)
        };
    };
    for share in squares.saturating_sub(room - size)..=squares.min(size) {
        share_out(
            others,
            (squares - share, room - size),
            add(value, others.len(), share),
            add,
            visit,
        );
    }
}

impl<B: Bits> Components<B> {
    pub fn new<K: Bits>(ranking: &Ranking<K>, query: &Query) -> Result<Self, Limit> {
        let grid = Grid::new(ranking.engine.family().size);
        let lease =
            query.context.budget.lease(ranking.skeletons.len() * size_of::<(usize, u32)>())?;
        let mut starts = Vec::with_capacity(ranking.skeletons.len() + 1);
        starts.push((0, 0));
        let squares = ranking.patterns.squares();
        let mut this = Self { squares, regions: Vec::new(), starts, parents: Vec::new(), lease };
        for (step, &skeleton) in ranking.skeletons.iter().enumerate() {
            query.context.check_at(step)?;
            this.add_skeleton(grid.regions(free_cells(&ranking.engine, skeleton)))?;
        }
        let classes = this.starts[ranking.skeletons.len()].1;
        this.lease.grow(classes as usize * (size_of::<u32>() + size_of::<u64>()))?;
        this.parents = (0..classes).collect();

        // A key with no squares in it moves as the bare skeleton would.
        let steps = Engine::<K>::new(ranking.engine.plan().clone(), Metric::Steps, None, query.cpu);
        let mut expander = steps.expander();
        for (number, block) in ranking.skeletons.chunks(steps.block_len()).enumerate() {
            query.context.check()?;
            let expansion = expander.expand(block);
            for (&successor, &source) in expansion.successors.iter().zip(expansion.sources) {
                let (from, to) =
                    (number * steps.block_len() + usize::from(source), ranking.skeleton(successor));
                if from < to {
                    this.join_skeletons(from, to, &grid);
                }
            }
        }
        // A parent is never later than its child, so one pass points every class at its root.
        for class in 0..classes as usize {
            this.parents[class] = this.parents[this.parents[class] as usize];
        }
        Ok(this)
    }

    fn add_skeleton(&mut self, regions: impl Iterator<Item = B>) -> Result<(), Limit> {
        let (first, first_class) = self.starts[self.starts.len() - 1];
        let room = self.regions.capacity();
        self.regions.extend(regions.map(|cells| Region { cells, weight: 0 }));
        self.lease.grow((self.regions.capacity() - room) * size_of::<Region<B>>())?;
        let regions = &mut self.regions[first..];
        regions.sort_unstable_by_key(|region| region.cells.count_ones());
        // The largest region holds whatever the others do not, so it needs no digit.
        let mut classes = 1u32;
        for region in regions.iter_mut().rev().skip(1) {
            region.weight = classes;
            classes = classes.saturating_mul(region.cells.count_ones().min(self.squares) + 1);
        }
        self.starts
            .push((self.regions.len(), first_class.checked_add(classes).ok_or(Limit::Memory)?));
        Ok(())
    }

    fn regions(&self, skeleton: usize) -> &[Region<B>] {
        &self.regions[self.starts[skeleton].0..self.starts[skeleton + 1].0]
    }

    fn free(&self, skeleton: usize) -> B {
        self.regions(skeleton).iter().fold(B::ZERO, |free, region| free | region.cells)
    }

    /// During the step between two skeletons, the squares keep to the cells that are free in both.
    /// Each way of sharing them among the regions of those cells links two classes.
    fn join_skeletons(&mut self, a: usize, b: usize, grid: &Grid<B>) {
        let both = self.free(a) & self.free(b);
        let (mut sizes, mut weights, mut count) = ([0; 32], [(0, 0); 32], 0);
        for cells in grid.regions(both) {
            let weight = |skeleton| {
                let mut regions = self.regions(skeleton).iter();
                regions
                    .find(|region| region.cells & cells != B::ZERO)
                    .map_or(0, |region| region.weight)
            };
            (sizes[count], weights[count]) = (cells.count_ones(), (weight(a), weight(b)));
            count += 1;
        }
        let add = |(a, b): (u32, u32), region: usize, share| {
            (a + share * weights[region].0, b + share * weights[region].1)
        };
        let firsts = (self.starts[a].1, self.starts[b].1);
        share_out(
            &sizes[..count],
            (self.squares, both.count_ones()),
            firsts,
            &add,
            &mut |(a, b)| self.join(a, b),
        );
    }

    fn join(&mut self, a: u32, b: u32) {
        let [a, b] = [a, b].map(|mut class| {
            while self.parents[class as usize] != class {
                let grandparent = self.parents[self.parents[class as usize] as usize];
                self.parents[class as usize] = grandparent;
                class = grandparent;
            }
            class
        });
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// The number of layouts in each component, at the index that [`of`](Self::of) gives for them.
    /// The other entries are zero.
    pub fn sizes(&self, context: &Context) -> Result<Vec<u64>, Limit> {
        let choose: Vec<Vec<u64>> =
            (0..=32).map(|n| (0..=n).map(|k| binomial(n, k) as u64).collect()).collect();
        let mut layouts = vec![0; self.parents.len()];
        for skeleton in 0..self.starts.len() - 1 {
            context.check_at(skeleton)?;
            let regions = self.regions(skeleton);
            let sizes: Vec<_> = regions.iter().map(|region| region.cells.count_ones()).collect();
            let add = |(class, ways): (u32, u64), region: usize, share| {
                (
                    class + share * regions[region].weight,
                    ways * choose[sizes[region] as usize][share as usize],
                )
            };
            let mut count = |(class, ways)| layouts[self.parents[class as usize] as usize] += ways;
            share_out(
                &sizes,
                (self.squares, sizes.iter().sum()),
                (self.starts[skeleton].1, 1),
                &add,
                &mut count,
            );
        }
        Ok(layouts)
    }

    /// The component of each pattern of squares on a skeleton.
    pub fn of(&self, skeleton: usize) -> impl Fn(u64) -> usize {
        let weight = |cell| self.regions(skeleton).iter().find(|region| region.cells.has(cell));
        let weights: Vec<_> =
            self.free(skeleton).indices().filter_map(weight).map(|region| region.weight).collect();
        move |pattern| {
            let within: u32 = pattern.indices().map(|bit| weights[bit as usize]).sum();
            self.parents[(self.starts[skeleton].1 + within) as usize] as usize
        }
    }
}

/// The cells that the squares can choose from; none if there are no squares.
fn free_cells<B: Bits, K: Bits>(engine: &Engine<K>, skeleton: K) -> B {
    let mut free = B::ZERO;
    engine.free_places(skeleton, |Cell(cell)| free = free | B::bit(cell.into()));
    free
}
