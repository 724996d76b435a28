//! Distances in any metric, for one number of squares on one component of skeletons.

use super::skeletons::{SkeletonComponent, SkeletonMove};
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::common::subsets::{CHOOSE, subsets};
use crate::games::masks::{Mask, each_cell};
use crate::puzzle::{Direction, Grid, Metric};
use crate::run::memory::Lease;
use crate::search::Context;

/// The ways to put so many squares on so many cells.
pub fn patterns(free: u32, squares: u32) -> usize {
    CHOOSE[free as usize][squares as usize] as usize
}

/// A skeleton, and the cells of the squares on it.
#[derive(Clone, Copy)]
pub struct PatternLayout {
    pub node: u32,
    pub squares: u32,
}

/// Buffers, which serve one search after another: 8 bytes for each layout that it reaches.
pub struct ExactSearch {
    grid: Grid,
    metric: Metric,
    /// The number of patterns on each skeleton.
    patterns: usize,
    /// Whether there are fewer empty cells than squares, so that it is quicker to rank those.
    ranks_empty: bool,
    seen: Vec<u64>,
    /// Every level, one after another.
    queue: Vec<PatternLayout>,
    /// The steps of the move in hand that have not been followed up.
    trail: Vec<SkeletonMove>,
    lease: Lease,
}

impl ExactSearch {
    pub fn new(grid: Grid, metric: Metric, context: &Context) -> Self {
        let ((seen, queue, trail), lease) = (Default::default(), context.budget.empty_lease());
        Self { grid, metric, patterns: 0, ranks_empty: false, seen, queue, trail, lease }
    }

    /// The number of layouts that the last search reached.
    pub fn reached(&self) -> usize {
        self.queue.len()
    }

    /// The greatest distance of a start, or 0 if there is none, and the level that has it.
    pub fn run(
        &mut self,
        component: &SkeletonComponent,
        squares: u32,
        context: &Context,
    ) -> Result<(u32, &[PatternLayout]), Limit> {
        let free = component.free[0].count_ones();
        (self.patterns, self.ranks_empty) = (patterns(free, squares), 2 * squares > free);
        let words = (component.len() * self.patterns).div_ceil(64);
        self.lease.cover(8 * (words.max(self.seen.capacity()) + self.queue.capacity()))?;
        self.seen.clear();
        self.seen.reserve_exact(words);
        self.seen.resize(words, 0);
        self.queue.clear();

        for &entrance in &component.entrances {
            let room = component.free[entrance.node as usize] & !entrance.from;
            for (turn, squares) in (1..).zip(choices(room, squares)) {
                self.reserve(turn, context)?;
                self.play(component, entrance, squares, &mut 0);
            }
        }
        let (mut farthest, mut level) = ((0, 0..0), 0..self.queue.len());
        for distance in 1.. {
            if level.is_empty() {
                break;
            }
            if self.queue[level.clone()].iter().any(|at| component.is_start(at.node as usize)) {
                farthest = (distance, level.clone());
            }
            for at in level.clone() {
                self.reserve(at + 1, context)?;
                self.expand(component, self.queue[at]);
            }
            level = level.end..self.queue.len();
        }
        Ok((farthest.0, &self.queue[farthest.1]))
    }

    /// Leaves room for the neighbours of one more layout.
    fn reserve(&mut self, turn: usize, context: &Context) -> Result<(), Limit> {
        const MOST_NEIGHBOURS: usize = 512;
        if self.queue.capacity() - self.queue.len() < MOST_NEIGHBOURS {
            let more = self.queue.len() + 2 * MOST_NEIGHBOURS;
            self.lease.cover(8 * (self.seen.capacity() + 2 * more))?;
            self.queue.reserve_exact(more);
        }
        context.check_at(turn)
    }

    #[inline]
    fn visit(&mut self, component: &SkeletonComponent, layout: PatternLayout) {
        let free = component.free[layout.node as usize];
        let ranked = if self.ranks_empty { free ^ layout.squares } else { layout.squares };
        let term = |(cell, nth): (Mask, usize)| {
            CHOOSE[(free & (cell as u32 - 1)).count_ones() as usize][nth] as usize
        };
        let rank: usize = each_cell(ranked.into()).zip(1..).map(term).sum();
        let index = layout.node as usize * self.patterns + rank;
        if self.seen[index / 64] >> (index % 64) & 1 == 0 {
            self.seen[index / 64] |= 1 << (index % 64);
            self.queue.push(layout);
        }
    }

    fn expand(
        &mut self,
        component: &SkeletonComponent,
        PatternLayout { node, squares }: PatternLayout,
    ) {
        let empty = Mask::from(component.free[node as usize] ^ squares);
        for square in each_cell(self.grid.around(empty) & Mask::from(squares)) {
            for to in each_cell(self.destinations(square, empty)) {
                self.visit(
                    component,
                    PatternLayout { node, squares: squares ^ (square | to) as u32 },
                );
            }
        }
        let (mut piece, mut places) = (0, 0);
        for &step in &component.steps[component.steps_of(node as usize)] {
            if step.from != piece {
                (piece, places) = (step.from, place(step.from));
            }
            if step.to & squares == 0 && places & place(step.to) == 0 {
                self.play(component, step, squares, &mut places);
            }
        }
    }

    fn destinations(&self, square: Mask, empty: Mask) -> Mask {
        let ray = |direction| {
            let onwards =
                |&at: &Mask| Some(self.grid.shift(at, direction) & empty).filter(|&to| to != 0);
            std::iter::successors(onwards(&square), onwards).sum::<Mask>()
        };
        match self.metric {
            Metric::Moves => self.grid.flood(square, empty) ^ square,
            Metric::Slides => Direction::ALL.map(ray).iter().sum(),
            Metric::Steps => self.grid.around(square) & empty,
        }
    }

    /// Visits the end of every move that begins with `first` and keeps off the piece's `places`.
    fn play(
        &mut self,
        component: &SkeletonComponent,
        first: SkeletonMove,
        squares: u32,
        places: &mut u32,
    ) {
        let heading =
            |step: &SkeletonMove| step.to.trailing_zeros().wrapping_sub(step.from.trailing_zeros());
        *places |= place(first.to);
        self.trail.push(first);
        while let Some(last) = self.trail.pop() {
            self.visit(component, PatternLayout { node: last.node, squares });
            if self.metric == Metric::Steps {
                return;
            }
            for step in &component.steps[component.steps_of(last.node as usize)] {
                if step.from == last.to
                    && step.to & squares == 0
                    && *places & place(step.to) == 0
                    && (self.metric == Metric::Moves || heading(step) == heading(&last))
                {
                    *places |= place(step.to);
                    self.trail.push(*step);
                }
            }
        }
    }
}

/// A piece's first cell, which tells its places apart.
fn place(piece: u32) -> u32 {
    piece & piece.wrapping_neg()
}

/// Every choice of `count` cells of `room`.
fn choices(room: u32, count: u32) -> impl Iterator<Item = u32> {
    let spread = move |pattern: u64| {
        let cells = u64::from(room).indices().enumerate();
        cells.map(|(bit, cell)| (pattern as u32 >> bit & 1) << cell).sum()
    };
    subsets(room.count_ones(), count).map(spread)
}
