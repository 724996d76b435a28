//! Boards for a page's script to put together.
//!
//! A table may have thousands of boards, but few different parts. The page holds each part once, and
//! the script only copies and places them, so it need not know what a board looks like.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::report::svg::{CELL, Scene};

/// The number of the bare board in the kit, and then each piece's number and place.
#[derive(Serialize)]
pub struct KitBoard(Vec<i32>);

/// It displays as the element in which the script looks for parts.
#[derive(Default)]
pub struct Kit {
    /// The number of each part's markup.
    parts: FxHashMap<String, i32>,
    pub bytes: usize,
}

impl Kit {
    pub fn add(&mut self, scene: &Scene) -> KitBoard {
        let mut numbers = vec![self.number(&scene.element(""))];
        for piece in &scene.pieces {
            numbers.extend([self.number(&piece.markup), piece.at.0, piece.at.1]);
        }
        KitBoard(numbers)
    }

    fn number(&mut self, markup: &str) -> i32 {
        if !self.parts.contains_key(markup) {
            self.bytes += markup.len();
            self.parts.insert(markup.into(), self.parts.len() as i32);
        }
        self.parts[markup]
    }
}

impl fmt::Display for Kit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut parts: Vec<_> = self.parts.iter().collect();
        parts.sort_by_cached_key(|&(_, number)| number);
        write!(f, r#"<template id="kit" data-cell="{CELL}"><svg>"#)?;
        parts.into_iter().try_for_each(|(markup, _)| f.write_str(markup))?;
        f.write_str("</svg></template>")
    }
}

impl askama::filters::HtmlSafe for Kit {}
