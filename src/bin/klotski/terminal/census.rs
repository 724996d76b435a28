//! A census, for a person.

use std::io::{self, Write};

use klotski::census::{Census, PieceCounts, SetResult};
use klotski::text::{counted, grouped, printable};

use super::chart::histogram;
use super::gallery::Painter;
use super::style::{BOLD, fact, heading};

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

pub fn write(out: &mut dyn Write, census: &Census, width: usize) -> io::Result<()> {
    let (totals, metric) = (&census.totals, census.metric());
    let length = |distance: u32| counted(distance, metric.name());
    writeln!(out, "{BOLD}{}{BOLD:#}\n", printable(&census.heading()))?;
    fact(out, "piece sets", grouped(census.sets.len()))?;
    fact(out, "layouts", grouped(totals.layouts))?;
    fact(out, "components", grouped(totals.components))?;
    fact(out, "largest component", grouped(totals.largest_component))?;
    fact(out, "solvable", grouped(totals.solvable))?;

    let painter = Painter { goal_pieces: census.goal_pieces().into(), width };
    if let Some(distance) = totals.distances.highest() {
        let count = counted(totals.distances.count(distance), "layouts");
        fact(out, "hardest", format_args!("{} ({count})", length(distance as u32)))?;
        painter.gallery(
            out,
            totals.hardest.iter().map(|hardest| vec![(hardest.board.clone(), Vec::new())]),
        )?;
        heading(out, &format!("Layouts by {metric} from the goal"))?;
        histogram(out, &totals.distances)?;
    }
    if census.sets.len() > 1 {
        heading(out, "Piece sets")?;
        let widths = [6, 5, 6, 6, 15, 12, 15, 15, 8];
        let mut line = |cells: [String; 9]| {
            let cells = cells.iter().zip(widths).map(|(cell, width)| format!("{cell:>width$}"));
            writeln!(out, "{}", cells.collect::<String>())
        };
        line(
            [
                "tall",
                "wide",
                "small",
                "empty",
                "layouts",
                "components",
                "largest",
                "solvable",
                "hardest",
            ]
            .map(String::from),
        )?;
        census.sets.iter().try_for_each(|set| line(figures(set)))?;
    }
    for set in &census.sets {
        let Some(components) = &set.component_list else { continue };
        heading(out, &format!("Components of {}", set.pieces))?;
        writeln!(
            out,
            "  {:>13}  {:<11} hardest layout, or any if unsolvable",
            "layouts", "hardest"
        )?;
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
