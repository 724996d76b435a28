//! Records that mean the same wherever their pieces stand: layout codes, grids of letters, anything
//! with a version, and the usual lines of Rush Hour and of the 8-puzzle.
//!
//! Once the notations have read one such record, a batch knows the family of every other with the same
//! [`Outline`](super::Outline). Nothing here allocates. A record that is not understood is left to the notations.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::fields::csv::CsvHeader;
use super::fields::key::FieldKey;
use super::fields::{MAX_NAME_CHARS, VERSION};
use super::grid::one_line::{SquareLine, is_code};
use super::options::Format;
use super::text::source::UNDECODABLE;
use super::text::words::whole_number;
use crate::common::parity::tile_parity;
use crate::puzzle::{Code, Metric, NoteKind, Puzzle};

#[derive(Clone, Copy)]
pub enum PlainBoard<'a> {
    Code(Code),
    Grid(PlainGrid<'a>),
}

#[derive(Clone, Copy)]
pub struct PlainGrid<'a> {
    /// The cells, with any punctuation between their rows.
    pub text: &'a str,
    pub width: usize,
    pub alphabet: Alphabet,
    /// The goal, the target and the rules, as they are written.
    pub setting: [&'a str; 3],
}

/// What a grid's marks mean, with all that this lets their places decide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alphabet {
    /// Letters of one case, with this mark for the empty cells.
    Letters { empty: u8 },
    /// That of a record with a version.
    Exact,
    /// Rush Hour's, in which the goal lies in the red car's row.
    Cars { red_row: u8 },
    /// Digits. The note about their goal says whether their parity can reach it.
    Tiles { parity: u8 },
}

/// What a record says beside its puzzle.
#[derive(Clone, Copy, Default)]
pub struct Caption<'a> {
    pub name: Option<&'a str>,
    pub par: Option<u32>,
    pub par_metric: Option<Metric>,
}

pub type Plain<'a> = (PlainBoard<'a>, Caption<'a>);

/// A board on one line. A code is its puzzle's name.
pub fn line(text: &str, format: Option<Format>) -> Option<Plain<'_>> {
    // Nine digits may be numbered tiles, but those have at most one slip.
    let digits = || text.bytes().fold(0u64, |all, digit| all | 1 << (digit % 64)).count_ones();
    let may_be_tiles = || digits() >= 8 && text.bytes().all(|digit| digit.is_ascii_digit());
    let code = match (format, text.len()) {
        (Some(Format::Code), _) => Code::from_common(text),
        (Some(Format::ShortCode), _) => Code::from_short(text),
        (None, 5) if !text.bytes().all(|c| c.is_ascii_hexdigit()) => Code::from_short(text),
        (None, 6..=9) if !may_be_tiles() => Code::from_common(text),
        (None, len) if len >= 9 => {
            let board = match text.contains('/') {
                true => grid(text, text.split('/').map(str::as_bytes), None),
                false if len == 20 => grid(text, text.as_bytes().chunks(4), None),
                false if len < 20 => tiles(text),
                false => return cars(text),
            };
            return Some((PlainBoard::Grid(board?), Caption::default()));
        }
        _ => None,
    };
    Some((PlainBoard::Code(code?), Caption { name: Some(text), ..Caption::default() }))
}

const CAPITAL: u8 = 1;
const SMALL: u8 = 2;
/// A cell only in a record with a version. Elsewhere it may name a shape, or be a mark of Rush Hour.
const EXACT: u8 = 4;
const FOREIGN: u8 = 8;
/// The marks for an empty cell, which have the higher bits in this order.
const EMPTIES: [u8; 4] = *b".0@_";
const DOT: u8 = 16;
const ZERO: u8 = DOT << 1;

/// The class of each byte, as one of those bits. A wall has none, since any board may have it.
static CLASSES: [u8; 256] = {
    let (mut classes, mut at) = ([0; 256], 0);
    while at < classes.len() {
        classes[at] = match at as u8 {
            b'#' => 0,
            b'1'..=b'9' | b'-' | b'o' | b'x' => EXACT,
            b'A'..=b'Z' => CAPITAL,
            b'a'..=b'z' => SMALL,
            _ => FOREIGN,
        };
        at += 1;
    }
    at = 0;
    while at < EMPTIES.len() {
        classes[EMPTIES[at] as usize] = DOT << at;
        at += 1;
    }
    classes
};

/// Whether a character of a plain grid is a cell, and not punctuation.
pub fn is_cell(c: u8) -> bool {
    CLASSES[usize::from(c)] != FOREIGN
}

