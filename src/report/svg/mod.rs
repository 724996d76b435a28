//! Boards as SVG. Pages and picture files both take their boards from here.
//!
//! Colours are attributes, so a picture needs no style sheet. A page overrides a few by class.

mod animation;
mod board;
mod outline;
mod picture;
mod sheet;

pub use board::{BoardStyle, CELL, Scene};
pub use picture::{BareLook, animation_svg, board_svg, puzzle_svg, sketch_svg, strip_svg};

use crate::common::text::printable;

/// Users' text as the content of an XML element.
pub fn xml(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
