//! One puzzle as a JSON object.

use crate::formats::error::{Fault, Unquoted};
use crate::formats::fields::{FieldKey, Fields, Strictness};
use crate::formats::json_value::{JsonObject, elements};
use crate::puzzle::Sheet;

pub fn fill<'a>(fields: &mut Fields<'a>, text: &'a str) -> Result<(), Fault> {
    let object = JsonObject::parse(text)?;
    let has_blocks = object.get("blocks").is_some();
    let mut outcome = Ok(());
    for (name, value) in object.members() {
        match FieldKey::named(name) {
            // Block lists are not our format, so their versions are not ours.
            Some(FieldKey::Version) if has_blocks => {}
            Some(key) => outcome = outcome.and(set(fields, key, value)),
            None => {}
        }
    }
    if !has_blocks && object.get("board").is_none() {
        return Err(Fault::at(text, "this object has neither `board` nor `blocks`"));
    }
    fields.object = Some(object);
    outcome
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
        FieldKey::Board => Sheet::Board,
        FieldKey::Goal(_) if elements.is_empty() => return Ok(()),
        FieldKey::Goal(_) => Sheet::Goal,
        _ => return Err(Fault::at(value, "this should be one value, and not an array")),
    };
    fields.set(key, Unquoted::plain(&value[..0]))?;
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
    let cells: Result<Vec<_>, _> = cells.into_iter().map(|cell| Ok(scalar(cell)?.text)).collect();
    Ok(Unquoted { source: value, text: cells?.join("\t").into() })
}

fn scalar(value: &str) -> Result<Unquoted<'_>, Fault> {
    let is_number = value.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    let text = if is_number { Some(Unquoted::plain(value)) } else { Unquoted::json(value) };
    text.ok_or_else(|| Fault::at(value, "this should be a number, or a string of valid text"))
}
