//! What a reader had to assume about a puzzle.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Puzzle;

/// One assumption that was made in reading a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    /// What sort of assumption it is.
    pub kind: NoteKind,
    /// The assumption in words.
    pub text: String,
}

impl Note {
    pub(crate) fn new(kind: NoteKind, text: impl Into<String>) -> Self {
        Self { kind, text: crate::common::text::printable(&text.into()).into_owned() }
    }
}

/// The sorts of assumption.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoteKind {
    /// The input gave no goal, and one other than the default for a 2x2 was chosen.
    GoalAssumed,
    /// The board was taken for Rush Hour.
    RulesAssumed,
    /// An unusual mark was taken for the empty cell.
    EmptyAssumed,
    /// A line next to the board, such as a rule, a frame or a second title, was left out.
    LineIgnored,
    /// The board is full, so nothing can move.
    NoEmptyCell,
    /// A key or a column means nothing here, and was ignored.
    KeyIgnored,
    /// The moves of a solution could be meant in more than one way, and one was chosen.
    MovesAssumed,
}

impl NoteKind {
    /// The name that JSON gives it, such as `goal_assumed`.
    pub fn name(self) -> &'static str {
        match self {
            Self::GoalAssumed => "goal_assumed",
            Self::RulesAssumed => "rules_assumed",
            Self::EmptyAssumed => "empty_assumed",
            Self::LineIgnored => "line_ignored",
            Self::NoEmptyCell => "no_empty_cell",
            Self::KeyIgnored => "key_ignored",
            Self::MovesAssumed => "moves_assumed",
        }
    }
}

/// How a puzzle was read. It is no part of the puzzle, so any two of these are equal.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub notes: Vec<Note>,
    /// For each piece whose mark the reader chose, that mark and what the author wrote.
    pub legend: Vec<(char, String)>,
}

impl PartialEq for Reading {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Reading {}

impl Puzzle {
    /// What to call the piece that has this mark: its author's own text, if that names no other
    /// piece, and otherwise the mark. A solution that is written with labels can be read back.
    ///
    /// ```
    /// let tiles: klotski::Puzzle = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15".parse()?;
    /// assert_eq!(tiles.board()[3], "DE.F");
    /// assert_eq!([tiles.label('F'), tiles.label('7')], ["15", "7"]);
    /// # Ok::<(), klotski::InputError>(())
    /// ```
    pub fn label(&self, mark: char) -> Cow<'_, str> {
        let legend = self.reading.legend.iter().map(|(mark, text)| (*mark, text.as_str()));
        label(mark, legend, self.marks.iter().copied())
    }
}

/// As [`Puzzle::label`], from a legend and the `marks` on the board.
pub fn label<'a>(
    mark: char,
    legend: impl Iterator<Item = (char, &'a str)> + Clone,
    mut marks: impl Iterator<Item = char>,
) -> Cow<'a, str> {
    let names_only_it = |text: &&str| {
        legend.clone().filter(|(_, other)| other == text).count() == 1
            && !marks.any(|other| text.chars().eq([other]))
            && text.chars().all(char::is_alphanumeric)
    };
    let text = legend.clone().find(|&(known, _)| known == mark).map(|(_, text)| text);
    text.filter(names_only_it).map_or_else(|| mark.to_string().into(), Cow::from)
}
