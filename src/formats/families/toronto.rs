//! The two grids of the University of Toronto's course on search.

use super::candidate::Candidate;
use super::reader::{FamilyReader, Parsed, Rival, agree};
use crate::formats::error::Fault;
use crate::formats::grid::gaps::with_dots;
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::grid::tiling;
use crate::formats::grid::tiling::Stencil;
use crate::formats::marks::is_arrow;
use crate::formats::options::Format;

const ARROWS: &str = ".12<>^v";
const DIGITS: &str = ".1234567";
const BLOCK: Stencil = Stencil { name: "a 2x2", rows: &[&['1', '1'], &['1', '1']] };

pub struct Toronto;

impl FamilyReader for Toronto {
    fn formats(&self) -> &'static [Format] {
        &[Format::TorontoArrows, Format::TorontoDigits]
    }

    fn read(&self, candidate: &Candidate) -> Option<Parsed> {
        match candidate.fields.format {
            Some(Format::TorontoArrows) => return Some(as_arrows(candidate).parsed),
            Some(_) => return Some(as_digits(candidate).parsed),
            None => {}
        }
        let board = &candidate.drawings()?.board;
        if board.all().any(is_arrow) && may_be_arrows(board) {
            let letters = candidate.looks_native().then(|| Rival::letters(candidate));
            return Some(agree(candidate, as_arrows(candidate), letters));
        }
        let is_own = !board.has('.') && has_its_set(&candidate.digit_grid(DIGITS)?);
        is_own.then(|| as_digits(candidate).parsed)
    }

    fn rivals(&self, candidate: &Candidate) -> Vec<Rival> {
        let board = candidate.digit_grid(DIGITS);
        let Some(board) = board.filter(|board| board.has('1') && !candidate.digits_are_pieces())
        else {
            return Vec::new();
        };
        if candidate.has('.') && may_be_arrows(&board) {
            vec![as_arrows(candidate)]
        } else if board.has('7') && (has_its_set(&board) || !candidate.is_dotted_and_valid()) {
            vec![as_digits(candidate)]
        } else {
            Vec::new()
        }
    }
}

fn as_arrows(candidate: &Candidate) -> Rival {
    Rival {
        format: Format::TorontoArrows,
        gist: "Toronto arrows, where each 2 is a square",
        parsed: candidate.read_with(|drawings| arrows(with_dots(drawings)?)),
    }
}

fn as_digits(candidate: &Candidate) -> Rival {
    Rival {
        format: Format::TorontoDigits,
        gist: "Toronto digits, where each 7 is a square",
        parsed: candidate.read_with(|drawings| digits(with_dots(drawings)?)),
    }
}

fn may_be_arrows(board: &Sketch) -> bool {
    board.all().all(|mark| ARROWS.contains(mark.to_ascii_lowercase()))
}

fn arrows(drawings: Drawings) -> Result<Drawings, Fault> {
    let stencils = [
        BLOCK,
        Stencil { name: "a square", rows: &[&['2']] },
        Stencil { name: "a wide domino, `<>`", rows: &[&['<', '>']] },
        Stencil { name: "a tall domino, `^` over `v`", rows: &[&['^'], &['v']] },
    ];
    drawings.by_shape().try_map(|sketch| {
        let sketch = sketch.map(|mark| mark.to_ascii_lowercase());
        tiling::check_alphabet(&sketch, ARROWS)?;
        tiling::cut(&sketch, &stencils)
    })
}

/// Whether the board has the course's set: a 2x2 of 1s, and more 7s than a domino would.
fn has_its_set(board: &Sketch) -> bool {
    let count = |digit| board.all().filter(|&mark| mark == digit).count();
    count('1') == 4 && count('7') > 2
}

fn digits(drawings: Drawings) -> Result<Drawings, Fault> {
    drawings.check_goal_names_none_of(&['7'])?;
    drawings.try_map(|sketch| {
        tiling::check_alphabet(&sketch, DIGITS)?;
        for digit in '2'..='6' {
            match sketch.find(|mark| mark == digit)[..] {
                [] => {}
                [a, b] if a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1 => {}
                [.., last] => {
                    let cause = format!("where each 7 is a square, {digit} must be one domino");
                    return Err(sketch.fault(last, cause));
                }
            }
        }
        tiling::cut(&sketch, &[BLOCK, Stencil { name: "a square", rows: &[&['7']] }])
    })
}
