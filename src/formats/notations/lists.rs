//! JSON that lists the pieces: blocks by shape and position, or each piece's cells, as
//! [`to_pieces`](crate::formats::to_pieces) writes them.

use super::candidate::Parsed;
use crate::formats::error::{Fault, Unquoted};
use crate::formats::fields::Fields;
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::text::json::{JsonObject, cells, elements, numbers, pair};
use crate::formats::text::marks::spare_marks;
use crate::formats::text::words::whole_number;
use crate::puzzle::{
    Aim, Drawing, Floor, MAX_CELLS, MAX_PIECES, Note, NoteKind, Puzzle, Rules, drawing,
};

/// A row and a column, or the numbers of them.
type Pair = [usize; 2];

const BOARD_SIZE: Pair = [5, 4];
const ESCAPE_POINT: Pair = [3, 1];

/// `None` if the object draws its board.
pub fn read(fields: &mut Fields, object: &JsonObject) -> Option<Parsed> {
    let blocks = object.array("blocks");
    let list = blocks.or_else(|| fields.board.is_empty().then(|| object.get("pieces"))?)?;
    Some(if fields.goal.is_some() || !fields.board.is_empty() {
        Err(Fault::at(
            fields.whole,
            "a list of blocks or pieces cannot go with a board, goal or target; give one or the other",
        ))
    } else if blocks.is_some() {
        read_blocks(fields, object, list)
    } else {
        read_pieces(fields, object, list)
    })
}

fn blank([rows, columns]: Pair, source: &str, keys: &str) -> Result<Drawing, Fault> {
    match rows.saturating_mul(columns) {
        1..=MAX_CELLS => Ok(vec![vec!['.'; columns]; rows]),
        _ => {
            Err(Fault::at(source, format!("{keys} should make a board of 1 to {MAX_CELLS} cells")))
        }
    }
}

/// The objects of a list, each with its text.
fn objects<'a>(
    list: &'a str,
    key: &str,
    form: &str,
) -> Result<Vec<(&'a str, JsonObject<'a>)>, Fault> {
    let sources = elements(list).filter(|all| (1..=MAX_CELLS).contains(&all.len()));
    let none = || Fault::at(list, format!("`{key}` should list 1 to {MAX_PIECES} pieces"));
    let parse =
        |source| Ok((source, JsonObject::parse(source).map_err(|_| Fault::at(source, form))?));
    sources.ok_or_else(none)?.into_iter().map(parse).collect()
}

fn note_unread(fields: &mut Fields, objects: &[(&str, JsonObject)]) {
    let unread = objects.iter().flat_map(|(_, object)| object.unread());
    fields.unknown_keys.extend(unread.map(|member| member.name.to_string()));
}

/// Marks a cell, or says what is in the way.
fn draw(on: &mut Drawing, [row, column]: Pair, mark: char) -> Result<(), &'static str> {
    match on.get_mut(row).and_then(|cells| cells.get_mut(column)) {
        Some(cell @ '.') => {
            *cell = mark;
            Ok(())
        }
        Some(_) => Err("overlaps an earlier one; a place is [row, column], from 0"),
        None => Err("lies off the board; a place is [row, column], from 0"),
    }
}

fn draw_block(
    on: &mut Drawing,
    [top, left]: Pair,
    [rows, columns]: Pair,
    mark: char,
) -> Result<(), &'static str> {
    // The first cell off the board ends this before a sum can overflow 32 bits.
    (0..rows).try_for_each(|row| {
        (0..columns).try_for_each(|column| draw(on, [top + row, left + column], mark))
    })
}

/// Whether a block may slide vertically, and horizontally.
fn freedom(directions: &str) -> Result<[bool; 2], Fault> {
    let cause = "directions are a list of 0 (down), 1 (right), 2 (up) and 3 (left)";
    let all = numbers(directions).filter(|all| all.iter().all(|&direction| direction < 4));
    let all = all.ok_or_else(|| Fault::at(directions, cause))?;
    let [down, right, up, left] = [0, 1, 2, 3].map(|direction| all.contains(&direction));
    let cause = "a one-way direction cannot be searched, since every move must be reversible; add the opposite direction";
    (down == up && right == left)
        .then_some([down, right])
        .ok_or_else(|| Fault::at(directions, cause))
}

