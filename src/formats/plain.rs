//! Lines that mean the same wherever their pieces stand: layout codes, grids of capitals around a
//! 2x2, and JSON with a version.
//!
//! Once the notations have read one such line, a batch knows the family of every other with the same
//! [`Outline`]. Nothing here allocates. A line that is not understood is left to the notations.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::fields::csv::CsvHeader;
use super::fields::key::FieldKey;
use super::fields::{MAX_NAME_CHARS, VERSION};
use super::options::Format;
use super::text::source::UNDECODABLE;
use super::text::words::whole_number;
use crate::common::bits::Bits;
use crate::puzzle::{Cell, Code, Metric};

#[derive(Clone, Copy)]
pub enum PlainBoard<'a> {
    Code(Code),
    Grid(PlainGrid<'a>),
}

#[derive(Clone, Copy)]
pub struct PlainGrid<'a> {
    /// The cells, with any punctuation between their rows.
    text: &'a str,
    width: usize,
    /// The goal, the target and the rules, as they are written.
    setting: [&'a str; 3],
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
        (None, 20) if !text.contains('/') => return grid(text, text.as_bytes().chunks(4), None),
        (None, 10..) => return grid(text, text.split('/').map(str::as_bytes), None),
        _ => None,
    };
    Some((PlainBoard::Code(code?), Caption { name: Some(text), ..Caption::default() }))
}

/// Only a board with a version has a `setting`, since any other might be in some other notation.
fn grid<'a>(
    text: &'a str,
    mut rows: impl Iterator<Item = &'a [u8]> + Clone,
    setting: Option<[&'a str; 3]>,
) -> Option<Plain<'a>> {
    let is_cell = |cell: &u8| match setting {
        Some(_) => cell.is_ascii_alphanumeric() || b".#-".contains(cell),
        None => cell.is_ascii_uppercase() || *cell == b'.',
    };
    let (width, height) = (rows.clone().next()?.len(), rows.clone().count());
    let is_plain = height > 1
        && width * height <= 64
        && text.contains('.')
        && rows.all(|row| row.len() == width && row.iter().all(is_cell));
    let grid = PlainGrid { text, width, setting: setting.unwrap_or_default() };
    is_plain.then_some((PlainBoard::Grid(grid), Caption::default()))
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
            grid(text, rows, is_exact.then_some(setting))?
        }
        None => line(unquoted(board.get()).filter(|_| !is_exact)?, None)?,
    };
    captioned(text, board, Caption { name: name.or(own.name), par, par_metric })
}

pub fn row<'a>(text: &'a str, header: &CsvHeader) -> Option<Plain<'a>> {
    let (mut board, mut caption) = (None, Caption::default());
    header.visit_bare(text, &mut |key, cell| {
        match key {
            FieldKey::Board => board = line(cell, None),
            FieldKey::Name => caption.name = Some(cell),
            FieldKey::Par => caption.par = Some(whole_number(cell)?),
            FieldKey::ParMetric => {
                caption.par_metric = Some(*Metric::ALL.iter().find(|it| it.name() == cell)?);
            }
            _ => return None,
        }
        Some(())
    })?;
    let (board, own) = board?;
    captioned(text, board, Caption { name: caption.name.or(own.name), ..caption })
}

fn captioned<'a>(text: &str, board: PlainBoard<'a>, caption: Caption<'a>) -> Option<Plain<'a>> {
    let is_name = |name: &str| !name.trim().is_empty() && name.len() <= MAX_NAME_CHARS;
    (caption.name.is_none_or(is_name) && !text.contains([UNDECODABLE, '\0']))
        .then_some((board, caption))
}

/// A grid taken apart. It is written over for each one.
#[derive(Default)]
pub struct Outline {
    /// All but where the pieces stand, and the marks of those that the goal does not name.
    pub key: Vec<u8>,
    /// Each piece's shape, its mark if the goal names it, its corner and its mark, in that order.
    pieces: Vec<(u64, u8, u8, u8)>,
}

impl Outline {
    pub fn trace(&mut self, &PlainGrid { text, width, setting }: &PlainGrid) {
        let (mut cells, mut left, mut used) = ([0u64; 128], [u8::MAX; 128], 0u128);
        let marks = text.bytes().filter(|c| c.is_ascii_alphanumeric() || b".#-".contains(c));
        let mut area = 0;
        for (mark, column) in marks.map(usize::from).zip((0..width as u8).cycle()) {
            (cells[mark], left[mark]) = (cells[mark] | 1 << area, left[mark].min(column));
            (used, area) = (used | 1 << mark, area + 1);
        }
        self.pieces.clear();
        for mark in used.indices().map(|mark| mark as u8).filter(u8::is_ascii_alphanumeric) {
            let (cells, left) = (cells[usize::from(mark)], left[usize::from(mark)]);
            let first = cells.trailing_zeros() as u8;
            let corner = first - first % width as u8 + left;
            let named = if setting[0].as_bytes().contains(&mark) { mark } else { 0 };
            self.pieces.push((cells >> corner, named, corner, mark));
        }
        self.pieces.sort_unstable();

        self.key.clear();
        self.key.extend([width as u8, area, self.pieces.len() as u8]);
        self.key.extend([b'#', b'-'].iter().flat_map(|&it| cells[usize::from(it)].to_le_bytes()));
        for &(shape, named, ..) in &self.pieces {
            self.key.extend(shape.to_le_bytes());
            self.key.push(named);
        }
        for text in setting {
            self.key.extend(text.as_bytes());
            self.key.push(b'\n');
        }
    }

    /// Each piece's mark and corner. Grids with one key have like pieces in the same order.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = (char, Cell)> {
        self.pieces.iter().map(|&(.., corner, mark)| (mark.into(), Cell(corner.into())))
    }
}
