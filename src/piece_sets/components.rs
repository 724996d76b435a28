//! The components of a family, without visiting its layouts.
//!
//! Alike squares can take any arrangement within a connected region of free cells. So all layouts
//! with one skeleton and the same number of squares in each region are connected: call them a
//! *class*. Classes are far fewer than layouts, and a union-find over the steps of the other
//! pieces joins them into components. Components are the same in every metric.

use std::ops::{Range, RangeInclusive};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::common::subsets::CHOOSE;
use crate::common::union_find::UnionFind;
use crate::puzzle::{Grid, Metric};
use crate::run::memory::Lease;
use crate::run::parallel;
use crate::search::{BLOCK, Context, Expand, Space};
use crate::tables::Ranking;

/// The components of a family and some of its siblings, on boards of type `B`.
pub struct Components<B> {
    /// The fewest squares that a sibling has, and the most.
    squares: [u32; 2],
    /// One for each [`BLOCK`] of skeletons.
    blocks: Vec<Regions<B>>,
    classes: UnionFind,
    _lease: Lease,
}

/// The regions of some skeletons, one skeleton after another.
struct Regions<B> {
    regions: Vec<Region<B>>,
    /// For each skeleton and then for the end, its first region and its first class.
    starts: Vec<(u32, u32)>,
    /// The classes before this block, which `starts` leaves out.
    before: u32,
    _lease: Lease,
}

/// A class's number within its skeleton is the sum, over the regions, of squares times weight, less
/// the fewest squares. So the siblings' classes take turns.
#[derive(Clone, Copy)]
struct Region<B> {
    cells: B,
    weight: u32,
}

/// Calls `visit` with each way to share from `fewest` to `most` squares among bins of the given
/// `sizes`, which add up to `room`. Along the way, `add` folds each bin's index and share into a value.
fn share_out<T: Copy>(
    sizes: &[u32],
    ([fewest, most], room): ([u32; 2], u32),
    value: T,
    add: &impl Fn(T, usize, u32) -> T,
    visit: &mut impl FnMut(T),
) {
    let Some((&size, others)) = sizes.split_last() else {
        return if fewest == 0 {
            visit(value)
        };
    };
    for share in fewest.saturating_sub(room - size)..=most.min(size) {
        let (left, value) =
            ([fewest.saturating_sub(share), most - share], add(value, others.len(), share));
        if others.is_empty() {
            visit(value)
        } else {
            share_out(others, (left, room - size), value, add, visit)
        }
    }
}

impl<B: Bits> Regions<B> {
    fn new(
        free: impl Iterator<Item = B>,
        grid: &Grid<B>,
        [fewest, most]: [u32; 2],
        context: &Context,
    ) -> Result<Self, Limit> {
        let (mut regions, mut starts, mut total) = (Vec::new(), vec![(0, 0)], 0u32);
        for free in free {
            let first = regions.len();
            regions.extend(grid.regions(free).map(|cells| Region { cells, weight: 1 }));
            regions[first..].sort_unstable_by_key(|region| region.cells.count_ones());
            // The largest region holds whatever the others do not, so it needs no digit.
            let mut classes = most - fewest + 1;
            for region in regions[first..].iter_mut().rev().skip(1) {
                region.weight = classes.saturating_add(1);
                classes = classes.saturating_mul(region.cells.count_ones().min(most) + 1);
            }
            total = total
                .checked_add(classes)
                .filter(|&total| total < u32::MAX)
                .ok_or(Limit::Memory)?;
            starts.push((regions.len() as u32, total));
        }
        regions.shrink_to_fit();
        starts.shrink_to_fit();
        let _lease = context.budget.lease(size_of_val(&regions[..]) + size_of_val(&starts[..]))?;
        Ok(Self { regions, starts, before: 0, _lease })
    }
}

