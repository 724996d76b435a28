//! What every page has.

use serde::Serialize;

use super::kit::KitBoard;
use crate::common::text::printable;
use crate::puzzle::Puzzle;

pub const STYLE: &str = include_str!("templates/report.css");
pub const SCRIPT: &str = concat!(
    include_str!("templates/page.js"),
    include_str!("templates/player.js"),
    include_str!("templates/graph.js"),
    include_str!("templates/table.js"),
    include_str!("templates/level.js"),
);

/// The top of every page.
pub struct Header {
    pub title: String,
    pub subtitle: String,
    /// Each figure with its label.
    pub figures: Vec<(String, &'static str)>,
}

impl Header {
    /// The figures, where a count of one has its label in the singular.
    pub fn labelled(&self) -> impl Iterator<Item = (&str, &str)> {
        self.figures.iter().map(|(value, label)| {
            (value.as_str(), label.strip_suffix('s').filter(|_| value == "1").unwrap_or(label))
        })
    }
}

/// A line of a page's table.
#[derive(Serialize)]
pub struct Line<C, L = ()> {
    pub board: Option<KitBoard>,
    /// A list, with a number, a text or null for each column.
    pub cells: C,
    /// The filters that it passes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// What opens when the line is chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<L>,
}

/// The title of a page on one puzzle.
pub fn title(puzzle: &Puzzle) -> String {
    printable(puzzle.name().unwrap_or("A sliding-block puzzle")).into()
}

/// The bytes that a value adds to a page as JSON, at most.
pub fn page_bytes(value: &impl Serialize) -> usize {
    let json = serde_json::to_string(value).expect("the keys are strings");
    json.len() + 5 * json.matches(['<', '>', '&', '\'']).count()
}
