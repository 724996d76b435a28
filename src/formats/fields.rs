//! The fields of one puzzle, which are the same in text, JSON and tables.

use super::error::{Fault, Unquoted, brief};
use super::grid::sketch::Drawings;
use super::json_value::JsonObject;
use super::options::{Format, ReadOptions};
use super::words::whole_number;
use crate::puzzle::{Aim, Draft, Puzzle, Rules, Sheet};

/// The version of native text and JSON that is written, and the latest that is read.
pub const VERSION: u32 = 1;
const MAX_NAME_CHARS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKey {
    Name,
    Par,
    Rules,
    Version,
    Board,
    Goal(Aim),
}

const KEYS: [(&str, FieldKey); 7] = [
    ("name", FieldKey::Name),
    ("par", FieldKey::Par),
    ("rules", FieldKey::Rules),
    ("version", FieldKey::Version),
    ("board", FieldKey::Board),
    ("goal", FieldKey::Goal(Aim::Goal)),
    ("target", FieldKey::Goal(Aim::Target)),
];

impl FieldKey {
    pub fn named(word: &str) -> Option<Self> {
        KEYS.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|(_, key)| key)
    }

    /// The key that `word` misses by one slip of the fingers.
    pub fn misspelt(word: &str) -> Option<&'static str> {
        let word = word.to_ascii_lowercase();
        KEYS.into_iter()
            .map(|(name, _)| name)
            .find(|name| one_slip(name.as_bytes(), word.as_bytes()))
    }
}

/// Whether one letter added, dropped, changed or swapped with the next turns `a` into `b`.
fn one_slip(a: &[u8], b: &[u8]) -> bool {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    match (&a[same..], &b[same..]) {
        ([], []) => false,
        ([x, y, a @ ..], [v, w, b @ ..]) if (x, y, a) == (w, v, b) => true,
        (a, b) => a.get(1..) == Some(b) || b.get(1..) == Some(a) || a.get(1..) == b.get(1..),
    }
}

/// A drawing as it was written: a string for each row, or one for them all.
pub type Rows<'a> = Vec<Unquoted<'a>>;

/// How freely a board may be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strictness {
    /// Nothing says which notation it is in.
    Open,
    /// It comes with native syntax, so it is likely to be native.
    Native,
    /// It states a version: every character is a cell, in the native alphabet.
    Exact,
}

pub struct Fields<'a> {
    /// All of the puzzle's text, for faults that have no better place.
    pub whole: &'a str,
    pub options: ReadOptions,
    /// The format that the board must be read in, if the caller has named one.
    pub format: Option<Format>,
    pub strictness: Strictness,
    /// Whether the rows are lines of a file, whose trailing spaces an editor may have trimmed.
    pub trimmed: bool,
    pub name: Option<String>,
    pub par: Option<u32>,
    pub rules: Rules,
    pub board: Rows<'a>,
    pub goal: Option<(Aim, Rows<'a>)>,
    /// The JSON object that held the fields, for a family that has keys of its own.
    pub object: Option<JsonObject<'a>>,
    seen: Vec<FieldKey>,
}

impl<'a> Fields<'a> {
    pub fn new(whole: &'a str, options: ReadOptions) -> Self {
        Self {
            whole: whole.trim_start(),
            options,
            // These two name the container, and leave the notation open.
            format: options.format.filter(|format| !matches!(format, Format::Json | Format::Csv)),
            strictness: Strictness::Open,
            trimmed: false,
            name: None,
            par: None,
            rules: Rules::default(),
            board: Vec::new(),
            goal: None,
            object: None,
            seen: Vec::new(),
        }
    }

