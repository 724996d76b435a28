//! Reports: one page each, with no link to anything else.
//!
//! Users' text reaches a page in two ways only: through the template engine, which escapes it, and
//! as JSON with `<`, `>` and `&` escaped, which the script puts into text nodes.

mod census;
mod collection;
mod page;
mod plot;
mod puzzle;

pub use census::census_page;
pub use collection::BatchPage;
pub use puzzle::puzzle_page;
