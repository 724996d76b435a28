//! Answers whole arrays of boards from a table, a block of keys at a time.

use super::keyed::KeyedTable;
use crate::common::bits::Bits;
use crate::common::error::Error;
use crate::engine::{BoardBlock, Engine, answer_boards};
use crate::puzzle::{ArrayCodec, Cell};
use crate::search::{Context, Expand, Space};

/// One thread's buffers.
struct KeyBlock<'a, K> {
    expander: Box<dyn Expand<K> + 'a>,
    keys: Vec<K>,
    /// Room for one layout.
    layout: Vec<Cell>,
}

/// Fills in the answers to one block, given its keys and the corners of its boards.
type BlockAnswer<'a, K, T> = &'a (dyn Fn(&mut KeyBlock<K>, &[Cell], &mut [T]) + Sync);

/// Gives `each` so many values for every board.
fn answer_all<K: Bits, T: Clone + Default + Send>(
    engine: &Engine<K>,
    boards: &[u8],
    each: usize,
    context: &Context,
    answer: BlockAnswer<K, T>,
) -> Result<Vec<T>, Error> {
    let codec = &ArrayCodec::new(engine.family());
    let layout = vec![Cell(0); codec.pieces()];
    let buffers =
        || KeyBlock { expander: engine.expander(), keys: Vec::new(), layout: layout.clone() };
    let pack = |own: &mut KeyBlock<K>, block: BoardBlock, answers: &mut [T]| {
        own.keys.clear();
        for corners in block.corners.chunks(codec.pieces()) {
            own.layout.copy_from_slice(corners);
            engine.family().sort_alike(&mut own.layout);
            own.keys.push(engine.key(&own.layout));
        }
        answer(own, block.corners, answers);
        Ok(())
    };
    answer_boards((codec, boards), [each, engine.block_len()], context, buffers, pack)
}

pub fn distances<K: Bits>(
    table: &KeyedTable<K>,
    boards: &[u8],
    context: &Context,
) -> Result<Vec<Option<u32>>, Error> {
    answer_all(&table.ranking.engine, boards, 1, context, &|block, _, distances| {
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
    answer_all(engine, boards, pieces * cells, context, &|block, corners, masks| {
        let KeyBlock { expander, keys, layout } = block;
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
