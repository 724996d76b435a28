//! A picture file: a heading, and under it a grid of boards with captions.

use std::io::{self, Write};

use console::truncate_str;
use unicode_width::UnicodeWidthStr;

use super::board::Scene;
use super::xml;
use crate::common::text::printable;

const MARGIN: i32 = 16;
/// Between two boards, and under each for its caption.
const GAP: i32 = 20;
const CAPTION: i32 = 24;
/// A heading may make a picture this wide.
const WIDEST_HEADING: i32 = 640;

/// The size of a line of text, and how it looks.
#[derive(Clone, Copy)]
struct Font(i32, &'static str);

const TITLE: Font = Font(17, r##"font-weight="600" fill="#23201b""##);
const PLAIN: Font = Font(13, r##"fill="#575247""##);

impl Font {
    /// The room for a letter. The viewer chooses the typeface, so this errs on the wide side.
    fn letter(self) -> i32 {
        self.0 * 2 / 3
    }

    /// A line that is centred in `width`, and cut short if it might not fit.
    fn line(self, text: &str, width: i32, baseline: i32) -> String {
        let (Self(size, look), text) = (self, printable(text));
        let text = truncate_str(&text, (width / self.letter()) as usize, "…");
        let (x, text) = (width / 2, xml(&text));
        format!(r#"<text x="{x}" y="{baseline}" font-size="{size}" {look}>{text}</text>"#)
    }
}

pub struct Sheet<'a> {
    pub title: Option<&'a str>,
    pub subtitle: Option<String>,
    /// Every board is the size of this one.
    pub model: &'a Scene,
    pub boards: usize,
    pub columns: usize,
    /// The letters in the longest caption.
    pub longest_caption: usize,
}

impl Sheet<'_> {
    fn panel_width(&self) -> i32 {
        self.model.width.max(self.longest_caption as i32 * PLAIN.letter())
    }

    /// The markup of a caption, in its place under a board.
    pub fn caption(&self, text: &str) -> String {
        PLAIN.line(text, self.panel_width(), self.model.height + 18)
    }

    /// Each panel is the markup of a board and of its caption.
    pub fn write(
        &self,
        out: &mut dyn Write,
        panels: impl IntoIterator<Item = (String, String)>,
    ) -> io::Result<()> {
        let lines = [(self.title, TITLE), (self.subtitle.as_deref(), PLAIN)];
        let lines: Vec<_> = lines.iter().filter_map(|&(text, font)| Some((text?, font))).collect();
        let wanted =
            lines.iter().map(|(text, font)| printable(text).width() as i32 * font.letter());
        let columns = self.columns.min(self.boards);
        let (across, down) = (self.panel_width() + GAP, self.model.height + CAPTION + GAP / 2);
        let grid = columns as i32 * across - GAP;
        let inner = grid.max(wanted.max().unwrap_or(0).min(WIDEST_HEADING));
        let (mut heading, mut top) = (String::new(), 0);
        for (text, font) in lines {
            heading += &font.line(text, inner, top + font.0 - 2);
            top += font.0 + 9;
        }
        let width = inner + 2 * MARGIN;
        let height = top + self.boards.div_ceil(columns) as i32 * down - GAP + 2 * MARGIN;

        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="system-ui, Helvetica, Arial, sans-serif" text-anchor="middle" role="img">
<title>{}</title>
<style>@media print{{svg:root{{width:100%;height:100%}}}}</style>
<rect width="{width}" height="{height}" rx="10" fill="#fff"/>
<g transform="translate({MARGIN} {MARGIN})">{heading}"##,
            xml(self.title.unwrap_or("A sliding-block puzzle"))
        )?;
        let indent = (self.panel_width() - self.model.width) / 2;
        for (index, (board, caption)) in panels.into_iter().enumerate() {
            let x = (inner - grid) / 2 + (index % columns) as i32 * across;
            let y = top + (index / columns) as i32 * down;
            writeln!(
                out,
                r#"<g class="panel" transform="translate({x} {y})"><g transform="translate({indent})">{board}</g>{caption}</g>"#
            )?;
        }
        writeln!(out, "</g>\n</svg>")
    }
}
