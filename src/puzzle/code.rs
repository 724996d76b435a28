//! Layout codes of the 4x5 board, as the dnomd343/klotski project defines them.
//!
//! A common code is the 2x2's corner in four bits, then two bits for each piece or empty cell in
//! reading order. A short code is a common code's rank among all valid ones. What can follow a
//! prefix depends only on the cells it covers and on how many empty cells are still owed, so ranks
//! are sums of a few thousand counts.

use std::fmt;
use std::io::Write;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::draft::Drawing;
use super::family::{Family, Floor, Layout};
use super::geometry::{Cell, Size};
use crate::common::bits::Bits;

const BOARD: Size = Size { width: 4, height: 5 };
const FULL: u32 = (1 << 20) - 1;
const BLOCK: u32 = 0b11_0011;
const COMMON_DIGITS: usize = 9;
const SHORT_DIGITS: usize = 5;
const SHORT_ALPHABET: &[u8; 32] = b"123456789ABCDEFGHJKMNPQRSTUVWXYZ";

/// What two bits of a common code stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Symbol {
    Empty,
    Wide,
    Tall,
    Square,
}

impl Symbol {
    const ALL: [Self; 4] = [Self::Empty, Self::Wide, Self::Tall, Self::Square];
}

/// A board that is filled up to some cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Prefix {
    covered: u32,
    empties_owed: u8,
}

impl Prefix {
    fn with_block_at(corner: u64) -> Option<Self> {
        (corner < 16 && corner % 4 < 3).then(|| Self { covered: BLOCK << corner, empties_owed: 2 })
    }

    fn next_cell(self) -> u32 {
        self.covered.trailing_ones()
    }

    fn then(self, symbol: Symbol) -> Option<Self> {
        let cell = self.next_cell();
        let cells = match symbol {
            Symbol::Wide if cell % 4 == 3 => return None,
            Symbol::Wide => 0b11,
            Symbol::Tall => 0b1_0001,
            Symbol::Empty | Symbol::Square => 1,
        } << cell;
        let empties_owed = self.empties_owed.saturating_sub((symbol == Symbol::Empty).into());
        (cells & (self.covered | !FULL) == 0)
            .then_some(Self { covered: self.covered | cells, empties_owed })
    }
}

/// The codes that go on from one prefix.
#[derive(Clone, Copy, Default)]
struct Node {
    /// How many of them come before those with each next symbol, and then how many there are.
    before: [u32; 5],
    next: [u16; 4],
}

/// Every prefix, and the ways from one to the next.
struct Ranks {
    /// The first has no codes, and stands for any prefix that does not fit.
    nodes: Vec<Node>,
    /// The node for each corner of the 2x2.
    roots: [u16; 16],
}

static RANKS: LazyLock<Ranks> = LazyLock::new(|| {
    let (mut nodes, mut numbers) = (vec![Node::default()], FxHashMap::default());
    let root = |corner| add_node(Prefix::with_block_at(corner as u64), &mut nodes, &mut numbers);
    Ranks { roots: std::array::from_fn(root), nodes }
});

fn add_node(
    prefix: Option<Prefix>,
    nodes: &mut Vec<Node>,
    numbers: &mut FxHashMap<Prefix, u16>,
) -> u16 {
    let Some(prefix) = prefix else { return 0 };
    if let Some(&number) = numbers.get(&prefix) {
        return number;
    }
    let next = Symbol::ALL.map(|symbol| add_node(prefix.then(symbol), nodes, numbers));
    let mut node = Node { next, ..Node::default() };
    for (symbol, next) in next.into_iter().enumerate() {
        node.before[symbol + 1] = node.before[symbol] + nodes[usize::from(next)].before[4];
    }
    let number = u16::try_from(nodes.len()).expect("there are a few thousand");
    if prefix.covered == FULL && prefix.empties_owed == 0 {
        // A whole code goes on with zeros.
        node = Node { before: [0, 1, 1, 1, 1], next: [number; 4] };
    }
    nodes.push(node);
    numbers.insert(prefix, number);
    number
}

impl Ranks {
    fn root(&self, block: usize) -> &Node {
        &self.nodes[usize::from(self.roots[block])]
    }

    fn code(&self, mut rank: u32) -> Option<Code> {
        let block = (0..self.roots.len()).find(|&block| {
            rank.checked_sub(self.root(block).before[4]).map(|rest| rank = rest).is_none()
        })?;
        let (mut node, mut bits) = (self.root(block), block as u64);
        for _ in 0..16 {
            let symbol = node.before[1..4].iter().filter(|&&before| before <= rank).count();
            (rank, bits) = (rank - node.before[symbol], bits << 2 | symbol as u64);
            node = &self.nodes[usize::from(node.next[symbol])];
        }
        Some(Code(bits))
    }

