//! JSON values that stay slices of the input, so that a fault in one has a place.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::error::Fault;
use super::words::whole_number;

/// An object's members, with each value still a slice of the input. Nulls are left out.
pub struct JsonObject<'a>(Vec<(Cow<'a, str>, &'a str)>);

impl<'a> JsonObject<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Fault> {
        serde_json::from_str(text).map_err(|error| {
            let (at, message) = locate(text, &error);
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

    pub fn members(&self) -> impl Iterator<Item = (&str, &'a str)> {
        self.0.iter().map(|(name, value)| (name.trim(), *value))
    }

    /// The value of a key in any letter case, with or without underscores and spaces.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        let matches = |name: &str| {
            name.bytes()
                .filter(|&c| c != b'_' && c != b' ')
                .map(|c| c.to_ascii_lowercase())
                .eq(key.bytes())
        };
        self.members().find(|(name, _)| matches(name)).map(|(_, value)| value)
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
                    members.extend(value.map(|value| (name, value.get())));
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
    pair.ok_or_else(|| Fault::at(value, "this should be two whole numbers from 0: [rows, columns]"))
}

/// The rest of the line from where `error` is in `text`, and its message without that place.
pub fn locate<'a>(text: &'a str, error: &serde_json::Error) -> (&'a str, String) {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or(text);
    let mut message = error.to_string();
    message.truncate(message.rfind(" at line ").unwrap_or(message.len()));
    (&line[line.floor_char_boundary(error.column().saturating_sub(1))..], message)
}
