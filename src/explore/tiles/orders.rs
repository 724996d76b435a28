//! Where each layout's bit lies in the bitmap of its empty cell.
//!
//! The Lehmer code of the tiles is cut into a *head*, a *middle* and a *tail*. An upright move
//! rotates as many neighbouring tiles as the board is wide, which changes only their digits. So it
//! moves whole words, as long as it leaves alone the part that picks the bit:
//!
//! ```text
//!              picks the words   picks the bit
//! upper rows   head, middle      tail
//! lower rows   middle, tail      head
//! ```
//!
//! Only half of the orders can be reached. The part that picks the bit leaves out its parity, which
//! the rest decides.

use super::board::{TileLayout, TileRectangle};
use super::lehmer::{self, arrangements};

/// The tails of one head and middle: 6! / 2 bits.
pub type Block = [u64; BLOCK_WORDS];
pub const BLOCK_WORDS: usize = 6;
const MOST_TAIL: usize = 6;
const MOST_HEAD: usize = 3;

/// An upright move, as a map from the words after it to those before it.
pub struct Rotation {
    /// For each value of the digits that it changes.
    sources: Vec<u16>,
    /// The words that move together.
    pub run: usize,
}

impl Rotation {
    /// The source of each run in turn, from the one that holds `word`, with that word's place in it.
    #[inline(always)]
    pub fn runs_from(&self, word: usize) -> (impl Iterator<Item = usize>, usize) {
        let (run, len) = (word / self.run, self.sources.len());
        let (mut span, mut digits) = (run - run % len, run % len);
        let next = move || {
            if digits == len {
                (span, digits) = (span + len, 0);
            }
            digits += 1;
            (span + usize::from(self.sources[digits - 1])) * self.run
        };
        (std::iter::repeat_with(next), word % self.run)
    }

    #[inline(always)]
    pub fn source(&self, word: usize) -> usize {
        let (mut runs, within) = self.runs_from(word);
        runs.next().expect("they never end") + within
    }
}

pub struct Orders<'a> {
    pub board: &'a TileRectangle,
    /// The cells before this one are in the upper rows.
    pub first_lower: usize,
    /// The tiles, and those in the head and the tail.
    tiles: usize,
    head_len: usize,
    tail_len: usize,
    /// The number of values of each part.
    pub heads: usize,
    pub middles: usize,
    pub tails: usize,
    /// The words for the heads of one middle and tail.
    pub head_words: usize,
    /// The heads of each parity, in the order of their bits.
    pub heads_by_parity: [Vec<usize>; 2],
    /// The same for the tails.
    pub tails_by_parity: [Vec<usize>; 2],
}

impl<'a> Orders<'a> {
    pub fn new(board: &'a TileRectangle) -> Self {
        let (width, tiles) = (board.width, board.cells() - 1);
        // The moves out of the upper rows must not reach the tail, nor those below them the head.
        let has_room_for_two = 3 * width - 1 + MOST_TAIL <= tiles;
        let first_lower = if width < MOST_HEAD && has_room_for_two { 2 * width } else { width };
        let (head_len, tail_len) =
            (MOST_HEAD.min(first_lower), MOST_TAIL.min(tiles + 1 - first_lower - width));
        let by_parity = |top, len| {
            let all = 0..arrangements(top, len);
            [0, 1].map(|parity| {
                all.clone().filter(|&rank| lehmer::parity(rank, top, len) == parity).collect()
            })
        };
        let heads = arrangements(tiles, head_len);
        Self {
            board,
            first_lower,
            tiles,
            head_len,
            tail_len,
            heads,
            middles: arrangements(tiles - head_len, tiles - head_len - tail_len),
            tails: arrangements(tail_len, tail_len),
            head_words: (heads / 2).div_ceil(64),
            heads_by_parity: by_parity(tiles, head_len),
            tails_by_parity: by_parity(tail_len, tail_len),
        }
    }

    pub fn is_upper(&self, cell: usize) -> bool {
        cell < self.first_lower
    }

    /// The words of a lower bitmap that have one middle.
    pub fn slab(&self) -> usize {
        self.tails * self.head_words
    }

    /// The values of a middle's last digit.
    pub fn last_radix(&self) -> usize {
        self.tail_len + 1
    }

    /// The length of a cell's bitmap.
    pub fn words(&self, cell: usize) -> usize {
        self.middles * if self.is_upper(cell) { self.heads * BLOCK_WORDS } else { self.slab() }
    }

    pub fn middle_parity(&self, middle: usize) -> usize {
        let top = self.tiles - self.head_len;
        lehmer::parity(middle, top, top - self.tail_len)
    }

    /// A layout's bit, unless parity puts it out of reach.
    pub fn bit(&self, TileLayout { empty, tiles }: &TileLayout) -> Option<usize> {
        let rank = lehmer::rank(tiles, self.tiles);
        let (head, rest) = (rank / self.tails / self.middles, rank % (self.tails * self.middles));
        let bit = match self.is_upper(*empty) {
            true => 64 * BLOCK_WORDS * (rank / self.tails) + rank % self.tails / 2,
            false => {
                let place =
                    self.heads_by_parity.iter().find_map(|heads| heads.binary_search(&head).ok());
                64 * self.head_words * rest + place?
            }
        };
        (lehmer::parity(rank, self.tiles, self.tiles) == self.board.parity(*empty)).then_some(bit)
    }

    /// The move of the empty cell to another row, in the order of the higher of the two.
    pub fn rotation(&self, from: usize, to: usize) -> Rotation {
        let (first, width) = (from.min(to), self.board.width);
        let (top, after) = (self.tiles - first, self.tiles - first - width);
        let source = |digits| {
            let mut tiles = lehmer::unrank(digits, top, width);
            tiles.rotate_left(if from < to { 1 } else { width - 1 });
            lehmer::rank(&tiles, top) as u16
        };
        let run = match self.is_upper(first) {
            true => arrangements(after, after - self.tail_len) * BLOCK_WORDS,
            false => arrangements(after, after) * self.head_words,
        };
        Rotation { sources: (0..arrangements(top, width)).map(source).collect(), run }
    }
}
