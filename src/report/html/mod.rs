//! Reports: one page each, with no link to anything else.
//!
//! Users' text reaches a page in two ways only: through the template engine, which escapes it, and
//! as JSON with `<`, `>` and `&` escaped, which the script puts into text nodes.

mod census;
mod collection;
mod plot;
mod puzzle;

use serde::Serialize;

pub use census::census;
pub use collection::CollectionReport;
pub use puzzle::puzzle;

const STYLE: &str = include_str!("templates/report.css");
const SCRIPT: &str = concat!(
    include_str!("templates/board.js"),
    include_str!("templates/player.js"),
    include_str!("templates/table.js"),
);

/// The top of every page.
struct Header {
    title: String,
    subtitle: String,
    /// Each figure with its label.
    figures: Vec<(String, &'static str)>,
}

/// The bytes that a value adds to a page as JSON, at most.
fn page_bytes(value: &impl Serialize) -> usize {
    let json = serde_json::to_string(value).expect("the keys are strings");
    json.len() + 5 * json.matches(['<', '>', '&', '\'']).count()
}
