//! What a reader had to assume about a puzzle.

use serde::{Deserialize, Serialize};

/// One assumption that was made in reading a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    /// What sort of assumption it is.
    pub kind: NoteKind,
    /// The assumption in words.
    pub text: String,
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
    /// A rule, frame or header next to the board was dropped.
    LineIgnored,
    /// The board is full, so nothing can move.
    NoEmptyCell,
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
