//! Sets of whole numbers, as they are typed.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// Some whole numbers, as in `2`, `2..4` (both ends included), `5..` or `1,3..4`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts(pub(crate) Vec<RangeInclusive<usize>>);

impl FromStr for Counts {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |item: &str| {
            let ends = ["..=", "..", "-"].iter().find_map(|mark| item.split_once(mark));
            let number =
                |text: &str, open| if text.is_empty() { open } else { text.trim().parse().ok() };
            let range = match ends {
                Some((low, high)) => {
                    number(low, item.starts_with('.').then_some(0))?
                        ..=number(high, Some(usize::MAX))?
                }
                None => number(item, None)?..=number(item, None)?,
            };
            (!range.is_empty()).then_some(range)
        };
        let ranges: Option<_> = text.split(',').map(|item| range(item.trim())).collect();
        ranges
            .map(Self)
            .ok_or_else(|| "expected a number, a range such as 2..4, or a list such as 1,3".into())
    }
}

impl From<usize> for Counts {
    fn from(number: usize) -> Self {
        Self(vec![number..=number])
    }
}

impl From<RangeInclusive<usize>> for Counts {
    fn from(range: RangeInclusive<usize>) -> Self {
        Self(vec![range])
    }
}

impl Counts {
    /// Whether the number is one of them.
    pub fn contains(&self, number: usize) -> bool {
        self.0.iter().any(|range| range.contains(&number))
    }

    pub(crate) fn least(&self) -> usize {
        self.0.iter().map(|range| *range.start()).min().unwrap_or(0)
    }

    /// It is `usize::MAX` if a range has no end.
    pub(crate) fn greatest(&self) -> usize {
        self.0.iter().map(|range| *range.end()).max().unwrap_or(0)
    }

    /// Adds some numbers, and leaves the ranges ascending and apart.
    pub(crate) fn include(&mut self, more: &Self) {
        self.0.extend_from_slice(&more.0);
        self.0.sort_by_cached_key(|range| *range.start());
        self.0.dedup_by(|next, last| {
            let touches = *next.start() <= last.end().saturating_add(1);
            if touches {
                *last = *last.start()..=*last.end().max(next.end());
            }
            touches
        });
    }

    /// The same in ranges that are ascending and apart. One with no end stops at `end`, or has only
    /// its first number if that is greater.
    pub(crate) fn closed(&self, end: usize) -> Self {
        let close = |range: &RangeInclusive<usize>| match *range.end() {
            usize::MAX => *range.start()..=end.max(*range.start()),
            _ => range.clone(),
        };
        let mut closed = Self(Vec::new());
        closed.include(&Self(self.0.iter().map(close).collect()));
        closed
    }

    /// How many there are, once they are [closed](Self::closed).
    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|range| range.size_hint().0).sum()
    }

    /// One of those, or 0 if there are too few.
    pub(crate) fn nth(&self, mut nth: usize) -> usize {
        for range in &self.0 {
            match range.clone().nth(nth) {
                Some(number) => return number,
                None => nth -= range.size_hint().0,
            }
        }
        0
    }
}

/// As they would be typed.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let item = |range: &RangeInclusive<usize>| match (*range.start(), *range.end()) {
            (low, high) if low == high => low.to_string(),
            (low, usize::MAX) => format!("{low}.."),
            (low, high) => format!("{low}..{high}"),
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(item)).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_numbers_ranges_and_lists() {
        let read = |text: &str| text.parse::<Counts>().map(|counts| counts.0).ok();
        assert_eq!(read("2, 4..6,8-9"), Some(vec![2..=2, 4..=6, 8..=9]));
        assert_eq!(read("..3,7.."), Some(vec![0..=3, 7..=usize::MAX]));
        assert_eq!(["", "-1", "4..2", "two", "1,,2"].map(read), [const { None }; 5]);
    }
}
