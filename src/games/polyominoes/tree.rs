//! The walk over the tree of piece sets, for one goal piece.

use std::cmp::Reverse;

use super::exact::{ExactSearch, patterns};
use super::sieve::Sieve;
use super::skeletons::{PieceCorners, Polyomino, Skeletons};
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::engine::{Cpu, Portable};
use crate::games::kernel::CountFilter;
use crate::games::masks::{Mask, each_cell};
use crate::games::records::Records;
use crate::puzzle::{Direction, Grid, Metric};
use crate::run::memory::Lease;
use crate::search::Context;

/// The sieve covers about so many patterns in the time that an exact search takes for one.
const SIEVE_GAIN: usize = 16;

/// A share of one goal piece's tree. The sets are dealt out by their first two other pieces.
#[derive(Clone, Copy)]
pub struct Branch {
    /// For each of those pieces: which share this is, and of how many, a power of two.
    shares: [(usize, usize); 2],
}

impl Branch {
    /// A goal piece that leaves more cells free has a far larger tree, and so more shares.
    fn shares(free: u32, area: u32) -> [usize; 2] {
        let first = free.saturating_sub(11).min(8u32.saturating_sub(area - free));
        [1 << first, if area - free <= 2 && area >= 20 { 8 } else { 1 }]
    }

    pub fn count(free: u32, area: u32) -> usize {
        Self::shares(free, area).iter().product()
    }

    pub fn new(number: usize, free: u32, area: u32) -> Self {
        let [first, second] = Self::shares(free, area);
        Self { shares: [(number % first, first), (number / first, second)] }
    }

    /// Whether a set of so many pieces may gain this shape.
    fn takes(&self, pieces: usize, shape: Mask) -> bool {
        let hash = (shape.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize;
        self.shares.get(pieces - 1).is_none_or(|&(own, of)| hash & (of - 1) == own)
    }

    /// A set that several branches pass through is measured by the first of them.
    fn measures(&self, pieces: usize) -> bool {
        self.shares.iter().skip(pieces - 1).all(|&(own, _)| own == 0)
    }
}

/// A skeleton that is one step from the goal, and lies on the way from a start.
#[derive(Clone, Copy)]
struct Approach {
    corners: PieceCorners,
    /// The cells where another piece would not be in the way of that step.
    room: Mask,
}

/// One more piece in one [`Approach`].
#[derive(Clone, Copy)]
struct Addition {
    shape: u32,
    approach: u32,
    corner: u8,
}

/// The order of shapes. Each piece of a set is no greater than the one before it.
fn rank(shape: Mask) -> u64 {
    u64::from(shape.count_ones()) << 32 | shape
}

/// One thread's place in the tree, and its buffers.
pub struct TreeWalk<'a> {
    grid: Grid,
    slice: CountFilter,
    cpu: Cpu,
    records: &'a Records,
    context: &'a Context,
    branch: Branch,
    /// The corner that the goal piece must reach.
    goal: u8,
    /// The set in hand.
    pieces: Vec<Polyomino>,
    /// Stacks, with those of the set in hand on top of those of its ancestors.
    approaches: Vec<Approach>,
    additions: Vec<Addition>,
    stacks: [Lease; 2],
    skeletons: Skeletons,
    sieve: Sieve,
    exact: ExactSearch,
    pub layouts: u64,
}

impl<'a> TreeWalk<'a> {
    pub fn new(
        grid: Grid,
        slice: CountFilter,
        metric: Metric,
        cpu: Cpu,
        records: &'a Records,
        context: &'a Context,
    ) -> Self {
        Self {
            grid,
            slice,
            cpu,
            records,
            context,
            branch: Branch { shares: [(0, 1); 2] },
            goal: 0,
            pieces: Vec::new(),
            approaches: Vec::new(),
            additions: Vec::new(),
            stacks: [(); 2].map(|()| context.budget.empty_lease()),
            skeletons: Skeletons::new(grid, context),
            sieve: Sieve::new(grid, context),
            exact: ExactSearch::new(grid, metric, context),
            layouts: 0,
        }
    }

    /// Searches a branch of the sets that have this goal piece.
    pub fn run(&mut self, goal_piece: Mask, branch: Branch) -> Result<(), Limit> {
        self.context.check()?;
        let grid = self.grid;
        let arrived = grid.at_far_corner(goal_piece);
        (self.branch, self.goal) = (branch, grid.corner(arrived) as u8);
        self.pieces = vec![Polyomino::new(&grid, goal_piece, true, self.slice.most_empty())];
        self.approaches.clear();
        self.skeletons.clear();
        for back in [Direction::Up, Direction::Left] {
            if arrived & grid.edge(back) == 0 {
                self.explore([grid.corner(grid.shift(arrived, back)) as u8; _])?;
            }
        }
        self.descend(0)
    }

    /// Searches each child of the set in hand, whose approaches are those from `first` on.
    fn descend(&mut self, first: usize) -> Result<(), Limit> {
        let (approaches, additions) = (self.approaches.len(), self.additions.len());
        self.list_additions(first)?;
        self.additions[additions..].sort_unstable_by_key(|addition| addition.shape);
        let mut at = additions;
        while at < self.additions.len() {
            let shape = self.additions[at].shape;
            let alike =
                self.additions[at..].iter().take_while(|other| other.shape == shape).count();
            self.pieces.push(Polyomino::new(
                &self.grid,
                shape.into(),
                false,
                self.slice.most_empty(),
            ));
            if !self.has_greater_image() {
                self.skeletons.clear();
                for at in at..at + alike {
                    self.context.check_at(at + 1)?;
                    let Addition { approach, corner, .. } = self.additions[at];
                    let mut seed = self.approaches[approach as usize].corners;
                    seed[self.pieces.len() - 1] = corner;
                    self.explore(seed)?;
                }
                if self.approaches.len() > approaches {
                    self.descend(approaches)?;
                    self.approaches.truncate(approaches);
                }
            }
            self.pieces.pop();
            at += alike;
        }
        self.additions.truncate(additions);
        Ok(())
    }

