//! Which part of a job a process does.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One part of a batch or a census. It reads and displays as `0/4`, the first of four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

#[derive(Deserialize)]
#[serde(rename = "Shard")]
struct Unchecked {
    index: usize,
    count: usize,
}

impl TryFrom<Unchecked> for Shard {
    type Error = &'static str;

    fn try_from(Unchecked { index, count }: Unchecked) -> Result<Self, Self::Error> {
        Self::new(index, count).ok_or("parts count from 0, so I must be less than N")
    }
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 0, count: 1 };

    /// Part `index`, from 0, of `count`, if there is such a part.
    pub fn new(index: usize, count: usize) -> Option<Self> {
        (index < count).then_some(Self { index, count })
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        let (index, count) = numbers.ok_or("expected I/N, such as 0/4")?;
        Unchecked { index, count }.try_into()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_part_that_exists_is_deserialised() {
        let read = |json| serde_json::from_str::<Shard>(json).ok();
        assert_eq!(read(r#"{"index":1,"count":2}"#), Shard::new(1, 2));
        assert_eq!(read(r#"{"index":0,"count":0}"#), None);
    }
}
