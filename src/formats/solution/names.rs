//! What a word of a solution stands for: a piece, or a path.

use std::iter::successors;

use crate::common::text::grouped;
use crate::formats::error::{Fault, brief};
use crate::formats::text::words::is_among;
use crate::puzzle::{Direction, MAX_CELLS, Puzzle, Transcript};

/// The longest text, and the most steps in it, which is far beyond any real solution.
pub const MAX_STEPS: usize = 1 << 24;

/// The ways to write a direction, other than its letter.
const SPELLINGS: [(Direction, [&str; 4]); 4] = [
    (Direction::Up, ["up", "north", "↑", "上"]),
    (Direction::Down, ["down", "south", "↓", "下"]),
    (Direction::Left, ["left", "west", "←", "左"]),
    (Direction::Right, ["right", "east", "→", "右"]),
];

/// Words that say nothing in `move piece A to the left by 2 cells`.
const FILLERS: &str = "move moves slide slides step steps piece block car truck vehicle tile blank \
    by to the then and cell cells space spaces square squares -> =>";

pub struct Names<'a> {
    pub puzzle: &'a Puzzle,
    /// The label of each piece, in the order of the puzzle's marks.
    labels: Vec<String>,
    /// What the author wrote for several pieces, and so cannot name one.
    shared: Vec<String>,
}

impl<'a> Names<'a> {
    pub fn of(puzzle: &'a Puzzle) -> Self {
        let labels = puzzle.marks.iter().map(|&mark| puzzle.label(mark).into()).collect();
        let shared = puzzle.legend().iter().filter(|(mark, text)| puzzle.label(*mark) != *text);
        Self { puzzle, labels, shared: shared.map(|(_, text)| text.clone()).collect() }
    }

    pub fn is_mark(&self, mark: char) -> bool {
        self.puzzle.marks.contains(&mark)
    }

    /// The mark of the piece on the board that `name` is the label or the mark of.
    pub fn known(&self, name: &str) -> Option<char> {
        let labelled =
            || self.labels.iter().position(|label| label == name).map(|at| self.puzzle.marks[at]);
        name.parse().ok().filter(|&mark| self.is_mark(mark)).or_else(labelled)
    }

    /// The mark that `name` stands for. Playing the move will show if there is no such piece.
    pub fn mark(&self, name: &str) -> Result<char, Fault> {
        let has_no_small_letters = || !self.puzzle.marks.iter().any(char::is_ascii_lowercase);
        let capital = || has_no_small_letters().then(|| self.known(&name.to_ascii_uppercase()))?;
        if let Some(mark) = self.known(name).or_else(capital) {
            return Ok(mark);
        }
        if self.shared.iter().any(|text| text == name) {
            let cause = format!(
                "several pieces are written as {name}; name this one by its letter in the legend"
            );
            return Err(Fault::at(name, cause));
        }
        name.parse().map_err(|_| Fault::at(name, format!("the board has no piece {}", brief(name))))
    }

    /// The steps of `text`, which are directions or a distance along the piece's axis.
    pub fn path(&self, mark: char, text: &str) -> Result<Vec<Direction>, Fault> {
        let refuse = |cause: &str| Fault::at(text, format!("{} {cause}", brief(text)));
        let Some(distance) = distance(text) else {
            let cause =
                "is no path; write a piece and then U, D, L or R for each cell, as in `B DL`";
            return directions(text).ok_or_else(|| refuse(cause));
        };
        let piece =
            self.puzzle.family.pieces().zip(&self.puzzle.marks).find(|(_, own)| **own == mark);
        let axis = match piece.map(|(kind, _)| (kind.shape.size.height, kind.shape.size.width)) {
            Some((1, 2..)) => [Direction::Left, Direction::Right],
            Some((2.., 1)) => [Direction::Up, Direction::Down],
            _ => {
                return Err(refuse(
                    "gives no direction, since the board has no such long straight piece; write U, D, L or R",
                ));
            }
        };
        Ok(vec![axis[usize::from(distance > 0)]; distance.unsigned_abs()])
    }

