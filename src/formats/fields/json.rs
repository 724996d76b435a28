//! One puzzle as a JSON object.

use super::key::{BOARD_NAMES, FieldKey};
use super::{Fields, Strictness, list};
use crate::formats::error::{Fault, SEE_FORMATS, Unquoted};
use crate::formats::text::json::{JsonObject, cells, elements};
use crate::puzzle::{Aim, Sheet};

pub fn fill<'a>(fields: &mut Fields<'a>, text: &'a str) -> Result<(), Fault> {
    if text.starts_with('[') {
        return list::fill(fields, text);
    }
    if let Some(line) = Unquoted::json(text) {
        return fields.set(FieldKey::Board, line);
    }
    let object = JsonObject::parse(text)?;
    let has = |key| object.peek(key).is_some();
    let has_rows = || object.peek("board").is_some_and(|board| board.value.starts_with('['));
    if has("metric") && (has("run") || has("row") && has("findings")) && has_rows() {
        fields.strictness = Strictness::Exact;
        fields.covered_gates = object.get("coveredgates").map_or(Ok(Vec::new()), cells)?;
    }
    // In a verdict, `end` is where the moves led. Anywhere else it is where they must lead.
    let is_verdict = has("reachesgoal");
    let has_blocks = object.array("blocks").is_some();
    let named = || object.0.iter().filter_map(|member| FieldKey::named(member.name.trim()));
    // A fault does not end the loop, since the name is wanted even then.
    let mut outcome = Ok(());
    for member in &object.0 {
        let (name, value) = (member.name.trim(), member.value);
        // A count such as `"goals": 3` changes no puzzle, whatever its name.
        let may_matter = value.starts_with(['[', '{', '"']);
        let is_new = |&key: &FieldKey| may_matter && !named().any(|known| known.is_like(key));
        let is_end = name.eq_ignore_ascii_case("end") && value.starts_with('[');
        let end = (is_end && !is_verdict).then_some(FieldKey::Goal(Aim::Goal));
        let key =
            FieldKey::named(name).or_else(|| FieldKey::paraphrased(name).or(end).filter(is_new));
        member.is_read.set(member.is_read.get() || key.is_some() || is_end && is_verdict);
        outcome = outcome.and(match key {
            // Block lists are not our format, so their versions are not ours.
            Some(FieldKey::Version) if has_blocks => Ok(()),
            Some(key) => set(fields, key, value),
            None if may_matter && FieldKey::paraphrased(name).is_none() => {
                FieldKey::check_not_misspelt(name, value, "key")
            }
            None => Ok(()),
        });
    }
    if !has_blocks && !has("board") {
        // As strings, these two are more often names.
        let array = || ["start", "puzzle"].iter().find_map(|name| object.array(name));
        let board = BOARD_NAMES.iter().find_map(|name| object.get(name));
        match board.or_else(|| (!has("pieces")).then(array)?) {
            Some(board) => outcome = outcome.and(set(fields, FieldKey::Board, board)),
            None if has("pieces") && has("width") => {}
            None if ["pieces", "cars", "vehicles"].into_iter().any(has) => {
                return Err(foreign_list(text));
            }
            None => {
                let cause = format!("this object has neither `board` nor `blocks`; {SEE_FORMATS}");
                return Err(Fault::at(text, cause));
            }
        }
    }
    fields.object = Some(object);
    outcome
}

fn foreign_list(text: &str) -> Fault {
    let cause = format!(
        "this object lists its pieces in a way that cannot be read; draw them as rows under \
         `board`, or give a `width`, a `height` and each piece's `cells`; {SEE_FORMATS}"
    );
    Fault::at(text, cause)
}

fn set<'a>(fields: &mut Fields<'a>, key: FieldKey, value: &'a str) -> Result<(), Fault> {
    if !value.starts_with('[') {
        let text = scalar(value)?;
        let is_absent = matches!(key, FieldKey::Goal(_)) && text.text.is_empty();
        return if is_absent { Ok(()) } else { fields.set(key, text) };
    }
    let elements = elements(value).unwrap_or_default();
    let sheet = match key {
        FieldKey::Rules => {
            return elements.into_iter().try_for_each(|rule| fields.set(key, scalar(rule)?));
        }
        FieldKey::Board if elements.first().is_some_and(|row| row.starts_with('{')) => {
            return Err(foreign_list(value));
        }
        FieldKey::Board => Sheet::Board,
        FieldKey::Goal(_) if elements.is_empty() => return Ok(()),
        FieldKey::Goal(_) => Sheet::Goal,
        _ => return Err(Fault::at(value, "this should be one value, and not an array")),
    };
    fields.set(key, Unquoted::plain(&value[..0]))?;
    if elements.first().is_some_and(|cell| cell.starts_with(|c: char| c.is_ascii_digit())) {
        fields.push_row(sheet, list::on_one_line(&value[1..value.len() - 1]));
        return Ok(());
    }
    fields.strictness = fields.strictness.max(Strictness::Native);
    for element in elements {
        fields.push_row(sheet, row(element)?);
    }
    Ok(())
}

/// A row is a string, or an array of cells.
fn row(value: &str) -> Result<Unquoted<'_>, Fault> {
    let Some(cells) = value.starts_with('[').then(|| elements(value)).flatten() else {
        return Unquoted::json(value).ok_or_else(|| Fault::at(value, "a row should be a string"));
    };
    let cells: Result<Vec<_>, _> = cells
        .into_iter()
        .map(|cell| if cell == "null" { Ok(cell.into()) } else { Ok(scalar(cell)?.text) })
        .collect();
    Ok(Unquoted { source: value, text: cells?.join("\t").into() })
}

fn scalar(value: &str) -> Result<Unquoted<'_>, Fault> {
    let is_number = value.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    let text = if is_number { Some(Unquoted::plain(value)) } else { Unquoted::json(value) };
    text.ok_or_else(|| Fault::at(value, "this should be a number, or a string of valid text"))
}
