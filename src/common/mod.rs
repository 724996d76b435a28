//! Small types that every other folder uses: words of bits, subsets, counts, text and errors.

pub mod bits;
pub mod error;
pub mod histogram;
pub mod parity;
pub mod random;
pub mod sort;
pub mod subsets;
pub mod text;
pub mod union_find;
