//! Rows of text to rows of cells, in ways that all notations share.

pub mod cars;
pub mod cells;
pub mod frame;
pub mod gaps;
pub mod heading;
pub mod numbers;
pub mod one_line;
pub mod second;
pub mod sketch;
pub mod tiling;
pub mod title;