fn read_blocks(fields: &mut Fields, object: &JsonObject, list: &str) -> Parsed {
    const FORM: &str =
        "a block needs `shape`: [rows, columns], from 1, and `position`: [row, column]";
    let (board_size, escape_point) = (object.get("boardsize"), object.get("escapepoint"));
    let size = board_size.map_or(Ok(BOARD_SIZE), pair)?;
    let mut board = blank(size, board_size.unwrap_or(list), "`boardSize`")?;
    let (mut goal, objects) = (board.clone(), objects(list, "blocks", FORM)?);
    let mut blocks = Vec::new();
    for (source, block) in &objects {
        let field = |key| pair(block.get(key).ok_or_else(|| Fault::at(source, FORM))?);
        let shape = Some(field("shape")?).filter(|shape| !shape.contains(&0));
        let ways = block.get("directions").map_or(Ok([true; 2]), freedom)?;
        blocks.push((shape.ok_or_else(|| Fault::at(source, FORM))?, field("position")?, ways));
    }
    note_unread(fields, &objects);

    // The goal is for the first block, unless the list gives no escape point and has a single 2x2.
    let mut big =
        (0..blocks.len()).filter(|&at| blocks[at].0 == [2, 2] && blocks[at].2 != [false; 2]);
    let hero = big.next().filter(|_| escape_point.is_none() && big.next().is_none()).unwrap_or(0);
    let is_wall = |at: usize| at != hero && blocks[at].2 == [false; 2];
    let implies_axis =
        !fields.rules.axis && (0..blocks.len()).any(|at| !is_wall(at) && blocks[at].2 != [true; 2]);
    for ((at, &(shape @ [rows, columns], position, ways)), mark) in
        blocks.iter().enumerate().zip(spare_marks())
    {
        let refuse = |cause| Fault::at(objects[at].0, format!("block {} {cause}", at + 1));
        if implies_axis
            && !is_wall(at)
            && ways != [rows > 1 || columns == 1, columns > 1 || rows == 1]
        {
            return Err(refuse(
                "has directions that no rule here gives it; either every long straight block \
                 keeps to its axis and the rest are free, or all are free",
            ));
        }
        draw_block(&mut board, position, shape, if is_wall(at) { '#' } else { mark })
            .map_err(refuse)?;
    }

    let (source, escape) =
        (escape_point.unwrap_or(list), escape_point.map_or(Ok(ESCAPE_POINT), pair)?);
    let (shape, [row, column], _) = blocks[hero];
    let which = if hero == 0 { "the first block" } else { "the 2x2" };
    draw_block(&mut goal, escape, shape, board[row][column]).map_err(|_| {
        Fault::at(
            source,
            format!("{which} does not fit on the board at {escape:?}; set `escapePoint`"),
        )
    })?;
    let goal = Some((Aim::Goal, Sketch::derived(goal, source)));
    let mut drawings = Drawings::new(Sketch::derived(board, list), goal);
    if escape_point.is_none() && (blocks[0].0, size) != ([2, 2], BOARD_SIZE) {
        let text = format!("there is no `escapePoint`, so the goal is {which} at {escape:?}");
        drawings.notes.push(Note::new(NoteKind::GoalAssumed, text));
    }
    fields.check_under(Rules { axis: fields.rules.axis || implies_axis, ..fields.rules }, drawings)
}

/// Honours an `escapePoint` beside a `board`: it is where the board's only 2x2 must end.
pub fn with_escape_point(fields: &Fields, object: &JsonObject, puzzle: Puzzle) -> Parsed {
    let Some(source) = object.get("escapepoint") else { return Ok(puzzle) };
    let refuse =
        |cause| Fault::at(source, format!("`escapePoint` is where the 2x2 must end, but {cause}"));
    let pieces = puzzle.family.pieces().zip(&puzzle.marks);
    let blocks: Vec<_> = pieces.filter(|(kind, _)| kind.shape.is_rectangle(2, 2)).collect();
    let [(_, &mark)] = blocks[..] else {
        return Err(refuse("this board has none or several; draw a `goal` instead"));
    };
    let board = drawing(&puzzle.board());
    let mut goal = vec![vec!['.'; board[0].len()]; board.len()];
    draw_block(&mut goal, pair(source)?, [2, 2], mark)
        .map_err(|_| refuse("it does not fit at this [row, column]"))?;
    let goal = Some((Aim::Goal, Sketch::derived(goal, source)));
    let aimed =
        fields.check_under(puzzle.rules, Drawings::new(Sketch::derived(board, source), goal))?;
    match fields.goal {
        _ if aimed.family == puzzle.family => Ok(puzzle),
        Some(_) => Err(refuse("the goal differs; remove one")),
        None => Ok(Puzzle { name: puzzle.name, par: puzzle.par, reading: puzzle.reading, ..aimed }),
    }
}

