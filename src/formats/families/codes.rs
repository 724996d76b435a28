//! Layout codes as people type them.

use super::candidate::{Candidate, texts};
use super::reader::{FamilyReader, Parsed};
use crate::formats::error::{Fault, brief};
use crate::formats::fields::Fields;
use crate::formats::grid::cells::CellSplitter;
use crate::formats::grid::one_line::goal_rows;
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::options::{Format, ReadOptions};
use crate::formats::words::bare;
use crate::puzzle::{Aim, Code};

pub struct Codes;

impl FamilyReader for Codes {
    fn formats(&self) -> &'static [Format] {
        &[Format::Code, Format::ShortCode]
    }

    fn read(&self, candidate: &Candidate) -> Option<Parsed> {
        let text = bare(candidate.line?);
        let is_code = candidate.fields.format.is_some()
            || is_attempt(text) && (!candidate.is_one_row() || is_plain(text));
        is_code.then(|| read(candidate.fields, text))
    }
}

fn read(fields: &Fields, text: &str) -> Parsed {
    let draw = |text| Ok(Sketch::derived(decode(text, fields.options)?.drawing(), text));
    let board = draw(text)?;
    // A code has no letters for a goal to name, so any goal is a target.
    let target = match fields.goal.as_ref().map(|(_, rows)| texts(rows)) {
        Some(rows) if rows.len() == 1 && is_attempt(bare(rows[0])) => Some(draw(bare(rows[0]))?),
        Some(rows) => {
            let rows = goal_rows(rows, board.marks.len());
            Some(CellSplitter::new(&[], &rows).sketch(&rows, false))
        }
        None => None,
    };
    let mut puzzle = fields.check(Drawings::new(board, target.map(|it| (Aim::Target, it))))?;
    puzzle.name.get_or_insert_with(|| text.into());
    Ok(puzzle)
}

/// Whether `text` is meant as a code, valid or not.
pub fn is_attempt(text: &str) -> bool {
    let is_hex = (1..=9).contains(&text.len()) && text.bytes().all(|c| c.is_ascii_hexdigit());
    is_hex
        || is_mangled(text)
        || (text.len() == 5 && text.bytes().all(|c| c.is_ascii_alphanumeric()))
}

/// Whether `text` is a valid code that is too long to be taken for a number or a short row.
pub fn is_plain(text: &str) -> bool {
    text.len() >= 5 && (Code::from_common(text).is_some() || Code::from_short(text).is_some())
}

/// Whether a spreadsheet took the code for a number, and wrote `1.00E+03` or `1E+30`.
pub fn is_mangled(text: &str) -> bool {
    let is_number = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_digit())
            && part.replace(',', ".").parse::<f64>().is_ok()
    };
    let parts = text.split_once("E+").or_else(|| text.split_once("e+"));
    parts.is_some_and(|(mantissa, exponent)| is_number(mantissa) && is_number(exponent))
}

/// A puzzle that is given as a code is named after it.
pub fn name(line: &str) -> Option<String> {
    let text = bare(line);
    is_attempt(text).then(|| text.into())
}

fn decode(text: &str, options: ReadOptions) -> Result<Code, Fault> {
    let format = options.format;
    let common = Code::from_common(text).filter(|_| format != Some(Format::ShortCode));
    let short = Code::from_short(text).filter(|_| format != Some(Format::Code));
    let cause = match (common, short) {
        (Some(common), Some(short)) if common != short => options.ambiguous([
            (&format!("the common code {common}"), Format::Code),
            (&format!("the short code of {short}"), Format::ShortCode),
        ]),
        (Some(code), _) | (_, Some(code)) => return Ok(code),
        _ if is_mangled(text) => {
            "a spreadsheet has turned this code into a number; store the column as text".into()
        }
        _ => format!(
            "{} is not the code of any layout; a common code is up to nine hex digits, such as \
             1A9BF0C, and a short code is five characters, such as 4WVE1",
            brief(text)
        ),
    };
    Err(Fault::at(text, cause))
}
