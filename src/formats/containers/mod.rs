//! What can hold a puzzle: text, a JSON object or a row of a table. Each fills in its fields.

pub mod json;
pub mod native;
pub mod table;
