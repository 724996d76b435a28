//! Finds where each JSON value starts and ends, in one array or one after another.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::lines::{Cut, Lines};
use super::pairs::goal_or_puzzle;
use crate::formats::chunk::is_one_object;
use crate::formats::error::Fault;
use crate::formats::fields::key::announces_goal;
use crate::formats::fields::list;
use crate::formats::grid::numbers::tile_set;
use crate::formats::options::{Format, ReadOptions, TileGoal};
use crate::formats::record::Container;
use crate::formats::text::source::MAX_BYTES;
use crate::formats::text::words::{assignment, words};

/// How much of an array is looked at to see whether it holds puzzles.
const GLANCE: usize = 1 << 12;

/// Where the next cut is made.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    in_array: bool,
    /// The indentation of the last value that began its line, unless a later one did not.
    indent: Option<usize>,
    /// Whether the rest of a value that is over the limit is still to be passed.
    in_long_value: bool,
    after: Option<Last>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Object,
    /// A board in brackets, which numpy follows with `, dtype=int)`.
    List,
}

impl Nesting {
    pub fn is_after_object(self) -> bool {
        self.after == Some(Last::Object) && !self.in_long_value
    }

    /// The next cut, and the nesting after it unless plain text goes on there.
    pub fn cut(self, lines: &Lines, options: ReadOptions) -> Option<(Cut, Option<Self>)> {
        let text = lines.text;
        if self.in_long_value {
            return self.pass_long_value(lines);
        }
        let rest =
            text.trim_start_matches(|c: char| matches!(c, ',' | '\u{feff}') || c.is_whitespace());
        let gap = &text[..text.len() - rest.len()];
        let line = || Lines { at: gap.len(), ..lines.clone() }.next().map_or("", |line| line.text);
        let skip = |bytes, next| Some((Cut::Skip(gap.len() + bytes, None), Some(next)));
        let Some(next) = rest.chars().next() else {
            if gap.len() > MAX_BYTES {
                return skip(0, self);
            }
            let cause = "the file ends inside an array; it may have been cut short";
            return (!lines.starve() && self.in_array)
                .then(|| (Cut::Refusal(text.len(), Fault::at(rest, cause)), None));
        };
        let is_outside = !self.in_array && !matches!(next, '{' | '[');
        let is_after_list = self.after == Some(Last::List);
        let is_apart = is_after_list || self.after.is_some() && gap.matches('\n').count() > 1;
        match next {
            _ if is_outside && is_after_list && !gap.contains('\n') => skip(line().len(), self),
            _ if is_outside && is_apart && options.format != Some(Format::Json) => {
                Some((Cut::Skip(gap.rfind('\n').map_or(0, |end| end + 1), None), None))
            }
            '[' if !self.in_array && opens_collection(rest, lines) => {
                skip(1, Self { in_array: true, ..self })
            }
            ']' if self.in_array => {
                skip(1, Self { in_array: false, after: Some(Last::Object), ..self })
            }
            // Comments, and the fences of a README.
            '/' | '#' | ';' | '`' => skip(line().len(), self),
            _ if is_outside && let Some(length) = assignment(line()) => skip(length, self),
            _ => {
                let indent = gap.rfind('\n').map(|end| gap.len() - end - 1);
                let nesting = Self { indent: indent.or((!self.in_array).then_some(0)), ..self };
                let (length, nesting) = nesting.measure(rest, lines);
                let after = Some(if next == '[' { Last::List } else { Last::Object });
                let pair = (next == '[' && !self.in_array)
                    .then(|| self.pair(gap.len()..gap.len() + length, lines, options));
                let alone = Cut::Record(gap.len()..gap.len() + length, Container::Json);
                let cut = pair.flatten().unwrap_or(alone);
                Some((cut, Some(Self { after, ..nesting })))
            }
        }
    }

