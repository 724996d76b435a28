//! Distances in steps, for every number of squares at once.
//!
//! A skeleton with `f` free cells has a *table* of `2^f` bits, one for each *pattern* of squares on
//! those cells. Bit `i` of a pattern says whether the `i`th free cell has a square. A level of the
//! search is a table for each skeleton, and a step acts on a whole table:
//!
//! - A square's step swaps two bits of each pattern, which is a masked shift of the table.
//! - A larger piece needs the cells that it enters to be empty, and leaves others empty. The rest
//!   keep their order, so the step is a `pext` from one table and a `pdep` into another.
//!
//! The census of one family has larger sets of this kind, in `tables`. Most tables here are a word
//! or two, and are used once, so they have no padding and no set-up.

use super::skeletons::SkeletonComponent;
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::engine::Isa;
use crate::games::masks::Mask;
use crate::puzzle::{Direction, Grid};
use crate::run::memory::Lease;
use crate::search::Context;

/// So many bits of a pattern choose a bit of a word, and the rest choose the word.
const LOW: u32 = 6;

/// For each choice of low bits, the patterns of a word that have none of them.
const WITHOUT: [u64; 64] = {
    let (mut masks, mut at) = ([0; 64], 0);
    while at < 64 * 64 {
        masks[at / 64] |= (((at / 64) & (at % 64) == 0) as u64) << (at % 64);
        at += 1;
    }
    masks
};

/// For each number of squares, the patterns of a word whose low bits have so many.
const HAVING: [u64; LOW as usize + 1] = {
    let (mut masks, mut pattern) = ([0; LOW as usize + 1], 0usize);
    while pattern < 64 {
        masks[pattern.count_ones() as usize] |= 1 << pattern;
        pattern += 1;
    }
    masks
};

/// For each number of squares, the most steps from a start to the goal, or 0 if there is no way.
pub type Farthest = [u32; 32];

/// A step of a larger piece, with its cells as bits of a pattern.
#[derive(Clone, Copy)]
struct PatternStep {
    node: u32,
    entered: u32,
    left: u32,
}

/// Buffers, which serve one component after another.
pub struct Sieve {
    grid: Grid,
    links: Vec<PatternStep>,
    /// The neighbouring free cells of each skeleton, as two bits of a pattern, the lower first.
    pairs: Vec<[u8; 2]>,
    pair_starts: Vec<u32>,
    seen: Vec<u64>,
    level: Vec<u64>,
    next: Vec<u64>,
    /// A bit for each skeleton whose table in `next` may have something.
    touched: Vec<u64>,
    active: Vec<u32>,
    /// Two tables: the starts of a level, and the patterns that a step carries over.
    spare: Vec<u64>,
    lease: Lease,
}

impl Sieve {
    pub fn new(grid: Grid, context: &Context) -> Self {
        let [seen, level, next, touched, spare] = Default::default();
        let (links, pairs, pair_starts, active) = Default::default();
        let lease = context.budget.empty_lease();
        Self { grid, links, pairs, pair_starts, seen, level, next, touched, active, spare, lease }
    }

    /// Makes room for a component. Returns whether there was any.
    pub fn fit(&mut self, component: &SkeletonComponent) -> bool {
        let (nodes, free) = (component.len(), component.free[0].count_ones());
        let words = 1 << free.saturating_sub(LOW);
        let lists = size_of_val(&component.steps[..]) + nodes * (8 + 4 * free as usize);
        // Each buffer keeps the room of its own largest component.
        if self.lease.cover(2 * lists + 8 * words * (3 * nodes + 2)).is_err() {
            return false;
        }
        let tables =
            [&mut self.seen, &mut self.level, &mut self.next].map(|all| (all, nodes * words));
        let others = [(&mut self.touched, nodes.div_ceil(64)), (&mut self.spare, 2 * words)];
        for (buffer, len) in tables.into_iter().chain(others) {
            buffer.clear();
            buffer.reserve_exact(len);
            buffer.resize(len, 0);
        }
        true
    }

    /// Searches the component that was last [fitted](Self::fit), with each number of squares that
    /// is a bit of `wanted`. Also returns the number of layouts that it reached.
    pub fn run(
        &mut self,
        isa: impl Isa,
        component: &SkeletonComponent,
        wanted: u32,
        context: &Context,
    ) -> Result<(Farthest, u64), Limit> {
        // Loops of a fixed length are unrolled and vectorised.
        match component.free[0].count_ones() {
            ..=6 => self.search::<1>(isa, component, wanted, context),
            7 => self.search::<2>(isa, component, wanted, context),
            8 => self.search::<4>(isa, component, wanted, context),
            9 => self.search::<8>(isa, component, wanted, context),
            10 => self.search::<16>(isa, component, wanted, context),
            _ => self.search::<0>(isa, component, wanted, context),
        }
    }