impl<B: Bits> Components<B> {
    /// For the siblings with these numbers of `squares`, of which the ranking's own is the first.
    pub fn new<K: Bits>(
        ranking: &Ranking<K>,
        squares: RangeInclusive<u32>,
        context: &Context,
    ) -> Result<Self, Limit> {
        let (engine, squares) = (&ranking.engine, [*squares.start(), *squares.end()]);
        let grid = &Grid::new(engine.family().size);
        let blocks = context.map(
            ranking.skeletons.chunks(BLOCK),
            || (),
            |(), keys| {
                Regions::new(
                    keys.iter().map(|&key| engine.free_places(key)),
                    grid,
                    squares,
                    context,
                )
            },
        )?;
        let (mut blocks, mut classes) = (parallel::all_ok(blocks)?, 0u32);
        for block in &mut blocks {
            block.before = classes;
            classes =
                classes.checked_add(block.starts[block.starts.len() - 1].1).ok_or(Limit::Memory)?;
        }
        let _lease =
            context.budget.lease(classes as usize * (size_of::<u32>() + size_of::<u64>()))?;
        let this = Self { squares, blocks, classes: UnionFind::new(classes), _lease };

        // A key with no squares in it moves as the bare skeleton would.
        let steps = engine.unfolded(Metric::Steps);
        let join = |expander: &mut Box<dyn Expand<K> + '_>, numbers: Range<usize>| {
            let expansion = expander.expand(&ranking.skeletons[numbers.clone()]);
            for (&successor, &source) in expansion.successors.iter().zip(expansion.sources) {
                let (from, to) = (numbers.start + usize::from(source), ranking.skeleton(successor));
                if from < to {
                    this.join_skeletons(from, to, grid);
                }
            }
        };
        context.map(
            parallel::chunks(0..ranking.skeletons.len(), steps.block_len()),
            || steps.expander(),
            join,
        )?;
        Ok(this)
    }

    /// A skeleton's regions, and the number to which their weights add. That may have wrapped.
    fn skeleton(&self, skeleton: usize) -> (&[Region<B>], u32) {
        let Regions { regions, starts, before, .. } = &self.blocks[skeleton / BLOCK];
        let [(first, class), (end, _)] = [0, 1].map(|next| starts[skeleton % BLOCK + next]);
        (&regions[first as usize..end as usize], (before + class).wrapping_sub(self.squares[0]))
    }

    /// During the step between two skeletons, the squares keep to the cells that are free in both.
    /// Each way of sharing them among the regions of those cells links two classes.
    fn join_skeletons(&self, a: usize, b: usize, grid: &Grid<B>) {
        let ((a, first_a), (b, first_b)) = (self.skeleton(a), self.skeleton(b));
        let both = free(a) & free(b);
        let (mut sizes, mut weights, mut count) = ([0; 32], [(0, 0); 32], 0);
        for cells in grid.regions(both) {
            (sizes[count], weights[count]) =
                (cells.count_ones(), (weight(a, cells), weight(b, cells)));
            count += 1;
        }
        let add = |(a, b): (u32, u32), region: usize, share| {
            (a.wrapping_add(share * weights[region].0), b.wrapping_add(share * weights[region].1))
        };
        let squares = (self.squares, both.count_ones());
        share_out(&sizes[..count], squares, (first_a, first_b), &add, &mut |(a, b)| {
            self.classes.join(a, b)
        });
    }

    /// The number of layouts in each component.
    pub fn sizes(&self, context: &Context) -> Result<Sizes, Limit> {
        let layouts: Vec<AtomicU64> = bytemuck::zeroed_vec(self.classes.len());
        // Summed for each block first, or every thread would write to the largest component.
        let tally = |own: &mut FxHashMap<u32, u64>, (number, block): (usize, &Regions<B>)| {
            let mut sizes = Vec::new();
            for skeleton in (number * BLOCK..).take(block.starts.len() - 1) {
                let (regions, first) = self.skeleton(skeleton);
                sizes.clear();
                sizes.extend(regions.iter().map(|region| region.cells.count_ones()));
                let add = |(class, ways): (u32, u64), region: usize, share| {
                    (
                        class.wrapping_add(share * regions[region].weight),
                        ways * u64::from(CHOOSE[sizes[region] as usize][share as usize]),
                    )
                };
                let mut count =
                    |(class, ways)| *own.entry(self.classes.root(class)).or_default() += ways;
                share_out(&sizes, (self.squares, sizes.iter().sum()), (first, 1), &add, &mut count);
            }
            own.drain()
                .for_each(|(root, ways)| _ = layouts[root as usize].fetch_add(ways, Relaxed));
        };
        context.map(self.blocks.iter().enumerate(), FxHashMap::default, tally)?;
        Ok(Sizes {
            squares: self.squares,
            layouts: layouts.into_iter().map(AtomicU64::into_inner).collect(),
        })
    }

    /// The component of each pattern of squares on a skeleton.
    pub fn of(&self, skeleton: usize) -> impl Fn(u64) -> usize {
        let (regions, first) = self.skeleton(skeleton);
        let weights: Vec<_> =
            free(regions).indices().map(|cell| weight(regions, B::bit(cell))).collect();
        move |pattern| {
            let within: u32 = pattern.indices().map(|bit| weights[bit as usize]).sum();
            self.classes.root(first.wrapping_add(within)) as usize
        }
    }
}

fn free<B: Bits>(regions: &[Region<B>]) -> B {
    regions.iter().fold(B::ZERO, |free, region| free | region.cells)
}

/// That of the region which has these cells.
fn weight<B: Bits>(regions: &[Region<B>], cells: B) -> u32 {
    regions.iter().find(|region| region.cells & cells != B::ZERO).map_or(0, |region| region.weight)
}

/// The number of layouts in each component.
pub struct Sizes {
    squares: [u32; 2],
    /// For each class: zero, unless it is a root.
    layouts: Vec<u64>,
}

impl Sizes {
    /// For a component that [`Components::of`] has named.
    pub fn of(&self, component: usize) -> u64 {
        self.layouts[component]
    }

    /// Those of the sibling with so many squares.
    pub fn with(&self, squares: u32) -> impl Iterator<Item = u64> {
        let [fewest, most] = self.squares;
        let own = self.layouts.iter().skip((squares - fewest) as usize);
        own.step_by((most - fewest + 1) as usize).copied().filter(|&size| size > 0)
    }
}
