//! What every page has.

use serde::Serialize;

pub const STYLE: &str = include_str!("templates/report.css");
pub const SCRIPT: &str = concat!(
    include_str!("templates/board.js"),
    include_str!("templates/player.js"),
    include_str!("templates/table.js"),
);

/// The top of every page.
pub struct Header {
    pub title: String,
    pub subtitle: String,
    /// Each figure with its label.
    pub figures: Vec<(String, &'static str)>,
}

/// The bytes that a value adds to a page as JSON, at most.
pub fn page_bytes(value: &impl Serialize) -> usize {
    let json = serde_json::to_string(value).expect("the keys are strings");
    json.len() + 5 * json.matches(['<', '>', '&', '\'']).count()
}