    /// `WORDS` is the length of a table, or 0 for any.
    fn search<const WORDS: usize>(
        &mut self,
        isa: impl Isa,
        component: &SkeletonComponent,
        wanted: u32,
        context: &Context,
    ) -> Result<(Farthest, u64), Limit> {
        isa.run(
            #[inline(always)]
            || {
                let words = if WORDS == 0 { self.spare.len() / 2 } else { WORDS };
                self.translate(isa, component);
                self.seed(isa, component, wanted, words);
                let (mut farthest, mut work) = (Farthest::default(), 0);
                for distance in 1.. {
                    let squares = self.settle(component, words);
                    squares.indices().for_each(|count| farthest[count as usize] = distance);
                    if self.active.is_empty() {
                        break;
                    }
                    for at in 0..self.active.len() {
                        self.expand(isa, component, self.active[at] as usize, words);
                        work += words;
                        if work >= 1 << 16 {
                            work = 0;
                            context.check()?;
                        }
                    }
                }
                Ok((farthest, self.seen.iter().map(|word| u64::from(word.count_ones())).sum()))
            },
        )
    }

    /// Turns cells of the board into bits of a pattern.
    #[inline(always)]
    fn translate(&mut self, isa: impl Isa, component: &SkeletonComponent) {
        self.links.clear();
        self.pairs.clear();
        self.pair_starts.clear();
        self.pair_starts.push(0);
        let bits = |cells: u32, node: usize| isa.pext(cells.into(), component.free[node].into());
        for node in 0..component.len() {
            for step in &component.steps[component.steps_of(node)] {
                let (entered, left) = (bits(step.to, node), bits(step.from, step.node as usize));
                self.links.push(PatternStep {
                    node: step.node,
                    entered: entered as u32,
                    left: left as u32,
                });
            }
            let free = Mask::from(component.free[node]);
            for (onwards, back) in
                [(Direction::Right, Direction::Left), (Direction::Down, Direction::Up)]
            {
                let later = self.grid.shift(free, onwards) & free;
                let ends = [self.grid.shift(later, back), later].map(|cells| isa.pext(cells, free));
                let pairs = ends[0].indices().zip(ends[1].indices());
                self.pairs.extend(pairs.map(|(low, high)| [low as u8, high as u8]));
            }
            self.pair_starts.push(self.pairs.len() as u32);
        }
    }

    /// Puts in `next` the layouts that are one step from the goal.
    #[inline(always)]
    fn seed(&mut self, isa: impl Isa, component: &SkeletonComponent, wanted: u32, words: usize) {
        let free = component.free[0].count_ones();
        let exists = u64::MAX >> (64 - (1 << free.min(LOW)));
        let allowed = &mut self.spare[..words];
        for (high, word) in allowed.iter_mut().enumerate() {
            let counts = u64::from(wanted >> high.count_ones()) & ((2 << LOW) - 1);
            *word = counts.indices().fold(0, |all, count| all | HAVING[count as usize]) & exists;
        }
        for entrance in &component.entrances {
            let node = entrance.node as usize;
            let entered = isa.pext(entrance.from.into(), component.free[node].into()) as u32;
            for (high, word) in self.next[node * words..][..words].iter_mut().enumerate() {
                *word |= allowed[high] & without(entered, high);
            }
            self.touched[node / 64] |= 1 << (node % 64);
        }
    }

    /// Makes a level of what is new in `next`. Returns the numbers of squares in its starts, as bits.
    #[inline(always)]
    fn settle(&mut self, component: &SkeletonComponent, words: usize) -> u64 {
        let starts = &mut self.spare[..words];
        starts.fill(0);
        self.active.clear();
        for (block, touched) in self.touched.iter_mut().enumerate() {
            for node in std::mem::take(touched).indices().map(|bit| 64 * block + bit as usize) {
                let [seen, level, next] = [&mut self.seen, &mut self.level, &mut self.next]
                    .map(|all| &mut all[node * words..][..words]);
                let (if_start, mut any) = (u64::from(component.is_start(node)).wrapping_neg(), 0);
                for high in 0..words {
                    let fresh = std::mem::take(&mut next[high]) & !seen[high];
                    seen[high] |= fresh;
                    level[high] = fresh;
                    starts[high] |= fresh & if_start;
                    any |= fresh;
                }
                self.active.push(node as u32);
                self.active.truncate(self.active.len() - usize::from(any == 0));
            }
        }
        let mut squares = 0;
        for (high, word) in starts.iter().enumerate() {
            for (low, patterns) in HAVING.iter().enumerate() {
                squares |= u64::from(word & patterns != 0) << (low as u32 + high.count_ones());
            }
        }
        squares
    }

    #[inline(always)]
    fn expand(&mut self, isa: impl Isa, component: &SkeletonComponent, node: usize, words: usize) {
        let table = &self.level[node * words..][..words];
        let own = &mut self.next[node * words..][..words];
        for &pair in
            &self.pairs[self.pair_starts[node] as usize..self.pair_starts[node + 1] as usize]
        {
            step_square(table, pair, own);
        }
        self.touched[node / 64] |= 1 << (node % 64);
        for link in &self.links[component.steps_of(node)] {
            let other = link.node as usize;
            let next = &mut self.next[other * words..][..words];
            step_piece(isa, table, link, &mut self.spare[words..][..words], next);
            self.touched[other / 64] |= 1 << (other % 64);
        }
    }
}

