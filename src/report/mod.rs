//! Results as text, JSON, CSV, HTML and graph files. Nothing here searches.

pub mod census_text;
mod chart;
mod csv;
pub mod gallery;
pub mod graph_file;
pub mod html;
pub mod json;
pub mod maze_text;
pub mod puzzle_text;
pub mod rows;
pub mod shard_file;
pub mod stats_text;

use std::io::{self, Write};

use anstyle::Style;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// A labelled line of a summary.
fn fact(out: &mut dyn Write, label: &str, value: impl std::fmt::Display) -> io::Result<()> {
    writeln!(out, "  {label:<20}{value}")
}

fn heading(out: &mut dyn Write, text: &str) -> io::Result<()> {
    writeln!(out, "\n{BOLD}{text}{BOLD:#}")
}
