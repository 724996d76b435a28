//! Layout codes as people type them.

use super::candidate::{Candidate, Claim, Parsed, texts};
use crate::formats::error::{Fault, brief};
use crate::formats::fields::Fields;
use crate::formats::grid::cells::CellSplitter;
use crate::formats::grid::one_line::{goal_rows, is_code, is_mangled_code, resembles_code};
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::options::Format;
use crate::formats::text::words::bare;
use crate::puzzle::{Aim, Code};

type Decoder = fn(&str) -> Option<Code>;

pub fn claim_common(candidate: &Candidate) -> Option<Claim> {
    Some(Claim::Firm(read(candidate.fields, code(candidate)?, Code::from_common)))
}

pub fn claim_short(candidate: &Candidate) -> Option<Claim> {
    let is_short = candidate.is_named() || bare(candidate.line?).len() == 5;
    let text = is_short.then(|| code(candidate))??;
    Some(Claim::Firm(read(candidate.fields, text, Code::from_short)))
}

fn code<'a>(candidate: &Candidate<'a>) -> Option<&'a str> {
    let text = bare(candidate.line?);
    let is_likely = || resembles_code(text) && (!candidate.is_one_row() || is_code(text));
    (candidate.is_named() || is_likely()).then_some(text)
}

fn read(fields: &Fields, text: &str, decode: Decoder) -> Parsed {
    let has = |kind: fn(char) -> bool| text.contains(kind);
    let is_stray = text.len() < 5 && !(has(char::is_alphabetic) && has(char::is_numeric));
    if is_stray && fields.is_text && fields.format.is_none() {
        let cause = format!(
            "{} stands alone, and is too short to be taken for a layout code; remove it, or use {}",
            brief(text),
            fields.options.ask_for(Format::Code)
        );
        return Err(Fault::at(text, cause));
    }
    let draw = |text, code: Option<Code>| match code {
        Some(code) => Ok(Sketch::derived(code.drawing(), text)),
        None => Err(no_code(text)),
    };
    let board = draw(text, decode(text))?;
    // A code has no letters for a goal to name, so any goal is a target.
    let target = match fields.goal.as_ref().map(|(_, rows)| texts(rows)) {
        Some(rows) if rows.len() == 1 && resembles_code(bare(rows[0])) => {
            let text = bare(rows[0]);
            let either = || Code::from_common(text).xor(Code::from_short(text));
            Some(draw(text, decode(text).or_else(either))?)
        }
        Some(rows) => {
            let rows = goal_rows(rows, board.marks.len());
            Some(CellSplitter::new(&[], &rows).sketch(&rows, false))
        }
        None => None,
    };
    let drawings = Drawings::new(board, target.map(|target| (Aim::Target, target)));
    fields.check(Drawings { name: Some(text.into()), ..drawings })
}

fn no_code(text: &str) -> Fault {
    if is_mangled_code(text) {
        return Fault::at(
            text,
            "a spreadsheet has turned this code into a number; store the column as text",
        );
    }
    let cause = format!(
        "{} is not the code of any layout; a common code is up to nine hex digits, such as \
         1A9BF0C, and a short code is five characters, such as 4WVE1",
        brief(text)
    );
    Fault::at(text, cause)
}
