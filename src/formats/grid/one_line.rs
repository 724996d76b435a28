//! Whole boards on one line: rows joined by `/`, or all the cells in reading order.

use super::cars;
use super::numbers::{MIN_LINE, TileLine, tile_set};
use super::sketch::Sketch;
use crate::formats::text::marks::{RARE_EMPTIES, is_huarong, may_be_empty};
use crate::formats::text::words::{bare, continues, is_prose, separated, whole_number};
use crate::puzzle::Code;

/// The most bytes in a name that shares its board's line.
const MAX_LABEL: usize = 200;
/// No whole board is shorter, so the rows of most grids need no further test.
const MIN_WHOLE_LINE: usize = 7;
/// The cells and the width of the usual board.
const USUAL: (usize, usize) = (20, 4);
/// The least side of a square board on one line.
const MIN_SIDE: usize = 4;

/// A square board's cells, perhaps between counts, as in `moves board states`.
#[derive(Clone, Copy)]
pub struct SquareLine<'a> {
    /// The number before the cells.
    pub count: Option<u32>,
    pub cells: &'a str,
    pub side: usize,
    /// The first word after the cells that is no count.
    pub stray: Option<&'a str>,
}

impl<'a> SquareLine<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        if text.len() < MIN_SIDE * MIN_SIDE {
            return None;
        }
        let words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
        let mut words = words.map(|word| word.trim_matches('"')).peekable();
        let is_count =
            |word: &&str| word.len() < MIN_SIDE * MIN_SIDE && word.parse::<i64>().is_ok();
        let count = words.next_if(is_count).and_then(|word| word.parse().ok());
        let cells = words.next().filter(|cells| cells.is_ascii())?;
        let side = Some(cells.len().isqrt())
            .filter(|&side| side >= MIN_SIDE && side * side == cells.len())?;
        // A remark ends the line.
        let stray = words
            .find(|word| !is_count(word))
            .filter(|word| !word.starts_with('#') && *word != "//");
        Some(Self { count, cells, side, stray })
    }

    /// Whether nothing else would be written like this, whatever its marks are.
    pub fn is_usual(&self) -> bool {
        self.side == 6 && self.stray.is_none()
    }

    /// Whether this is Rush Hour, and can hardly be a row of a wide grid, or a title.
    pub fn is_unmistakable(&self) -> bool {
        let &Self { count, cells: text, side, .. } = self;
        let cells = text.as_bytes();
        let upright = |at: usize| {
            cells[at].is_ascii_uppercase()
                && cells[at] == cells[at + side]
                && cells[at] != cells[at + 1]
        };
        let has_red = || text.contains("AA") || text.contains("XX");
        let has_upright = || (0..side * (side - 1)).any(upright);
        if self.is_usual() {
            return count.is_some() || has_red() && (text.contains("oo") || has_upright());
        }
        // Other sizes are rare, and rows of 16 cells are not, so more is asked of them.
        let has_only_cars =
            || cars::cars(&Sketch::exact(&fold(text, side)).map(cars::from_fogleman));
        let has_fogleman_floor = text.contains("oo") && !text.contains('.');
        has_red()
            && cells.iter().all(|&cell| cell.is_ascii_alphanumeric() || cell == b'.')
            && text.contains(['.', 'o', 'x'])
            && (count.is_some()
                || side == 6
                || (has_fogleman_floor || has_upright()) && has_only_cars().is_ok())
    }
}

/// Whether `line` is a whole board, and can hardly be a row of a grid or a title.
pub fn is_whole_board(line: &str) -> bool {
    match line.contains('/') {
        true => {
            named(line).is_some()
                || is_joined_rows(line)
                || tile_set(&[line]).is_some_and(|all| all.len() >= MIN_LINE)
        }
        false if line.len() < MIN_WHOLE_LINE => false,
        false => {
            named(line).is_some()
                || TileLine::of(line, false).is_some_and(|line| line.is_unmistakable())
                || SquareLine::of(bare(line)).is_some_and(|line| line.is_unmistakable())
                || is_usual_board(line)
        }
    }
}

/// Splits `easy: ABBC/ABBC/DEEF/DGHF/I..J` into its name and its board.
pub fn named(line: &str) -> Option<(&str, &str)> {
    let (name, board) = line.split_at(line.rfind(':').filter(|&at| at <= MAX_LABEL)?);
    let (name, board) = (name.trim(), board.strip_prefix(": ")?);
    let is_digits = board.len() == USUAL.0 && board.bytes().all(|c| c.is_ascii_digit());
    (!name.is_empty() && (is_digits || is_whole_board(board))).then_some((name, board))
}

/// Whether `text` has the look of a layout code, valid or not.
pub fn resembles_code(text: &str) -> bool {
    (1..=9).contains(&text.len()) && text.bytes().all(|c| c.is_ascii_hexdigit())
        || text.len() == 5 && text.bytes().all(|c| c.is_ascii_alphanumeric())
        || is_mangled_code(text)
}

/// Whether `text` is a valid code that is too long to be taken for a number or a short row.
pub fn is_code(text: &str) -> bool {
    text.len() >= 5 && (Code::from_common(text).is_some() || Code::from_short(text).is_some())
}