    /// The first word of `line` that says something, and the text after it.
    pub fn first_word<'w>(&self, mut line: &'w str) -> Option<(&'w str, &'w str)> {
        let is_break = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | ':' | '，' | '、');
        let is_ornament = |c| "[](){}\"'`*_|•".contains(c) && !self.is_mark(c);
        loop {
            let text = line.trim_start();
            let (first, rest) = text.split_at(text.chars().next()?.len_utf8());
            // Even a comma is a piece, if that is its mark and it stands alone.
            if rest.starts_with(' ') && first.starts_with(|mark| self.is_mark(mark)) {
                return Some((first, rest));
            }
            let (word, rest) =
                text.split_at(text.find(is_break).unwrap_or(text.len()).max(first.len()));
            let numbered = word.split_once(['.', ')']).filter(|(number, rest)| {
                number.parse::<u32>().is_ok() && rest.starts_with(char::is_alphabetic)
            });
            let word = numbered.map_or(word, |(_, rest)| rest).trim_matches(is_ornament);
            let word = word
                .strip_suffix('.')
                .filter(|it| it.contains(char::is_alphabetic))
                .unwrap_or(word);
            let says_nothing = || word.len() > 1 && is_filler(word) && self.known(word).is_none();
            if !(matches!(word, "" | "-")
                || word.starts_with(is_break)
                || is_item_number(word)
                || says_nothing())
            {
                return Some((word, rest));
            }
            line = rest;
        }
    }

    pub fn words<'w>(&self, line: &'w str) -> impl Iterator<Item = &'w str> {
        successors(self.first_word(line), |(_, rest)| self.first_word(rest)).map(|(word, _)| word)
    }

    /// Splits a word into a piece's name and whatever is joined to it. The name is one character,
    /// unless a longer label has a path after it.
    pub fn split<'w>(&self, word: &'w str, next: Option<&str>) -> (&'w str, &'w str) {
        let first = word.ceil_char_boundary(1);
        let labels = self.labels.iter().chain(&self.shared).filter(|label| label.len() > first);
        let fits = labels.filter(|label| match word.strip_prefix(label.as_str()) {
            Some("") => next.is_some_and(is_path),
            rest => rest.is_some_and(is_path),
        });
        // No tile moves by a bare number, so `16` is one name even if the board lacks it.
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        word.split_at(if is_number {
            word.len()
        } else {
            fits.map(String::len).max().unwrap_or(first)
        })
    }
}

/// Adds the move that was read from `source`.
pub fn push(
    moves: &mut Transcript,
    piece: char,
    path: &[Direction],
    source: &str,
) -> Result<(), Fault> {
    if moves.steps().len() + path.len() > MAX_STEPS {
        return Err(Fault::at(
            source,
            format!("a solution may have at most {} steps", grouped(MAX_STEPS)),
        ));
    }
    moves.push(piece, path).ok_or_else(|| Fault::at(source, "the board has no such piece"))
}

pub fn is_filler(word: &str) -> bool {
    is_among(word, FILLERS)
}

/// Whether this is `12.`, `12)` or `#12`.
pub fn is_item_number(word: &str) -> bool {
    let digits = word.strip_suffix(['.', ')']).or(word.strip_prefix('#'));
    digits.is_some_and(|digits| digits.parse::<u32>().is_ok())
}

pub fn is_path(text: &str) -> bool {
    distance(text).is_some() || directions(text).is_some()
}

/// How many times a step is made.
pub fn count(text: &str) -> Option<usize> {
    text.parse().ok().filter(|count| (1..=MAX_CELLS).contains(count) && !text.starts_with('+'))
}

/// Reads `+2`, `-1` or `3`.
fn distance(text: &str) -> Option<isize> {
    let distance: isize = text.strip_suffix(".0").unwrap_or(text).parse().ok()?;
    (1..=MAX_CELLS).contains(&distance.unsigned_abs()).then_some(distance)
}

/// The arrow or word that `text` starts with, and what follows it.
pub fn spelt(text: &str) -> Option<(Direction, &str)> {
    SPELLINGS.iter().find_map(|&(direction, spellings)| {
        let starts = |spelling: &&str| {
            text.get(..spelling.len()).is_some_and(|start| start.eq_ignore_ascii_case(spelling))
        };
        spellings.into_iter().find(starts).map(|spelling| (direction, &text[spelling.len()..]))
    })
}

/// Reads letters, arrows and words, each perhaps with a count: `DL`, `↓←`, `R3`, `down-left`.
pub fn directions(mut text: &str) -> Option<Vec<Direction>> {
    let mut path = Vec::new();
    while !text.is_empty() && path.len() <= MAX_STEPS {
        text = text.strip_prefix('-').filter(|rest| !rest.is_empty()).unwrap_or(text);
        let letter = || Some((Direction::from_letter(text.chars().next()?)?, &text[1..]));
        let (direction, rest) = spelt(text).or_else(letter)?;
        text = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &rest[..rest.len() - text.len()];
        path.extend(std::iter::repeat_n(
            direction,
            if digits.is_empty() { 1 } else { count(digits)? },
        ));
    }
    Some(path).filter(|path| !path.is_empty())
}
