//! The report on a whole game.

use std::io::{self, Write};

use askama::Template;

use super::page::Header;
use super::plot::{Axis, Plot};
use crate::common::text::{counted, grouped};
use crate::games::GameCensus;
use crate::report::svg::{BoardStyle, Scene};

#[derive(Template)]
#[template(path = "game.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    header: Header,
    census: &'a GameCensus,
    plot: Plot,
    /// Each one's board, its distance, its number of pieces, and its rows as text.
    puzzles: Vec<(Scene, String, String, String)>,
}

/// Writes the page on the census of a whole game.
///
/// # Errors
///
/// If the writer fails.
pub fn game_page(out: &mut dyn Write, census: &GameCensus) -> io::Result<()> {
    let (metric, hardest) = (census.metric().name(), census.hardest());
    let mut figures = vec![(grouped(census.by_count.len()), "piece counts")];
    if let Some(hardest) = hardest {
        figures.push((counted(hardest.distance, metric), "for the hardest"));
        figures.push((counted(hardest.count as u64, "pieces"), "in the hardest"));
    }
    let across = Axis::slots("pieces", census.by_count.last().map_or(1, |last| last.count + 1));
    let up = Axis::amounts(metric, hardest.map_or(0, |hardest| hardest.distance.into()));
    let mut plot = Plot::new("The greatest distance for each number of pieces", across, up);
    let mut puzzles = Vec::new();
    for puzzle in &census.by_count {
        let (pieces, length) =
            (counted(puzzle.count as u64, "pieces"), counted(puzzle.distance, metric));
        plot.bar(
            (puzzle.count, puzzle.count + 1),
            puzzle.distance.into(),
            format!("{pieces}: {length}"),
        );
        let style = census.puzzle(puzzle).as_ref().map(BoardStyle::of).unwrap_or_default();
        puzzles.push((style.scene(&puzzle.board), length, pieces, puzzle.board.join("/")));
    }
    let aim = match census.has_cars() {
        true => "The red car must reach the right edge, and cars keep to their axis.",
        false => "The red piece must go from the top left corner to the bottom right.",
    };
    let subtitle = format!("{aim} Distances are in {metric}: {}.", census.metric().description());
    Page { header: Header { title: census.heading(), subtitle, figures }, census, plot, puzzles }
        .write_into(out)
}