fn classes<'a>(cells: impl IntoIterator<Item = &'a u8>) -> u8 {
    cells.into_iter().fold(0, |all, &c| all | CLASSES[usize::from(c)])
}

/// Whether a row has a space between each two cells.
fn has_gaps(row: &[u8]) -> bool {
    row.len() % 2 == 1 && row.iter().skip(1).step_by(2).all(|&c| c == b' ')
}

/// Only a board with a version has a `setting`, since any other might be in some other notation.
fn grid<'a>(
    text: &'a str,
    rows: impl Iterator<Item = &'a [u8]> + Clone,
    setting: Option<[&'a str; 3]>,
) -> Option<PlainGrid<'a>> {
    let first = rows.clone().next()?;
    let is_spaced = setting.is_none() && first.get(1) == Some(&b' ');
    let (width, mut height, mut used) = (first.len().div_ceil(1 + usize::from(is_spaced)), 0, 0);
    for row in rows.clone() {
        (row.len() == first.len() && (!is_spaced || has_gaps(row))).then_some(())?;
        used |= if is_spaced { classes(row.iter().step_by(2)) } else { classes(row) };
        height += 1;
    }
    let alphabet = if setting.is_some() {
        (used & !(CAPITAL | SMALL | EXACT | ZERO) == DOT).then_some(Alphabet::Exact)?
    } else {
        // Codes may have zeros, and a comment such as `#easy` above them. Spaced zeros may be a size.
        let (letters, empties, has_zeros) = (used % DOT, used / DOT, used & ZERO != 0);
        let may_be_codes = (has_zeros || letters == SMALL && text.contains('#'))
            && rows.clone().any(|row| str::from_utf8(row).is_ok_and(is_code));
        let is_plain = [CAPITAL, SMALL].contains(&letters)
            && empties.is_power_of_two()
            && !(may_be_codes || has_zeros && is_spaced);
        is_plain.then(|| Alphabet::Letters { empty: EMPTIES[empties.ilog2() as usize] })?
    };
    let setting = setting.unwrap_or_default();
    (height > 1 && width * height <= 64).then_some(PlainGrid { text, width, alphabet, setting })
}

/// The digits 0 to 8, touching or with a space between them. No larger square has a table.
fn tiles(text: &str) -> Option<PlainGrid<'_>> {
    let is_spaced = text.len() == 17 && has_gaps(text.as_bytes());
    (is_spaced || text.len() == 9 && Code::from_common(text).is_none()).then_some(())?;
    let digits: [u8; 9] = std::array::from_fn(|at| text.as_bytes()[at << u8::from(is_spaced)]);
    (b'0'..=b'8').all(|digit| digits.contains(&digit)).then_some(())?;
    let blank = digits.iter().position(|&digit| digit == b'0')?;
    let alphabet = Alphabet::Tiles { parity: tile_parity(&digits, blank / 3 + blank % 3) as u8 };
    Some(PlainGrid { text, width: 3, alphabet, setting: ["12345678", "", ""] })
}

/// Rush Hour in Fogleman's dialect or in ThinkFun's, perhaps after its par.
fn cars(text: &str) -> Option<Plain<'_>> {
    let SquareLine { count, cells, side, .. } =
        SquareLine::of(text).filter(SquareLine::is_usual)?;
    let (red, floors) = if cells.contains('X') { ("X", ".") } else { ("A", ".ox") };
    let is_plain = cells.bytes().all(|c| c.is_ascii_uppercase() || floors.as_bytes().contains(&c));
    let alphabet = Alphabet::Cars { red_row: (cells.find(red)? / side) as u8 };
    let grid = PlainGrid { text: cells, width: side, alphabet, setting: [red, "", ""] };
    is_plain.then_some((PlainBoard::Grid(grid), Caption { par: count, ..Caption::default() }))
}

/// How the lines above a paragraph's board may start, in their order.
pub const FIELDS: [&str; 5] = ["version: ", "name: ", "par: ", "par_metric: ", "rules: "];

