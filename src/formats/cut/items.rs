//! The lines of a text, sorted by what they are, with room to look ahead.

use std::collections::VecDeque;
use std::io::Read;

use super::json;
use crate::formats::containers::native::LineKind;
use crate::formats::containers::table::TableHeader;
use crate::formats::error::{InputError, Passage};
use crate::formats::fields::FieldKey;
use crate::formats::input::source::{MAX_BYTES, TextSource};

/// What a line is to the paragraph around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Text,
    /// A field, or a typo of one. A board or goal with no value opens a section of rows.
    Field {
        key: Option<FieldKey>,
        opens: bool,
    },
}

#[derive(Clone)]
pub struct TextLine {
    pub role: Role,
    pub passage: Passage,
}

impl TextLine {
    /// `None` for blank lines and remarks.
    fn role(kind: LineKind) -> Option<Role> {
        match kind {
            LineKind::Blank | LineKind::Remark => None,
            LineKind::Text => Some(Role::Text),
            LineKind::Typo(_) => Some(Role::Field { key: None, opens: false }),
            LineKind::Field(key, value) => {
                let opens = value.is_empty() && matches!(key, FieldKey::Board | FieldKey::Goal(_));
                Some(Role::Field { key: Some(key), opens })
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.passage.text
    }

    pub fn key(&self) -> Option<FieldKey> {
        match self.role {
            Role::Field { key, .. } => key,
            Role::Text => None,
        }
    }

    pub fn starts_goal(&self) -> bool {
        matches!(self.key(), Some(FieldKey::Goal(_)))
    }

    pub fn opens_section(&self) -> bool {
        matches!(self.role, Role::Field { opens: true, .. })
    }

    /// Whether the line holds some of a board or a goal.
    pub fn draws(&self) -> bool {
        matches!(
            self.role,
            Role::Text
                | Role::Field { key: Some(FieldKey::Board | FieldKey::Goal(_)), opens: false }
        )
    }
}

/// The next thing in a text, remarks aside.
pub enum TextItem {
    Line(TextLine),
    Blank,
    /// JSON starts here. None of it has been taken.
    Json,
    Failure(InputError),
}

impl From<Result<Passage, InputError>> for TextItem {
    fn from(line: Result<Passage, InputError>) -> Self {
        line.map_or_else(Self::Failure, |passage| {
            Self::Line(TextLine { role: Role::Text, passage })
        })
    }
}

pub struct TextItems<R> {
    pub source: TextSource<R>,
    put_back: VecDeque<TextItem>,
}

impl<R: Read> Iterator for TextItems<R> {
    type Item = TextItem;

    fn next(&mut self) -> Option<TextItem> {
        while self.put_back.is_empty() {
            if json::starts_here(&mut self.source) {
                return Some(TextItem::Json);
            }
            let passage = match self.source.line(MAX_BYTES)? {
                Ok(passage) => passage,
                Err(error) => return Some(TextItem::Failure(error)),
            };
            let kind = LineKind::of(&passage.text);
            if kind == LineKind::Blank {
                return Some(TextItem::Blank);
            }
            // A header whose first cell is empty starts like a comment.
            let is_header = || {
                !passage.text.starts_with("; ")
                    && passage.text.starts_with(';')
                    && TableHeader::of(&passage, &self.source.file).is_some()
            };
            if let Some(role) = TextLine::role(kind).or_else(|| is_header().then_some(Role::Text)) {
                return Some(TextItem::Line(TextLine { role, passage }));
            }
        }
        self.put_back.pop_front()
    }
}

impl<R: Read> TextItems<R> {
    pub fn new(source: TextSource<R>) -> Self {
        Self { source, put_back: VecDeque::new() }
    }

    /// Makes `items` the next to come, in their order.
    pub fn put_back(
        &mut self,
        items: impl IntoIterator<Item = TextItem, IntoIter: DoubleEndedIterator>,
    ) {
        items.into_iter().rev().for_each(|item| self.put_back.push_front(item));
    }

    /// Skips blank lines, and shows what is next.
    pub fn peek(&mut self) -> Option<&TextItem> {
        let item = self.find(|item| !matches!(item, TextItem::Blank))?;
        self.put_back([item]);
        self.put_back.front()
    }

    pub fn peek_line(&mut self) -> Option<&TextLine> {
        match self.peek()? {
            TextItem::Line(line) => Some(line),
            _ => None,
        }
    }

    /// The next line, whatever it holds.
    pub fn raw_line(&mut self) -> Option<Result<Passage, InputError>> {
        loop {
            match self.put_back.pop_front() {
                Some(TextItem::Line(line)) => return Some(Ok(line.passage)),
                Some(TextItem::Failure(error)) => return Some(Err(error)),
                Some(TextItem::Blank | TextItem::Json) => {}
                None => return self.source.line(MAX_BYTES),
            }
        }
    }
}
