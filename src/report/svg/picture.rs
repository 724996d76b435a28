//! The pictures of a puzzle and of its solution.

use std::io::{self, Write};
use std::iter::once;
use std::num::NonZeroUsize;

use unicode_width::UnicodeWidthStr;

use super::animation::Timeline;
use super::board::{BoardStyle, Scene, Sprite};
use super::sheet::Sheet;
use crate::common::text::{counted, grouped};
use crate::puzzle::{Move, Player, Puzzle};
use crate::solve::{Solution, Status};

/// A strip takes as many columns as fit in about this width.
const STRIP_WIDTH: i32 = 1600;

/// Draws a puzzle's start and its goal, as a stand-alone SVG.
///
/// ```
/// let mut picture = Vec::new();
/// klotski::report::puzzle_svg(&mut picture, &klotski::Puzzle::bundled("classic").unwrap())?;
/// assert!(picture.starts_with(b"<svg "));
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// If the writer fails.
pub fn puzzle_svg(out: &mut dyn Write, puzzle: &Puzzle) -> io::Result<()> {
    let par = puzzle.par().map(|par| match puzzle.par_metric() {
        Some(metric) => format!("Par: {}", counted(par, metric.name())),
        None => format!("Par: {}", grouped(par)),
    });
    start_and_goal(out, puzzle, par)
}

/// How [`board_svg`] draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BareLook {
    /// Whether to use no colour and no grey.
    pub black_and_white: bool,
    /// Whether to leave out the letters, but for those that tell goal pieces apart.
    pub no_letters: bool,
}

/// Draws only a puzzle's start, as a stand-alone SVG that has no title, par or caption anywhere in it.
/// Each piece is a group whose `data-mark` is its mark. A cell is 40 units wide.
///
/// # Errors
///
/// If the writer fails.
pub fn board_svg(out: &mut dyn Write, puzzle: &Puzzle, look: BareLook) -> io::Result<()> {
    bare(out, BoardStyle::of(puzzle), &puzzle.board(), look)
}

/// As [`board_svg`], for an editor whose rows and goal need not make a puzzle yet.
///
/// # Errors
///
/// If the writer fails.
pub fn sketch_svg(
    out: &mut dyn Write,
    rows: &[String],
    goal: &[String],
    look: BareLook,
) -> io::Result<()> {
    bare(out, BoardStyle::sketch(rows, goal), rows, look)
}

fn bare(out: &mut dyn Write, style: BoardStyle, rows: &[String], look: BareLook) -> io::Result<()> {
    let style = if look.no_letters { style } else { style.lettered() };
    let scene = if look.black_and_white { style.black_and_white() } else { style }.scene(rows);
    let marked = |piece: &Sprite| {
        format!(r#"<g data-mark="&#{};">{}</g>"#, u32::from(piece.mark), piece.placed(""))
    };
    // The tray's edge needs a little room.
    let (width, height) = (scene.width + 2, scene.height + 2);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="-1 -1 {width} {height}" font-family="system-ui, Helvetica, Arial, sans-serif" role="img">{}</svg>"#,
        scene.around(&String::from_iter(scene.pieces.iter().map(marked)))
    )
}

/// Draws a solution as a stand-alone SVG that plays it over and over. That is the optimal solution,
/// or else the best that is known. If there is none, the picture has the start, the goal and the
/// reason.
///
/// # Errors
///
/// If the writer fails.
pub fn animation_svg(out: &mut dyn Write, solution: &Solution) -> io::Result<()> {
    let (puzzle, moves) = (solution.puzzle(), moves(solution));
    if moves.is_empty() {
        return start_and_goal(out, puzzle, Some(verdict(solution)));
    }
    let (style, captions) = (BoardStyle::of(puzzle).lettered(), captions(puzzle, moves));
    let (start, timeline) = (style.scene(&puzzle.board()), Timeline::new(moves));
    let goal = BoardStyle::goal_scene(puzzle).filter(|_| !style.marks_goal());
    let sheet = Sheet { boards: 1 + goal.iter().len(), ..sheet(solution, &start, &captions) };
    let timed = |(number, text): (usize, &String)| timeline.during(number, &sheet.caption(text));
    let playing =
        (start.around(&timeline.pieces(&start)), captions.iter().enumerate().map(timed).collect());
    sheet.write(out, once(playing).chain(goal.map(|goal| panel(&sheet, &goal, "goal"))))
}

