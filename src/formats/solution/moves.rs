//! The ways to take the words of a solution for moves.

use super::names::{Names, count, directions, push, spelt};
use super::words::{Gap, MoveWords, Word};
use crate::formats::error::{Fault, brief};
use crate::puzzle::{Cell, Direction, MAX_CELLS, Note, NoteKind, Puzzle, Transcript};

pub type MoveReader = fn(&mut MoveWords, &Names) -> Result<Transcript, Fault>;

/// With one empty cell among 1x1 pieces, a direction or a tile alone is a whole move.
pub fn readers(puzzle: &Puzzle) -> &'static [MoveReader] {
    const ALL: [MoveReader; 4] = [
        pieces_and_paths,
        |words, names| only_directions(words, names, true),
        |words, names| only_directions(words, names, false),
        only_tiles,
    ];
    &ALL[..if puzzle.family.has_only_tiles() && puzzle.family.empty_cells() == 1 {
        ALL.len()
    } else {
        1
    }]
}

fn pieces_and_paths(words: &mut MoveWords, names: &Names) -> Result<Transcript, Fault> {
    let (mut moves, mut number) = (Transcript::default(), 0);
    while let Some(first) = words.next() {
        let next = words.peek(0).map(|word| word.text);
        // A line may start with the number of its move, from 0 or from 1.
        let is_number = first.before == Gap::LineEnd
            && first.after != Gap::LineEnd
            && first.text.parse().is_ok_and(|it: usize| it == number || it == number + 1);
        let is_item = |next: &str| {
            names.known(names.split(next, Some("U")).0).is_some()
                && (names.known(first.text).is_none() || directions(next).is_none())
        };
        if is_number && next.is_some_and(is_item) {
            continue;
        }
        let (name, joined) = names.split(first.text, next);
        let piece = names.mark(name)?;
        let no_path =
            || Fault::at(name, format!("piece {name} has no path; write a move as `B DL`"));
        let mut last = if joined.is_empty() {
            // In a table, a row that has only its piece does not go on into the next row.
            let starts_row = |word: &Word| (word.before, word.after) == (Gap::LineEnd, Gap::Comma);
            words
                .next()
                .filter(|it| first.before != Gap::LineEnd || !starts_row(it))
                .ok_or_else(no_path)?
        } else {
            Word { text: joined, ..first }
        };
        // The distance may come first, as in `B 3 down`.
        let way = words.peek(0).filter(|_| last.after == Gap::Space).and_then(|it| spelt(it.text));
        let mut path = match (count(last.text), way) {
            (Some(count), Some((way, ""))) => {
                last = words.next().unwrap_or(last);
                vec![way; count]
            }
            _ => names.path(piece, last.text)?,
        };
        extend_path(&mut path, (first, last), words, names);
        push(&mut moves, piece, &path, first.text)?;
        number += 1;
    }
    Ok(moves)
}

/// Takes the words that go on with a path, given the `first` and the `last` of its move so far.
fn extend_path<'a>(
    path: &mut Vec<Direction>,
    (first, mut last): (Word, Word<'a>),
    words: &mut MoveWords<'a>,
    names: &Names,
) {
    let is_counted = |text: &str| text.len() > 1 && text.get(1..).and_then(count).is_some();
    while let Some(next) =
        words.peek(0).filter(|_| last.after != Gap::LineEnd && path.len() <= MAX_CELLS)
    {
        let is_piece = names.known(next.text).is_some();
        // A move that fills its line, or its place between commas, has no second piece.
        let is_own = first.before == Gap::LineEnd && next.after == Gap::LineEnd
            || first.before != Gap::Space && next.before == Gap::Space && next.after != Gap::Space;
        let is_its_path = |word: Word| {
            let is_near = next.after != Gap::LineEnd || word.after == Gap::LineEnd;
            is_near && names.known(next.text).is_some_and(|it| names.path(it, word.text).is_ok())
        };
        let starts_move = !is_own && words.peek(1).is_some_and(is_its_path);
        // Arrows and words can go on, and so can `U1 L1`. But in `A U D L`, D is a piece.
        let goes_on = !is_piece && spelt(next.text).is_some()
            || is_counted(last.text)
                && is_counted(next.text)
                && first.text.len() < 3
                && next.before == Gap::Space
            || is_own && !is_piece && next.text.len() == 1;
        let is_one_step = || directions(last.text).is_some_and(|steps| steps.len() == 1);
        match (directions(next.text).filter(|_| goes_on), count(next.text)) {
            (Some(more), _) => path.extend(more),
            (_, Some(count)) if !starts_move && is_one_step() => {
                path.extend(vec![path[path.len() - 1]; count - 1]);
            }
            _ => return,
        }
        last = words.next().unwrap_or(next);
    }
}

