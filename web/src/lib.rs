//! The library as a WebAssembly module, for the package in `web/package`.
//!
//! Text goes in and text comes out, and most of it is JSON. The module keeps nothing between calls, so
//! JavaScript has nothing to free.

mod failure;
mod options;
mod pictures;
mod puzzles;
mod searches;
