//! The words that make up moves, with room to look ahead.

use std::collections::VecDeque;

use super::lines::MoveLines;
use super::names::Names;

/// What stands between two words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    Space,
    Comma,
    LineEnd,
}

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub before: Gap,
    pub after: Gap,
}

pub struct MoveWords<'a> {
    pub lines: MoveLines<'a>,
    names: &'a Names<'a>,
    /// The next word of the present line, the gap before it, and the text after it.
    next: Option<(&'a str, Gap, &'a str)>,
    ahead: VecDeque<Word<'a>>,
}

impl<'a> MoveWords<'a> {
    pub fn new(text: &'a str, names: &'a Names<'a>) -> Self {
        Self { lines: MoveLines::new(text, names), names, next: None, ahead: VecDeque::new() }
    }

    /// The word that `skipped` others come before.
    pub fn peek(&mut self, skipped: usize) -> Option<Word<'a>> {
        while self.ahead.len() <= skipped {
            let first =
                |line| self.names.first_word(line).map(|(word, rest)| (word, Gap::LineEnd, rest));
            let (text, before, rest) = self.next.or_else(|| self.lines.find_map(first))?;
            self.next = self.names.first_word(rest).map(|(word, after)| {
                let has_comma = rest[..rest.len() - after.len()].contains([',', ';']);
                (word, if has_comma { Gap::Comma } else { Gap::Space }, after)
            });
            let after = self.next.map_or(Gap::LineEnd, |(_, gap, _)| gap);
            self.ahead.push_back(Word { text, before, after });
        }
        self.ahead.get(skipped).copied()
    }
}

impl<'a> Iterator for MoveWords<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        self.peek(0).and_then(|_| self.ahead.pop_front())
    }
}
