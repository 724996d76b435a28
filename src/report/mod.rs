//! Results as JSON, CSV, HTML pages, SVG pictures and graph files, and [`OutputFile`] to
//! write any of them safely. Nothing here searches.
//!
//! ```
//! use klotski::{Graph, Options, Puzzle, report};
//!
//! let (puzzle, options) = (Puzzle::bundled("pennant").unwrap(), Options::new());
//! let exploration = klotski::explore(&puzzle, &options)?;
//! let graph = Graph::new(&puzzle, &options)?;
//! let (stats, embedding) = (graph.statistics(&options)?, graph.embedding(&options)?);
//!
//! let mut page = Vec::new();
//! report::puzzle_page(&mut page, &exploration, &graph, &stats, Some(&embedding))?;
//! assert!(String::from_utf8(page)?.contains("59 moves"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod census_table;
mod csv;
pub(crate) mod embedding;
mod game_table;
mod graph_file;
mod html;
mod json;
mod measures;
mod output;
mod rows;
mod svg;

pub use census_table::{census_csv, layout_counts_csv};
pub use game_table::game_csv;
pub use graph_file::{GraphFormat, graph_file};
pub use html::{BatchPage, census_page, game_page, measured_page, puzzle_page, solution_page};
pub use json::{json, maze_record};
pub use measures::measures;
pub use output::{OutputFile, PendingFile};
pub use rows::{RowFormat, RowWriter};
pub use svg::{BareLook, animation_svg, board_svg, puzzle_svg, sketch_svg, strip_svg};
