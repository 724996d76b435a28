//! Moves on whole arrays of boards. They need no keys and no table, so any puzzle will do.

use super::cpu::Portable;
use super::mover::{Column, MoveLists, Mover};
use crate::common::bits::{Bits, Words};
use crate::common::error::Error;
use crate::puzzle::{ArrayCodec, Cell, Family, Metric, Puzzle};
use crate::run::heap::prefer_huge_pages;
use crate::run::memory::bytes_of;
use crate::run::options::Options;
use crate::search::{BLOCK, Context};

/// So many boards are one thread's task. A single task runs on the caller's thread.
pub const BOARDS_A_TASK: usize = 2048;

/// Some boards of a caller's array, as they were read.
pub struct BoardBlock<'a> {
    /// The index of the first.
    pub first: usize,
    pub boards: &'a [u8],
    /// For each board, the corner of each piece in the order of their numbers.
    pub corners: &'a mut [Cell],
}

/// Has `answer` fill in so many values for `each` board, `block_len` boards at a time. An error is that
/// of the first block that has one.
pub fn answer_boards<S, T: Clone + Default + Send>(
    (codec, boards): (&ArrayCodec, &[u8]),
    [each, block_len]: [usize; 2],
    context: &Context,
    scratch: impl Fn() -> S + Sync,
    answer: impl Fn(&mut S, BoardBlock, &mut [T]) -> Result<(), Error> + Sync,
) -> Result<Vec<T>, Error> {
    let (cells, pieces, len) = (codec.cells(), codec.pieces(), codec.count(boards)? * each);
    let _lease = context.budget.lease(bytes_of(len, size_of::<T>())).map_err(Error::Stopped)?;
    let mut answers = vec![T::default(); len];
    prefer_huge_pages(&answers);
    let buffers = || (scratch(), vec![Cell(0); block_len * pieces]);
    let tasks = boards.chunks(BOARDS_A_TASK * cells).zip(answers.chunks_mut(BOARDS_A_TASK * each));
    let outcomes =
        context.map(tasks.enumerate(), buffers, |(own, corners), (task, (boards, answers))| {
            let blocks = boards.chunks(block_len * cells).zip(answers.chunks_mut(block_len * each));
            for (first, (boards, answers)) in
                (task * BOARDS_A_TASK..).step_by(block_len).zip(blocks)
            {
                let corners = &mut corners[..boards.len() / cells * pieces];
                for (index, (board, own)) in
                    (first..).zip(boards.chunks(cells).zip(corners.chunks_mut(pieces)))
                {
                    codec.read(board, own).map_err(|cause| Error::Board { index, cause })?;
                }
                answer(own, BoardBlock { first, boards, corners }, answers)?;
            }
            Ok(())
        });
    outcomes.map_err(Error::Stopped)?.into_iter().collect::<Result<(), Error>>()?;
    Ok(answers)
}

/// Hears a board's index in its block, a piece's index, and a corner to which that can move.
type MoveVisitor<'a> = &'a mut dyn FnMut(usize, usize, usize);

trait FindMoves {
    fn find(&mut self, block: &BoardBlock, visit: MoveVisitor);
}

/// The move generator's passes, on bitboards that are made from corners.
struct ArrayMover<'a, B> {
    family: &'a Family,
    metric: Metric,
    movers: Vec<Mover<B>>,
    corners: Box<Column<B>>,
    empty: Box<Column<B>>,
    lists: MoveLists<B>,
}

fn mover(family: &Family, metric: Metric) -> Box<dyn FindMoves + '_> {
    fn of<B: Bits>(family: &Family, metric: Metric) -> ArrayMover<'_, B> {
        let mover = |kind| Mover::new(family, kind, &Vec::from_iter(family.places(kind)));
        let (corners, empty) = (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        let movers = family.kinds.iter().map(mover).collect();
        ArrayMover { family, metric, movers, corners, empty, lists: MoveLists::new() }
    }
    match family.size.area() {
        ..=64 => Box::new(of::<u64>(family, metric)),
        _ => Box::new(of::<Words<8>>(family, metric)),
    }
}

impl<B: Bits> FindMoves for ArrayMover<'_, B> {
    fn find(&mut self, block: &BoardBlock, visit: MoveVisitor) {
        let (cells, mut first) = (self.family.size.area(), 0);
        let len = block.boards.len() / cells;
        for (empty, board) in self.empty.iter_mut().zip(block.boards.chunks(cells)) {
            let add = |all: B, &number: &u8| all << 1 | B::from_word(u64::from(number == 0));
            *empty = board.iter().rev().fold(B::ZERO, add);
        }
        for (kind, mover) in self.family.kinds.iter().zip(&self.movers) {
            for (all, own) in
                self.corners.iter_mut().zip(block.corners.chunks(block.corners.len() / len))
            {
                *all = B::from_indices(own[first..][..kind.count].iter().map(|cell| cell.0.into()));
            }
            let moves = mover.moves(
                Portable,
                &self.corners,
                &self.empty,
                len,
                self.metric,
                &mut self.lists,
            );
            for ((&board, corner), reach) in moves.parents.iter().zip(moves.pieces).zip(moves.reach)
            {
                let (board, cell) =
                    (usize::from(board), corner.trailing_zeros() + mover.offsets[0]);
                let piece = usize::from(block.boards[board * cells + cell as usize]) - 1;
                reach.indices().for_each(|to| visit(board, piece, to as usize));
            }
            first += kind.count;
        }
    }
}

