//! JSON that lists blocks by shape and position. One must reach the escape point.

use super::candidate::Candidate;
use super::reader::{FamilyReader, Parsed};
use crate::formats::error::Fault;
use crate::formats::fields::Fields;
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::json_value;
use crate::formats::json_value::{JsonObject, numbers, pair};
use crate::formats::marks::spare_marks;
use crate::formats::options::Format;
use crate::puzzle::{Aim, Drawing, MAX_CELLS, Note, NoteKind, Rules};

/// Rows, then columns.
type Pair = [usize; 2];

const BOARD_SIZE: Pair = [5, 4];
const ESCAPE_POINT: Pair = [3, 1];

pub struct Blocks;

impl FamilyReader for Blocks {
    fn formats(&self) -> &'static [Format] {
        &[]
    }

    fn read(&self, &Candidate { fields, .. }: &Candidate) -> Option<Parsed> {
        let list = BlockList::of(fields.object.as_ref()?)?;
        if fields.goal.is_some() || !fields.board.is_empty() {
            let cause = "`blocks` cannot go with a board, goal or target; give one or the other";
            return Some(Err(Fault::at(fields.whole, cause)));
        }
        Some(list.read(fields))
    }
}

/// The JSON values that describe a board.
struct BlockList<'a> {
    blocks: &'a str,
    board_size: Option<&'a str>,
    escape_point: Option<&'a str>,
}

/// The axes along which a block may slide.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Freedom {
    vertical: bool,
    horizontal: bool,
}

impl Freedom {
    const FULL: Self = Self { vertical: true, horizontal: true };
    const NONE: Self = Self { vertical: false, horizontal: false };

    fn parse(value: &str) -> Result<Self, Fault> {
        let cause = "directions are a list of 0 (down), 1 (right), 2 (up) and 3 (left)";
        let directions = numbers(value).filter(|all| all.iter().all(|&direction| direction < 4));
        let directions = directions.ok_or_else(|| Fault::at(value, cause))?;
        let [down, right, up, left] = [0, 1, 2, 3].map(|direction| directions.contains(&direction));
        if down != up || right != left {
            let cause = "a one-way direction cannot be searched, since every move must be \
                         reversible; add the opposite direction";
            return Err(Fault::at(value, cause));
        }
        Ok(Self { vertical: down, horizontal: right })
    }

    /// What `rules: axis` leaves a block of this shape.
    fn on_axis([rows, columns]: Pair) -> Self {
        Self { vertical: rows > 1 || columns == 1, horizontal: columns > 1 || rows == 1 }
    }
}

struct ListedBlock<'a> {
    source: &'a str,
    shape: Pair,
    position: Pair,
    freedom: Freedom,
}

impl<'a> ListedBlock<'a> {
    fn parse(source: &'a str) -> Result<Self, Fault> {
        let cause = "a block needs `shape`: [rows, columns] and `position`: [row, column]";
        let object = JsonObject::parse(source).map_err(|_| Fault::at(source, cause))?;
        let field = |key| pair(object.get(key).ok_or_else(|| Fault::at(source, cause))?);
        let (shape, position) = (field("shape")?, field("position")?);
        if shape.contains(&0) {
            return Err(Fault::at(source, "a block's shape must be at least [1, 1]"));
        }
        let freedom = object.get("directions").map_or(Ok(Freedom::FULL), Freedom::parse)?;
        Ok(Self { source, shape, position, freedom })
    }

    /// Draws the block, or says what is in the way.
    fn draw(&self, [top, left]: Pair, mark: char, on: &mut Drawing) -> Result<(), &'static str> {
        let [rows, columns] = self.shape;
        let off_board = "lies off the board; check `boardSize`, which is [rows, columns]";
        for row in on.get_mut(top..top.saturating_add(rows)).ok_or(off_board)? {
            let cells = row.get_mut(left..left.saturating_add(columns)).ok_or(off_board)?;
            if cells.iter().any(|&cell| cell != '.') {
                return Err("overlaps an earlier block; a `position` is [row, column], from 0");
            }
            cells.fill(mark);
        }
        Ok(())
    }
}

