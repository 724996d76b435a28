//! Results as text for a person.

pub mod census;
mod chart;
mod gallery;
pub mod maze;
pub mod puzzle;
pub mod rows;
pub mod statistics;
mod style;