impl Puzzle {
    /// The legal moves of each of some [arrays](Self::to_array), which lie end to end. For each board, piece
    /// and cell in turn, it tells whether one move can take the piece's corner to that cell. The corner is
    /// the top left cell of the piece's bounding box.
    ///
    /// ```
    /// let (puzzle, options) = ("A..".parse::<klotski::Puzzle>()?, klotski::Options::new());
    /// assert_eq!(puzzle.legal_move_masks(&[1, 0, 0], &options)?, [false, true, true]);
    /// assert_eq!(puzzle.step(&[1, 0, 0], &[[1, 0, 2]], &options)?, [0, 0, 1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Board`] if a board is no arrangement of the pieces, or [`Error::Stopped`] at a limit.
    pub fn legal_move_masks(&self, boards: &[u8], options: &Options) -> Result<Vec<bool>, Error> {
        let codec = &ArrayCodec::new(&self.family);
        let (cells, pieces) = (codec.cells(), codec.pieces());
        let fill = |mover: &mut Box<dyn FindMoves + '_>, block: BoardBlock, masks: &mut [bool]| {
            mover.find(&block, &mut |board, piece, to| {
                masks[(board * pieces + piece) * cells + to] = true
            });
            Ok(())
        };
        options.run_on_boards(boards.len() / cells, |context| {
            answer_boards(
                (codec, boards),
                [pieces * cells, BLOCK],
                context,
                || mover(&self.family, options.metric),
                fill,
            )
        })
    }

    /// The boards after one move each. A move is a piece's number, and the row and column at which its
    /// corner arrives. Alike pieces are then numbered in reading order again.
    ///
    /// # Errors
    ///
    /// As for [`legal_move_masks`](Self::legal_move_masks), and [`Error::Board`] if a move is illegal or missing.
    pub fn step(
        &self,
        boards: &[u8],
        moves: &[[u16; 3]],
        options: &Options,
    ) -> Result<Vec<u8>, Error> {
        let (codec, size) = (&ArrayCodec::new(&self.family), self.family.size);
        let (cells, pieces, count) = (codec.cells(), codec.pieces(), codec.count(boards)?);
        if moves.len() != count {
            let cause = format!("there are {count} boards, but {} moves", moves.len());
            return Err(Error::Board { index: count.min(moves.len()), cause });
        }
        let play = |mover: &mut Box<dyn FindMoves + '_>, block: BoardBlock, after: &mut [u8]| {
            let (moves, mut are_legal) = (&moves[block.first..], [false; BLOCK]);
            let wanted =
                |[piece, row, column]: [usize; 3]| (piece, row * usize::from(size.width) + column);
            mover.find(&block, &mut |board, piece, to| {
                are_legal[board] |= wanted(moves[board].map(usize::from)) == (piece + 1, to);
            });
            for (at, (corners, board)) in
                block.corners.chunks_mut(pieces).zip(after.chunks_mut(cells)).enumerate()
            {
                let [piece, row, column] = moves[at];
                if !are_legal[at] || column >= size.width {
                    let cause = format!("no legal move takes piece {piece} to {row},{column}");
                    return Err(Error::Board { index: block.first + at, cause });
                }
                corners[usize::from(piece) - 1] = size.cell(row, column);
                self.family.sort_alike(corners);
                codec.write(corners, board);
            }
            Ok(())
        };
        options.run_on_boards(count, |context| {
            answer_boards(
                (codec, boards),
                [cells, BLOCK],
                context,
                || mover(&self.family, options.metric),
                play,
            )
        })
    }

    /// Whether each of some boards meets the goal.
    ///
    /// # Errors
    ///
    /// As for [`legal_move_masks`](Self::legal_move_masks), and [`Error::NoGoal`].
    pub fn are_solved(&self, boards: &[u8], options: &Options) -> Result<Vec<bool>, Error> {
        let codec = &ArrayCodec::new(&self.family);
        self.family.has_goal().then_some(()).ok_or(Error::NoGoal)?;
        let test = |(): &mut (), block: BoardBlock, answers: &mut [bool]| {
            let layouts = answers.iter_mut().zip(block.corners.chunks(codec.pieces()));
            layouts.for_each(|(answer, corners)| *answer = self.family.meets_goal(corners));
            Ok(())
        };
        options.run_on_boards(boards.len() / codec.cells(), |context| {
            answer_boards((codec, boards), [1, BLOCK], context, || (), test)
        })
    }
}

impl Options {
    /// One task is done on the caller's thread, since waking another would take longer.
    fn run_on_boards<T: Send>(
        &self,
        count: usize,
        work: impl FnOnce(&Context) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        match count <= BOARDS_A_TASK {
            true => work(&self.small_context()),
            false => self.run(|query| work(&query.context))?,
        }
    }
}
