//! The search of one set of cars, back from the goal.
//!
//! A layout has a *key*, with four bits for each lane's parking, and a dense *index*, which is the
//! same digits in mixed radix and names its bit in the visited set. A move changes one digit of
//! each. A lane's moves depend only on its parking and on which of its cells the crossing cars
//! block, so they are looked up.

use super::lanes::{LaneMoves, Load, MOST_CELLS, covered};
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::games::masks::Mask;
use crate::games::records::Records;
use crate::puzzle::{Grid, Metric};
use crate::run::memory::Lease;
use crate::search::Context;

const MOST_LANES: usize = 2 * MOST_CELLS;
/// A lane has at most eight moves.
const MOST_MOVES: usize = 8 * MOST_LANES;

/// A row or a column, by its number.
#[derive(Clone, Copy)]
pub enum Lane {
    Row(u32),
    Column(u32),
}

impl Lane {
    /// Some of its cells, on a board of this width.
    fn cells(self, along: u8, width: u32) -> Mask {
        match self {
            Self::Row(row) => Mask::from(along) << (row * width),
            Self::Column(column) => {
                Mask::from(along).indices().map(|row| 1 << (row * width + column)).sum()
            }
        }
    }

    /// Its byte in a map of blocked cells: rows come first, and then columns.
    fn byte(self) -> usize {
        match self {
            Self::Row(row) => row as usize,
            Self::Column(column) => MOST_CELLS + column as usize,
        }
    }
}

/// A layout, by both of its numbers.
#[derive(Clone, Copy, Default)]
struct CarLayout {
    key: u64,
    index: u64,
}

/// The lanes so far of a layout that is one move from the goal.
#[derive(Clone, Copy)]
struct Seed {
    layout: CarLayout,
    /// The cars, and the red car's way out.
    taken: Mask,
}

/// What one parking of one lane adds to a layout.
#[derive(Clone, Copy, Default)]
struct Digit {
    layout: CarLayout,
    /// The cells that it blocks in the lanes that cross it, with a byte for each lane.
    blocks: u128,
}

/// A lane that has been given its load.
struct Loaded<'a> {
    lane: Lane,
    load: &'a Load,
    /// Where its seeds start.
    first_seed: usize,
    /// Of this lane and those before it: the number of indices, and the lanes that have cars.
    indices: u64,
    used: usize,
    cars: u32,
    cells: u32,
}

/// One thread's set in hand, and its buffers.
pub struct CarSearch<'a> {
    grid: Grid,
    records: &'a Records,
    context: &'a Context,
    loaded: Vec<Loaded<'a>>,
    /// For each lane that has cars: its byte in a map of blocked cells, and its moves.
    used: Vec<(usize, &'a [[LaneMoves; 1 << MOST_CELLS]])>,
    /// Sixteen for each of those lanes.
    digits: Box<[Digit; 16 * MOST_LANES]>,
    /// A stack, with those of the last lane on top.
    seeds: Vec<Seed>,
    /// A bit for each index. It is all clear between searches.
    seen: Vec<u64>,
    /// Every level, one after another, and then room to spare.
    queue: Vec<CarLayout>,
    lease: Lease,
    pub layouts: u64,
}

impl<'a> CarSearch<'a> {
    /// Begins with the red car alone.
    pub fn new(
        grid: Grid,
        row: u32,
        red: &'a Load,
        metric: Metric,
        records: &'a Records,
        context: &'a Context,
    ) -> Self {
        let (loaded, used, seeds, seen, queue) = Default::default();
        let (digits, lease) = (Box::new([Digit::default(); _]), context.budget.empty_lease());
        let mut search = Self {
            grid,
            records,
            context,
            loaded,
            used,
            digits,
            seeds,
            seen,
            queue,
            lease,
            layouts: 0,
        };
        search.load(Lane::Row(row), red);
        let places = red.parkings.len();
        for place in if metric == Metric::Steps { places - 1 } else { 0 }..places {
            let way_out = u8::MAX >> (8 - grid.width) & u8::MAX << place;
            let taken = Lane::Row(row).cells(way_out, grid.width);
            search.seeds.push(Seed { layout: search.digits[place].layout, taken });
        }
        search
    }