    /// Takes a field. A board or goal that is left blank is filled by [`Self::push_row`].
    pub fn set(&mut self, key: FieldKey, value: Unquoted<'a>) -> Result<(), Fault> {
        let source = value.source;
        let refuse = |cause: String| Err(Fault::at(source, cause));
        if key != FieldKey::Rules && self.seen.contains(&key) {
            return refuse("this field is given twice; put a blank line between puzzles".into());
        }
        self.seen.push(key);
        let text = value.text.trim();
        match key {
            FieldKey::Goal(_) if self.goal.is_some() => {
                return refuse("a puzzle has a goal or a target, but not both".into());
            }
            FieldKey::Goal(aim) => {
                self.strictness = self.strictness.max(Strictness::Native);
                self.goal = Some((aim, Vec::from_iter((!text.is_empty()).then_some(value))));
            }
            _ if text.is_empty() => {}
            FieldKey::Board => self.board.push(value),
            FieldKey::Name => self.name = Some(value.text.into_owned()),
            FieldKey::Par => match whole_number(text) {
                Some(par) => self.par = Some(par),
                None => return refuse(format!("par must be a whole number, not {}", brief(text))),
            },
            FieldKey::Version if whole_number(text) == Some(VERSION) => {
                self.strictness = Strictness::Exact
            }
            FieldKey::Version => {
                let version = brief(text);
                return refuse(format!(
                    "this program reads version {VERSION} of the format, not {version}; \
                     a later one needs a newer klotski"
                ));
            }
            FieldKey::Rules => {
                for rule in text.split([',', ';', ' ', '\t']).filter(|rule| !rule.is_empty()) {
                    match rule.to_ascii_lowercase().as_str() {
                        "axis" => self.rules.axis = true,
                        "split" => self.rules.split = true,
                        _ => {
                            let rule = brief(rule);
                            return refuse(format!("{rule} is no rule; use `axis` or `split`"));
                        }
                    }
                }
            }
        }
        Ok(())
    }

    pub fn push_row(&mut self, sheet: Sheet, row: Unquoted<'a>) {
        match (sheet, &mut self.goal) {
            (Sheet::Goal, Some((_, rows))) => rows.push(row),
            _ => self.board.push(row),
        }
    }

    /// The board, if it is written on one line.
    pub fn single_line(&self) -> Option<&str> {
        match &self.board[..] {
            [line] if self.strictness != Strictness::Exact => Some(&line.text),
            _ => None,
        }
    }

    /// Refuses fields that no family could read.
    pub fn check_complete(&self) -> Result<(), Fault> {
        if self.name.as_ref().is_some_and(|name| name.chars().count() > MAX_NAME_CHARS) {
            let cause =
                format!("the name is longer than {MAX_NAME_CHARS} characters, which is the limit");
            return Err(Fault::at(self.whole, cause));
        }
        match &self.goal {
            Some((aim, rows)) if rows.is_empty() && !self.board.is_empty() => {
                let cause = format!("the {} has no rows; draw it or leave it out", aim.name());
                Err(Fault::at(self.whole.lines().next_back().unwrap_or(self.whole), cause))
            }
            _ => Ok(()),
        }
    }

    /// Gives a fault in a row that was copied, to undo its escapes, its place in the input.
    pub fn relocate(&self, fault: Fault) -> Fault {
        let rows = self.board.iter().chain(self.goal.iter().flat_map(|(_, rows)| rows));
        rows.fold(fault, |fault, row| row.relocate(fault))
    }

    /// The last step of every reader: drawings in the native alphabet become a puzzle.
    pub fn check(&self, Drawings { board, goal }: Drawings) -> Result<Puzzle, Fault> {
        let (goal, goal_spots) = goal.map(|(aim, goal)| ((aim, goal.marks), goal.spots)).unzip();
        let (name, par, rules) = (self.name.clone(), self.par, self.rules);
        Draft { name, par, rules, board: board.marks, goal }.check().map_err(|flaw| {
            let spots = goal_spots.filter(|_| flaw.sheet == Sheet::Goal).unwrap_or(board.spots);
            Fault { spot: spots.of(flaw.row, flaw.column), cause: flaw.cause }
        })
    }

    /// A copy without the drawings, for a family that supplies a name, a par or a rule.
    pub fn without_drawings(&self) -> Self {
        let (name, par, rules) = (self.name.clone(), self.par, self.rules);
        Self { name, par, rules, ..Self::new(self.whole, self.options) }
    }
}
