//! One puzzle as a JSON object.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::blocks;
use super::entry::{Claim, Entry, Key};
use super::error::{Fault, Unquoted};
use crate::puzzle::Sheet;

/// An object's members, with each value still a slice of the input. Nulls are left out.
pub struct Object<'a>(Vec<(Cow<'a, str>, &'a str)>);

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Fault> {
        serde_json::from_str(text).map_err(|error| {
            let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or(text);
            let at = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
            let message = error.to_string();
            let message =
                message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
            match error.is_data() {
                true => Fault::at(
                    text,
                    "this should be a JSON object, such as {\"board\": [\"AB\", \"A.\"]}",
                ),
                false if error.is_eof() => Fault::at(text, "this JSON value is never closed"),
                false => Fault::at(at, format!("this is not valid JSON: {message}")),
            }
        })
    }

    /// The value of a key in any letter case, with or without underscores.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        let matches = |name: &str| {
            name.bytes().filter(|&c| c != b'_').map(|c| c.to_ascii_lowercase()).eq(key.bytes())
        };
        self.0.iter().find(|(name, _)| matches(name.trim())).map(|&(_, value)| value)
    }
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        struct Members;

        #[derive(serde::Deserialize)]
        struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

        impl<'a> Visitor<'a> for Members {
            type Value = Object<'a>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Object<'a>, M::Error> {
                let mut members = Vec::new();
                while let Some((Name(name), value)) = map.next_entry::<_, Option<&RawValue>>()? {
                    members.extend(value.map(|value| (name, value.get())));
                }
                Ok(Object(members))
            }
        }

        from.deserialize_map(Members)
    }
}

/// The elements of an array, each a slice of the input.
pub fn elements(value: &str) -> Option<Vec<&str>> {
    let values: Vec<&RawValue> = serde_json::from_str(value).ok()?;
    Some(values.into_iter().map(RawValue::get).collect())
}

pub fn fill<'a>(entry: &mut Entry<'a>, text: &'a str) -> Result<(), Fault> {
    let object = Object::parse(text)?;
    entry.blocks = blocks::List::of(&object);
    let mut outcome = Ok(());
    for (name, value) in &object.0 {
        match Key::named(name.trim()) {
            // Block lists are not our format, so their versions are not ours.
            Some(Key::Version) if entry.blocks.is_some() => {}
            Some(key) => outcome = outcome.and(set(entry, key, value)),
            None => {}
        }
    }
    if entry.blocks.is_none() && object.get("board").is_none() {
        return Err(Fault::at(text, "this object has neither `board` nor `blocks`"));
    }
    outcome
}

fn set<'a>(entry: &mut Entry<'a>, key: Key, value: &'a str) -> Result<(), Fault> {
    if !value.starts_with('[') {
        let text = scalar(value)?;
        let is_absent = matches!(key, Key::Goal(_)) && text.text.is_empty();
        return if is_absent { Ok(()) } else { entry.set(key, text) };
    }
    let elements = elements(value).unwrap_or_default();
    let sheet = match key {
        Key::Rules => {
            return elements.into_iter().try_for_each(|rule| entry.set(key, scalar(rule)?));
        }
        Key::Board => Sheet::Board,
        Key::Goal(_) if elements.is_empty() => return Ok(()),
        Key::Goal(_) => Sheet::Goal,
        _ => return Err(Fault::at(value, "this should be one value, and not an array")),
    };
    entry.set(key, Unquoted::plain(&value[..0]))?;
    entry.claim = entry.claim.max(Claim::Native);
    for element in elements {
        entry.push_row(sheet, row(element)?);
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
