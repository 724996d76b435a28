//! The lines at hand, and what may be made of the first of them.

use std::cell::Cell;
use std::ops::Range;

use crate::formats::error::Fault;
use crate::formats::fields::key::FieldKey;
use crate::formats::fields::native::LineKind;
use crate::formats::fields::{csv, list};
use crate::formats::record::Container;
use crate::formats::text::source::MAX_BYTES;
use crate::formats::text::words::assignment;
use crate::puzzle::Note;

/// What the text at hand starts with. An offset counts bytes from that start.
pub enum Cut {
    /// Text up to an offset that holds no puzzle, and a note if it holds anything.
    Skip(usize, Option<Note>),
    Record(Range<usize>, Container),
    /// Text up to an offset that is refused.
    Refusal(usize, Fault),
    /// A line at an offset that is over the limit, and may never end.
    LongLine(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role<'a> {
    Native(LineKind<'a>),
    Title,
    /// JSON or a list in brackets starts here.
    Json,
    TooLong,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub start: usize,
    pub role: Role<'a>,
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is(&self, kind: LineKind) -> bool {
        self.role == Role::Native(kind)
    }

    /// Whether it is a row, a whole board, or a title that is not yet known to be one.
    pub fn is_text(&self) -> bool {
        matches!(self.role, Role::Native(LineKind::Text))
    }

    pub fn key(&self) -> Option<FieldKey> {
        if let Role::Native(LineKind::Field(key, _)) = self.role { Some(key) } else { None }
    }

    pub fn starts_goal(&self) -> bool {
        matches!(self.key(), Some(FieldKey::Goal(_)))
    }

    /// Whether it is a `board:` or `goal:` whose rows are still to come.
    pub fn opens_section(&self) -> bool {
        matches!(self.role, Role::Native(LineKind::Field(key, "")) if key.sheet().is_some())
    }

    /// Whether it holds some of a board or a goal.
    pub fn draws(&self) -> bool {
        self.is_text()
            || self.key().is_some_and(|key| key.sheet().is_some()) && !self.opens_section()
    }
}

/// A place in the text at hand. A rule may copy it to look ahead as far as it likes: if it looks
/// past the end, its cut is thrown away and made again from more text.
#[derive(Clone)]
pub struct Lines<'a> {
    pub text: &'a str,
    pub at: usize,
    /// Set by looking past the end, unless it is `None` because no more text will come.
    pub wants_more: Option<&'a Cell<bool>>,
}

impl<'a> Lines<'a> {
    /// Asks for more text, and returns whether any may come.
    pub fn starve(&self) -> bool {
        self.wants_more.inspect(|wants| wants.set(true)).is_some()
    }

    /// Moves past blank lines and comments, and shows the next line.
    pub fn peek(&mut self) -> Option<Line<'a>> {
        let line = self.find(|line| !line.is(LineKind::Blank) && !line.is(LineKind::Comment))?;
        self.at = line.start;
        Some(line)
    }

    /// The next line, if it is text and a blank line or the end follows it.
    pub fn lone_line(&mut self) -> Option<Line<'a>> {
        let line = self.peek().filter(Line::is_text)?;
        self.nth(1).is_none_or(|next| next.is(LineKind::Blank)).then_some(line)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let (start, rest) = (self.at, &self.text[self.at..]);
        let end = rest.bytes().position(|byte| byte == b'\n');
        let text = &rest[..end.unwrap_or(rest.len())];
        // JSON need not wait for the end of its line, unless it could yet be a row such as `["A"]`.
        let is_flat = |cells: &str| !cells.contains(['[', '{', ']']);
        let is_settled = end.is_some()
            || text.contains('"') && !text.trim_start().strip_prefix('[').is_some_and(is_flat)
            || text.len() > MAX_BYTES
            || self.wants_more.is_none();
        let role = if is_settled && starts_json(text) {
            Role::Json
        } else if text.len() > MAX_BYTES {
            Role::TooLong
        } else if end.is_none() && (self.starve() || text.is_empty()) {
            return None;
        } else {
            // A header whose first cell is empty starts like a comment.
            let is_header = text.starts_with(';') && csv::separator(text).is_some();
            Role::Native(if is_header { LineKind::Text } else { LineKind::of(text) })
        };
        self.at += end.map_or(text.len(), |end| end + 1);
        Some(Line { text, start, role })
    }
}

/// Whether a line opens JSON or a list of rows, and is no row with brackets for marks.
fn starts_json(line: &str) -> bool {
    /// More brackets than any row has.
    const LONG: usize = 32;
    let line = line.trim();
    if !line.starts_with(['[', '{']) {
        return assignment(line).is_some();
    }
    let is_numpy = line.starts_with("[[") && line.contains(' ') && line.contains(']');
    let is_bare = ["[", "[[", "{", "[{", "[]", "{}", "[{}]", "[ ]", "[ {"].contains(&line);
    !list::is_row(line)
        && (line.contains(['"', ':', ',']) || line.len() > LONG || is_numpy || is_bare)
}
