//! The lines of a text, sorted by what they are, with room to look ahead.

use std::collections::VecDeque;
use std::io::Read;

use super::entry::Key;
use super::error::{InputError, Passage};
use super::json_cut;
use super::native::Kind;
use super::source::{MAX_BYTES, Source};
use super::table::Header;

/// What a line is to the paragraph around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Text,
    /// A field, or a typo of one. A board or goal with no value opens a section of rows.
    Field {
        key: Option<Key>,
        opens: bool,
    },
}

#[derive(Clone)]
pub struct Line {
    pub role: Role,
    pub passage: Passage,
}

impl Line {
    /// `None` for blank lines and remarks.
    fn role(kind: Kind) -> Option<Role> {
        match kind {
            Kind::Blank | Kind::Remark => None,
            Kind::Text => Some(Role::Text),
            Kind::Typo(_) => Some(Role::Field { key: None, opens: false }),
            Kind::Field(key, value) => {
                let opens = value.is_empty() && matches!(key, Key::Board | Key::Goal(_));
                Some(Role::Field { key: Some(key), opens })
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.passage.text
    }

    pub fn key(&self) -> Option<Key> {
        match self.role {
            Role::Field { key, .. } => key,
            Role::Text => None,
        }
    }

    pub fn starts_goal(&self) -> bool {
        matches!(self.key(), Some(Key::Goal(_)))
    }

    pub fn opens_section(&self) -> bool {
        matches!(self.role, Role::Field { opens: true, .. })
    }

    /// Whether the line holds some of a board or a goal.
    pub fn draws(&self) -> bool {
        matches!(
            self.role,
            Role::Text | Role::Field { key: Some(Key::Board | Key::Goal(_)), opens: false }
        )
    }
}

/// The next thing in a text, remarks aside.
pub enum Item {
    Line(Line),
    Blank,
    /// JSON starts here. None of it has been taken.
    Json,
    Failure(InputError),
}

impl From<Result<Passage, InputError>> for Item {
    fn from(line: Result<Passage, InputError>) -> Self {
        line.map_or_else(Self::Failure, |passage| Self::Line(Line { role: Role::Text, passage }))
    }
}

pub struct Items<R> {
    pub source: Source<R>,
    put_back: VecDeque<Item>,
}

impl<R: Read> Iterator for Items<R> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        while self.put_back.is_empty() {
            if json_cut::starts_here(&mut self.source) {
                return Some(Item::Json);
            }
            let passage = match self.source.line(MAX_BYTES)? {
                Ok(passage) => passage,
                Err(error) => return Some(Item::Failure(error)),
            };
            let kind = Kind::of(&passage.text);
            if kind == Kind::Blank {
                return Some(Item::Blank);
            }
            // A header whose first cell is empty starts like a comment.
            let is_header = || {
                !passage.text.starts_with("; ")
                    && passage.text.starts_with(';')
                    && Header::of(&passage, &self.source.file).is_some()
            };
            if let Some(role) = Line::role(kind).or_else(|| is_header().then_some(Role::Text)) {
                return Some(Item::Line(Line { role, passage }));
            }
        }
        self.put_back.pop_front()
    }
}

impl<R: Read> Items<R> {
    pub fn new(source: Source<R>) -> Self {
        Self { source, put_back: VecDeque::new() }
    }

    /// Makes `items` the next to come, in their order.
    pub fn put_back(
        &mut self,
        items: impl IntoIterator<Item = Item, IntoIter: DoubleEndedIterator>,
    ) {
        items.into_iter().rev().for_each(|item| self.put_back.push_front(item));
    }

    /// Skips blank lines, and shows what is next.
    pub fn peek(&mut self) -> Option<&Item> {
        let item = self.find(|item| !matches!(item, Item::Blank))?;
        self.put_back([item]);
        self.put_back.front()
    }

    pub fn peek_line(&mut self) -> Option<&Line> {
        match self.peek()? {
            Item::Line(line) => Some(line),
            _ => None,
        }
    }

    /// The next line, whatever it holds.
    pub fn raw_line(&mut self) -> Option<Result<Passage, InputError>> {
        loop {
            match self.put_back.pop_front() {
                Some(Item::Line(line)) => return Some(Ok(line.passage)),
                Some(Item::Failure(error)) => return Some(Err(error)),
                Some(Item::Blank | Item::Json) => {}
                None => return self.source.line(MAX_BYTES),
            }
        }
    }
}