    fn rank(&self, code: Code) -> u32 {
        let block = code.block() as usize;
        let mut rank = (0..block).map(|earlier| self.root(earlier).before[4]).sum();
        let mut node = self.root(block);
        for symbol in code.symbols() {
            rank += node.before[symbol as usize];
            node = &self.nodes[usize::from(node.next[symbol as usize])];
        }
        rank
    }
}

/// A valid common code. It displays as one: `1A9BF0C`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code(u64);

impl Code {
    /// The code of a layout, if it has one 2x2, dominoes, squares and two or more empty cells on a
    /// bare 4x5 board.
    pub fn of(family: &Family, corners: &[Cell]) -> Option<Self> {
        if family.size != BOARD || family.floor.iter().any(|&floor| floor != Floor::Open) {
            return None;
        }
        let (mut block, mut empty, mut starts) = (None, FULL, [0u32; 4]);
        for (kind, &Cell(corner)) in family.pieces().zip(corners) {
            let Size { width, height } = kind.shape.size;
            let (symbol, cells) = match (width, height, kind.shape.offsets.len()) {
                (1, 1, 1) => (Symbol::Square, 1),
                (2, 1, 2) => (Symbol::Wide, 0b11),
                (1, 2, 2) => (Symbol::Tall, 0b1_0001),
                // It has no symbol, and the starts of this one are not used.
                (2, 2, 4) if block.replace(corner).is_none() => (Symbol::Empty, BLOCK),
                _ => return None,
            };
            starts[symbol as usize] |= 1 << corner;
            empty ^= cells << corner;
        }
        let [_, wide, tall, squares] = starts;
        let (all, low, high) = (empty | wide | tall | squares, wide | squares, tall | squares);
        let add =
            |bits: u64, cell| bits << 2 | u64::from(low >> cell & 1 | (high >> cell & 1) << 1);
        let bits = all.indices().fold(block?.into(), add) << (32 - 2 * all.count_ones());
        (empty.count_ones() >= 2).then_some(Self(bits))
    }

    /// Reads up to nine hex digits.
    pub fn from_common(text: &str) -> Option<Self> {
        let missing = COMMON_DIGITS.checked_sub(text.len()).filter(|_| !text.is_empty())?;
        let digits = text.chars().try_fold(0, |sum, c| Some(sum << 4 | u64::from(c.to_digit(16)?)));
        let code = Self(digits? << (4 * missing));
        let (mut prefix, mut symbols) = (Prefix::with_block_at(code.block())?, code.symbols());
        while prefix.covered != FULL {
            prefix = prefix.then(symbols.next()?)?;
        }
        (prefix.empties_owed == 0 && symbols.all(|symbol| symbol == Symbol::Empty)).then_some(code)
    }

    /// Reads five base-32 digits.
    pub fn from_short(text: &str) -> Option<Self> {
        let digit = |c: u8| SHORT_ALPHABET.iter().position(|&d| d == c.to_ascii_uppercase());
        let digits: [u8; SHORT_DIGITS] = text.as_bytes().try_into().ok()?;
        RANKS.code(digits.into_iter().try_fold(0, |sum, c| Some(sum << 5 | digit(c)? as u32))?)
    }

    /// The short code: `4WVE1`.
    pub fn short(self) -> String {
        let rank = RANKS.rank(self);
        let digit = |place| char::from(SHORT_ALPHABET[(rank as usize >> (5 * place)) % 32]);
        (0..SHORT_DIGITS).rev().map(digit).collect()
    }

    /// The layout, with its pieces lettered in reading order.
    pub fn drawing(self) -> Drawing {
        let (mut layout, mut letters, mut marks) = (Layout::default(), ['.'; 20], ['.'; 20]);
        let [squares, tall, wide] = self.write_layout(&mut layout);
        Self::write_marks(&layout.0, &mut letters);
        let kinds = [(1, squares), (0b1_0001, tall), (0b11, wide), (BLOCK, 1)];
        let bodies = kinds.into_iter().flat_map(|(body, n)| std::iter::repeat_n(body, n.into()));
        for ((body, Cell(corner)), letter) in bodies.zip(layout.0).zip(letters) {
            (body << corner).indices().for_each(|cell| marks[cell as usize] = letter);
        }
        marks.chunks(4).map(Vec::from).collect()
    }