/// Whether a spreadsheet took a code for a number, and wrote `1.00E+03` or `1E+30`.
pub fn is_mangled_code(text: &str) -> bool {
    let parts = text.split_once('+').filter(|(_, exponent)| whole_number(exponent).is_some());
    parts.and_then(|(mantissa, _)| mantissa.strip_suffix(['E', 'e'])).is_some_and(|mantissa| {
        mantissa.starts_with(|c: char| c.is_ascii_digit())
            && mantissa.replace(',', ".").parse::<f64>().is_ok()
    })
}

/// A goal on one line is folded like its board.
pub fn goal_rows(rows: Vec<&str>, height: usize) -> Vec<&str> {
    let [line] = rows[..] else { return rows };
    let cells = line.trim().chars().count();
    if !line.contains(['/', '\n']) && cells > 0 && cells.is_multiple_of(height) {
        return fold(line.trim(), cells / height);
    }
    joined_rows(line)
}

pub fn joined_rows(line: &str) -> Vec<&str> {
    let joint = if line.contains('\n') { '\n' } else { '/' };
    let line = if line.contains(may_be_empty) { bare(line) } else { line };
    line.strip_suffix(joint).unwrap_or(line).split(joint).collect()
}

pub fn fold(text: &str, width: usize) -> Vec<&str> {
    let starts: Vec<_> =
        text.char_indices().step_by(width).map(|(at, _)| at).chain([text.len()]).collect();
    starts.windows(2).map(|row| &text[row[0]..row[1]]).collect()
}

/// The rows of a line of twenty cells, of which spaces at the ends may be some.
pub fn usual_board(line: &str) -> Option<Vec<&str>> {
    let (cells, width) = USUAL;
    let text = bare(line);
    let words = line.split([' ', ',', '\t']).filter(|cell| !cell.is_empty());
    if words.clone().count() == cells {
        let words: Vec<_> = words.collect();
        let offset = |cell: &str| cell.as_ptr().addr() - line.as_ptr().addr();
        let row =
            |row: &[&str]| &line[offset(row[0])..offset(row[width - 1]) + row[width - 1].len()];
        return Some(words.chunks(width).map(row).collect());
    }
    let spaced = Some(line).filter(|line| !line.contains(may_be_empty));
    let whole =
        [Some(text), spaced].into_iter().flatten().find(|text| text.chars().count() == cells);
    whole.map(|text| fold(text, width))
}

/// Whether each piece lies in one run, as it must on a board of one row.
pub fn has_whole_pieces(row: &str) -> bool {
    let mut runs: Vec<_> = row.chars().collect();
    runs.dedup();
    runs.retain(|&mark| !".#-/, ".contains(mark));
    runs.sort_unstable();
    runs.windows(2).all(|pair| pair[0] != pair[1])
}

/// Whether `line` is rows joined by `/`, and can hardly be a row of a grid or a title.
fn is_joined_rows(line: &str) -> bool {
    let text = bare(line);
    let width = text.split_once('/').map_or(0, |(first, _)| first.chars().count());
    let rows = || text.split_terminator('/');
    let shares_pieces = || rows().zip(rows().skip(1)).any(|(row, below)| continues(row, below));
    width > 1
        && rows().count() > 1
        && rows().all(|row| row.chars().count() == width)
        && (text.contains(may_be_empty)
            || (text.contains(RARE_EMPTIES) && width > 3 && shares_pieces()))
        && !is_prose(text)
}

/// Whether `line` is the twenty cells of a Klotski board, and can hardly be anything else.
fn is_usual_board(line: &str) -> bool {
    let is_klotski = |rows: Vec<&str>| {
        let cells = rows.iter().flat_map(|row| row.chars());
        let chinese = cells.clone().filter(|&mark| is_huarong(mark)).count();
        chinese > USUAL.0 / 2 || folds_into_block(&cells.collect::<Vec<_>>())
    };
    line.len() >= USUAL.0 && usual_board(line).is_some_and(is_klotski)
}

/// Whether twenty cells fold into a 2x2 among other pieces. In one row, it would be split.
fn folds_into_block(cells: &[char]) -> bool {
    let is_block = |at: usize| {
        let mark = cells[at];
        let is_piece = mark.is_alphanumeric() && !may_be_empty(mark);
        is_piece && at % 4 < 3 && [1, 4, 5].iter().all(|step| cells[at + step] == mark)
    };
    let runs = cells.chunk_by(|a, b| a == b).count();
    cells.len() == USUAL.0 && !cells.contains(&'#') && runs > 6 && (0..15).any(is_block)
}

/// Whether `line` has the look of a board on one line, even if it is mistyped. No title has.
pub fn resembles_board(line: &str) -> bool {
    let is_cells = |word: &str| {
        let pairs = word.chars().zip(word.chars().skip(1));
        let doubled = pairs.filter(|&(a, b)| a == b && a.is_alphanumeric()).count();
        let length = word.chars().count();
        length >= MIN_SIDE * MIN_SIDE - 1
            && doubled > 1
            && 3 * (doubled + word.matches(['.', '/']).count()) >= length
            && !word.contains([':', '_'])
    };
    let is_short_number = |word: &&str| word.len() < 3 && word.parse::<u8>().is_ok();
    line.len() >= MIN_SIDE * MIN_SIDE - 1
        && (separated(line).any(is_cells) || separated(line).filter(is_short_number).count() > 7)
}
