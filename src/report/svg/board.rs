//! What a board looks like.

use std::collections::BTreeMap;
use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::outline::{Point, outline};
use super::xml;
use crate::puzzle::{Floor, Puzzle};

/// The side of a cell, in the units of every drawing.
pub const CELL: i32 = 40;
/// The width of the tray around the cells.
const RIM: i32 = 4;

const GOAL_PIECE: &str = "#dd5a48";
/// Where the goal names most pieces, they are coloured by the row in which they belong.
const GOAL_ROWS: [&str; 5] = ["#e59585", "#e5b95c", "#7fb58d", "#77a6cb", "#ac9ad0"];

/// The attributes of all but the pieces.
struct Look {
    patterns: &'static str,
    tray: &'static str,
    wall: &'static str,
    gate: &'static str,
    goal: &'static str,
    goal_line: &'static str,
}

const COLOUR: Look = Look {
    patterns: "",
    tray: r##"fill="#e9e1cf""##,
    wall: r##"fill="#6b655a" opacity="1""##,
    gate: r##"fill="#6b655a" opacity="0.3""##,
    goal: r##"fill="#dd5a48" opacity=".22""##,
    goal_line: "#b3261a",
};

const BLACK_AND_WHITE: Look = Look {
    patterns: r##"<defs><pattern id="hatch" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M0 0h2v5H0z" fill="#000"/></pattern><pattern id="dots" width="8" height="8" patternUnits="userSpaceOnUse"><circle cx="4" cy="4" r="1" fill="#000"/></pattern></defs>"##,
    tray: r##"fill="#fff" stroke="#000" stroke-width="2""##,
    wall: r##"fill="url(#hatch)" stroke="#000""##,
    gate: r#"fill="url(#dots)""#,
    goal: r#"fill="none""#,
    goal_line: "#000",
};

/// The cells of each mark, in reading order.
fn cells_by_mark(rows: &[String]) -> BTreeMap<char, Vec<Point>> {
    let mut marks = BTreeMap::<_, Vec<_>>::new();
    for (y, row) in (0..).zip(rows) {
        (0..).zip(row.chars()).for_each(|(x, mark)| marks.entry(mark).or_default().push((x, y)));
    }
    marks
}

/// The same without the floor.
fn cells_by_piece(rows: &[String]) -> BTreeMap<char, Vec<Point>> {
    let mut marks = cells_by_mark(rows);
    marks.retain(|&mark, _| Floor::from_mark(mark).is_none());
    marks
}

/// How to draw the boards of one puzzle, or of one census.
#[derive(Clone, Default)]
pub struct BoardStyle {
    /// A board on which no gate is hidden.
    floor: Option<Vec<String>>,
    /// The cells that each piece of the goal covers.
    goal: BTreeMap<char, Vec<Point>>,
    goal_pieces: Vec<char>,
    /// Whether the goal places most pieces, so that marking it on the board would show nothing.
    is_arrangement: bool,
    labels: BTreeMap<char, String>,
    /// Whether pieces that the goal does not name have their labels too.
    is_lettered: bool,
    is_black_and_white: bool,
}

/// One piece, drawn with its corner at the origin.
pub struct Sprite {
    pub mark: char,
    /// Where its corner stands, in the units of the drawing.
    pub at: Point,
    pub markup: String,
}

/// A board, in parts that can be moved. It displays as an `svg` element for a page.
pub struct Scene {
    pub width: i32,
    pub height: i32,
    /// What lies under the pieces. The goal's outline shows in the gaps between them, and so never
    /// crosses a letter.
    tray: String,
    goal_outline: String,
    pub pieces: Vec<Sprite>,
}

impl BoardStyle {
    pub fn of(puzzle: &Puzzle) -> Self {
        let goal = cells_by_piece(&puzzle.goal().unwrap_or_default());
        Self {
            floor: Some(puzzle.family.draw(&[], &[])),
            is_arrangement: goal.len() > 1 && 2 * goal.len() > puzzle.marks.len(),
            goal,
            goal_pieces: puzzle.goal_pieces(),
            labels: puzzle.marks.iter().map(|&mark| (mark, puzzle.label(mark).into())).collect(),
            ..Self::default()
        }
    }

