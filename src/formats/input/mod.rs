//! Bytes to lines of text.

pub mod decode;
pub mod source;
