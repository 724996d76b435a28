//! Rows of text to rows of cells, in ways that all families share.

pub mod cars;
pub mod cells;
pub mod frame;
pub mod gaps;
pub mod heading;
pub mod one_line;
pub mod sketch;
pub mod tiling;
