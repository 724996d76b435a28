//! Grids in which a mark names a shape: the two of the University of Toronto's course on search,
//! and those with a digit for each of four shapes.

use super::candidate::{Candidate, Claim, Parsed};
use crate::formats::error::Fault;
use crate::formats::grid::gaps::with_dots;
use crate::formats::grid::sketch::Sketch;
use crate::formats::grid::tiling::{Stencil, check_alphabet, cut};
use crate::formats::options::Format;
use crate::formats::text::marks::is_arrow;

const ARROWS: &str = ".12<>^v";
const SEVENS: &str = ".1234567";
const SHAPES: &str = ".1234";
const BLOCK: Stencil = Stencil { name: "a 2x2", rows: &[&['1', '1'], &['1', '1']] };

/// The digits of the 2x2, the tall domino, the wide domino and the square.
type ShapeDigits = [char; 4];

const BLOCK_IS_4: ShapeDigits = ['4', '2', '3', '1'];
const BLOCK_IS_1: ShapeDigits = ['1', '3', '2', '4'];

/// The board with `.` for its empty cells, if all its other marks are among `digits`.
fn digit_grid(candidate: &Candidate, digits: &str) -> Option<Sketch> {
    let drawings = candidate.drawings()?;
    let has_letters = drawings.board.all().any(|mark| mark.is_ascii_uppercase());
    let may_fit = !has_letters || !drawings.board.legend.is_empty();
    let board = may_fit.then(|| with_dots(drawings.clone()))?.ok()?.board;
    let fits = board.all().all(|mark| digits.contains(mark));
    fits.then_some(board)
}

/// Grids of digits seldom use dots, so one that does and is valid speaks against other readings.
fn is_dotted_and_valid(candidate: &Candidate) -> bool {
    candidate.has('.') && candidate.as_letters().is_ok()
}

/// The board, if it may be one of Toronto's although nothing shows that.
fn doubtful_grid(candidate: &Candidate) -> Option<Sketch> {
    let board = digit_grid(candidate, SEVENS).filter(|board| board.has('1'))?;
    let are_pieces =
        candidate.fields.rules.split || candidate.looks_native() && is_dotted_and_valid(candidate);
    (!are_pieces).then_some(board)
}

fn may_be_arrows(board: &Sketch) -> bool {
    board.all().all(|mark| ARROWS.contains(mark.to_ascii_lowercase()))
}

pub fn has_arrows(board: &Sketch) -> bool {
    board.all().any(is_arrow) && may_be_arrows(board)
}

pub fn claim_arrows(candidate: &Candidate) -> Option<Claim> {
    if candidate.is_named() || has_arrows(&candidate.drawings()?.board) {
        return Some(Claim::Firm(arrows(candidate)));
    }
    (candidate.has('.') && may_be_arrows(&doubtful_grid(candidate)?)).then_some(Claim::Weak(arrows))
}

fn arrows(candidate: &Candidate) -> Parsed {
    let stencils = [
        BLOCK,
        Stencil { name: "a square", rows: &[&['2']] },
        Stencil { name: "a wide domino, `<>`", rows: &[&['<', '>']] },
        Stencil { name: "a tall domino, `^` over `v`", rows: &[&['^'], &['v']] },
    ];
    candidate.read_with(&|drawings| {
        with_dots(drawings)?.by_shape().try_map(|sketch| {
            let sketch = sketch.map(|mark| mark.to_ascii_lowercase());
            check_alphabet(&sketch, ARROWS)?;
            cut(&sketch, &stencils)
        })
    })
}

pub fn claim_sevens(candidate: &Candidate) -> Option<Claim> {
    // The course's set has a 2x2 of 1s, and more 7s than a domino would.
    let has_set = |board: &Sketch| board.count('1') == 4 && board.count('7') > 2;
    if candidate.is_named() || !candidate.has('.') && has_set(&digit_grid(candidate, SEVENS)?) {
        return Some(Claim::Firm(sevens(candidate)));
    }
    let board = doubtful_grid(candidate).filter(|board| board.has('7'))?;
    (has_set(&board) || !is_dotted_and_valid(candidate)).then_some(Claim::Weak(sevens))
}