    fn list_additions(&mut self, first: usize) -> Result<(), Limit> {
        let Self { grid, slice, branch, context, pieces, additions, stacks: [_, lease], .. } = self;
        let greatest = pieces[1..].last().map_or(u64::MAX, |piece| rank(piece.shape));
        let free =
            grid.area() as u32 - pieces.iter().map(|piece| piece.shape.count_ones()).sum::<u32>();
        let is_useful =
            |&size: &u32| slice.is_within_reach(pieces.len() as u32 + 1, free - size, 1, size);
        let sizes =
            (2..free).take_while(|&size| u64::from(size) <= greatest >> 32).filter(is_useful);
        let sizes: u64 = sizes.map(|size| 1 << size).sum();
        let Some(most) = sizes.checked_ilog2() else { return Ok(()) };
        let mut tried = 0;
        for (approach, &Approach { room, .. }) in self.approaches.iter().enumerate().skip(first) {
            let mut add = |piece: Mask| {
                tried += 1;
                context.check_at(tried)?;
                if sizes >> piece.count_ones() & 1 == 0 {
                    return Ok(());
                }
                let corner = grid.corner(piece) as u8;
                let shape = piece >> corner;
                if rank(shape) > greatest || !branch.takes(pieces.len(), shape) {
                    return Ok(());
                }
                push(
                    additions,
                    Addition { shape: shape as u32, approach: approach as u32, corner },
                    lease,
                )
            };
            each_cell(room).try_for_each(|cell| grid.pieces_from(cell, room, most, &mut add))?;
        }
        Ok(())
    }

    /// Whether the diagonal of a square board turns the set into one that is searched instead. The
    /// same is then true of all its descendants.
    fn has_greater_image(&self) -> bool {
        let (grid, goal_piece) = (&self.grid, self.pieces[0].shape);
        if grid.width != grid.height || grid.transpose(goal_piece) != goal_piece {
            return false;
        }
        let shapes = self.pieces[1..].iter().map(|piece| piece.shape);
        let mut image: Vec<_> = shapes.clone().map(|shape| rank(grid.transpose(shape))).collect();
        image.sort_unstable_by_key(|&rank| Reverse(rank));
        image.into_iter().gt(shapes.map(rank))
    }

    /// Measures the component of a skeleton and keeps its approaches, if it is new and has a start.
    fn explore(&mut self, seed: PieceCorners) -> Result<(), Limit> {
        if !self.skeletons.explore(&self.pieces, seed, self.goal, self.context)? {
            return Ok(());
        }
        let component = &self.skeletons.component;
        for entrance in &component.entrances {
            let node = entrance.node as usize;
            let room = Mask::from(component.free[node] & !entrance.from);
            let approach = Approach { corners: component.corners[node], room };
            push(&mut self.approaches, approach, &mut self.stacks[0])?;
        }
        if self.branch.measures(self.pieces.len()) { self.measure() } else { Ok(()) }
    }

    /// Offers the hardest starts of the component in hand, with each number of squares.
    fn measure(&mut self) -> Result<(), Limit> {
        let Self { slice, records, context, sieve, exact, .. } = self;
        let component = &self.skeletons.component;
        let (large, free) = (self.pieces.len() as u32, component.free[0].count_ones());
        let layouts = |squares| component.len() * patterns(free, squares);
        // No solution has more moves than there are layouts.
        let is_wanted = |&squares: &u32| {
            slice.has(large + squares, free - squares)
                && layouts(squares) >= records.bar(large + squares) as usize
        };
        let wanted: u32 = (0..free).filter(is_wanted).map(|squares| 1 << squares).sum();
        let counts = || u64::from(wanted).indices();

        let mut bounds = [u32::MAX; _];
        let exact_work: usize = counts().map(layouts).sum();
        if SIEVE_GAIN * exact_work >= component.len() << free && sieve.fit(component) {
            let reached;
            (bounds, reached) = match self.cpu {
                Cpu::Portable => sieve.run(Portable, component, wanted, context)?,
                #[cfg(target_arch = "x86_64")]
                Cpu::Avx2(isa) => sieve.run(isa, component, wanted, context)?,
            };
            self.layouts += reached;
        }
        for squares in counts() {
            if bounds[squares as usize] < records.bar(large + squares) {
                continue;
            }
            let (distance, level) = exact.run(component, squares, context)?;
            if distance >= records.bar(large + squares) {
                for layout in level.iter().filter(|at| component.is_start(at.node as usize)) {
                    let placed = self.pieces.iter().zip(component.corners[layout.node as usize]);
                    let large = placed.map(|(piece, corner)| piece.shape << corner);
                    records
                        .offer(distance, large.chain(each_cell(layout.squares.into())).collect());
                }
            }
            self.layouts += exact.reached() as u64;
        }
        Ok(())
    }
}

/// Adds to a list, which takes a lease before it grows.
fn push<T>(list: &mut Vec<T>, item: T, lease: &mut Lease) -> Result<(), Limit> {
    if list.len() == list.capacity() {
        lease.cover(2 * size_of_val(&list[..]))?;
    }
    list.push(item);
    Ok(())
}
