//! One puzzle as a JSON object.

use super::list;
use crate::formats::error::{Fault, SEE_FORMATS, Unquoted};
use crate::formats::fields::{BOARD_NAMES, FieldKey, Fields, Strictness};
use crate::formats::json_value;
use crate::formats::json_value::{JsonObject, elements};
use crate::puzzle::{Aim, Draft, Puzzle, Sheet};

pub fn fill<'a>(fields: &mut Fields<'a>, text: &'a str) -> Result<(), Fault> {
    if text.starts_with('[') {
        return list::fill(fields, text);
    }
    if let Some(line) = Unquoted::json(text) {
        return fields.set(FieldKey::Board, line);
    }
    let object = JsonObject::parse(text)?;
    let has_blocks = object.get("blocks").is_some();
    let has_key = |key: FieldKey| {
        object
            .members()
            .filter_map(|(name, _)| FieldKey::named(name))
            .any(|known| known.is_like(key))
    };
    let mut outcome = Ok(());
    for (name, value) in object.members() {
        // A count such as `"goals": 3` changes no puzzle, whatever its name.
        let may_matter = value.starts_with(['[', '{', '"']);
        let paraphrased = || FieldKey::paraphrased(name).filter(|&key| may_matter && !has_key(key));
        let taken = match FieldKey::named(name).or_else(paraphrased) {
            // Block lists are not our format, so their versions are not ours.
            Some(FieldKey::Version) if has_blocks => Ok(()),
            Some(key) => set(fields, key, value),
            None if may_matter && FieldKey::paraphrased(name).is_none() => {
                FieldKey::check_not_misspelt(name, value, "key")
            }
            None => Ok(()),
        };
        outcome = outcome.and(taken);
    }
    if !has_blocks && object.get("board").is_none() {
        // As strings, these two are more often names.
        let array = |name| object.get(name).filter(|value| value.starts_with('['));
        let board = BOARD_NAMES.iter().find_map(|name| object.get(name));
        let pieces = object.get("pieces");
        let board = board.or_else(|| {
            ["start", "puzzle"].into_iter().find_map(array).filter(|_| pieces.is_none())
        });
        let refuse = |cause| Err(Fault::at(text, format!("{cause}; {SEE_FORMATS}")));
        match (board, pieces) {
            (Some(board), _) => outcome = outcome.and(set(fields, FieldKey::Board, board)),
            (None, Some(_)) if object.get("width").is_some() => {}
            (None, Some(_)) => {
                return refuse(
                    "this object lists its pieces in a way that cannot be read; draw them as rows \
                     under `board`, or give a `width`, a `height` and each piece's `cells`",
                );
            }
            (None, None) => return refuse("this object has neither `board` nor `blocks`"),
        }
    }
    fields.object = Some(object);
    outcome
}

/// Honours an `escapePoint` beside a `board`: it is where the board's only 2x2 must end.
pub fn with_escape_point(fields: &Fields, puzzle: Puzzle) -> Result<Puzzle, Fault> {
    let object = fields.object.as_ref().filter(|object| object.get("blocks").is_none());
    let Some(source) = object.and_then(|object| object.get("escapepoint")) else {
        return Ok(puzzle);
    };
    let [top, left] = json_value::pair(source)?;
    let refuse = |cause: &str| Fault::at(source, format!("{cause}; draw a `goal` instead"));
    let pieces = puzzle.family.pieces().zip(&puzzle.marks);
    let blocks: Vec<_> = pieces.filter(|(kind, _)| kind.shape.is_rectangle(2, 2)).collect();
    let [(_, &mark)] = blocks[..] else {
        return Err(refuse(
            "`escapePoint` is where the 2x2 must end, but this board has none or several",
        ));
    };
    let board: Vec<Vec<_>> = puzzle.board().iter().map(|row| row.chars().collect()).collect();
    let mut goal = vec![vec!['.'; board[0].len()]; board.len()];
    for (row, column) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let cell = goal
            .get_mut(top.saturating_add(row))
            .and_then(|cells| cells.get_mut(left.saturating_add(column)));
        *cell.ok_or_else(|| refuse("the 2x2 does not fit on the board at this [row, column]"))? =
            mark;
    }
    let draft =
        Draft { rules: puzzle.rules, board, goal: Some((Aim::Goal, goal)), ..Draft::default() };
    let aimed = draft.check().map_err(|flaw| refuse(&flaw.cause))?;
    if aimed.family == puzzle.family {
        Ok(puzzle)
    } else if fields.goal.is_some() {
        Err(Fault::at(source, "`escapePoint` and the goal differ; remove one"))
    } else {
        Ok(Puzzle {
            goal: aimed.goal,
            family: aimed.family,
            start: aimed.start,
            marks: aimed.marks,
            ..puzzle
        })
    }
}

fn set<'a>(fields: &mut Fields<'a>, key: FieldKey, value: &'a str) -> Result<(), Fault> {
    if !value.starts_with('[') {
        let text = scalar(value)?;
        let is_absent = matches!(key, FieldKey::Goal(_)) && text.text.is_empty();
        return if is_absent { Ok(()) } else { fields.set(key, text) };
    }
    let elements = elements(value).unwrap_or_default();
    let sheet = match key {
        FieldKey::Rules => {
            return elements.into_iter().try_for_each(|rule| fields.set(key, scalar(rule)?));
        }
        FieldKey::Board => Sheet::Board,
        FieldKey::Goal(_) if elements.is_empty() => return Ok(()),
        FieldKey::Goal(_) => Sheet::Goal,
        _ => return Err(Fault::at(value, "this should be one value, and not an array")),
    };
    fields.set(key, Unquoted::plain(&value[..0]))?;
    if elements.first().is_some_and(|cell| cell.starts_with(|c: char| c.is_ascii_digit())) {
        fields.push_row(sheet, list::on_one_line(&value[1..value.len() - 1]));
        return Ok(());
    }
    fields.strictness = fields.strictness.max(Strictness::Native);
    for element in elements {
        fields.push_row(sheet, row(element)?);
    }
    Ok(())
}

/// A row is a string, or an array of cells.
fn row(value: &str) -> Result<Unquoted<'_>, Fault> {
    let Some(cells) = value.starts_with('[').then(|| elements(value)).flatten() else {
        return Unquoted::json(value).ok_or_else(|| Fault::at(value, "a row should be a string"));
    };
    let cells: Result<Vec<_>, _> = cells
        .into_iter()
        .map(|cell| if cell == "null" { Ok(cell.into()) } else { Ok(scalar(cell)?.text) })
        .collect();
    Ok(Unquoted { source: value, text: cells?.join("\t").into() })
}

fn scalar(value: &str) -> Result<Unquoted<'_>, Fault> {
    let is_number = value.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    let text = if is_number { Some(Unquoted::plain(value)) } else { Unquoted::json(value) };
    text.ok_or_else(|| Fault::at(value, "this should be a number, or a string of valid text"))
}
