//! Answers whole arrays of boards from a table, a block of keys at a time.

use super::keyed::KeyedTable;
use crate::common::bits::Bits;
use crate::common::error::Error;
use crate::engine::Engine;
use crate::puzzle::{ArrayCodec, Cell};
use crate::search::{Context, Expand, Space};

/// So many boards are one thread's task.
const BOARDS_A_TASK: usize = 2048;

/// One thread's buffers, which hold a block of boards as they were read.
struct BoardBlock<'a, K> {
    expander: Box<dyn Expand<K> + 'a>,
    keys: Vec<K>,
    /// For each board, the corner of each piece in the order of their numbers.
    corners: Vec<Cell>,
    /// Room for one layout.
    layout: Vec<Cell>,
}

/// Fills in the answers to one block.
type BlockAnswer<'a, K, T> = &'a (dyn Fn(&mut BoardBlock<K>, &mut [T]) + Sync);

impl<K: Bits> BoardBlock<'_, K> {
    /// `first` is the index of the first of these boards in the caller's array.
    fn read(
        &mut self,
        engine: &Engine<K>,
        codec: &ArrayCodec,
        boards: &[u8],
        first: usize,
    ) -> Result<(), Error> {
        self.keys.clear();
        let boards = boards.chunks(codec.cells()).zip(self.corners.chunks_mut(codec.pieces()));
        for (index, (board, corners)) in (first..).zip(boards) {
            codec.read(board, corners).map_err(|cause| Error::Board { index, cause })?;
            self.layout.copy_from_slice(corners);
            engine.family().sort_alike(&mut self.layout);
            self.keys.push(engine.key(&self.layout));
        }
        Ok(())
    }
}

/// Gives `each` so many values for every board. An error is that of the first board that has one.
fn answer_all<K: Bits, T: Clone + Default + Send>(
    engine: &Engine<K>,
    boards: &[u8],
    each: usize,
    context: &Context,
    answer: BlockAnswer<K, T>,
) -> Result<Vec<T>, Error> {
    let codec = &ArrayCodec::new(engine.family());
    let (cells, pieces, block_len) = (codec.cells(), codec.pieces(), engine.block_len());
    let len = codec.count(boards)? * each;
    let _lease = context.budget.lease(len * size_of::<T>()).map_err(Error::Stopped)?;
    let mut answers = vec![T::default(); len];
    let buffers = || BoardBlock {
        expander: engine.expander(),
        keys: Vec::with_capacity(block_len),
        corners: vec![Cell(0); block_len * pieces],
        layout: vec![Cell(0); pieces],
    };
    let tasks = boards.chunks(BOARDS_A_TASK * cells).zip(answers.chunks_mut(BOARDS_A_TASK * each));
    let outcomes = context.map(tasks.enumerate(), buffers, |block, (task, (boards, answers))| {
        let blocks = boards.chunks(block_len * cells).zip(answers.chunks_mut(block_len * each));
        for (first, (boards, answers)) in (task * BOARDS_A_TASK..).step_by(block_len).zip(blocks) {
            block.read(engine, codec, boards, first)?;
            answer(block, answers);
        }
        Ok(())
    });
    outcomes.map_err(Error::Stopped)?.into_iter().collect::<Result<(), Error>>()?;
    Ok(answers)
}

pub fn distances<K: Bits>(
    table: &KeyedTable<K>,
    boards: &[u8],
    context: &Context,
) -> Result<Vec<Option<u32>>, Error> {
    answer_all(&table.ranking.engine, boards, 1, context, &|block, distances| {
        block.expander.fold(&mut block.keys);
        distances.iter_mut().zip(&block.keys).for_each(|(own, &key)| *own = table.distance(key));
    })
}

pub fn masks<K: Bits>(
    table: &KeyedTable<K>,
    boards: &[u8],
    context: &Context,
) -> Result<Vec<bool>, Error> {
    let engine = &table.ranking.engine;
    let family = engine.family();
    let (cells, pieces) = (family.size.area(), family.pieces().count());
    answer_all(engine, boards, pieces * cells, context, &|block, masks| {
        let BoardBlock { expander, keys, corners, layout } = block;
        let mut folded = keys.clone();
        expander.fold(&mut folded);
        let one_nearer = |&key| table.distance(key)?.checked_sub(1);
        let wanted: Vec<_> = folded.iter().map(one_nearer).collect();
        let expansion = expander.expand(keys);
        let moves = expansion.successors.iter().zip(expansion.unfolded).zip(expansion.sources);
        for ((&folded, &key), &source) in moves {
            let board = usize::from(source);
            if wanted[board].is_some() && table.distance(folded) == wanted[board] {
                engine.write_layout(key, layout);
                let moved = family.difference(&corners[board * pieces..], layout);
                let (piece, to) = moved.expect("a move changes the layout");
                masks[(board * pieces + piece) * cells + to.index()] = true;
            }
        }
    })
}
