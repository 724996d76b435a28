//! The levels of GNOME Klotski: a space is empty, and the piece `*` must end on the dots.
//!
//! ```text
//! #####
//! #**a#
//! #b  #
//! ##--#
//!   ..
//! ```

use super::candidate::{Candidate, Claim};
use crate::formats::error::Spot;
use crate::formats::grid::sketch::{Drawings, Sketch, characters};
use crate::formats::text::marks::BLANK;
use crate::formats::text::words::{is_capitalised, is_prose, words};
use crate::puzzle::{Note, NoteKind, Rules};

pub fn claim(candidate: &Candidate) -> Option<Claim> {
    let (fields, has) = (candidate.fields, |mark| candidate.mentions(mark));
    if fields.goal.is_some() || !has('*') || !has('.') || !(candidate.is_named() || has('#')) {
        return None;
    }
    let rows = &candidate.unframed()?.rows;
    // Rows are padded here, so a title that was left among them would become pieces.
    let (title, rows) = match rows.split_first()? {
        (first, rest) if is_title(first) && !rest.is_empty() => (Some(first.trim()), rest),
        _ => (None, &rows[..]),
    };
    let board = sketch(rows);
    let on_dots =
        |cells: &Vec<_>| cells.iter().all(|&(row, column)| board.get(row, column) == Some('.'));
    let places: Vec<_> = board.placements('*').filter(on_dots).take(2).collect();
    // In a native grid the dots are the empty cells, and spaces can only lie between cells.
    let is_spaced = board.marks.iter().all(|row| row.windows(2).all(|pair| pair.contains(&BLANK)));
    let has_inner_space = rows.iter().any(|row| row.trim().contains(BLANK));
    let dots_match = places.len() == 1 && places[0].len() == board.count('.');
    let has_spaces = has_inner_space || dots_match && board.has(BLANK);
    // A single dot has the shape of any square.
    let dots_are_the_goal =
        || places[0].len() > 1 && candidate.as_letters().is_ok_and(|it| !it.family.has_goal());
    if !candidate.is_named() && (is_spaced || !(has_spaces || dots_match && dots_are_the_goal())) {
        return None;
    }
    let [goal] = &places[..] else {
        let cause = "the dots must show the one place where the piece `*` ends, in its shape; \
                         if they are empty cells, write the spaces as `.` too";
        return Some(Claim::Firm(Err(
            board.fault(board.find(|mark| mark == '.').first().copied().unwrap_or_default(), cause)
        )));
    };
    let mut drawings =
        Drawings::with_goal(board.map(|mark| if mark == BLANK { '.' } else { mark }), '*', goal);
    if !candidate.is_named() && !has_spaces {
        let text = "the dots have the shape of the piece `*`, so they were taken for its goal";
        drawings.notes.push(Note::new(NoteKind::GoalAssumed, text));
    }
    drawings.name = title.map(String::from);
    candidate.account_for_sizes(&mut drawings);
    // In the game, all the cells that bear a mark move as one, even if they do not touch.
    let as_split = |_| fields.check_under(Rules { split: true, ..fields.rules }, drawings.clone());
    Some(Claim::Firm(fields.check(drawings.clone()).or_else(as_split)))
}

fn is_title(line: &str) -> bool {
    let has_floor = line.trim().starts_with(['.', '#', '-']) || line.contains('*');
    !has_floor && (is_prose(line) || words(line).any(is_capitalised))
}

/// Every character is a cell. The indentation is dropped, and trimmed spaces are put back.
fn sketch(rows: &[&str]) -> Sketch {
    let indent = rows.iter().map(|row| row.len() - row.trim_start_matches(BLANK).len()).min();
    let rows = rows.iter().map(|row| row[indent.unwrap_or(0)..].trim_end());
    let width = rows.clone().map(|row| row.chars().count()).max().unwrap_or(0);
    let mut sketch = Sketch::default();
    for row in rows {
        let padding = std::iter::repeat((BLANK, Spot::after(row)));
        sketch.push(characters(row).chain(padding).take(width), Spot::after(row));
    }
    sketch
}