    fn last(&self) -> &Loaded<'a> {
        self.loaded.last().expect("the red car stays")
    }

    pub fn cars_and_free_cells(&self) -> (u32, u32) {
        (self.last().cars, self.grid.area() as u32 - self.last().cells)
    }

    fn load(&mut self, lane: Lane, load: &'a Load) {
        let before = self.loaded.last();
        let (stride, cars, cells) = before.map_or((1, 0, 0), |it| (it.indices, it.cars, it.cells));
        let first_seed = match before {
            Some(before) if load.cars == 0 => before.first_seed,
            _ => self.seeds.len(),
        };
        if load.cars > 0 {
            let at = self.used.len();
            let (bit, first_byte) = (lane.byte() % MOST_CELLS, MOST_CELLS - lane.byte() / 8 * 8);
            for (digit, parking) in load.parkings.iter().enumerate() {
                let crossed = Mask::from(covered(parking)).indices();
                let blocks =
                    crossed.map(|other| 1 << (8 * (first_byte + other as usize) + bit)).sum();
                let layout =
                    CarLayout { key: (digit as u64) << (4 * at), index: digit as u64 * stride };
                self.digits[16 * at + digit] = Digit { layout, blocks };
            }
            self.used.push((lane.byte(), &load.moves));
        }
        let (indices, used) = (stride * load.parkings.len() as u64, self.used.len());
        let (cars, cells) = (cars + load.cars, cells + load.cells);
        self.loaded.push(Loaded { lane, load, first_seed, indices, used, cars, cells });
    }

    /// Gives one more lane its load. Returns whether any layout is still one move from the goal.
    pub fn push(&mut self, lane: Lane, load: &'a Load) -> Result<bool, Limit> {
        let (old, at) = (self.last().first_seed..self.seeds.len(), self.used.len());
        self.load(lane, load);
        if load.cars == 0 {
            return Ok(true);
        }
        for (digit, parking) in load.parkings.iter().enumerate() {
            let cells = lane.cells(covered(parking), self.grid.width);
            let (added, mut len) = (self.digits[16 * at + digit].layout, self.seeds.len());
            if len + old.len() > self.seeds.capacity() {
                self.cover(2 * (len + old.len()) * size_of::<Seed>())?;
            }
            self.seeds.extend_from_within(old.clone());
            for at in self.seeds.len() - old.len()..self.seeds.len() {
                let Seed { layout, taken } = self.seeds[at];
                self.seeds[len] = Seed { layout: layout.plus(added), taken: taken | cells };
                len += usize::from(taken & cells == 0);
            }
            self.seeds.truncate(len);
        }
        Ok(self.seeds.len() > old.end)
    }

    /// Undoes a [`push`](Self::push).
    pub fn pop(&mut self) {
        if let Some(last) = self.loaded.pop().filter(|last| last.load.cars > 0) {
            self.seeds.truncate(last.first_seed);
            self.used.pop();
        }
    }

    /// Leases the buffers as they are, and `more` bytes.
    fn cover(&mut self, more: usize) -> Result<(), Limit> {
        let seeds = self.seeds.capacity() * size_of::<Seed>();
        self.lease.cover(seeds + size_of_val(&self.seen[..]) + size_of_val(&self.queue[..]) + more)
    }

    /// Leaves room in the queue for the neighbours of so many layouts.
    fn reserve(&mut self, len: usize, layouts: usize) -> Result<(), Limit> {
        let needed = len + layouts * MOST_MOVES + 1;
        if self.queue.len() < needed {
            self.cover(2 * needed * size_of::<CarLayout>())?;
            self.queue.resize(2 * needed, CarLayout::default());
        }
        Ok(())
    }

    /// Searches the set in hand, and offers its hardest layouts.
    pub fn run(&mut self) -> Result<(), Limit> {
        const BLOCK: usize = 32;
        let words = self.last().indices.div_ceil(64) as usize;
        if self.seen.len() < words {
            self.seen = Vec::new();
            self.cover(8 * (words + words / 2))?;
            self.seen = vec![0; words + words / 2];
        }
        let first_seed = self.last().first_seed;
        let mut len = self.seeds.len() - first_seed;
        self.reserve(len, 0)?;
        for (slot, seed) in self.queue.iter_mut().zip(&self.seeds[first_seed..]) {
            *slot = seed.layout;
            self.seen[seed.layout.index as usize / 64] |= 1 << (seed.layout.index % 64);
        }
        let (mut distance, mut level) = (1, 0..len);
        loop {
            for first in level.clone().step_by(BLOCK) {
                let block = first..level.end.min(first + BLOCK);
                self.reserve(len, BLOCK)?;
                let before = self.layouts;
                self.layouts += block.len() as u64;
                if before >> 14 != self.layouts >> 14 {
                    self.context.check()?;
                }
                len = self.expand(block, len);
            }
            if len == level.end {
                break;
            }
            (distance, level) = (distance + 1, level.end..len);
        }
        self.queue[..len].iter().for_each(|layout| self.seen[layout.index as usize / 64] = 0);
        if distance >= self.records.bar(self.last().cars) {
            self.queue[level]
                .iter()
                .for_each(|layout| self.records.offer(distance, self.cars(layout.key)));
        }
        Ok(())
    }

    /// Adds the new neighbours of some layouts to the queue, whose length it takes and returns.
    fn expand(&mut self, block: std::ops::Range<usize>, mut len: usize) -> usize {
        let (used, digits, seen, queue) =
            (&self.used[..], &*self.digits, &mut self.seen[..], &mut self.queue[..]);
        // Each target is a lane's number and a parking's, which is its place in `digits`.
        let mut targets = [0u8; 256 + 8];
        let mut lifted = [CarLayout::default(); MOST_LANES];
        for at in block {
            let layout = queue[at];
            let (mut blocked, mut key) = (0, layout.key);
            for (lifted, digits) in
                lifted.iter_mut().zip(digits.as_chunks::<16>().0).take(used.len())
            {
                let own = &digits[key as usize % 16];
                blocked |= own.blocks;
                *lifted = layout.minus(own.layout);
                key >>= 4;
            }
            let blocked = blocked.to_le_bytes();
            let (mut count, mut key, mut lane) = (0u8, layout.key, 0u64);
            for &(byte, moves) in used {
                let moves = &moves[key as usize % 16][usize::from(blocked[byte % MOST_LANES])];
                targets[count.into()..][..8].copy_from_slice(&(moves.targets | lane).to_le_bytes());
                count += moves.count;
                (key, lane) = (key >> 4, lane.wrapping_add(0x1010_1010_1010_1010));
            }
            // To avoid a branch, a neighbour is always written, and is kept by counting it.
            for &target in &targets[..count.into()] {
                let next =
                    lifted[usize::from(target >> 4)].plus(digits[usize::from(target)].layout);
                let (word, bit) = (&mut seen[next.index as usize / 64], 1 << (next.index % 64));
                queue[len] = next;
                len += usize::from(*word & bit == 0);
                *word |= bit;
            }
        }
        len
    }

    /// The cells of each car, with the red one first.
    fn cars(&self, key: u64) -> Vec<Mask> {
        let used = self.loaded.iter().filter(|loaded| loaded.load.cars > 0);
        let cars = |&Loaded { lane, load, used, .. }: &Loaded<'a>| {
            let parking = &load.parkings[(key >> (4 * (used - 1))) as usize % 16];
            parking.iter().map(move |&car| lane.cells(car, self.grid.width))
        };
        used.flat_map(cars).collect()
    }
}

impl CarLayout {
    #[inline]
    fn plus(self, other: Self) -> Self {
        Self { key: self.key + other.key, index: self.index + other.index }
    }

    #[inline]
    fn minus(self, other: Self) -> Self {
        Self { key: self.key - other.key, index: self.index - other.index }
    }
}
