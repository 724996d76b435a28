//! Rows of text to rows of cells, in ways that all families share.

pub mod cells;
pub mod gaps;
pub mod one_line;
pub mod sketch;
pub mod tiling;
