//! Reports: one page each, with no link to anything else.
//!
//! Users' text reaches a page in three ways only: through the template engine, which escapes it; as
//! the label of a piece, which [`svg`](super::svg) escapes; and as JSON with `<`, `>` and `&`
//! escaped, which the script puts into text nodes.

mod census;
mod collection;
mod difficulty;
mod exits;
mod game;
mod graph_picture;
mod kit;
mod level;
mod page;
mod player;
mod plot;
mod puzzle;
mod shortlist;
mod solution;

pub use census::census_page;
pub use collection::BatchPage;
pub use game::game_page;
pub use puzzle::{measured_page, puzzle_page};
pub use solution::solution_page;