    /// The cut for the list at `first` and the next, unless they are two puzzles.
    fn pair(self, first: Range<usize>, lines: &Lines, options: ReadOptions) -> Option<Cut> {
        let (text, is_asked) = (lines.text, options.tile_goal == Some(TileGoal::Second));
        let is_doubtful = self.after.is_none() && options.tile_goal.is_none();
        // A program that sends a list on each line may wait for each answer, so those are not held.
        (is_asked || self.after.is_none() || !text[..first.start].contains('\n')).then_some(())?;
        let awaited = |found: Option<usize>| {
            _ = found.is_none() && lines.starve();
            found
        };
        let start = first.end + awaited(text[first.end..].find(['[', '{']))?;
        let end = start + awaited(list::length(&text[start..]))?;
        let name = text[first.end..start].rsplit('\n').next().unwrap_or_default();
        let tiles = |list: &str| {
            let numbers = list.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
            tile_set(&[&Vec::from_iter(numbers).join(" ")])
        };
        let are_alike =
            || tiles(&text[first.clone()]).is_some_and(|it| Some(it) == tiles(&text[start..end]));
        if words(name).any(announces_goal) || is_asked && are_alike() {
            return Some(Cut::Record(first.start..end, Container::Json));
        }
        let is_alone = || awaited(text[end..].find(['[', '{'])).is_none();
        (is_doubtful && are_alike() && is_alone())
            .then(|| Cut::Refusal(end, Fault::at(&text[start..], goal_or_puzzle(options))))
    }

    fn pass_long_value(self, lines: &Lines) -> Option<(Cut, Option<Self>)> {
        let (text, resumed) = (lines.text, self.resumption(lines.text));
        // The sign of the next value may straddle the end of what is at hand.
        let most = text.floor_char_boundary(text.len().saturating_sub(GLANCE));
        let end = resumed.or_else(|| (!lines.starve() && most > 0).then_some(most))?;
        Some((Cut::Skip(end, None), Some(Self { in_long_value: resumed.is_none(), ..self })))
    }

    /// The length of the value that `text` starts with. A broken one reaches to the next.
    fn measure(self, text: &str, lines: &Lines) -> (usize, Self) {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        let is_cut_short = match values.next() {
            // A number may go on in the next read.
            Some(Ok(_))
                if values.byte_offset() == text.len() && text.ends_with(char::is_numeric) =>
            {
                true
            }
            Some(Ok(_)) => return (values.byte_offset(), self),
            // serde_json calls a number that stops at such a sign invalid.
            Some(Err(error)) => error.is_eof() || text.ends_with(['-', '+', '.', 'e', 'E']),
            None => true,
        };
        // A line that a chunk would take as one record is one here too, wherever a read ends.
        let is_bare = !self.in_array && !text.starts_with(['{', '[']);
        let line_end = || {
            let line = text.split_once('\n')?.0;
            (is_bare || is_one_object(line)).then(|| line.trim_end_matches(',').len())
        };
        let is_open = is_cut_short || text.starts_with('[') && list::length(text).is_none();
        let is_awaited = is_open && text.len() <= MAX_BYTES && lines.starve();
        match list::length(text)
            .or_else(line_end)
            .or_else(|| self.resumption(text).filter(|_| !is_awaited))
        {
            Some(end) => (end, self),
            None if text.len() > MAX_BYTES => {
                (text.ceil_char_boundary(MAX_BYTES + 1), Self { in_long_value: true, ..self })
            }
            // If the input ends inside this value, its unclosed array is not reported too.
            None => (text.len(), Self { in_array: lines.starve() && self.in_array, ..self }),
        }
    }

    /// Where the next object after a broken one starts: on a line that is indented no further, or
    /// in an array on one line, after `},`. The white space before it is left to the next cut.
    fn resumption(self, text: &str) -> Option<usize> {
        text.match_indices('{').find_map(|(at, _)| {
            let before = text[..at].trim_end_matches([' ', '\t']);
            let is_next = match self.indent {
                Some(indent) => before.ends_with('\n') && at - before.len() <= indent,
                None => before.trim_end().ends_with("},"),
            };
            is_next.then(|| before.len() - 1).filter(|&end| end > 0)
        })
    }
}

/// Whether the array that starts here holds puzzles. Its first element shows that.
fn opens_collection(text: &str, lines: &Lines) -> bool {
    let start = &text[..text.floor_char_boundary(GLANCE)];
    let first = start.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
    let is_shown =
        first.starts_with('{') || first.split_once(']').is_some_and(|(_, it)| it.contains('\n'));
    if text.len() < GLANCE && !is_shown {
        lines.starve();
    }
    list::is_collection(start)
}
