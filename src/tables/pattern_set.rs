//! A set of patterns of squares on one skeleton, with a bit for every pattern.
//!
//! Number a skeleton's free cells in reading order, and call those numbers its *spots*. A pattern is
//! a word with bit `n` set if spot `n` has a square, and it is also its own index in the set. So
//! taking the square off spot `n`, in every pattern at once, is a shift of the set by `1 << n`.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable};

use crate::common::bits::Bits;

/// The most spots on a skeleton.
pub const MOST_SPOTS: usize = 24;
/// The patterns of one [`Chunk`] differ in so many *inner* spots. The *outer* ones number the chunks.
const INNER: u32 = 8;

/// The number of a free cell.
pub type Spot = u32;

/// 256 patterns. The compiler turns its loops into vector instructions.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Chunk([u64; 4]);

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Chunk {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
                Self([a.$method(e), b.$method(f), c.$method(g), d.$method(h)])
            }
        }
    )*};
}

word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Chunk {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::FULL
    }
}

impl Chunk {
    pub const EMPTY: Self = Self([0; 4]);
    pub const FULL: Self = Self([!0; 4]);

    /// For each inner spot, the patterns that leave it empty.
    const WITHOUT: [Self; INNER as usize] = [
        Self([0x5555_5555_5555_5555; 4]),
        Self([0x3333_3333_3333_3333; 4]),
        Self([0x0f0f_0f0f_0f0f_0f0f; 4]),
        Self([0x00ff_00ff_00ff_00ff; 4]),
        Self([0x0000_ffff_0000_ffff; 4]),
        Self([0x0000_0000_ffff_ffff; 4]),
        Self([!0, 0, !0, 0]),
        Self([!0, !0, 0, 0]),
    ];

    #[inline(always)]
    pub fn any(self) -> bool {
        let [a, b, c, d] = self.0;
        a | b | c | d != 0
    }

    #[inline(always)]
    fn without(spot: Spot) -> Self {
        Self::WITHOUT[(spot % INNER) as usize]
    }

    /// The patterns that have a square on an inner spot, with that square taken off.
    #[inline(always)]
    fn lift(self, spot: Spot) -> Self {
        let ([a, b, c, d], by) = (self.0, 1 << (spot % INNER));
        Self::without(spot)
            & Self(match spot {
                ..6 => [a >> by, b >> by, c >> by, d >> by],
                6 => [b, a, d, c],
                _ => [c, d, a, b],
            })
    }

    /// The patterns with a square put on an inner spot, which they must all leave empty.
    #[inline(always)]
    fn put(self, spot: Spot) -> Self {
        let ([a, b, c, d], by) = (self.0, 1 << (spot % INNER));
        Self(match spot {
            ..6 => [a << by, b << by, c << by, d << by],
            6 => [b, a, d, c],
            _ => [c, d, a, b],
        })
    }
}

/// The length of a set. One with few spots is padded to a whole chunk.
pub fn chunks(spots: u32) -> usize {
    1 << spots.saturating_sub(INNER)
}

/// The set of the patterns whose number of squares has its bit in `counts`.
pub fn with_counts(spots: u32, counts: u32) -> Vec<Chunk> {
    let mut set = vec![Chunk::EMPTY; chunks(spots)];
    let within = |high: u32| {
        let is_wanted = |low: &u32| counts.has(high + low.count_ones());
        u64::from_indices((0..1 << spots.min(6)).filter(is_wanted))
    };
    let words: Vec<_> = (0..=spots.saturating_sub(6)).map(within).collect();
    let used = &mut bytemuck::cast_slice_mut::<_, u64>(&mut set)[..1 << spots.saturating_sub(6)];
    for (index, word) in used.iter_mut().enumerate() {
        *word = words[index.count_ones() as usize];
    }
    set
}

/// Adds one pattern to a set.
pub fn insert(set: &mut [Chunk], pattern: u64) {
    bytemuck::cast_slice_mut::<_, u64>(set)[pattern as usize / 64] |= 1 << (pattern % 64);
}

/// The patterns that are in both of two sets, ascending.
pub fn patterns(set: &[Chunk], other: &[Chunk]) -> impl Iterator<Item = u64> {
    let words = (0..).zip(set.iter().zip(other).flat_map(|(&set, &other)| (set & other).0));
    words.flat_map(|(index, word)| word.indices().map(move |bit| index * 64 + u64::from(bit)))
}

/// The number of patterns in some sets.
#[inline(always)]
pub fn len(sets: &[Chunk]) -> u64 {
    let mut patterns = 0;
    for word in bytemuck::cast_slice::<_, u64>(sets) {
        patterns += u64::from(word.count_ones());
    }
    patterns
}