/// The tiles as they stand, so that a move can be told from its direction or its tile.
struct TileMoves<'a> {
    puzzle: &'a Puzzle,
    /// The mark on each cell.
    marks: Vec<char>,
    blank: Cell,
    moves: Transcript,
}

impl<'a> TileMoves<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let marks: Vec<_> = puzzle.board().concat().chars().collect();
        let blank = marks.iter().position(|&mark| matches!(mark, '.' | '-')).unwrap_or(0);
        Self { puzzle, marks, blank: Cell(blank as u16), moves: Transcript::default() }
    }

    /// Slides the tile that can go this way into the blank. If there is none, the move is the
    /// blank's own, which is illegal.
    fn slide(&mut self, way: Direction, source: &str) -> Result<(), Fault> {
        let from = self
            .puzzle
            .family
            .size
            .step(self.blank, way.opposite())
            .filter(|cell| self.marks[cell.index()] != '#');
        let Some(from) = from else { return push(&mut self.moves, '.', &[way.opposite()], source) };
        self.marks.swap(from.index(), self.blank.index());
        let tile = self.marks[std::mem::replace(&mut self.blank, from).index()];
        push(&mut self.moves, tile, &[way], source)
    }
}

fn only_directions(
    words: &mut MoveWords,
    names: &Names,
    is_blanks_way: bool,
) -> Result<Transcript, Fault> {
    let mut tiles = TileMoves::new(names.puzzle);
    // The blank may be named as the piece that moves.
    let is_blank = |word: &Word| is_blanks_way && word.text == "0" && names.known("0").is_none();
    for Word { text, .. } in words.filter(|word| !is_blank(word)) {
        let refuse =
            || Fault::at(text, format!("{} is no direction; write U, D, L or R", brief(text)));
        for way in directions(text).ok_or_else(refuse)? {
            tiles.slide(if is_blanks_way { way.opposite() } else { way }, text)?;
        }
    }
    let what = if is_blanks_way { "the blank" } else { "a tile" };
    let text = format!("each direction was taken for the way that {what} moves");
    tiles.moves.notes.push(Note::new(NoteKind::MovesAssumed, text));
    Ok(tiles.moves)
}

fn only_tiles(words: &mut MoveWords, names: &Names) -> Result<Transcript, Fault> {
    let (mut tiles, size) = (TileMoves::new(names.puzzle), names.puzzle.family.size);
    for Word { text, .. } in words {
        let tile = names
            .known(text)
            .ok_or_else(|| Fault::at(text, format!("the board has no piece {}", brief(text))))?;
        let cell = Cell(tiles.marks.iter().position(|&mark| mark == tile).unwrap_or(0) as u16);
        let steps = Direction::ALL.into_iter().filter_map(|way| Some((way, size.step(cell, way)?)));
        // A tile that is not beside the blank runs into another, whichever way it goes.
        match steps.max_by_key(|&(_, to)| to == tiles.blank) {
            Some((way, to)) if to == tiles.blank => tiles.slide(way, text)?,
            other => {
                push(&mut tiles.moves, tile, &[other.map_or(Direction::Up, |step| step.0)], text)?
            }
        }
    }
    Ok(tiles.moves)
}
