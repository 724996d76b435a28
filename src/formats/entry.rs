//! The fields of one puzzle, which are the same in text, JSON and tables.

use super::error::{Fault, Unquoted, brief};
use super::sketch::Sketch;
use super::{Format, blocks, line};
use crate::Puzzle;
use crate::puzzle::{Aim, Draft, Rules, Sheet};

/// The version of native text and JSON that is written, and the latest that is read.
pub const VERSION: u32 = 1;
const MAX_NAME_CHARS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Name,
    Par,
    Rules,
    Version,
    Board,
    Goal(Aim),
}

const KEYS: [(&str, Key); 7] = [
    ("name", Key::Name),
    ("par", Key::Par),
    ("rules", Key::Rules),
    ("version", Key::Version),
    ("board", Key::Board),
    ("goal", Key::Goal(Aim::Goal)),
    ("target", Key::Goal(Aim::Target)),
];

impl Key {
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
pub enum Claim {
    /// Nothing says which notation it is in.
    None,
    /// It comes with native syntax, so it is likely to be native.
    Native,
    /// It states a version: every character is a cell, in the native alphabet.
    Exact,
}

pub struct Entry<'a> {
    /// All of the puzzle's text, for faults that have no better place.
    pub whole: &'a str,
    pub format: Option<Format>,
    pub claim: Claim,
    /// Whether the rows are lines of a file, whose trailing spaces an editor may have trimmed.
    pub trimmed: bool,
    pub name: Option<String>,
    pub par: Option<u32>,
    pub rules: Rules,
    pub board: Rows<'a>,
    pub goal: Option<(Aim, Rows<'a>)>,
    /// A board that is given as a list of blocks.
    pub blocks: Option<blocks::List<'a>>,
    seen: Vec<Key>,
}

impl<'a> Entry<'a> {
    pub fn new(whole: &'a str, format: Option<Format>) -> Self {
        Self {
            whole: whole.trim_start(),
            // These two name the container, and leave the notation open.
            format: format.filter(|format| !matches!(format, Format::Json | Format::Csv)),
            claim: Claim::None,
            trimmed: false,
            name: None,
            par: None,
            rules: Rules::default(),
            board: Vec::new(),
            goal: None,
            blocks: None,
            seen: Vec::new(),
        }
    }

    /// Takes a field. A board or goal that is left blank is filled by [`Self::push_row`].
    pub fn set(&mut self, key: Key, value: Unquoted<'a>) -> Result<(), Fault> {
        let source = value.source;
        let refuse = |cause: String| Err(Fault::at(source, cause));
        if key != Key::Rules && self.seen.contains(&key) {
            return refuse("this field is given twice; put a blank line between puzzles".into());
        }
        self.seen.push(key);
        let text = value.text.trim();
        match key {
            Key::Goal(_) if self.goal.is_some() => {
                return refuse("a puzzle has a goal or a target, but not both".into());
            }
            Key::Goal(aim) => {
                self.claim = self.claim.max(Claim::Native);
                self.goal = Some((aim, Vec::from_iter((!text.is_empty()).then_some(value))));
            }
            _ if text.is_empty() => {}
            Key::Board => self.board.push(value),
            Key::Name => self.name = Some(value.text.into_owned()),
            Key::Par => match whole_number(text) {
                Some(par) => self.par = Some(par),
                None => return refuse(format!("par must be a whole number, not {}", brief(text))),
            },
            Key::Version if whole_number(text) == Some(VERSION) => self.claim = Claim::Exact,
            Key::Version => {
                let version = brief(text);
                return refuse(format!(
                    "this program reads version {VERSION} of the format, not {version}; \
                     a later one needs a newer klotski"
                ));
            }
            Key::Rules => {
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
            [line] if self.claim != Claim::Exact => Some(&line.text),
            _ => None,
        }
    }

    pub fn read(&self) -> Result<Puzzle, Fault> {
        let refuse = |cause: &str| Err(Fault::at(self.whole, cause));
        if self.name.as_ref().is_some_and(|name| name.chars().count() > MAX_NAME_CHARS) {
            return refuse(&format!(
                "the name is longer than {MAX_NAME_CHARS} characters, which is the limit"
            ));
        }
        let puzzle = match (&self.blocks, &self.goal) {
            (Some(_), goal) if goal.is_some() || !self.board.is_empty() => {
                refuse("`blocks` cannot go with a board, goal or target; give one or the other")
            }
            (Some(blocks), _) => blocks.read(self),
            _ if self.board.is_empty() => refuse("this puzzle has no board"),
            (_, Some((aim, rows))) if rows.is_empty() => {
                let cause = format!("the {} has no rows; draw it or leave it out", aim.name());
                Err(Fault::at(self.whole.lines().next_back().unwrap_or(self.whole), cause))
            }
            _ => line::read(self),
        };
        let rows = self.board.iter().chain(self.goal.iter().flat_map(|(_, rows)| rows));
        puzzle.map_err(|fault| rows.fold(fault, |fault, row| row.claim(fault)))
    }

    /// The last step of every reader: drawings in the native alphabet become a puzzle.
    pub fn check(&self, board: Sketch, goal: Option<(Aim, Sketch)>) -> Result<Puzzle, Fault> {
        let (goal, goal_spots) = goal.map(|(aim, goal)| ((aim, goal.marks), goal.spots)).unzip();
        let (name, par, rules) = (self.name.clone(), self.par, self.rules);
        Draft { name, par, rules, board: board.marks, goal }.check().map_err(|flaw| {
            let spots = goal_spots.filter(|_| flaw.sheet == Sheet::Goal).unwrap_or(board.spots);
            Fault { spot: spots.of(flaw.row, flaw.column), cause: flaw.cause }
        })
    }

    /// This entry without its drawings, for a reader that adds to its fields.
    pub fn header(&self) -> Self {
        let (name, par, rules) = (self.name.clone(), self.par, self.rules);
        Self { name, par, rules, ..Self::new(self.whole, self.format) }
    }
}

/// Reads `81`, and also `81.0`, `81,0` and `8.1E+01` as spreadsheets write it.
pub fn whole_number(text: &str) -> Option<u32> {
    if text.contains("E+") || text.contains("e+") {
        let number: f64 = text.replace(',', ".").parse().ok()?;
        return Some(number as u32).filter(|&whole| f64::from(whole) == number);
    }
    match text.split_once(['.', ',']) {
        // Three zeros would be a thousand.
        Some((whole, "0" | "00")) => whole.parse().ok(),
        _ => text.parse().ok(),
    }
}