/// Refuses an unread key that has one of `words` in its name. To pass over it would be to solve
/// another puzzle.
fn check_unread(object: &JsonObject, words: &str, cause: &str) -> Result<(), Fault> {
    let matters = |name: String| words.split(' ').any(|word| name.contains(word));
    let member = object.unread().find(|member| matters(member.name.to_lowercase()));
    member.map_or(Ok(()), |member| Err(Fault::at(member.value, cause)))
}

fn draw_cells(on: &mut Drawing, list: &str, mark: char) -> Result<(), Fault> {
    let mut all = cells(list)?.into_iter().zip(elements(list).unwrap_or_default());
    all.try_for_each(|(cell, source)| {
        draw(on, cell, mark).map_err(|cause| Fault::at(source, format!("this cell {cause}")))
    })
}

fn read_pieces(fields: &mut Fields, object: &JsonObject, list: &str) -> Parsed {
    const FORM: &str = "a piece needs `cells`, a list of one or more [row, column]";
    let side = |key| {
        object.get(key).and_then(|side| whole_number(side.trim_matches('"'))).unwrap_or(0) as usize
    };
    let mut board = blank([side("height"), side("width")], fields.whole, "`width` and `height`")?;
    let (mut goal, mut legend) = (board.clone(), Vec::new());
    let [walls, gates] = ["walls", "gates"].map(|key| object.get(key).unwrap_or("[]"));
    let cause = "only `walls`, `gates` and each piece's `goal` can list cells of the board";
    check_unread(object, "wall obstacle hole gate exit", cause)?;
    draw_cells(&mut board, walls, Floor::Wall.mark())?;
    // The pieces may cover the gates, so these are only checked here.
    draw_cells(&mut board.clone(), gates, Floor::Gate.mark())?;
    fields.covered_gates = cells(gates)?;

    let pieces = objects(list, "pieces", FORM)?;
    let text = |value: &str| Unquoted::json(value).map(|value| value.text.into_owned());
    let own_mark = |piece: &JsonObject| text(piece.get("mark")?)?.parse::<char>().ok();
    let own: Vec<_> = pieces.iter().map(|(_, piece)| own_mark(piece)).collect();
    let mut free = spare_marks().filter(|&mark| !own.contains(&Some(mark)));
    for (at, (source, piece)) in pieces.iter().enumerate() {
        let has_some = |cells: &&str| elements(cells).is_none_or(|all| !all.is_empty());
        let [cells, wanted] = ["cells", "goal"].map(|key| piece.get(key).filter(has_some));
        check_unread(piece, "goal target", "a piece's goal is the list of cells under `goal`")?;
        let cause = "only `walls` and the rule `axis` can limit how pieces move";
        check_unread(piece, "axis direction orientation fixed mov", cause)?;
        let is_free =
            |&mark: &char| Floor::from_mark(mark).is_none() && !own[..at].contains(&Some(mark));
        let mark = piece.get("mark").map_or_else(|| free.next(), |_| own[at].filter(is_free));
        let cause = "a `mark` is one character that no other piece has, and not ., # or -";
        let mark = mark.ok_or_else(|| Fault::at(piece.get("mark").unwrap_or(source), cause))?;
        draw_cells(&mut board, cells.ok_or_else(|| Fault::at(source, FORM))?, mark)?;
        draw_cells(&mut goal, wanted.unwrap_or("[]"), mark)?;
        let label = piece.get("label").map(|value| text(value).unwrap_or_else(|| value.into()));
        legend.extend(label.map(|label| (mark, label)));
    }
    note_unread(fields, &pieces);

    let is_set = |key| {
        let value = object.get(key).unwrap_or("false");
        value.parse::<bool>().map_err(|_| Fault::at(value, "this should be true or false"))
    };
    let aim = if is_set("goalbyshape")? { Aim::Target } else { Aim::Goal };
    let board = Sketch { legend, ..Sketch::derived(board, list) };
    // The default goal may lie on a wall, where a drawn one may not.
    let drawn = Vec::from_iter(goal.iter().map(String::from_iter));
    let bare = is_set("goalisdefault")?.then(|| fields.check(Drawings::new(board.clone(), None)));
    if let Some(bare) = bare.and_then(Result::ok).filter(|bare| bare.goal() == Some(drawn)) {
        return Ok(bare);
    }
    let has_goal = goal.iter().flatten().any(|&mark| mark != '.');
    fields.check(Drawings::new(board, has_goal.then(|| (aim, Sketch::derived(goal, list)))))
}
