//! Numbers and users' text, written as the reports write them.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::Write;

use smallvec::SmallVec;

/// Whether a terminal would act on `c`, or reorder its neighbours, instead of showing it.
pub(crate) fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` with every character that a terminal would act on written as an escape, such as `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if is_active(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

/// The items with `separator` between them, written with no allocation.
pub(crate) fn joined(
    items: impl IntoIterator<Item: Display> + Clone,
    separator: &str,
) -> impl Display {
    fmt::from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(at, item)| write!(f, "{}{item}", if at > 0 { separator } else { "" }))
    })
}

/// `25955` as `25,955`.
pub fn grouped(number: impl ToString) -> String {
    shown_grouped(number.to_string()).to_string()
}

fn shown_grouped(number: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        let mut digits = SmallVec::<[u8; 20]>::new();
        _ = write!(digits, "{number}");
        let group = |digits| str::from_utf8(digits).unwrap_or_default();
        joined(digits.rchunks(3).rev().map(group), ",").fmt(f)
    })
}

/// `1 move`, `2 moves`. The plural is given, and loses its `s`.
pub fn counted(number: impl Into<u64>, plural: &str) -> String {
    shown_count(number.into(), plural).to_string()
}

/// The same, written with no allocation.
pub(crate) fn shown_count(number: u64, plural: &str) -> impl Display {
    let noun = plural.strip_suffix('s').filter(|_| number == 1).unwrap_or(plural);
    fmt::from_fn(move |f| write!(f, "{} {noun}", shown_grouped(number)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_shown_and_chinese_is_kept() {
        assert_eq!(printable("横刀\x1b[2J\n\u{202e}"), "横刀\\u{1b}[2J\\n\\u{202e}");
    }

    #[test]
    fn numbers_read_as_english() {
        assert_eq!([grouped(999), grouped(1000), grouped(2613742)], ["999", "1,000", "2,613,742"]);
        assert_eq!([counted(1u32, "moves"), counted(0u32, "moves")], ["1 move", "0 moves"]);
        assert_eq!(counted(2_003_040u32, "steps"), "2,003,040 steps");
    }
}
