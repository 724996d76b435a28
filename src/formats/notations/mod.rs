//! The notations in which a board may be written, and the one place that chooses among them.
//!
//! To add one, write a function that gives its [`Claim`], and put it in [`LINES`] or [`GRIDS`].

mod bricks;
mod candidate;
mod chinese;
mod codes;
mod digits;
mod foreign;
mod gnome;
mod letters;
mod lists;
mod rush;
mod rush_exit;
mod rush_table;
mod tiles;

use candidate::{Candidate, Claim, Parsed};

use super::error::Fault;
use super::fields::{Fields, Strictness, key};
use super::grid::one_line;
use super::options::Format;

/// A format, what sets its reading apart in a few words, and its claim to a record.
type Notation = (Format, &'static str, fn(&Candidate) -> Option<Claim>);

/// A single line that one of these claims is not folded into a grid for the others.
const LINES: [Notation; 5] = [
    (Format::Tiles, "numbered tiles", tiles::claim),
    (Format::Code, "a common code", codes::claim_common),
    (Format::ShortCode, "a short code", codes::claim_short),
    (Format::Fogleman, "red car A", rush::claim_fogleman),
    (Format::Thinkfun, "red car X", rush::claim_thinkfun),
];

const GRIDS: [Notation; 12] = [
    (Format::RushTable, "a table of cars", rush_table::claim),
    (Format::RushExit, "Rush Hour with its exit at the K", rush_exit::claim),
    (Format::Bricks, "sliding bricks", bricks::claim),
    (Format::Gnome, "a GNOME level, whose dots are the goal", gnome::claim),
    (Format::RushRows, "Rush Hour", rush::claim_rows),
    (Format::Chinese, "a Chinese grid, with its soldiers, names and empty cells", chinese::claim),
    (Format::Letters, "one piece for each mark", letters::claim),
    (Format::Native, "native text", letters::claim_native),
    (Format::TorontoArrows, "Toronto arrows, where each 2 is a square", digits::claim_arrows),
    (Format::TorontoDigits, "Toronto digits, where each 7 is a square", digits::claim_sevens),
    (Format::Shapes4, "shapes, where 4 is a 2x2 and each 1 a square", digits::claim_shapes_4),
    (Format::Shapes1, "shapes, where 1 is a 2x2 and each 4 a square", digits::claim_shapes_1),
];

/// Reads the puzzle that the fields describe, and notes all that it has not used.
pub fn read(fields: &mut Fields) -> Parsed {
    fields.check_complete()?;
    let mut puzzle = match fields.object.take() {
        Some(object) => {
            let puzzle = match lists::read(fields, &object) {
                Some(listed) => listed?,
                None => lists::with_escape_point(fields, &object, read_drawn(fields)?)?,
            };
            let unknown = object.unread().filter(|member| !key::is_result_field(&member.name));
            fields.unknown_keys.extend(unknown.map(|member| member.name.to_string()));
            puzzle
        }
        None => read_drawn(fields)?,
    };
    puzzle.reading.notes.append(&mut fields.notes);
    puzzle.reading.notes.extend(key::ignored(std::mem::take(&mut fields.unknown_keys), "key"));
    Ok(puzzle)
}

fn read_drawn(fields: &Fields) -> Parsed {
    if fields.strictness == Strictness::Exact && !fields.board.is_empty() {
        return letters::exact(fields);
    }
    let line = fields.single_line();
    let (name, board) = line.and_then(one_line::named).unzip();
    let mut puzzle = choose(&Candidate::new(fields, board.or(line)))?;
    puzzle.name = name.map(String::from).or(puzzle.name);
    Ok(puzzle)
}

fn choose(candidate: &Candidate) -> Parsed {
    if let Some(puzzle) = letters::plain(candidate) {
        return Ok(puzzle);
    }
    let (mut chosen, mut weak) = (None, Vec::new());
    for notations in [&LINES[..], &GRIDS] {
        let is_asked = |it: &&Notation| candidate.fields.format.is_none_or(|format| format == it.0);
        for notation in notations.iter().filter(is_asked) {
            match notation.2(candidate) {
                Some(Claim::Firm(parsed)) => agree(candidate, &mut chosen, notation, parsed)?,
                Some(Claim::Weak(read)) => weak.push((notation, read)),
                None => {}
            }
        }
        if chosen.is_some() && candidate.line.is_some() {
            break;
        }
    }
    if let Some((_, parsed)) = chosen {
        return parsed;
    }
    foreign::check(candidate)?;
    for (notation, read) in weak {
        agree(candidate, &mut chosen, notation, read(candidate))?;
    }
    let Some((_, parsed)) = chosen else {
        let format = candidate.fields.format.unwrap_or(Format::Letters);
        let cause = format!("this is not in the format `{format}`. {}", format.description());
        return Err(candidate.fault(cause));
    };
    parsed.map_err(|fault| foreign::explain(candidate).unwrap_or(fault))
}

/// Keeps the first valid reading, or else the first fault. Where two valid ones differ in more than
/// their marks the record is refused, since a guess would be a wrong answer that nobody could see.
fn agree<'a>(
    candidate: &Candidate,
    chosen: &mut Option<(&'a Notation, Parsed)>,
    notation: &'a Notation,
    parsed: Parsed,
) -> Result<(), Fault> {
    match (&*chosen, &parsed) {
        (None, _) | (Some((_, Err(_))), Ok(_)) => *chosen = Some((notation, parsed)),
        (Some((first, Ok(one))), Ok(other)) if !one.plays_as(other) => {
            let readings = [*first, notation].map(|&(format, gist, _)| (gist, format));
            return Err(candidate.fault(candidate.fields.options.ambiguous(readings)));
        }
        _ => {}
    }
    Ok(())
}