/// Native text as this program writes it, without its last line end.
pub fn paragraph(text: &str) -> Option<Plain<'_>> {
    let mut rest = text;
    let [version, name, par, metric, rules] = FIELDS.map(|key| {
        let (value, below) = rest.strip_prefix(key)?.split_once('\n')?;
        rest = below;
        Some(value)
    });
    let fields = &text[..text.len() - rest.len()];
    let is_exact = version.is_some();
    let is_bare = !fields.contains(['"', '['])
        && name.is_none_or(|name| name.trim() == name)
        && version.is_none_or(|version| version.parse() == Ok(VERSION));
    let (board, below) =
        rest.split_at(rest.find(':').map_or(Some(rest.len()), |colon| rest[..colon].rfind('\n'))?);
    let [goal, target] = ["\ngoal:\n", "\ntarget:\n"].map(|key| below.strip_prefix(key));
    let drawn = |text| grid(text, text.split('\n').map(str::as_bytes), is_exact.then_some([""; 3]));
    let grid = drawn(board)?;
    // A wider row might be a whole board.
    let is_row = |row: &str| (2..16).contains(&row.len()) && FieldKey::named(row).is_none();
    let has_rows = |text: &str| text.split('\n').all(is_row);
    let is_goal = |text| has_rows(text) && drawn(text).is_some();
    (is_bare && has_rows(board) && (below.is_empty() || is_goal(goal.or(target)?))).then_some(())?;
    let par = par.map_or(Some(None), |par| par.parse().ok().map(Some))?;
    let par_metric = metric.map_or(Some(None), |name| metric_named(name).map(Some))?;
    let setting = [goal, target, rules].map(Option::unwrap_or_default);
    let board = PlainBoard::Grid(PlainGrid { setting, ..grid });
    captioned(fields, board, Caption { name, par, par_metric })
}

fn metric_named(name: &str) -> Option<Metric> {
    Metric::ALL.iter().copied().find(|metric| metric.name() == name)
}

pub fn object(text: &str) -> Option<Plain<'_>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Object<'a> {
        version: Option<u32>,
        name: Option<&'a str>,
        board: &'a RawValue,
        goal: Option<&'a RawValue>,
        target: Option<&'a RawValue>,
        rules: Option<&'a RawValue>,
        par: Option<u32>,
        par_metric: Option<Metric>,
    }
    fn unquoted(value: &str) -> Option<&str> {
        value.trim().strip_prefix('"')?.strip_suffix('"')
    }
    (!text.contains('\\') && !text.contains("null")).then_some(())?;
    let Object { version, name, board, goal, target, rules, par, par_metric } =
        serde_json::from_str(text).ok()?;
    let setting = [goal, target, rules].map(|value| value.map_or("", RawValue::get));
    let is_exact = version == Some(VERSION);
    (is_exact || version.is_none() && setting == [""; 3]).then_some(())?;
    let (board, own) = match board.get().strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        Some(text) => {
            let rows = text.split(',').map(|row| unquoted(row).unwrap_or("?").as_bytes());
            (PlainBoard::Grid(grid(text, rows, is_exact.then_some(setting))?), Caption::default())
        }
        None => line(unquoted(board.get()).filter(|_| !is_exact)?, None)?,
    };
    captioned(text, board, Caption { name: name.or(own.name), par: par.or(own.par), par_metric })
}

pub fn row<'a>(text: &'a str, header: &CsvHeader) -> Option<Plain<'a>> {
    let (mut board, mut caption) = (None, Caption::default());
    header.visit_bare(text, &mut |key, cell| {
        match key {
            FieldKey::Board => board = line(cell, None),
            FieldKey::Name => caption.name = Some(cell),
            FieldKey::Par => caption.par = Some(whole_number(cell)?),
            FieldKey::ParMetric => caption.par_metric = Some(metric_named(cell)?),
            _ => return None,
        }
        Some(())
    })?;
    let (board, own) = board?;
    let (name, par) = (caption.name.or(own.name), caption.par.or(own.par));
    captioned(text, board, Caption { name, par, ..caption })
}

fn captioned<'a>(text: &str, board: PlainBoard<'a>, caption: Caption<'a>) -> Option<Plain<'a>> {
    let is_name = |name: &str| !name.trim().is_empty() && name.len() <= MAX_NAME_CHARS;
    (caption.name.is_none_or(is_name) && !text.contains([UNDECODABLE, '\0']))
        .then_some((board, caption))
}

impl PlainBoard<'_> {
    /// Whether the notations would read every board with the same outline as they read this `puzzle`.
    pub fn is_typical(&self, puzzle: &Puzzle) -> bool {
        let is_tiles =
            matches!(self, Self::Grid(PlainGrid { alphabet: Alphabet::Tiles { .. }, .. }));
        // Some ways of writing a board refuse a piece that may be its frame.
        let family = &puzzle.family;
        family.kinds.iter().all(|kind| kind.shape.size != family.size)
            && puzzle.legend().is_empty()
            && puzzle.notes().iter().all(|note| is_tiles && note.kind == NoteKind::GoalAssumed)
    }
}
