//! What can hold a puzzle: text, a JSON object, a list in brackets or a row of a table. Each
//! fills in its fields.

pub mod json;
pub mod list;
pub mod native;
pub mod table;