impl<'a> BlockList<'a> {
    fn of(object: &JsonObject<'a>) -> Option<Self> {
        let (board_size, escape_point) = (object.get("boardsize"), object.get("escapepoint"));
        Some(Self { blocks: object.get("blocks")?, board_size, escape_point })
    }

    fn read(&self, fields: &Fields) -> Parsed {
        let [rows, columns] = self.board_size.map_or(Ok(BOARD_SIZE), pair)?;
        if !(1..=MAX_CELLS).contains(&rows.saturating_mul(columns)) {
            let cause = format!("a board has from 1 to {MAX_CELLS} cells");
            return Err(Fault::at(self.board_size.unwrap_or(self.blocks), cause));
        }
        let sources = json_value::elements(self.blocks).filter(|sources| !sources.is_empty());
        let sources = sources
            .ok_or_else(|| Fault::at(self.blocks, "`blocks` should list one or more blocks"))?;
        let blocks = sources.into_iter().map(ListedBlock::parse).collect::<Result<Vec<_>, _>>()?;

        let hero = self.goal_block(&blocks);
        let is_wall = |index: usize| index != hero && blocks[index].freedom == Freedom::NONE;
        let is_limited = |index: usize| !is_wall(index) && blocks[index].freedom != Freedom::FULL;
        let implies_axis = !fields.rules.axis && (0..blocks.len()).any(is_limited);
        let mut board = vec![vec!['.'; columns]; rows];
        let mut goal = board.clone();
        for ((index, block), mark) in blocks.iter().enumerate().zip(spare_marks()) {
            let refuse = |cause| Fault::at(block.source, format!("block {} {cause}", index + 1));
            if implies_axis && !is_wall(index) && block.freedom != Freedom::on_axis(block.shape) {
                return Err(refuse(
                    "has directions that no rule here gives it; either every long straight block \
                     keeps to its axis and the rest are free, or all are free",
                ));
            }
            let mark = if is_wall(index) { '#' } else { mark };
            block.draw(block.position, mark, &mut board).map_err(refuse)?;
        }

        let escape_source = self.escape_point.unwrap_or(self.blocks);
        let escape = self.escape_point.map_or(Ok(ESCAPE_POINT), pair)?;
        let mark = board[blocks[hero].position[0]][blocks[hero].position[1]];
        let which = if hero == 0 { "the first block" } else { "the 2x2" };
        blocks[hero].draw(escape, mark, &mut goal).map_err(|_| {
            let cause =
                format!("{which} does not fit on the board at {escape:?}; set `escapePoint`");
            Fault::at(escape_source, cause)
        })?;
        let goal = Some((Aim::Goal, Sketch::derived(goal, escape_source)));
        let mut drawings = Drawings::new(Sketch::derived(board, self.blocks), goal);
        let is_usual = blocks[0].shape == [2, 2] && [rows, columns] == BOARD_SIZE;
        if self.escape_point.is_none() && !is_usual {
            let text = format!("there is no `escapePoint`, so the goal is {which} at {escape:?}");
            drawings.notes.push(Note::new(NoteKind::GoalAssumed, text));
        }
        fields.check_under(
            Rules { axis: fields.rules.axis || implies_axis, ..fields.rules },
            drawings,
        )
    }

    /// The first block, unless the list gives no escape point and has a single 2x2.
    fn goal_block(&self, blocks: &[ListedBlock]) -> usize {
        let is_big = |block: &ListedBlock| block.shape == [2, 2] && block.freedom != Freedom::NONE;
        let has_one =
            self.escape_point.is_none() && blocks.iter().filter(|block| is_big(block)).count() == 1;
        blocks.iter().position(is_big).filter(|_| has_one).unwrap_or(0)
    }
}