/// In word `high` of a table, the patterns that have none of `bits`.
#[inline(always)]
fn without(bits: u32, high: usize) -> u64 {
    WITHOUT[bits as usize % 64] & u64::from((bits >> LOW) as usize & high == 0).wrapping_neg()
}

/// Adds the patterns in which a square has crossed between two cells. It may also add some of
/// `table` itself, which have been seen.
#[inline(always)]
fn step_square(table: &[u64], pair: [u8; 2], next: &mut [u64]) {
    let ([lower, upper], last) = (pair.map(|bit| 1usize << bit), table.len() - 1);
    if last == 0 || upper < 64 {
        let (patterns, shift) = (!WITHOUT[lower % 64] & WITHOUT[upper % 64], upper - lower);
        for (next, word) in next.iter_mut().zip(table) {
            *next |= (word & patterns) << shift | word >> shift & patterns;
        }
    } else if lower < 64 {
        let (vacant, across) = (WITHOUT[lower], upper >> LOW);
        for (high, next) in next.iter_mut().enumerate() {
            let word = table[(high ^ across) & last];
            let (down, up) = ((word & vacant) << lower, word >> lower & vacant);
            *next |= std::hint::select_unpredictable(high & across == 0, down, up);
        }
    } else {
        let both = (lower | upper) >> LOW;
        for (high, next) in next.iter_mut().enumerate() {
            let differ = (high & both).is_power_of_two();
            *next |= table[(high ^ both) & last] & u64::from(differ).wrapping_neg();
        }
    }
}

/// Carries the patterns that leave a piece's way clear over to the skeleton that its step makes.
#[inline(always)]
fn step_piece(
    isa: impl Isa,
    table: &[u64],
    link: &PatternStep,
    packed: &mut [u64],
    next: &mut [u64],
) {
    // At most half the patterns are carried, so those of two words fit in one.
    if let [_] | [_, _] = table {
        let (mut carried, mut at) = (0, 0);
        for (high, &word) in table.iter().enumerate() {
            let mask = without(link.entered, high);
            carried |= isa.pext(word, mask).wrapping_shl(at);
            at += mask.count_ones();
        }
        for (high, next) in next.iter_mut().enumerate() {
            let mask = without(link.left, high);
            *next |= isa.pdep(carried, mask);
            carried = carried.wrapping_shr(mask.count_ones());
        }
        return;
    }
    // Each word gives or takes a power of two of bits, so none straddles two packed words.
    let (last, mut at, mut filling) = (table.len() - 1, 0, 0);
    for (high, &word) in table.iter().enumerate() {
        let mask = without(link.entered, high);
        filling &= u64::from(at % 64 != 0).wrapping_neg();
        filling |= isa.pext(word, mask) << (at % 64);
        packed[(at / 64) & last] = filling;
        at += mask.count_ones() as usize;
    }
    at = 0;
    for (high, next) in next.iter_mut().enumerate() {
        let mask = without(link.left, high);
        *next |= isa.pdep(packed[(at / 64) & last] >> (at % 64), mask);
        at += mask.count_ones() as usize;
    }
}

#[cfg(test)]
mod tests {
    use super::super::exact::ExactSearch;
    use super::super::skeletons::{Polyomino, Skeletons};
    use super::*;
    use crate::engine::Portable;
    use crate::puzzle::{Metric, Size};
    use crate::run::memory::Budget;

    /// The boards leave 5 to 12 cells free, which reaches each length of table.
    #[test]
    fn the_sieve_agrees_with_a_search_of_each_number_of_squares() {
        let context = &Context::new(Budget::new(1 << 30));
        for (width, height, tall) in
            [(3, 3, 1), (3, 3, 0), (3, 4, 1), (3, 5, 2), (3, 4, 0), (4, 4, 1)]
        {
            for wide in [2, 3].into_iter().filter(|&wide| wide < width) {
                let grid = Grid::new(Size { width, height });
                // A bar at the top left must cross the board, past dominoes in the last row.
                let mut pieces = vec![Polyomino::new(&grid, (1 << wide) - 1, true, u32::MAX)];
                let mut seed = [0; 16];
                for (column, corner) in (1..=tall).zip(&mut seed[1..]) {
                    pieces.push(Polyomino::new(&grid, 1 | 1 << width, false, u32::MAX));
                    *corner = (width * (height - 2) + column) as u8;
                }
                let mut skeletons = Skeletons::new(grid, context);
                skeletons.clear();
                let goal = (width * height - wide) as u8;
                assert!(skeletons.explore(&pieces, seed, goal, context).unwrap());

                let (component, mut sieve) = (&skeletons.component, Sieve::new(grid, context));
                let free = component.free[0].count_ones();
                assert!(sieve.fit(component));
                let (farthest, _) =
                    sieve.run(Portable, component, (1 << free) - 1, context).unwrap();
                let mut exact = ExactSearch::new(grid, Metric::Steps, context);
                let each =
                    (0..free).map(|squares| exact.run(component, squares, context).unwrap().0);
                assert_eq!(farthest[..free as usize], Vec::from_iter(each), "{width}x{height}");
                assert!(farthest[1] > 0);
            }
        }
    }
}