/// Adds each pattern, with this `weight`, to the count for its number of squares.
#[inline(always)]
pub fn count(set: &[Chunk], weight: u64, counts: &mut [u64; 32]) {
    /// The patterns of one word that have no square, one square, and so on.
    const BY_SQUARES: [u64; 7] = {
        let (mut masks, mut pattern) = ([0; 7], 0u32);
        while pattern < 64 {
            masks[pattern.count_ones() as usize] |= 1 << pattern;
            pattern += 1;
        }
        masks
    };
    for (index, chunk) in set.iter().enumerate() {
        if !chunk.any() {
            continue;
        }
        let mut within = [0; INNER as usize + 1];
        for (&word, above) in chunk.0.iter().zip([0, 1, 1, 2]) {
            for (squares, mask) in BY_SQUARES.iter().enumerate() {
                within[above + squares] += u64::from((word & mask).count_ones());
            }
        }
        let outer = index.count_ones() as usize;
        for (squares, found) in within.into_iter().enumerate() {
            counts[(outer + squares) % 32] += weight * found;
        }
    }
}

/// Copies the patterns that leave all of some `spots` empty, and returns whether there are any.
#[inline(always)]
pub fn copy_clear_of(spots: u64, from: &[Chunk], to: &mut [Chunk]) -> bool {
    let mut clear = Chunk::FULL;
    for spot in (spots & u64::below(INNER)).indices() {
        clear = clear & Chunk::without(spot);
    }
    let (outer, mut all) = ((spots >> INNER) as usize, Chunk::EMPTY);
    for (index, (&from, to)) in from.iter().zip(to).enumerate() {
        *to = from & clear & Chunk([u64::from(index & outer == 0).wrapping_neg(); 4]);
        all = all | *to;
    }
    all.any()
}

/// Exchanges what two spots hold, in every pattern. The first must be the lower.
#[inline(always)]
pub fn swap(set: &mut [Chunk], low: Spot, high: Spot) {
    if high < INNER {
        for chunk in set {
            let differ =
                (chunk.lift(low) ^ chunk.lift(high)) & Chunk::without(low) & Chunk::without(high);
            *chunk = *chunk ^ differ.put(low) ^ differ.put(high);
        }
        return;
    }
    let half = 1 << (high - INNER);
    for pair in set.chunks_exact_mut(2 * half) {
        let (without, with) = pair.split_at_mut(half);
        if low < INNER {
            for (without, with) in without.iter_mut().zip(with) {
                let differ = without.lift(low) ^ *with & Chunk::without(low);
                (*without, *with) = (*without ^ differ.put(low), *with ^ differ);
            }
        } else {
            let bit = 1 << (low - INNER);
            for index in (0..half).filter(|index| index & bit == 0) {
                std::mem::swap(&mut without[index | bit], &mut with[index]);
            }
        }
    }
}

/// Adds to `to` what comes of moving one square in a pattern of `from`, along the `links` between
/// spots: along one link, or along any number if the move `goes_on`. It may add some of `from` too.
///
/// With the square lifted, the other squares are one pattern wherever it goes. So each chunk of
/// such patterns is flooded by itself, with a chunk for each spot that the square may have reached.
#[inline(always)]
pub fn move_squares(
    (from, to): (&[Chunk], &mut [Chunk]),
    spots: u32,
    links: &[[u8; 2]],
    goes_on: bool,
    [open, reached, started]: &mut [[Chunk; 32]; 3],
) {
    let outer = spots.saturating_sub(INNER);
    open[..INNER as usize].copy_from_slice(&Chunk::WITHOUT);
    for index in 0..from.len() {
        if !lift_each(from, index, spots, open, reached) {
            continue;
        }
        if goes_on {
            // Forwards and backwards by turns, so that no direction takes a sweep for each step.
            while sweep(links.iter(), open, reached) && sweep(links.iter().rev(), open, reached) {}
        } else {
            started[..spots as usize].copy_from_slice(&reached[..spots as usize]);
            for link in links {
                let [a, b] = ends(link);
                reached[a] = reached[a] | started[b] & open[a];
                reached[b] = reached[b] | started[a] & open[b];
            }
        }
        let mut inner = to[index];
        for spot in 0..INNER {
            inner = inner | reached[spot as usize].put(spot);
        }
        to[index] = inner;
        for bit in 0..outer {
            to[index | 1 << bit] = to[index | 1 << bit] | reached[(INNER + bit) as usize % 32];
        }
    }
}

