//! Picks one shard's puzzles out of a collection.

use rustc_hash::FxHashMap;

use crate::puzzle::Puzzle;
use crate::store::Shard;

/// The cost of a search cannot be told beforehand to within a factor of ten, but puzzles with as
/// many cells, pieces, kinds and holes cost much the same. Each such class is dealt round in turn,
/// so every shard gets its share of the heavy ones however wrong a guess at their weight would be.
pub struct ShardFilter {
    shard: Shard,
    /// The shard whose turn it is in each class.
    turns: FxHashMap<[usize; 4], usize>,
}

impl ShardFilter {
    pub fn new(shard: Shard) -> Self {
        Self { shard, turns: FxHashMap::default() }
    }

    /// Whether the next puzzle, which may be invalid, is this shard's.
    pub fn takes(&mut self, puzzle: Option<&Puzzle>) -> bool {
        if self.shard.count == 1 {
            return true;
        }
        let class = puzzle.map_or([0; 4], |Puzzle { family, marks, .. }| {
            [family.size.area(), marks.len(), family.kinds.len(), family.empty_cells()]
        });
        // Each class starts with a different shard.
        let first = self.turns.len();
        let turn = self.turns.entry(class).or_insert(first);
        *turn += 1;
        (*turn - 1) % self.shard.count == self.shard.index
    }
}