/// As [`animation_svg`], but sets the board after each move side by side, in so many `columns` or
/// else in as many as suit a page.
///
/// # Errors
///
/// If the writer fails.
pub fn strip_svg(
    out: &mut dyn Write,
    solution: &Solution,
    columns: Option<NonZeroUsize>,
) -> io::Result<()> {
    let (puzzle, moves) = (solution.puzzle(), moves(solution));
    if moves.is_empty() {
        return start_and_goal(out, puzzle, Some(verdict(solution)));
    }
    let (style, captions) = (BoardStyle::of(puzzle).lettered(), captions(puzzle, moves));
    let (start, mut player) = (style.scene(&puzzle.board()), Player::start(puzzle));
    let fitting = (STRIP_WIDTH / start.width).max(1) as usize;
    let even = captions.len().div_ceil(captions.len().div_ceil(fitting));
    let columns = columns.map_or(even, NonZeroUsize::get);
    let sheet = Sheet { columns, ..sheet(solution, &start, &captions) };
    let after = moves.iter().zip(&captions[1..]).map(|(turn, caption)| {
        player.play(turn).expect("the solution is legal");
        let scene = style.scene(&player.rows());
        let piece = |piece: &Sprite| match piece.mark == turn.piece {
            true => moved(piece),
            false => format!(r#"<g opacity=".6">{}</g>"#, piece.placed("")),
        };
        (scene.around(&String::from_iter(scene.pieces.iter().map(piece))), sheet.caption(caption))
    });
    sheet.write(out, once(panel(&sheet, &start, &captions[0])).chain(after))
}

fn moved(piece: &Sprite) -> String {
    let piece = piece.placed("");
    format!(r##"<g class="moved" stroke="#23201b" stroke-width="2.5">{piece}</g>"##)
}

fn start_and_goal(
    out: &mut dyn Write,
    puzzle: &Puzzle,
    subtitle: Option<String>,
) -> io::Result<()> {
    let start = BoardStyle::of(puzzle).lettered().scene(&puzzle.board());
    let goal = BoardStyle::goal_scene(puzzle);
    let (title, boards) = (puzzle.name(), 1 + goal.iter().len());
    let sheet = Sheet { title, subtitle, model: &start, boards, columns: 2, longest_caption: 5 };
    let goal = goal.map(|goal| panel(&sheet, &goal, "goal"));
    sheet.write(out, once(panel(&sheet, &start, "start")).chain(goal))
}

fn panel(sheet: &Sheet, scene: &Scene, caption: &str) -> (String, String) {
    (scene.around(&scene.placed()), sheet.caption(caption))
}

/// A sheet with a board for each caption.
fn sheet<'a>(solution: &'a Solution, model: &'a Scene, captions: &[String]) -> Sheet<'a> {
    Sheet {
        title: solution.puzzle().name(),
        subtitle: Some(verdict(solution)),
        model,
        boards: captions.len(),
        columns: 2,
        longest_caption: captions.iter().map(|text| text.width()).max().unwrap_or(0),
    }
}

fn moves(solution: &Solution) -> &[Move] {
    solution.moves().or(solution.best()).unwrap_or_default()
}

/// For the start, and then for each move.
fn captions(puzzle: &Puzzle, moves: &[Move]) -> Vec<String> {
    let caption = |(number, turn): (usize, &Move)| {
        format!("{number}. {} {}", puzzle.label(turn.piece), turn.arrows())
    };
    once("start".into()).chain((1..).zip(moves).map(caption)).collect()
}

fn verdict(solution: &Solution) -> String {
    match (solution.status(), solution.best()) {
        (Status::Solved, _) => format!("Optimal: {}", solution.summary()),
        (Status::Unsolvable, _) => "There is no solution".into(),
        (_, Some(best)) => {
            let length = counted(best.len() as u64, solution.metric().name());
            format!("{length}, not proved optimal")
        }
        _ => "No solution is known".into(),
    }
}
