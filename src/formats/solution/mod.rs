//! A solution as people and programs write it.

mod boards;
mod lines;
mod moves;
mod names;
mod words;

use std::fmt;
use std::io::Read;

use moves::MoveReader;
use names::{MAX_STEPS, Names};
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;
use words::MoveWords;

use super::error::{Fault, InputError, Unquoted, left_out};
use super::options::ReadOptions;
use super::text::json::{self, JsonObject};
use super::text::source::{Source, check_decoded};
use crate::common::text::grouped;
use crate::puzzle::{Move, Note, NoteKind, Player, Puzzle, Transcript};

/// Reads a solution of `puzzle`. `file` is its name in messages.
///
/// It may be the JSON of a solution, a numbered list, a table of `car,move`, a list of boards, or
/// just moves. A move is a piece's mark or [label](Puzzle::label) and then its path: `B DL`,
/// `B ↓←`, `B down left`, `XR3`, or `A+2` for a car, where plus is right or down. Numbered tiles
/// need only their directions, or only their numbers. Illegal moves are no error here.
///
/// ```
/// use klotski::formats::{ReadOptions, solution};
///
/// let puzzle = "AA.B/...B".parse()?;
/// let moves = solution("moves.txt", "A+1 B left A ↓←".as_bytes(), ReadOptions::new(), &puzzle)?;
/// assert_eq!(moves.iter().map(ToString::to_string).collect::<Vec<_>>(), ["A R", "B L", "A DL"]);
/// # Ok::<(), klotski::InputError>(())
/// ```
pub fn solution(
    file: &str,
    input: impl Read,
    options: ReadOptions,
    puzzle: &Puzzle,
) -> Result<Vec<Move>, InputError> {
    Ok(transcript(file, input, options, puzzle)?.moves().collect())
}

/// As [`solution`], but in two bytes a step, and with a note of anything that was assumed.
pub fn transcript(
    file: &str,
    mut input: impl Read,
    options: ReadOptions,
    puzzle: &Puzzle,
) -> Result<Transcript, InputError> {
    let mut source = Source::new(file, &mut input as &mut dyn Read, options);
    source.fill_past(MAX_STEPS)?;
    let text = source.ahead.text();
    if text.len() > MAX_STEPS {
        return Err(
            source.error(format!("a solution may have at most {} bytes", grouped(MAX_STEPS)))
        );
    }
    check_decoded(text, options).map_err(|fault| source.ahead.error(fault))?;
    let names = Names::of(puzzle);
    // The numbers between boards are their sizes or their places in the list, and no tiles.
    let has_directions = || names.words(text).any(|word| names::directions(word).is_some());
    let mut moves = match read(text, &names) {
        Ok(moves) if !moves.is_empty() && (has_directions() || merit(&moves, puzzle).0) => moves,
        other => match boards::read(file, &source.ahead, &names) {
            Some(moves) => moves?,
            None => other.map_err(|fault| source.ahead.error(fault))?,
        },
    };
    stop_at_exit(&mut moves, puzzle);
    Ok(moves)
}

fn read(text: &str, names: &Names) -> Result<Transcript, Fault> {
    let opening =
        |text: &str| String::from_iter(text.chars().filter(|c| !c.is_whitespace()).take(2));
    let fenced = text.trim().strip_prefix("```").and_then(|it| it.strip_suffix("```"));
    let text =
        fenced.and_then(|it| it.strip_prefix("json").or(it.strip_prefix('\n'))).unwrap_or(text);
    let text = match &*opening(text) {
        "{\"" => {
            let object = JsonObject::parse(text.trim_start())?;
            let cause = "this object has no `solution`";
            object
                .get("solution")
                .or_else(|| object.array("moves"))
                .ok_or_else(|| Fault::at(text, cause))?
        }
        _ => text,
    };
    if opening(text) == "[{" {
        return read_json(text, names);
    }
    // A first line that is one number may count the moves, or be the first tile.
    let (first, rest) = text.trim_start().split_once('\n').unwrap_or_default();
    let is_count = first.trim().parse::<u32>().is_ok();
    let readers = moves::readers(names.puzzle).iter();
    let whole = readers.clone().map(|&reader| read_as(reader, text, None, names));
    let counted = readers.filter(|_| is_count).map(|&it| read_as(it, rest, Some(first), names));
    let better = |best: Result<_, Fault>, other: Result<_, Fault>| match (&best, &other) {
        (Ok(a), Ok(b)) if merit(b, names.puzzle) <= merit(a, names.puzzle) => best,
        // Of two faults, the later is that of the reading which got further.
        (Err(a), Err(b)) if b.spot <= a.spot => best,
        (Ok(_), Err(_)) => best,
        _ => other,
    };
    whole.chain(counted).reduce(better).expect("pieces and paths are always read")
}