/// The number of squares' moves from the patterns of a set, which no such move may leave. The `links`
/// are in order of their later spots.
///
/// The spots are taken in turn. `joined` has, for each pair so far, the patterns in which a way
/// between them is open.
#[inline(always)]
pub fn count_moves(
    set: &[Chunk],
    spots: u32,
    links: &[[u8; 2]],
    goes_on: bool,
    [open, lifted, joined @ ..]: &mut [[Chunk; 32]; MOST_SPOTS + 2],
) -> u64 {
    open[..INNER as usize].copy_from_slice(&Chunk::WITHOUT);
    let mut moves = 0;
    for index in 0..set.len() {
        if !lift_each(set, index, spots, open, lifted) {
            continue;
        }
        let mut links = links.iter().map(ends).peekable();
        for spot in 0..spots as usize {
            let (earlier, [own, ..]) = joined.split_at_mut(spot) else { unreachable!() };
            own[..spot].fill(Chunk::EMPTY);
            let mut ways_in = 0;
            while let Some([from, _]) = links.next_if(|&[_, to]| to == spot) {
                own[from] = own[from] | open[from] & open[spot];
                for other in (0..spot).filter(|&other| goes_on && other != from) {
                    let way = earlier[from.max(other)][from.min(other)];
                    own[other] = own[other] | way & open[spot];
                }
                ways_in += 1;
            }
            // Only a spot with two ways in can join two others.
            if goes_on && ways_in > 1 {
                for (later, row) in earlier.iter_mut().enumerate() {
                    for (way, &onward) in row[..later].iter_mut().zip(&*own) {
                        *way = *way | own[later] & onward;
                    }
                }
            }
        }
        // A move can be undone, so only those to earlier spots are counted.
        for (spot, row) in joined[..spots as usize].iter().enumerate() {
            for &way in &row[..spot] {
                moves += 2 * len(&[way & lifted[spot]]);
            }
        }
    }
    moves
}

/// For the chunk at `index`: the patterns that leave each outer spot `open`, and those that come of
/// lifting a square off each spot in `from`. Returns false if there are surely none of those.
#[inline(always)]
fn lift_each(
    from: &[Chunk],
    index: usize,
    spots: u32,
    open: &mut [Chunk; 32],
    lifted: &mut [Chunk; 32],
) -> bool {
    let mut all = from[index];
    for bit in 0..spots.saturating_sub(INNER) {
        let spot = (INNER + bit) as usize % 32;
        open[spot] = Chunk([(index as u64 >> bit & 1).wrapping_sub(1); 4]);
        lifted[spot] = from[index | 1 << bit] & open[spot];
        all = all | lifted[spot];
    }
    if all.any() {
        for spot in 0..INNER {
            lifted[spot as usize] = from[index].lift(spot);
        }
    }
    all.any()
}

/// Visibly less than 32, which spares the bounds checks.
#[inline(always)]
fn ends(&[a, b]: &[u8; 2]) -> [usize; 2] {
    [usize::from(a) % 32, usize::from(b) % 32]
}

/// Lets a lifted square cross each link that is open at both ends. Returns whether any was new.
#[inline(always)]
fn sweep<'a>(
    links: impl Iterator<Item = &'a [u8; 2]>,
    open: &[Chunk; 32],
    reached: &mut [Chunk; 32],
) -> bool {
    let mut all = Chunk::EMPTY;
    for link in links {
        let [a, b] = ends(link);
        let differ = (reached[a] ^ reached[b]) & open[a] & open[b];
        (reached[a], reached[b], all) = (reached[a] | differ, reached[b] | differ, all | differ);
    }
    all.any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swap_exchanges_two_bits_of_every_pattern() {
        let spots = 11;
        let mut set = with_counts(spots, 1 << 3 | 1 << 7);
        let words = bytemuck::cast_slice_mut::<_, u64>(&mut set).iter_mut();
        (1u64..).zip(words).for_each(|(n, word)| *word &= n.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        for (low, high) in (0..spots).flat_map(|high| (0..high).map(move |low| (low, high))) {
            let exchange = |pattern: u64| {
                let differ = (pattern >> low ^ pattern >> high) & 1;
                pattern ^ differ << low ^ differ << high
            };
            let mut expected: Vec<_> = patterns(&set, &set).map(exchange).collect();
            expected.sort_unstable();
            swap(&mut set, low, high);
            assert!(expected.len() > 100 && patterns(&set, &set).eq(expected), "{low} {high}");
        }
    }
}
