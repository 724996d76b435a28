//! Text before it has a meaning.

pub mod json;
pub mod marks;
pub mod source;
pub mod words;
