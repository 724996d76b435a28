//! Grids in which a digit names a shape.

use super::candidate::Candidate;
use super::reader::{FamilyReader, Parsed, Rival, is_same};
use crate::formats::error::Fault;
use crate::formats::grid::gaps::with_dots;
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::grid::tiling;
use crate::formats::grid::tiling::Stencil;
use crate::formats::options::Format;

const ALPHABET: &str = ".1234";

const NAMED: [(ShapeDigits, Format, &str); 2] = [
    (ShapeDigits::BLOCK_IS_4, Format::Shapes4, "shapes, where 4 is a 2x2 and each 1 a square"),
    (ShapeDigits::BLOCK_IS_1, Format::Shapes1, "shapes, where 1 is a 2x2 and each 4 a square"),
];

pub struct Shapes;

impl FamilyReader for Shapes {
    fn formats(&self) -> &'static [Format] {
        &[Format::Shapes4, Format::Shapes1]
    }

    fn read(&self, candidate: &Candidate) -> Option<Parsed> {
        let named = NAMED.iter().find(|(_, format, _)| Some(*format) == candidate.fields.format);
        if let Some((digits, ..)) = named {
            return Some(digits.read(candidate));
        }
        // Dots with only 1s and 2s are left to the rivals, since a Toronto grid has those too.
        let board = shape_grid(candidate)
            .filter(|board| !candidate.has('.') || board.has('3') || board.has('4'))?;
        let has_no_name = self.rivals(candidate).iter().all(|rival| rival.parsed.is_err());
        has_no_name.then(|| with_any_digits(candidate, &board))
    }

    fn rivals(&self, candidate: &Candidate) -> Vec<Rival> {
        let Some(board) = shape_grid(candidate) else { return Vec::new() };
        let named = NAMED.into_iter().filter(|(digits, ..)| board.has(digits.block));
        named
            .map(|(digits, format, gist)| Rival { format, gist, parsed: digits.read(candidate) })
            .collect()
    }
}

/// The board, if its digits may name shapes.
fn shape_grid(candidate: &Candidate) -> Option<Sketch> {
    let board = candidate.digit_grid(ALPHABET)?;
    (!candidate.fields.rules.split && !candidate.is_dotted_and_valid()).then_some(board)
}

/// Tries every other way to give the shapes their digits, on a board with all four and one 2x2.
fn with_any_digits(candidate: &Candidate, board: &Sketch) -> Parsed {
    let count = |digit| board.all().filter(|&mark| mark == digit).count();
    let has_all = ('1'..='4').all(|digit| count(digit) > 0);
    let ways = ShapeDigits::all().filter(|digits| has_all && count(digits.block) == 4);
    let mut puzzles = ways.filter_map(|digits| digits.read(candidate).ok());
    let first = candidate.as_letters().or_else(|fault| {
        let cause = fault.cause + "; nor do the digits tile the board as names of shapes";
        puzzles.next().ok_or(Fault { cause, ..fault })
    })?;
    if puzzles.all(|other| is_same(&first, &other)) {
        return Ok(first);
    }
    Err(candidate.fault(format!(
        "these digits read in more than one way; give each piece its own letter, \
         or use {} if each digit is one piece",
        candidate.fields.options.ask_for(Format::Letters)
    )))
}

/// Which digit stands for which shape.
#[derive(Clone, Copy, PartialEq, Eq)]
struct ShapeDigits {
    block: char,
    tall: char,
    wide: char,
    square: char,
}

impl ShapeDigits {
    const BLOCK_IS_4: Self = Self { block: '4', tall: '2', wide: '3', square: '1' };
    const BLOCK_IS_1: Self = Self { block: '1', tall: '3', wide: '2', square: '4' };

    /// Every way to give the four shapes a digit each.
    fn all() -> impl Iterator<Item = Self> {
        let digits =
            |number: u8| [0, 2, 4, 6].map(|shift| char::from(b'1' + (number >> shift) % 4));
        let orders =
            (0..=u8::MAX).map(digits).filter(|order| ('1'..='4').all(|d| order.contains(&d)));
        orders.map(|[block, tall, wide, square]| Self { block, tall, wide, square })
    }

    fn read(self, candidate: &Candidate) -> Parsed {
        candidate.read_with(|drawings| self.translate(drawings))
    }

    fn translate(self, drawings: Drawings) -> Result<Drawings, Fault> {
        let Self { block, tall, wide, square } = self;
        let stencils = [
            Stencil { name: "a 2x2", rows: &[&[block, block], &[block, block]] },
            Stencil { name: "a tall domino", rows: &[&[tall], &[tall]] },
            Stencil { name: "a wide domino", rows: &[&[wide, wide]] },
            Stencil { name: "a square", rows: &[&[square]] },
        ];
        with_dots(drawings)?.by_shape().try_map(|sketch| {
            tiling::check_alphabet(&sketch, ALPHABET)?;
            tiling::cut(&sketch, &stencils)
        })
    }
}
