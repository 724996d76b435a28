//! A census, for a person.

use std::fmt::Display;
use std::io::{self, Write};

use klotski::Puzzle;
use klotski::census::{Census, LayoutCounts, PieceCounts, SetCount, SetResult};
use klotski::text::{counted, grouped, printable};

use super::chart::histogram;
use super::gallery::Painter;
use super::screen::Screen;

/// The first four tell the sets apart, and the rest are [`figures`] about them.
const COLUMNS: [&str; 9] =
    ["tall", "wide", "small", "empty", "layouts", "components", "largest", "solvable", "hardest"];
const KEY_COLUMNS: usize = 4;

fn figures(set: &SetResult) -> [String; 9] {
    let (PieceCounts { tall, wide, small, empty, .. }, totals) = (set.pieces, &set.totals);
    [
        grouped(tall),
        grouped(wide),
        grouped(small),
        grouped(empty),
        grouped(totals.layouts),
        grouped(totals.components),
        grouped(totals.largest_component),
        grouped(totals.solvable),
        totals.distances.highest().map_or("-".into(), grouped),
    ]
}

/// The `model` has the goal, and the labels of the pieces.
pub fn write(out: &mut Screen, census: &Census, model: Option<&Puzzle>) -> io::Result<()> {
    let (totals, metric) = (&census.totals, census.metric());
    let length = |distance: u32| counted(distance, metric.name());
    let painter =
        model.map_or_else(|| Painter::of_marks(census.goal_pieces().into()), Painter::new);
    out.title(&printable(&census.heading()))?;
    writeln!(out)?;
    if let Some(model) = model.filter(|model| model.goal().is_some()) {
        painter.with_goal(out, None, model)?;
        writeln!(out)?;
    }
    painter.legend(out)?;
    out.fact("piece sets", grouped(census.sets.len()))?;
    out.fact("layouts", grouped(totals.layouts))?;
    out.fact("components", grouped(totals.components))?;
    out.fact("largest component", grouped(totals.largest_component))?;
    out.fact("solvable", grouped(totals.solvable))?;

    if let Some(distance) = totals.distances.highest() {
        let count = counted(totals.distances.count(distance), "layouts");
        out.fact("hardest", format_args!("{} ({count})", length(distance as u32)))?;
        writeln!(out)?;
        painter.gallery(
            out,
            totals.hardest.iter().map(|hardest| vec![(hardest.board.clone(), Vec::new())]),
        )?;
        out.heading(&format!("Layouts by {metric} from the goal"))?;
        histogram(out, &totals.distances)?;
    }
    if census.sets.len() > 1 {
        out.heading("Piece sets")?;
        table(out, census.sets.iter().map(figures))?;
    }
    for set in &census.sets {
        let Some(components) = &set.component_list else { continue };
        out.heading(&format!("Components of {}", set.pieces))?;
        writeln!(out, "  {:>13}  {:<11} its hardest layout, or any", "layouts", "hardest")?;
        for component in components {
            let hardest = component.distance.map_or("unsolvable".into(), length);
            writeln!(
                out,
                "  {:>13}  {hardest:<11} {}",
                grouped(component.size),
                component.board.join("/")
            )?;
        }
    }
    Ok(())
}

pub fn write_counts(out: &mut Screen, counts: &LayoutCounts) -> io::Result<()> {
    out.title(&printable(&counts.heading()))?;
    writeln!(out)?;
    out.fact("piece sets", grouped(counts.sets.len()))?;
    out.fact("layouts", grouped(&counts.layouts))?;
    if counts.sets.len() > 1 {
        let figures = |SetCount { pieces, layouts, .. }: &SetCount| {
            [&pieces.tall as &dyn Display, &pieces.wide, &pieces.small, &pieces.empty, layouts]
                .map(grouped)
        };
        out.heading("Piece sets")?;
        table(out, counts.sets.iter().map(figures))?;
    }
    Ok(())
}

/// Columns that do not fit go into another table, under the same keys.
fn table<const N: usize>(
    out: &mut Screen,
    sets: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let header = std::array::from_fn(|column| COLUMNS[column].into());
    let lines: Vec<_> = std::iter::once(header).chain(sets).collect();
    let width = |column: usize| 2 + lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    let mut first = KEY_COLUMNS;
    while first < N {
        let shown = |end| (0..KEY_COLUMNS).chain(first..end);
        let fits =
            |&end: &usize| shown(end).map(|column| widths[column]).sum::<usize>() <= out.width;
        let end = (first + 1..=N).rfind(fits).unwrap_or(first + 1);
        if first > KEY_COLUMNS {
            writeln!(out)?;
        }
        for line in &lines {
            shown(end)
                .try_for_each(|column| write!(out, "{:>1$}", line[column], widths[column]))?;
            writeln!(out)?;
        }
        first = end;
    }
    Ok(())
}
