//! A visited set for numbered tiles, with one bit for each layout that a start can reach.
//!
//! A layout's rank is the Lehmer code of the empty cell and then of the tiles. It leaves out the order
//! of the last two, which parity decides. The empty cell comes first because its colour changes with
//! every move, so that each level touches only half of the bits.

use crate::common::bits::Bits;
use crate::engine::{Cpu, Engine, Tiles};
use crate::run::memory::Budget;
use crate::search::{BitSet, SharedVisited};

/// So many keys are ranked side by side, which lets the loops vectorise.
const LANES: usize = 64;

pub struct PermutationBits {
    tiles: Tiles,
    cpu: Cpu,
    bits: BitSet,
}

impl PermutationBits {
    /// A set for the engine's family, if that is one of tiles and its bits are few enough to pay.
    pub fn new<K: Bits>(engine: &Engine<K>, budget: &Budget) -> Option<Self> {
        // The mirror image of a layout may have the other parity.
        let tiles = Tiles::new(engine.plan()).filter(|_| !engine.is_folded())?;
        let layouts = u32::try_from((3..=u64::from(tiles.cells)).product::<u64>()).ok()? as usize;
        let bits = (layouts / 8 <= budget.free() / 4).then(|| BitSet::new(layouts, budget))?;
        Some(Self { tiles, cpu: engine.cpu(), bits: bits.ok()? })
    }

    #[inline(always)]
    fn ranks(&self, keys: [u64; LANES]) -> [u32; LANES] {
        const ONES: u64 = 0x1111_1111_1111_1110;
        // For each cell, a field with the number of earlier cells that are still to be given out.
        let (mut earlier, mut ranks) = ([0xfedc_ba98_7654_3210u64; LANES], [0; LANES]);
        for lane in 0..LANES {
            let empty = self.tiles.empty_cell(keys[lane]);
            (ranks[lane], earlier[lane]) = (empty as u32, earlier[lane] - (ONES << (4 * empty)));
        }
        for (tile, choices) in (3..self.tiles.cells).rev().enumerate() {
            for lane in 0..LANES {
                let field = 4 * (keys[lane] >> (4 * tile) & 15);
                ranks[lane] = ranks[lane] * choices + (earlier[lane] >> field & 15) as u32;
                earlier[lane] -= ONES << field;
            }
        }
        ranks
    }
}

impl<K: Bits> SharedVisited<K> for PermutationBits {
    fn claim(&self, keys: &[K], fresh: &mut [K]) -> usize {
        let mut won = 0;
        for keys in keys.chunks(LANES) {
            let mut words = [keys[0].word(0); LANES];
            words.iter_mut().zip(keys).for_each(|(word, key)| *word = key.word(0));
            let ranks = self.cpu.run(
                #[inline(always)]
                || self.ranks(words),
            );
            let mut lanes = [0; LANES];
            let ranked = ranks[..keys.len()].iter().map(|&rank| rank as usize).enumerate();
            let unseen = self.bits.filter(ranked, &mut lanes);
            let claimed = self.bits.settle(&mut lanes[..unseen], |lane| ranks[lane] as usize);
            fresh[won..]
                .iter_mut()
                .zip(&lanes[..claimed])
                .for_each(|(key, &lane)| *key = keys[lane]);
            won += claimed;
        }
        won
    }
}
