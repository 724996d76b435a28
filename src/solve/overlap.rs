//! Finds the solutions that go much the same way as an earlier one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::common::error::Limit;
use crate::puzzle::{Fingerprint, Fingerprinter, Layout, Move, Player, Puzzle};
use crate::run::memory::{Budget, Lease};

/// A layout of one solution, in a map while that doubles.
const LAYOUT_BYTES: usize = 128;

/// The start, and the layout after each move.
pub fn layouts_along(puzzle: &Puzzle, moves: &[Move]) -> Vec<Layout> {
    let mut player = Player::start(puzzle);
    let after = moves.iter().map_while(|turn| player.play(turn).ok().map(|()| player.layout()));
    std::iter::once(puzzle.start.clone()).chain(after).collect()
}

/// The layouts of a solution, with its start. Mirror images count as one.
pub struct Footprint(Vec<Fingerprint>);

impl Footprint {
    pub fn new(puzzle: &Puzzle, moves: &[Move]) -> Self {
        let (hasher, along) = (Fingerprinter::new(&puzzle.family), layouts_along(puzzle, moves));
        let mut layouts = Vec::from_iter(along.iter().map(|layout| hasher.identity(&layout.0)));
        layouts.sort_unstable();
        layouts.dedup();
        Self(layouts)
    }
}

/// Some solutions, by the layouts that they visit.
pub struct Overlaps {
    percent: usize,
    /// The indices of the solutions through each layout, ascending.
    visitors: FxHashMap<Fingerprint, SmallVec<[u32; 4]>>,
    /// The caller's number for each solution, and how many layouts it has.
    solutions: Vec<(u64, usize)>,
    lease: Lease,
}

impl Overlaps {
    /// Two solutions overlap if they share more than `percent` of the shorter one's layouts.
    pub fn new(percent: u32, budget: &Budget) -> Self {
        let (visitors, solutions) = Default::default();
        Self { percent: percent as usize, visitors, solutions, lease: budget.empty_lease() }
    }

    /// The number of the first solution that this one overlaps.
    pub fn first(&self, Footprint(layouts): &Footprint) -> Option<u64> {
        let lists = layouts.iter().filter_map(|layout| self.visitors.get(layout));
        let (mut lists, mut end) = (Vec::from_iter(lists.map(|list| &list[..])), 64);
        // In ranges that double. Nearly all solutions may pass one layout, but then an early one overlaps.
        while !lists.is_empty() {
            let mut met = Vec::<u32>::new();
            lists.retain_mut(|list| {
                met.extend(
                    list.split_off(..list.partition_point(|&index| u64::from(index) < end))
                        .unwrap_or_default(),
                );
                !list.is_empty()
            });
            met.sort_unstable();
            for shared in met.chunk_by(|a, b| a == b) {
                let (number, len) = self.solutions[shared[0] as usize];
                if 100 * shared.len() > self.percent * len.min(layouts.len()) {
                    return Some(number);
                }
            }
            end *= 2;
        }
        None
    }

    pub fn add(&mut self, Footprint(layouts): &Footprint, number: u64) -> Result<(), Limit> {
        self.lease.grow(layouts.len() * LAYOUT_BYTES)?;
        let index = u32::try_from(self.solutions.len()).or(Err(Limit::Memory))?;
        layouts.iter().for_each(|&layout| self.visitors.entry(layout).or_default().push(index));
        self.solutions.push((number, layouts.len()));
        Ok(())
    }
}
