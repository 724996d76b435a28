//! The census of a whole game, for a person.

use std::io::{self, Write};

use klotski::census::{GameCensus, Hardest};
use klotski::text::counted;

use super::gallery::Painter;
use super::screen::Screen;

pub fn write(out: &mut Screen, census: &GameCensus) -> io::Result<()> {
    let pieces = |puzzle: &Hardest| counted(puzzle.count as u64, "pieces");
    let length = |puzzle: &Hardest| counted(puzzle.distance, census.metric().name());
    let so_far = if census.limit().is_some() { " so far" } else { "" };
    out.title(&census.heading())?;
    writeln!(out)?;
    out.flow("  ", 2, census.objective().split(' '))?;
    writeln!(out)?;
    let label = format!("hardest{so_far}");
    let Some(hardest) = census.hardest() else {
        return out.fact(&label, "no puzzle has a solution");
    };
    out.fact(&label, format_args!("{}, with {}", length(hardest), pieces(hardest)))?;
    out.heading(&format!("The hardest{so_far} for each number of pieces"))?;
    let panel =
        |puzzle: &Hardest| vec![(puzzle.board.clone(), vec![pieces(puzzle), length(puzzle)])];
    Painter::of_marks(census.goal_pieces().into()).gallery(out, census.by_count.iter().map(panel))
}