    /// For rows that need not make a puzzle. The goal names each piece whose mark it has.
    pub fn sketch(rows: &[String], goal: &[String]) -> Self {
        let goal = cells_by_piece(goal);
        Self {
            is_arrangement: goal.len() > 1 && 2 * goal.len() > cells_by_piece(rows).len(),
            goal_pieces: goal.keys().copied().collect(),
            goal,
            ..Self::default()
        }
    }

    /// For boards whose goal is not known.
    pub fn plain(goal_pieces: &[char]) -> Self {
        Self { goal_pieces: goal_pieces.into(), ..Self::default() }
    }

    /// Labels every piece, for boards whose moves are named.
    pub fn lettered(self) -> Self {
        Self { is_lettered: true, ..self }
    }

    /// Uses no colour and no grey: the goal piece is black, walls are hatched and gates are dotted.
    pub fn black_and_white(self) -> Self {
        Self { is_black_and_white: true, ..self }
    }

    /// Whether every board shows where the goal is.
    pub fn marks_goal(&self) -> bool {
        !self.goal.is_empty() && !self.is_arrangement
    }

    pub fn scene(&self, rows: &[String]) -> Scene {
        let columns = rows.first().map_or(0, |row| row.chars().count());
        let (width, height) = (columns as i32 * CELL + 2 * RIM, rows.len() as i32 * CELL + 2 * RIM);
        let look = if self.is_black_and_white { &BLACK_AND_WHITE } else { &COLOUR };
        let mut tray = format!(
            r#"{}<rect class="tray" x="-{RIM}" y="-{RIM}" width="{width}" height="{height}" rx="8" {}/>"#,
            look.patterns, look.tray
        );
        let floor = cells_by_mark(self.floor.as_deref().unwrap_or(rows));
        for (kind, class, paint) in
            [(Floor::Wall, "wall", look.wall), (Floor::Gate, "gate", look.gate)]
        {
            let Some(cells) = floor.get(&kind.mark()) else { continue };
            tray +=
                &format!(r#"<path class="{class}" d="{}" {paint}/>"#, outline(cells, CELL, 0, 4));
        }
        let mut goal_outline = String::new();
        if self.marks_goal() {
            let path: String = self.goal.values().map(|cells| outline(cells, CELL, 0, 7)).collect();
            tray += &format!(r#"<path class="goal" d="{path}" {}/>"#, look.goal);
            goal_outline = format!(
                r#"<path class="goal-outline" d="{path}" fill="none" stroke="{}" stroke-width="2" stroke-dasharray="6 4"/>"#,
                look.goal_line
            );
        }
        let pieces =
            cells_by_piece(rows).into_iter().map(|(mark, cells)| self.sprite(mark, &cells));
        Scene { width, height, tray, goal_outline, pieces: pieces.collect() }
    }

    /// The goal by itself. The marks of a target name no piece, so they are left out.
    pub fn goal_scene(puzzle: &Puzzle) -> Option<Scene> {
        let style = Self { is_lettered: !puzzle.goal_pieces().is_empty(), ..Self::of(puzzle) };
        Some(Scene { goal_outline: String::new(), ..style.scene(&puzzle.goal()?) })
    }

    fn sprite(&self, mark: char, cells: &[Point]) -> Sprite {
        let (left, top) = (cells.iter().map(|cell| cell.0).min().unwrap_or(0), cells[0].1);
        let cells: Vec<_> = cells.iter().map(|(x, y)| (x - left, y - top)).collect();
        let size = cells.iter().fold((0, 0), |(w, h), (x, y)| (w.max(x + 1), h.max(y + 1)));
        let is_rectangle = cells.len() as i32 == size.0 * size.1;
        let is_named = self.goal_pieces.contains(&mark);
        // Alike pieces get alike colours.
        let (class, colour) = match (self.goal.get(&mark), size) {
            (Some(home), _) if is_named && self.is_arrangement => {
                ("tile", GOAL_ROWS[home[0].1 as usize % GOAL_ROWS.len()])
            }
            _ if is_named => ("goal-piece", GOAL_PIECE),
            _ if !is_rectangle => ("odd", "#ac9ad0"),
            (_, (1, 1)) => ("small", "#e5b95c"),
            (_, (1, _)) => ("tall", "#77a6cb"),
            (_, (_, 1)) => ("wide", "#7fb58d"),
            _ => ("block", "#d999a6"),
        };
        let (colour, edge, ink) = match self.is_black_and_white {
            true if class == "goal-piece" => ("#000", "", "#fff"),
            true => ("#fff", r##" stroke="#000" stroke-width="1.5""##, "#000"),
            false => (colour, "", "#1d1b17"),
        };
        let path = outline(&cells, CELL, 2 + i32::from(self.is_black_and_white), 5);
        let mut markup =
            format!(r#"<g class="piece {class}"><path d="{path}" fill="{colour}"{edge}/>"#);
        // Several named pieces can be told apart only by their labels.
        let needs_label = is_named && self.goal_pieces.len() > 1;
        if needs_label || self.is_lettered {
            let (middle, room) = match is_rectangle {
                true => ((size.0 * CELL / 2, size.1 * CELL / 2), size.0 * CELL),
                false => (central_cell(&cells), CELL),
            };
            let text = self.labels.get(&mark).cloned().unwrap_or_else(|| mark.into());
            markup +=
                &label(&text, middle, room, if needs_label { "label" } else { "letter" }, ink);
        }
        Sprite { mark, at: (left * CELL, top * CELL), markup: markup + "</g>" }
    }
}

/// The middle of the cell that is nearest to all the others.
fn central_cell(cells: &[Point]) -> Point {
    let spread = |&&(x, y): &&Point| -> i32 {
        cells.iter().map(|(other_x, other_y)| (x - other_x).pow(2) + (y - other_y).pow(2)).sum()
    };
    let (x, y) = cells.iter().min_by_key(spread).expect("a piece has cells");
    (x * CELL + CELL / 2, y * CELL + CELL / 2)
}

/// Text that is centred on a point, and no wider than `room`.
fn label(text: &str, (x, y): Point, room: i32, class: &str, ink: &str) -> String {
    // A bold letter is about two thirds as wide as its size.
    let size = ((room - 8) * 3 / (2 * text.width().max(1) as i32)).clamp(1, 18);
    format!(
        r##"<text class="{class}" x="{x}" y="{}" font-size="{size}" font-weight="600" text-anchor="middle" fill="{ink}" stroke="none">{}</text>"##,
        y + size * 7 / 20,
        xml(text)
    )
}

impl Sprite {
    /// The piece in its place, with any `extras` that act on it.
    pub fn placed(&self, extras: &str) -> String {
        let Self { at: (x, y), markup, .. } = self;
        format!(r#"<g transform="translate({x} {y})">{markup}{extras}</g>"#)
    }
}

impl Scene {
    /// The board around the markup of some pieces, with its top left corner at the origin.
    pub fn around(&self, pieces: &str) -> String {
        let Self { tray, goal_outline, .. } = self;
        format!(
            r#"<g transform="translate({RIM} {RIM})">{tray}{goal_outline}<g class="pieces">{pieces}</g></g>"#
        )
    }

    /// The markup of every piece in its place.
    pub fn placed(&self) -> String {
        self.pieces.iter().map(|piece| piece.placed("")).collect()
    }

    /// An element for a page, around the markup of some pieces.
    pub fn element(&self, pieces: &str) -> String {
        let (Self { width, height, .. }, board) = (self, self.around(pieces));
        format!(
            r#"<svg class="board" viewBox="0 0 {width} {height}" role="img" aria-label="A board">{board}</svg>"#
        )
    }
}

impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.element(&self.placed()))
    }
}

impl askama::filters::HtmlSafe for Scene {}
