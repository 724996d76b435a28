//! The fields of one puzzle, and what can hold them: text, a JSON object, a list in brackets or a
//! row of a table.

pub mod csv;
pub mod json;
pub mod key;
pub mod list;
pub mod native;

use key::FieldKey;

use super::error::{Fault, Unquoted, brief};
use super::grid::sketch::{Drawings, Sketch};
use super::options::{Format, ReadOptions};
use super::text::json::JsonObject;
use super::text::words::whole_number;
use crate::puzzle::{Aim, Draft, Metric, Note, NoteKind, Puzzle, Reading, Rules, Sheet};

/// The version of native text and JSON that is written, and the latest that is read.
pub const VERSION: u32 = 1;
pub const MAX_NAME_CHARS: usize = 1000;

/// A drawing as it was written: a string for each row, or one for them all.
pub type Rows<'a> = Vec<Unquoted<'a>>;

/// How freely a board may be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strictness {
    /// Nothing says which notation it is in.
    Open,
    /// It comes with native syntax, so it is likely to be native.
    Native,
    /// It states a version, or is one of our results: every character is a cell, in the native alphabet.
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
    pub is_text: bool,
    pub name: Option<String>,
    pub par: Option<u32>,
    pub par_metric: Option<Metric>,
    /// Whether the lines of this puzzle's list start with 1, 2, 3, which are then no pars.
    pub is_numbered: bool,
    pub rules: Rules,
    pub board: Rows<'a>,
    pub goal: Option<(Aim, Rows<'a>)>,
    /// The row and column of each gate that a piece stands on.
    pub covered_gates: Vec<[usize; 2]>,
    /// The JSON object that held the fields, for a notation that has keys of its own.
    pub object: Option<JsonObject<'a>>,
    /// What has been left out of the text around the fields.
    pub notes: Vec<Note>,
    pub unknown_keys: Vec<String>,
    /// A bit for each key that has been given.
    seen: u16,
}

impl<'a> Fields<'a> {
    pub fn new(whole: &'a str, options: ReadOptions) -> Self {
        Self {
            whole: whole.trim_start(),
            options,
            // These two name the container, and leave the notation open.
            format: options.format.filter(|format| !matches!(format, Format::Json | Format::Csv)),
            strictness: Strictness::Open,
            is_text: false,
            name: None,
            par: None,
            par_metric: None,
            is_numbered: false,
            rules: Rules::default(),
            board: Vec::new(),
            goal: None,
            covered_gates: Vec::new(),
            object: None,
            notes: Vec::new(),
            unknown_keys: Vec::new(),
            seen: 0,
        }
    }

    /// Takes a field. A board or goal that is left blank is filled by [`Self::push_row`].
    pub fn set(&mut self, key: FieldKey, value: Unquoted<'a>) -> Result<(), Fault> {
        let source = value.source;
        let refuse = |cause: String| Err(Fault::at(source, cause));
        let bit = 1 << key.index();
        if key != FieldKey::Rules && self.seen & bit != 0 {
            return refuse("this field is given twice; put a blank line between puzzles".into());
        }
        self.seen |= bit;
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
            FieldKey::ParMetric => {
                let is_it = |metric: &Metric| metric.name().eq_ignore_ascii_case(text);
                self.par_metric = Metric::ALL.iter().copied().find(is_it);
                if self.par_metric.is_none() {
                    let metric = brief(text);
                    return refuse(format!(
                        "{metric} is no metric; use `moves`, `slides` or `steps`"
                    ));
                }
            }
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

    /// Refuses fields that no notation could read.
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

    /// The last step of every notation: drawings in the native alphabet become a puzzle.
    pub fn check(&self, drawings: Drawings) -> Result<Puzzle, Fault> {
        self.check_under(self.rules, drawings)
    }

    /// The same for Rush Hour, whose cars keep to their axis.
    pub fn check_cars(&self, drawings: Drawings) -> Result<Puzzle, Fault> {
        self.check_under(Rules { axis: true, ..self.rules }, drawings)
    }

    pub fn check_under(&self, rules: Rules, drawings: Drawings) -> Result<Puzzle, Fault> {
        let Drawings { board: Sketch { marks: board, spots, mut legend }, goal, mut notes, name } =
            drawings;
        let (goal, goal_spots) = goal.map(|(aim, goal)| ((aim, goal.marks), goal.spots)).unzip();
        let mut puzzle =
            Draft { name: None, par: self.par, rules, board, goal }.check().map_err(|flaw| {
                let spots = goal_spots.filter(|_| flaw.sheet == Sheet::Goal).unwrap_or(spots);
                Fault { spot: spots.of(flaw.row, flaw.column), cause: flaw.cause }
            })?;
        if !puzzle.add_gates(&self.covered_gates) {
            return Err(Fault::at(
                self.whole,
                "only a piece that the goal names may stand on a gate",
            ));
        }
        if puzzle.family.empty_cells() == 0 {
            let text = "the board has no empty cell, so nothing can move; write one as `.`";
            notes.push(Note::new(NoteKind::NoEmptyCell, text));
        }
        legend.retain(|(mark, _)| puzzle.marks.contains(mark));
        puzzle.name = self.name.clone().or(name);
        puzzle.par_metric = self.par_metric;
        puzzle.reading = Reading { notes, legend };
        Ok(puzzle)
    }
}
