//! Which lines of a solution have moves. Any other is a comment, a heading or a drawing of the board.

use super::names::{Names, directions, is_filler, is_item_number, is_path};
use crate::formats::text::words::{whole_number, words};

/// The most headings that a note counts.
const MAX_NOTED: usize = 1000;

pub struct MoveLines<'a> {
    names: &'a Names<'a>,
    lines: std::str::Lines<'a>,
    /// Whether the text is that of `solve`, whose headings need no note.
    is_ours: bool,
    pub headings: Vec<&'a str>,
    /// The rows of every drawing that was passed, if they are wanted.
    pub drawn_rows: Option<Vec<&'a str>>,
}

impl<'a> MoveLines<'a> {
    pub fn new(text: &'a str, names: &'a Names<'a>) -> Self {
        // Our moves follow the start, the goal and the optimum, and a name may look like a move.
        let ours = text.split_once("\n  optimum   ").filter(|(top, _)| top.contains("\n  start "));
        let moves = ours.map_or(text, |(_, below)| below.split_once('\n').unwrap_or_default().1);
        Self {
            names,
            lines: moves.lines(),
            is_ours: ours.is_some(),
            headings: Vec::new(),
            drawn_rows: None,
        }
    }

    /// Whether some word of a line is a direction, or a piece with a path after it.
    fn has_move(&self, line: &str) -> bool {
        let (names, mut last) = (self.names, None);
        names.words(line).any(|word| {
            let (name, path) = names.split(word, None);
            let is_joined = names.known(name).is_some() && is_path(path);
            let piece = std::mem::replace(&mut last, names.known(word));
            is_joined
                || directions(word).is_some()
                || piece.is_some_and(|it| names.path(it, word).is_ok())
        })
    }

    /// Whether a line is words and has no move. After a piece's name it takes `least` words to show
    /// that, since one may be a mistyped direction.
    fn is_heading(&self, line: &str, least: usize) -> bool {
        let is_word =
            |word: &&str| word.matches(char::is_alphabetic).map(str::len).sum::<usize>() > 2;
        let spoken = line.split_whitespace().filter(is_word).count();
        let is_piece =
            |word: &str| self.names.known(word).is_some() && whole_number(word).is_none();
        // `Move C forward` and `ZDL` are moves too, though they cannot be read or played.
        let is_led = words(line).find(|word| !word.is_empty()).is_some_and(is_filler);
        let is_joined = |word: &str| {
            !word.contains(char::is_lowercase) && is_path(self.names.split(word, None).1)
        };
        spoken > 0
            && !line.split_whitespace().all(is_joined)
            && !line.split_whitespace().next().is_some_and(is_item_number)
            && !self.has_move(line)
            && (spoken >= least && !is_led || !self.names.words(line).next().is_some_and(is_piece))
    }

    /// Moves past a drawing of the board, or of several side by side, if one comes next.
    fn skip_drawing(&mut self) -> Option<()> {
        let size = self.names.puzzle.family.size;
        let cells =
            |row: &'a str| row.split([' ', '\t', ',', '|', '[', ']']).filter(|it| !it.is_empty());
        let is_touching = |row| cells(row).nth(1).is_none();
        let width = |row| {
            if is_touching(row) { str::trim(row).chars().count() } else { cells(row).count() }
        };
        let is_numbered = |row| cells(row).next().map(is_item_number);
        let (mut below, mut has_empty) = (self.lines.clone(), false);
        for _ in 0..size.height {
            let row = below.next().filter(|row| is_numbered(row) == Some(false))?;
            (self.is_ours || width(row) == usize::from(size.width)).then_some(())?;
            let is_zero = |cell: &str| cell == "0" || is_touching(row) && cell.contains('0');
            has_empty |= row.contains(['.', '_', '空']) || cells(row).any(is_zero);
        }
        // Ours have their moves as captions.
        let is_drawing = if self.is_ours { is_numbered(below.clone().next()?)? } else { has_empty };
        let rows = is_drawing.then(|| std::mem::replace(&mut self.lines, below))?;
        if let Some(drawn) = &mut self.drawn_rows {
            drawn.extend(rows.take(size.height.into()));
        }
        Some(())
    }
}

impl<'a> Iterator for MoveLines<'a> {
    type Item = &'a str;

    /// The part of the next line that has moves.
    fn next(&mut self) -> Option<&'a str> {
        loop {
            while self.skip_drawing().is_some() {}
            let (names, whole) = (self.names, self.lines.next()?.trim());
            let signs =
                ["# ", "// "].into_iter().filter(|sign| !sign.starts_with(|c| names.is_mark(c)));
            let line =
                &whole[..signs.filter_map(|sign| whole.find(sign)).min().unwrap_or(whole.len())];
            let is_rule = line.len() > 2 && line.chars().all(|c| "-=*_|:+# ".contains(c));
            let is_comment =
                line.starts_with(';') && !names.is_mark(';') || line.chars().all(|c| c == '#');
            if is_rule || is_comment || line.starts_with("```") {
                continue;
            }
            // After a label come moves, or a figure such as a time. Several tiles are moves.
            let labelled = line.split_once(':').filter(|(label, _)| self.is_heading(label, 1));
            let moves = labelled.map_or(line, |(_, rest)| rest);
            let lists_tiles = || names.words(moves).nth(1).and_then(|it| names.known(it)).is_some();
            let is_step = |label: &str| {
                label.contains(char::is_numeric)
                    && words(label).all(|it| it.is_empty() || is_filler(it))
            };
            let is_figure = labelled.is_some_and(|(label, _)| !is_step(label))
                && !lists_tiles()
                && !self.has_move(moves);
            if !is_figure && !self.is_heading(moves, 2) {
                return Some(moves);
            }
            self.headings
                .extend((!self.is_ours && self.headings.len() < MAX_NOTED).then_some(whole));
        }
    }
}
