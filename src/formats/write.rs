//! Puzzles as native text and JSON. Each reads back as the same puzzle, with no option.
//!
//! Rows cannot show a gate that a piece stands on, so such a puzzle is always written as its list
//! of pieces.

use serde::Serialize;

use super::fields::VERSION;
use super::fields::native::LineKind;
use crate::common::text;
use crate::puzzle::{Aim, Cell, Floor, Goal, Kind, Metric, Puzzle};

/// Native text, ending in a line end. Several can be joined with blank lines between. If a piece
/// stands on a gate, it is the line that [`to_pieces`] gives.
pub fn to_text(puzzle: &Puzzle) -> String {
    if !puzzle.covered_gates().is_empty() {
        return to_pieces(puzzle) + "\n";
    }
    let is_ordinary =
        |row: &String| row.chars().all(|c| c.is_ascii_alphanumeric() || ".#-*".contains(c));
    let plain = lines(puzzle, |text| text.into());
    // With no field, a grid could be taken for the goal of the one before it.
    let has_field = puzzle.name.is_some()
        || puzzle.par.is_some()
        || puzzle.par_metric.is_some()
        || !puzzle.rules.names().is_empty()
        || puzzle.goal != Goal::Implied;
    let is_safe = puzzle.board().iter().all(is_ordinary)
        && !puzzle.name().is_some_and(|name| name.contains(text::is_active));
    if has_field && is_safe && plain.parse().is_ok_and(|read: Puzzle| read == *puzzle) {
        return plain;
    }
    let exact = lines(puzzle, |text| {
        let is_bare = LineKind::of(text) == LineKind::Text
            && text.trim() == text
            && !text.starts_with(['"', '{'])
            && !text.contains('[')
            && !text.contains(needs_escape);
        if is_bare { text.into() } else { json(&text) }
    });
    format!("version: {VERSION}\n{exact}")
}

fn lines(puzzle: &Puzzle, quote: impl Fn(&str) -> String) -> String {
    let rules = puzzle.rules.names();
    let mut lines = Vec::new();
    lines.extend(puzzle.name().map(|name| format!("name: {}", quote(name))));
    lines.extend(puzzle.par.map(|par| format!("par: {par}")));
    lines.extend(puzzle.par_metric.map(|metric| format!("par_metric: {metric}")));
    lines.extend((!rules.is_empty()).then(|| format!("rules: {}", rules.join(", "))));
    lines.extend(puzzle.board().iter().map(|row| quote(row)));
    if let Goal::Drawn(aim, rows) = &puzzle.goal {
        lines.push(format!("{}:", aim.name()));
        lines.extend(rows.iter().map(|row| quote(row)));
    }
    lines.join("\n") + "\n"
}

/// One JSON object on one line, with no line end. If a piece stands on a gate, it is the one that
/// [`to_pieces`] gives.
pub fn to_json(puzzle: &Puzzle) -> String {
    #[derive(Serialize)]
    struct Written<'a> {
        version: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<&'a str>,
        board: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        goal: Option<&'a [String]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<&'a [String]>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        rules: Vec<&'static str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        par: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        par_metric: Option<Metric>,
    }

    if !puzzle.covered_gates().is_empty() {
        return to_pieces(puzzle);
    }
    let drawn = |wanted| match &puzzle.goal {
        Goal::Drawn(aim, rows) if *aim == wanted => Some(&rows[..]),
        _ => None,
    };
    json(&Written {
        version: VERSION,
        name: puzzle.name(),
        board: puzzle.board(),
        goal: drawn(Aim::Goal),
        target: drawn(Aim::Target),
        rules: puzzle.rules.names(),
        par: puzzle.par,
        par_metric: puzzle.par_metric,
    })
}

/// One JSON object on one line, for a game engine: the size, the walls, the par, and each piece
/// with its cells and its goal. A cell is `[row, column]`, from 0 at the top left.
pub fn to_pieces(puzzle: &Puzzle) -> String {
    type Places = Vec<(u16, u16)>;

    #[derive(Serialize)]
    struct Piece<'a> {
        mark: char,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<&'a str>,
        cells: Places,
        goal: Option<Places>,
    }

    #[derive(Serialize)]
    struct ListedPuzzle<'a> {
        version: u32,
        name: Option<&'a str>,
        width: u16,
        height: u16,
        par: Option<u32>,
        par_metric: Option<Metric>,
        rules: Vec<&'static str>,
        walls: Places,
        gates: Places,
        goal_by_shape: bool,
        goal_is_default: bool,
        pieces: Vec<Piece<'a>>,
    }

    let (family, size) = (&puzzle.family, puzzle.family.size);
    let floor = |wanted: Floor| {
        let cells = size.cells().filter(|cell| family.floor[cell.index()] == wanted);
        cells.map(|cell| size.row_and_column(cell)).collect()
    };
    let cells = |kind: &Kind, corner: Cell| {
        kind.shape.cells(corner).map(|cell| size.row_and_column(cell)).collect()
    };
    let placed = family.by_kind(&puzzle.start.0).flat_map(|(kind, corners)| {
        corners.iter().enumerate().map(move |(nth, &corner)| (kind, corner, kind.wanted.get(nth)))
    });
    let piece = |((kind, corner, wanted), &mark): ((_, _, Option<&Cell>), &char)| Piece {
        mark,
        label: puzzle.legend().iter().find(|(own, _)| *own == mark).map(|(_, text)| text.as_str()),
        cells: cells(kind, corner),
        goal: wanted.map(|&corner| cells(kind, corner)),
    };
    let mut pieces: Vec<_> = placed.zip(&puzzle.marks).map(piece).collect();
    pieces.sort_unstable_by_key(|piece| piece.mark);
    json(&ListedPuzzle {
        version: VERSION,
        name: puzzle.name(),
        width: size.width,
        height: size.height,
        par: puzzle.par,
        par_metric: puzzle.par_metric,
        rules: puzzle.rules.names(),
        walls: floor(Floor::Wall),
        gates: floor(Floor::Gate),
        goal_by_shape: matches!(puzzle.goal, Goal::Drawn(Aim::Target, _)),
        goal_is_default: puzzle.goal == Goal::Implied && family.has_goal(),
        pieces,
    })
}

/// Whether a terminal would act on `c`, or the reader drop it as a byte-order mark.
fn needs_escape(c: char) -> bool {
    text::is_active(c) || c == '\u{feff}'
}

fn json(value: &impl Serialize) -> String {
    let text = serde_json::to_string(value).expect("strings and numbers always serialize");
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if needs_escape(c) {
            escaped += &format!("\\u{:04x}", u32::from(c))
        } else {
            escaped.push(c)
        }
    }
    escaped
}
