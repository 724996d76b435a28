//! What is wrong with an input, and where.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use crate::common::text;
use crate::puzzle::{Note, NoteKind};

/// The characters of a long line that an excerpt keeps on each side of the fault.
const EXCERPT_REACH: usize = 48;

/// Ends the refusal of an input that is in no format that can be read.
pub const SEE_FORMATS: &str = "docs/formats.md lists the formats that can be read";

/// A place in an input. Lines and columns count characters, from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The input's name.
    pub file: Arc<str>,
    /// The line, unless the input is meant as a whole.
    pub line: Option<usize>,
    /// The column, unless the line is meant as a whole.
    pub column: Option<usize>,
}

impl Place {
    /// An input as a whole. Set the other fields for a place within it.
    pub fn new(file: impl Into<Arc<str>>) -> Self {
        Self { file: file.into(), line: None, column: None }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&text::printable(&self.file))?;
        [self.line, self.column].into_iter().map_while(|n| n).try_for_each(|n| write!(f, ":{n}"))
    }
}

/// Why some text is no puzzle or maze. It displays as `file:line:column: cause`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {}", .0.place, .0.cause)]
pub struct InputError(Box<ErrorDetails>);

#[derive(Clone, Debug)]
struct ErrorDetails {
    place: Place,
    cause: String,
    excerpt: Option<String>,
}

impl InputError {
    /// An error at a place. Control characters in the cause are escaped.
    pub fn new(place: Place, cause: impl Into<String>) -> Self {
        let cause = text::printable(&cause.into()).into_owned();
        Self(Box::new(ErrorDetails { place, cause, excerpt: None }))
    }

    /// Where the fault is.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The offending line, and under it a line with a caret.
    pub fn excerpt(&self) -> Option<String> {
        self.0.excerpt.clone()
    }

    /// Takes the excerpt from the text before the fault and the text from there on.
    pub(super) fn quoting(mut self, (before, after): (&str, &str)) -> Self {
        let left = before.rsplit('\n').next().unwrap_or_default();
        self.0.excerpt = Some(excerpt(left, after.lines().next().unwrap_or_default()));
        self
    }
}

/// Where a slice of an input starts. It is the slice's address, so readers split and trim
/// plain `&str`s, and lines and columns are only counted when something is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub struct Spot(usize);

impl Spot {
    pub fn of(slice: &str) -> Self {
        Self(slice.as_ptr().addr())
    }

    pub fn after(slice: &str) -> Self {
        Self::of(&slice[slice.len()..])
    }

    pub fn offset_in(self, text: &str) -> Option<usize> {
        self.0.checked_sub(Self::of(text).0).filter(|&offset| text.is_char_boundary(offset))
    }
}

/// An error that is not yet tied to a file.
#[derive(Clone, Debug)]
pub struct Fault {
    pub spot: Spot,
    pub cause: String,
}

impl Fault {
    pub fn at(slice: &str, cause: impl Into<String>) -> Self {
        Self { spot: Spot::of(slice), cause: cause.into() }
    }
}

/// A value that may have been copied to undo its escapes.
#[derive(Clone, Debug)]
pub struct Unquoted<'a> {
    pub source: &'a str,
    pub text: Cow<'a, str>,
}

impl<'a> Unquoted<'a> {
    pub fn plain(source: &'a str) -> Self {
        Self { source, text: source.into() }
    }

    /// Reads a JSON string.
    pub fn json(source: &'a str) -> Option<Self> {
        let borrowed = serde_json::from_str(source).map(Cow::Borrowed);
        let text = borrowed.or_else(|_| serde_json::from_str(source).map(Cow::Owned)).ok()?;
        Some(Self { source, text })
    }

    /// Moves a fault that lies in the copy to the value's place in the input.
    pub fn relocate(&self, fault: Fault) -> Fault {
        match &self.text {
            Cow::Owned(copy) if fault.spot.offset_in(copy).is_some() => {
                Fault::at(self.source, fault.cause)
            }
            _ => fault,
        }
    }
}

fn excerpt(left: &str, right: &str) -> String {
    let show = |part: &str| text::printable(&part.replace('\t', " ")).into_owned();
    let left = match left.char_indices().nth_back(EXCERPT_REACH) {
        Some((cut, _)) => format!("...{}", show(&left[cut..])),
        None => show(left),
    };
    let right = match right.char_indices().nth(EXCERPT_REACH) {
        Some((cut, _)) => format!("{}...", show(&right[..cut])),
        None => show(right),
    };
    format!("{left}{right}\n{}^", " ".repeat(left.width()))
}

/// The start of a user's value, short enough for a message.
pub fn brief(value: &str) -> String {
    match value.char_indices().nth(EXCERPT_REACH) {
        Some((cut, _)) => format!("`{}...`", &value[..cut]),
        None => format!("`{value}`"),
    }
}

/// The note about some lines that were left out, if there are any.
pub fn left_out<'a>(lines: impl IntoIterator<Item = &'a str>) -> Option<Note> {
    let mut lines = lines.into_iter();
    let first = brief(lines.next()?.trim());
    let text = match lines.count() as u64 {
        0 => format!("{first} was left out"),
        more => format!("{first} was left out, with {}", text::counted(more, "more lines")),
    };
    Some(Note::new(NoteKind::LineIgnored, text))
}
