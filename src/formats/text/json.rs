//! JSON values that stay slices of the input, so that a fault in one has a place.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::words::{spells_key, whole_number};
use crate::formats::error::Fault;

/// An object that remembers which of its members have been read. Nulls are left out.
pub struct JsonObject<'a>(pub Vec<Member<'a>>);

pub struct Member<'a> {
    pub name: Cow<'a, str>,
    pub value: &'a str,
    pub is_read: Cell<bool>,
}

impl<'a> JsonObject<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Fault> {
        serde_json::from_str(text).map_err(|error| match error.is_data() {
            true => {
                Fault::at(text, r#"this should be a JSON object, such as {"board": ["AB", "A."]}"#)
            }
            false => fault(text, &error),
        })
    }

    /// The member that has this name in any letter case, with or without underscores and spaces.
    pub fn peek(&self, key: &str) -> Option<&Member<'a>> {
        self.0.iter().find(|member| spells_key(&member.name, key))
    }

    /// Reads that member's value.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.peek(key).inspect(|member| member.is_read.set(true)).map(|member| member.value)
    }

    /// The same, if the value is an array.
    pub fn array(&self, key: &str) -> Option<&'a str> {
        self.peek(key).filter(|member| member.value.starts_with('[')).and_then(|_| self.get(key))
    }

    pub fn unread(&self) -> impl Iterator<Item = &Member<'a>> {
        self.0.iter().filter(|member| !member.is_read.get())
    }
}

impl<'a> Deserialize<'a> for JsonObject<'a> {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        struct Members;

        #[derive(serde::Deserialize)]
        struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

        impl<'a> Visitor<'a> for Members {
            type Value = JsonObject<'a>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<JsonObject<'a>, M::Error> {
                let mut members = Vec::new();
                while let Some((Name(name), value)) = map.next_entry::<_, Option<&RawValue>>()? {
                    let is_read = Cell::new(false);
                    members.extend(value.map(|value| Member { name, value: value.get(), is_read }));
                }
                Ok(JsonObject(members))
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

/// The elements of an array of whole numbers.
pub fn numbers(value: &str) -> Option<Vec<usize>> {
    let number = |text: &str| usize::try_from(whole_number(text.trim_matches('"'))?).ok();
    elements(value)?.into_iter().map(number).collect()
}

pub fn pair(value: &str) -> Result<[usize; 2], Fault> {
    let pair = numbers(value).and_then(|numbers| numbers.try_into().ok());
    pair.ok_or_else(|| Fault::at(value, "this should be two whole numbers from 0, the row first"))
}

/// A list of cells, each a row and a column.
pub fn cells(list: &str) -> Result<Vec<[usize; 2]>, Fault> {
    let cause = "this should be a list of cells, such as [[0, 1], [0, 2]]";
    elements(list).ok_or_else(|| Fault::at(list, cause))?.into_iter().map(pair).collect()
}

/// Places an error that came of parsing `text`.
pub fn fault(text: &str, error: &serde_json::Error) -> Fault {
    if error.is_eof() {
        return Fault::at(text, "this JSON value is never closed");
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or(text);
    let mut cause = error.to_string();
    cause.truncate(cause.rfind(" at line ").unwrap_or(cause.len()));
    let cause = if error.is_data() { cause } else { format!("this is not valid JSON: {cause}") };
    Fault::at(&line[line.floor_char_boundary(error.column().saturating_sub(1))..], cause)
}
