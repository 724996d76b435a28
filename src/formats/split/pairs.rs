//! Whether a board is followed by its goal, or by the next puzzle.

use std::ops::Range;

use super::lines::{Cut, Line, Lines, Role};
use super::paragraph::{Ending, Paragraph};
use crate::formats::error::Fault;
use crate::formats::fields::key::{FieldKey, announces_goal};
use crate::formats::grid::heading::SizeLine;
use crate::formats::grid::numbers::tile_set;
use crate::formats::grid::second::{SecondGrid, second_grid};
use crate::formats::grid::title;
use crate::formats::options::{Format, ReadOptions, TileGoal, two_readings};
use crate::formats::text::source::MAX_BYTES;

/// A puzzle that may yet get a goal, and the text after it.
pub struct Pairing<'a> {
    pub first: Paragraph<'a>,
    pub rest: Lines<'a>,
    pub options: ReadOptions,
    pub starts_input: bool,
}

/// The lines of a board, without the numbers above it.
fn unsized_rows<'a>(paragraph: &Paragraph<'a>) -> Vec<Line<'a>> {
    let rows: Vec<_> = paragraph.board().copied().collect();
    let is_short = |row: &&Line| row.text.len() < rows[rows.len() - 1].text.len();
    let sizes = rows.iter().take_while(|row| is_short(row) && SizeLine::of(row.text).is_some());
    rows[sizes.count()..].to_vec()
}

fn texts<'a>(rows: &[Line<'a>]) -> Vec<&'a str> {
    rows.iter().map(|row| row.text).collect()
}

/// Why two boards of the same tiles are refused.
pub fn goal_or_puzzle(options: ReadOptions) -> String {
    two_readings([
        ("the goal of the board above", options.ask_for_goal(TileGoal::Second)),
        ("a second puzzle", options.ask_for_goal(TileGoal::Last)),
    ])
}

impl<'a> Pairing<'a> {
    /// Cuts out the puzzle, with its goal if the next grid is that.
    pub fn cut(self) -> Cut {
        let mut rest = self.rest.clone();
        let next = self.next(&mut rest);
        let paired = self.stacked_tiles().or_else(|| self.with_second(next.as_ref()?, rest));
        paired.unwrap_or_else(|| self.record(None, next))
    }

    fn may_pair(&self) -> bool {
        let is_stated = self.first.has_goal() || self.first.has(FieldKey::Version);
        !is_stated && self.options.format != Some(Format::Native) && !self.options.is_sequence
    }

    /// The next paragraph, unless a field starts it, which shows at once that it is another puzzle.
    fn next(&self, rest: &mut Lines<'a>) -> Option<Paragraph<'a>> {
        rest.peek().filter(|line| line.key().is_none() && line.role != Role::Json)?;
        let (next, ending) = Paragraph::gather(rest, self.options);
        (ending == Ending::Whole && !next.has_fields()).then_some(next)
    }

    /// The puzzle's record, with the `next` paragraph if that is only words which end the input.
    fn record(&self, goal: Option<Range<usize>>, next: Option<Paragraph>) -> Cut {
        let words = next.filter(|next| next.end <= MAX_BYTES && next.is_only_words());
        self.first.record(goal, words.map_or(0, |words| words.end))
    }

    fn with_second(&self, second: &Paragraph<'a>, mut rest: Lines<'a>) -> Option<Cut> {
        if !self.may_pair() || !second.draws() {
            return None;
        }
        let (start, end) = (unsized_rows(&self.first), unsized_rows(second));
        let is_bare = second.titles().next().is_none();
        if is_bare && let Some(cut) = self.tile_pair(&start, &end, &rest) {
            return Some(cut);
        }
        let kind = |grid: &Paragraph| {
            let is_announced = grid.titles().any(|line| announces_goal(&title::name(line)));
            let (rows, has_rules) = (Vec::from_iter(grid.rows()), self.first.has(FieldKey::Rules));
            let may_be_goal = is_announced || grid.titles().next().is_none();
            let format = self.options.format;
            may_be_goal
                .then(|| second_grid(&texts(&start), &rows, is_announced, has_rules, format))?
        };
        let (found, mut last, mut ahead) = (kind(second)?, second.end, rest.clone());
        // Three or more layouts of one set of pieces may be pairs, or a collection.
        while found == SecondGrid::WholeTarget
            && self.options.format.is_none()
            && let Some(next) = self.next(&mut ahead).filter(|next| kind(next).is_some())
        {
            last = next.end;
        }
        let ask = |format| self.options.ask_for(format);
        let readings = match found {
            SecondGrid::Unclear => [
                ("the goal of the grid above", ask(Format::Letters)),
                ("a puzzle of its own", ask(Format::Native)),
            ],
            _ if last == second.end => {
                return Some(self.record(Some(second.start()..last), self.next(&mut rest)));
            }
            _ => [
                ("the target of the grid above", ask(Format::TorontoArrows)),
                ("a puzzle of its own", "put a `name:` line above each grid".into()),
            ],
        };
        Some(Cut::Refusal(last, Fault::at(end[0].text.trim_start(), two_readings(readings))))
    }

    /// The cut for two boards of the same tiles, unless they are two puzzles.
    fn tile_pair(&self, start: &[Line], end: &[Line], rest: &Lines<'a>) -> Option<Cut> {
        let is_level =
            |title: &str| title.contains(char::is_numeric) && SizeLine::of(title).is_none();
        let is_named = || self.first.has(FieldKey::Name) || self.first.titles().any(is_level);
        let is_asked = self.options.tile_goal == Some(TileGoal::Second);
        let is_doubtful = self.starts_input && self.options.tile_goal.is_none() && !is_named();
        let tiles = |rows| tile_set(&texts(rows));
        if !(is_asked || is_doubtful) || start.len() != end.len() || tiles(start)? != tiles(end)? {
            return None;
        }
        let (goal, mut ahead) = (end[0].start..end[end.len() - 1].end(), rest.clone());
        if is_asked {
            return Some(self.record(Some(goal), self.next(&mut ahead)));
        }
        let cause = goal_or_puzzle(self.options);
        let is_alone = ahead.peek().is_none() || self.next(&mut ahead)?.is_only_words();
        is_alone.then(|| Cut::Refusal(ahead.at, Fault::at(end[0].text.trim_start(), cause)))
    }

    /// The same for two boards with no blank line between them, which may each be one line.
    pub fn stacked_tiles(&self) -> Option<Cut> {
        let is_wanted = self.starts_input || self.options.tile_goal == Some(TileGoal::Second);
        let rows = (is_wanted && self.may_pair()).then(|| unsized_rows(&self.first))?;
        let (start, end) = rows.split_at(rows.len() / 2);
        // Equal halves are one board of tall pieces.
        (texts(start) != texts(end)).then(|| self.tile_pair(start, end, &self.rest))?
    }
}
