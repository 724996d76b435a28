//! The two grids of the University of Toronto's course on search.

use super::detect::Drawings;
use super::error::Fault;
use super::sketch::Sketch;
use super::tiling::{self, Tile};

const ARROWS: &str = ".12<>^v";
const DIGITS: &str = ".1234567";
const BLOCK: Tile = Tile { name: "a 2x2", rows: &[&['1', '1'], &['1', '1']] };

pub fn is_arrow(mark: char) -> bool {
    "<>^".contains(mark)
}

pub fn may_be_arrows(board: &Sketch) -> bool {
    board.all().all(|mark| ARROWS.contains(mark.to_ascii_lowercase()))
}

pub fn arrows(drawings: Drawings) -> Result<Drawings, Fault> {
    let tiles = [
        BLOCK,
        Tile { name: "a square", rows: &[&['2']] },
        Tile { name: "a wide domino, `<>`", rows: &[&['<', '>']] },
        Tile { name: "a tall domino, `^` over `v`", rows: &[&['^'], &['v']] },
    ];
    drawings.by_shape().try_map(|sketch| {
        let sketch = sketch.map(|mark| mark.to_ascii_lowercase());
        tiling::check_alphabet(&sketch, ARROWS)?;
        tiling::cut(&sketch, &tiles)
    })
}

/// Whether the board has the course's set: a 2x2 of 1s, and more 7s than a domino would.
pub fn has_its_set(board: &Sketch) -> bool {
    let count = |digit| board.all().filter(|&mark| mark == digit).count();
    board.all().all(|mark| DIGITS.contains(mark)) && count('1') == 4 && count('7') > 2
}

pub fn digits(drawings: Drawings) -> Result<Drawings, Fault> {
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
        tiling::cut(&sketch, &[BLOCK, Tile { name: "a square", rows: &[&['7']] }])
    })
}
