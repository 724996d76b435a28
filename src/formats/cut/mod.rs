//! Finds where each puzzle of an input starts and ends, as the input arrives.

pub mod cutter;
mod items;
mod json;
mod paragraph;
mod table;