/// Reads `text` in one way. It may stand below a line that counts the moves.
fn read_as(
    reader: MoveReader,
    text: &str,
    count: Option<&str>,
    names: &Names,
) -> Result<Transcript, Fault> {
    let mut words = MoveWords::new(text, names);
    let mut moves = reader(&mut words, names)?;
    let is_tile = count.is_some_and(|count| count.trim() != moves.steps().len().to_string());
    if is_tile && names.words(text).all(|word| names.known(word).is_some()) && !moves.is_empty() {
        return Err(Fault::at(count.unwrap_or(text), "this does not count the moves below"));
    }
    let unused = count.into_iter().chain(words.lines.headings);
    if let Some(line) = unused.clone().find(|line| moves.is_empty() && line.trim() != "0") {
        return Err(Fault::at(line, "there is no move here; write one as `B DL`"));
    }
    moves.notes.extend(left_out(unused));
    Ok(moves)
}

/// Whether the moves reach the goal, whether they are legal, and how many of them are.
fn merit(moves: &Transcript, puzzle: &Puzzle) -> (bool, bool, usize) {
    let (mut player, mut count) = (Player::start(puzzle), 0);
    let is_legal = moves.moves().all(|turn| player.play(&turn).inspect(|()| count += 1).is_ok());
    (is_legal && player.is_solved(), is_legal, count)
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonMove<'a> {
    #[serde(borrow)]
    piece: &'a RawValue,
    #[serde(borrow)]
    path: &'a RawValue,
}

/// Takes the moves of an array one at a time, so that they are never all held.
impl<'a> Visitor<'a> for &Names<'_> {
    type Value = Result<Transcript, Fault>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of moves")
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut all: S) -> Result<Self::Value, S::Error> {
        let mut moves = Ok(Transcript::default());
        let unquoted = |value| Unquoted::json(value).unwrap_or_else(|| Unquoted::plain(value));
        while let Some(JsonMove { piece, path }) = all.next_element()? {
            let (name, path) = (unquoted(piece.get()), unquoted(path.get()));
            moves = moves.and_then(|mut moves| {
                let piece = self.mark(&name.text).map_err(|fault| name.relocate(fault))?;
                let steps = self.path(piece, &path.text).map_err(|fault| path.relocate(fault))?;
                names::push(&mut moves, piece, &steps, path.source).map(|()| moves)
            });
        }
        Ok(moves)
    }
}

fn read_json(text: &str, names: &Names) -> Result<Transcript, Fault> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let moves = reader.deserialize_seq(names).and_then(|moves| reader.end().map(|()| moves));
    moves.map_err(|error| json::fault(text, &error))?
}

/// Ends a last move that drives the red car off the board where it meets its goal, at the edge.
fn stop_at_exit(moves: &mut Transcript, puzzle: &Puzzle) -> Option<()> {
    let (red, way) = moves.steps().next_back().filter(|_| puzzle.rules.axis)?;
    let index = puzzle.marks.iter().position(|&mark| mark == red)?;
    let kind = puzzle.family.pieces().nth(index).filter(|kind| kind.named)?;
    let (size, goal, (right, down)) = (puzzle.family.size, kind.wanted[0], way.offset());
    let along = |cell| {
        let (row, column) = size.row_and_column(cell);
        down * i32::from(row) + right * i32::from(column)
    };
    let count = |wanted| moves.steps().filter(|&step| step == (red, wanted)).count() as i32;
    let beyond = along(puzzle.start.0[index]) + count(way) - count(way.opposite()) - along(goal);
    let last_run = moves.steps().rev().take_while(|&step| step == (red, way)).count();
    let is_at_edge = kind.shape.cells(goal).any(|cell| size.step(cell, way).is_none());
    let beyond = usize::try_from(beyond).ok().filter(|beyond| {
        is_at_edge && (1..=last_run.min(kind.shape.offsets.len())).contains(beyond)
    })?;
    moves.drop_last(beyond);
    let text = format!(
        "the last move drives {} off the board, and is counted as far as the goal",
        puzzle.label(red)
    );
    moves.notes.push(Note::new(NoteKind::MovesAssumed, text));
    Some(())
}
