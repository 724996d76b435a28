//! One puzzle of a collection, as the page keeps it and then as it shows it.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::kit::Kit;
use super::page::Line;
use super::player::{Play, PlayedRoute};
use crate::batch::{Row, RowStatus};
use crate::common::text::{counted, printable};
use crate::formats;
use crate::puzzle::{Direction, Metric, Move, Puzzle, Setup};
use crate::report::svg::BoardStyle;

/// A status in the words of the page.
pub fn status_label(status: RowStatus) -> &'static str {
    match status {
        RowStatus::Solved => "solved",
        RowStatus::Unsolvable => "unsolvable",
        RowStatus::NoGoal => "with no goal",
        RowStatus::Limit => "stopped at a limit",
        RowStatus::Invalid => "invalid",
        RowStatus::Found => "not proved optimal",
    }
}

/// Whether a puzzle with this status has been checked in full.
pub fn is_settled(status: RowStatus) -> bool {
    matches!(status, RowStatus::Solved | RowStatus::Unsolvable)
}

/// The filters that a row passes: its findings, and its status unless that is settled.
pub fn tags(row: &Row) -> impl Iterator<Item = &'static str> {
    let findings = row.findings.iter().map(|finding| finding.kind().words());
    findings.chain((!is_settled(row.status)).then(|| status_label(row.status)))
}

/// What the page needs of a row. It waits as JSON, which takes a third of the memory.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PageRow {
    name: Option<String>,
    source: String,
    status: String,
    optimal: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    par: Option<(u32, Option<Metric>)>,
    #[serde(skip_serializing_if = "String::is_empty")]
    remarks: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    board: String,
    setup: Option<Box<Setup>>,
    /// The shortest solution known: each move's mark and then its path.
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<String>>,
}

/// The row's number, name, status, optimum, par and remarks.
type Columns = (u64, String, String, Option<u32>, Value, String);

/// What opens when a row is chosen.
#[derive(Serialize)]
pub struct RowDetails {
    source: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    /// The puzzle as native text.
    text: Option<String>,
    play: Option<Play>,
    /// Whether there is a solution that the batch did not keep.
    #[serde(skip_serializing_if = "Not::not")]
    lacks_solution: bool,
}

impl PageRow {
    pub fn new(row: &Row) -> Self {
        let spelt = |turn: &Move| format!("{}{}", turn.piece, turn.letters());
        Self {
            name: row.name.clone(),
            source: printable(&row.source).into(),
            status: row.status.name().replace('_', " "),
            optimal: row.optimal,
            par: row.par.map(|par| (par, row.par_metric)),
            remarks: printable(&row.remarks()).into(),
            notes: row.notes.iter().map(|note| note.text.clone()).collect(),
            tags: tags(row).map(String::from).collect(),
            board: row.picture.clone(),
            setup: row.setup.clone(),
            moves: row.solution().or(row.best()).map(|moves| moves.iter().map(spelt).collect()),
        }
    }

    fn puzzle(&self) -> Option<Puzzle> {
        let (par, par_metric) = self.par.map_or((None, None), |(par, unit)| (Some(par), unit));
        let puzzle = self.setup.as_ref()?.puzzle(&self.board)?;
        Some(Puzzle { name: self.name.clone(), par, par_metric, ..puzzle })
    }

    fn route(&self, puzzle: &Puzzle) -> PlayedRoute {
        let read = |text: &String| {
            let mut letters = text.chars();
            Some(Move::new(letters.next()?, letters.filter_map(Direction::from_letter)))
        };
        let moves: Option<Vec<_>> =
            self.moves.as_ref().and_then(|all| all.iter().map(read).collect());
        PlayedRoute::solving(puzzle, self.optimal.and(moves.as_deref()), moves.as_deref())
    }

    /// The line of the row with this number, in a batch that counts in `metric`.
    pub fn line(self, number: u64, metric: Metric, kit: &mut Kit) -> Line<Columns, RowDetails> {
        let puzzle = self.puzzle();
        let (board, play) =
            puzzle.as_ref().map(|puzzle| Play::new(puzzle, self.route(puzzle), kit)).unzip();
        // A row that version 0.1.0 stored has a board, but no goal and no rules.
        let rows: Vec<_> = self.board.lines().map(String::from).collect();
        let bare = || (!rows.is_empty()).then(|| kit.add(&BoardStyle::plain(&[]).scene(&rows)));
        let par = match self.par {
            Some((par, Some(unit))) if unit != metric => counted(par, unit.name()).into(),
            other => other.map(|(par, _)| par).into(),
        };
        let name = printable(self.name.as_ref().unwrap_or(&self.source)).into();
        Line {
            board: board.or_else(bare),
            cells: (number, name, self.status, self.optimal, par, self.remarks),
            tags: self.tags,
            level: Some(RowDetails {
                source: self.source,
                notes: self.notes,
                text: puzzle.as_ref().map(formats::to_text),
                play,
                lacks_solution: self.optimal > Some(0) && self.moves.is_none(),
            }),
        }
    }
}