    /// Makes `layout` this one. Returns the numbers of squares and of tall and wide dominoes, which
    /// are the same just for the codes of one family.
    pub fn write_layout(self, layout: &mut Layout) -> [u8; 3] {
        let (mut covered, mut corners) = (BLOCK << self.block(), [0u32; 4]);
        for symbol in self.symbols() {
            let corner = !covered & (covered + 1) & FULL;
            corners[symbol as usize] |= corner;
            covered |= corner * [1, 0b11, 0b1_0001, 1][symbol as usize];
        }
        let kinds = [Symbol::Square, Symbol::Tall, Symbol::Wide];
        let kinds = kinds.map(|kind| corners[kind as usize]);
        layout.0.clear();
        for corners in kinds.into_iter().chain([1 << self.block()]) {
            layout.0.extend(corners.indices().map(|cell| Cell(cell as u16)));
        }
        kinds.map(|corners| corners.count_ones() as u8)
    }

    /// Letters the pieces of a code's layout in reading order.
    pub fn write_marks(corners: &[Cell], marks: &mut [char]) {
        let all = corners.iter().fold(0u32, |all, corner| all | 1 << corner.0);
        for (mark, corner) in marks.iter_mut().zip(corners) {
            *mark = (b'A' + (all & u32::below(corner.0.into())).count_ones() as u8).into();
        }
    }

    fn block(self) -> u64 {
        self.0 >> 32
    }

    fn symbols(self) -> impl Iterator<Item = Symbol> {
        (0..16).rev().map(move |place| Symbol::ALL[(self.0 >> (2 * place)) as usize % 4])
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut digits = [0; COMMON_DIGITS];
        write!(&mut digits[..], "{:09X}", self.0).expect("a code has 36 bits");
        let whole = str::from_utf8(&digits).expect("they are ASCII");
        let trimmed = whole.trim_end_matches('0');
        // Five digits could be a short code, and fewer a row of a grid.
        f.pad(if trimmed.len() > SHORT_DIGITS { trimmed } else { whole })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Puzzle;

    const ALL_CODES: u32 = 29_334_498;

    fn code_of(text: &str) -> Option<Code> {
        let puzzle: Puzzle = text.parse().unwrap();
        Code::of(&puzzle.family, &puzzle.start.0)
    }

    #[test]
    fn known_codes() {
        assert_eq!((0..16).map(|block| RANKS.root(block).before[4]).sum::<u32>(), ALL_CODES);
        for (common, short) in [("1A9BF0C", "4WVE1"), ("EFFFFFFF", "VZ7Z2"), ("000000000", "11111")]
        {
            let code = Code::from_common(common).unwrap();
            assert_eq!((code.to_string(), code.short()), (common.into(), short.into()));
            assert_eq!(Code::from_short(short), Some(code));
        }
        assert_eq!(code_of("BAAC/BAAC/DFFE/DGHE/I..J"), Code::from_common("1a9bf0c00"));
    }

    #[test]
    fn what_has_no_code() {
        for text in ["", "3", "1A9BF0C01", "1A9BFFC", "1A9BF0C000", "+1", "05555555"] {
            assert_eq!(Code::from_common(text), None, "{text}");
        }
        for text in ["VZ7Z3", "4WVE", "4WVE0", "4WV\u{e9}"] {
            assert_eq!(Code::from_short(text), None, "{text}");
        }
        for board in [
            "ABBC/ABBC/DEEF/DGHF/IK.J",
            "ABBC/ABBC/DEEF/DGHF/#..J",
            "ABBC/ABBC/DEEF/DEEF/I..J",
            "ABBC/ABBC/AEEF/DGHF/I..J",
            "ABBC/ABBC/I..J",
        ] {
            assert_eq!(code_of(board), None, "{board}");
        }
    }

    #[test]
    fn every_form_reads_back_and_ranks_ascend() {
        let mut last = None;
        for rank in (0..ALL_CODES as usize).step_by(9973) {
            let digit = |place: usize| char::from(SHORT_ALPHABET[(rank >> (5 * place)) % 32]);
            let short: String = (0..5).rev().map(digit).collect();
            let code = Code::from_short(&short).unwrap();
            assert_eq!(code.short(), short);
            assert_eq!(code_of(&code.to_string()), Some(code));
            let (puzzle, mut layout) =
                (code.to_string().parse::<Puzzle>().unwrap(), Layout::default());
            code.write_layout(&mut layout);
            assert_eq!(layout, puzzle.start);
            assert!(last.replace(code) < Some(code));
        }
    }
}