fn sevens(candidate: &Candidate) -> Parsed {
    let translate = |sketch: Sketch| {
        check_alphabet(&sketch, SEVENS)?;
        for (digit, cells) in sketch.pieces(|mark| ('2'..='6').contains(&mark)) {
            if !matches!(cells[..], [a, b] if a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1) {
                let cause = format!("where each 7 is a square, {digit} must be one domino");
                return Err(sketch.fault(cells[cells.len() - 1], cause));
            }
        }
        cut(&sketch, &[BLOCK, Stencil { name: "a square", rows: &[&['7']] }])
    };
    candidate.read_with(&|drawings| {
        let drawings = with_dots(drawings)?;
        drawings.check_goal_names_none_of(&['7'])?;
        drawings.try_map(translate)
    })
}

pub fn claim_shapes_4(candidate: &Candidate) -> Option<Claim> {
    claim_shapes(candidate, BLOCK_IS_4[0], |candidate| shapes(candidate, BLOCK_IS_4))
}

pub fn claim_shapes_1(candidate: &Candidate) -> Option<Claim> {
    claim_shapes(candidate, BLOCK_IS_1[0], |candidate| shapes(candidate, BLOCK_IS_1))
}

fn claim_shapes(
    candidate: &Candidate,
    block: char,
    read: fn(&Candidate) -> Parsed,
) -> Option<Claim> {
    match candidate.is_named() {
        true => Some(Claim::Firm(read(candidate))),
        false => shape_grid(candidate)?.has(block).then_some(Claim::Weak(read)),
    }
}

/// The board, if its digits may name shapes.
fn shape_grid(candidate: &Candidate) -> Option<Sketch> {
    digit_grid(candidate, SHAPES)
        .filter(|_| !candidate.fields.rules.split && !is_dotted_and_valid(candidate))
}

fn shapes(candidate: &Candidate, [block, tall, wide, square]: ShapeDigits) -> Parsed {
    let stencils = [
        Stencil { name: "a 2x2", rows: &[&[block, block], &[block, block]] },
        Stencil { name: "a tall domino", rows: &[&[tall], &[tall]] },
        Stencil { name: "a wide domino", rows: &[&[wide, wide]] },
        Stencil { name: "a square", rows: &[&[square]] },
    ];
    candidate.read_with(&|drawings| {
        with_dots(drawings)?.by_shape().try_map(|sketch| {
            check_alphabet(&sketch, SHAPES)?;
            cut(&sketch, &stencils)
        })
    })
}

/// Reads each mark as one piece. Where the digits 1 to 4 fit neither named way to give them to the
/// shapes, every other way is tried too.
pub fn as_letters_or_any_shapes(candidate: &Candidate) -> Parsed {
    let has_all = |board: &Sketch| ('1'..='4').all(|digit| board.has(digit));
    let fits = |digits| shapes(candidate, digits).is_ok();
    let Some(board) =
        shape_grid(candidate).filter(|it| has_all(it) && !fits(BLOCK_IS_4) && !fits(BLOCK_IS_1))
    else {
        return candidate.as_letters();
    };
    let digits = |number: u8| [0, 2, 4, 6].map(|shift| char::from(b'1' + (number >> shift) % 4));
    let is_way =
        |way: &ShapeDigits| ('1'..='4').all(|d| way.contains(&d)) && board.count(way[0]) == 4;
    let ways = (0..=u8::MAX).map(digits).filter(is_way);
    let mut puzzles = ways.filter_map(|way| shapes(candidate, way).ok());
    let first = candidate.as_letters().or_else(|fault| {
        let cause = fault.cause + "; nor do the digits tile the board as names of shapes";
        puzzles.next().ok_or(Fault { cause, ..fault })
    })?;
    if puzzles.all(|other| first.plays_as(&other)) {
        return Ok(first);
    }
    Err(candidate.fault(format!(
        "these digits read in more than one way; give each piece its own letter, \
         or use {} if each digit is one piece",
        candidate.fields.options.ask_for(Format::Letters)
    )))
}
