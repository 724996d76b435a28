//! A census, for a person or a spreadsheet.

use std::io::{self, Write};

use super::chart::histogram;
use super::csv::io_error;
use super::gallery::Painter;
use super::json::CensusTitle;
use super::{BOLD, fact, heading};
use crate::census::{Census, PieceCounts, SetResult};
use crate::text::{counted, grouped, printable};

pub const COLUMNS: [&str; 9] = [
    "tall",
    "wide",
    "small",
    "empty",
    "layouts",
    "components",
    "largest_component",
    "solvable",
    "hardest",
];

/// One for each of the [`COLUMNS`].
pub fn cells(set: &SetResult) -> [Option<u64>; 9] {
    let (PieceCounts { tall, wide, small, empty }, totals) = (set.pieces, &set.totals);
    let [tall, wide, small, empty] = [tall, wide, small, empty].map(|count| count as u64);
    let known = [
        tall,
        wide,
        small,
        empty,
        totals.layouts,
        totals.components,
        totals.largest_component,
        totals.solvable,
    ];
    std::array::from_fn(|index| {
        known.get(index).copied().or(totals.distances.highest().map(|most| most as u64))
    })
}

pub fn write_csv(out: &mut dyn Write, title: &CensusTitle, census: &Census) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(COLUMNS.iter().chain(&["metric"])).map_err(io_error)?;
    census
        .sets
        .iter()
        .try_for_each(|set| table.serialize((cells(set), title.metric)))
        .map_err(io_error)?;
    table.flush()
}

pub fn write(
    out: &mut dyn Write,
    title: &CensusTitle,
    census: &Census,
    width: usize,
) -> io::Result<()> {
    let (totals, metric) = (&census.totals, title.metric);
    let length = |distance: u32| counted(distance, metric.name());
    writeln!(out, "{BOLD}{}{BOLD:#}\n", printable(&title.heading()))?;
    fact(out, "piece sets", grouped(census.sets.len()))?;
    fact(out, "layouts", grouped(totals.layouts))?;
    fact(out, "components", grouped(totals.components))?;
    fact(out, "largest component", grouped(totals.largest_component))?;
    fact(out, "solvable", grouped(totals.solvable))?;

    let painter = Painter { goal_pieces: title.goal_pieces.clone(), width };
    if let Some(distance) = totals.distances.highest() {
        let count = counted(totals.distances.count(distance), "layouts");
        fact(out, "hardest", format_args!("{} ({count})", length(distance as u32)))?;
        painter.gallery(
            out,
            totals.hardest.iter().map(|hardest| vec![(hardest.board.clone(), Vec::new())]),
        )?;
        heading(out, &format!("Layouts by {metric} from the goal"))?;
        histogram(out, totals.distances.counts())?;
    }
    if census.sets.len() > 1 {
        heading(out, "Piece sets")?;
        let widths = [6, 5, 6, 6, 15, 12, 15, 15, 8];
        let mut line = |cells: [String; 9]| {
            let cells = cells.iter().zip(widths).map(|(cell, width)| format!("{cell:>width$}"));
            writeln!(out, "{}", cells.collect::<String>())
        };
        line(COLUMNS.map(|column| column.trim_end_matches("_component").into()))?;
        census
            .sets
            .iter()
            .try_for_each(|set| line(cells(set).map(|cell| cell.map_or("-".into(), grouped))))?;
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
