//! Sets of whole numbers, as they are typed.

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
