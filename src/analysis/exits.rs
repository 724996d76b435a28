//! The exit layouts, in order and with their mirror images matched up.

use rayon::prelude::*;

use crate::bits::Bits;
use crate::engine::Engine;
use crate::error::Limit;
use crate::memory::Budget;
use crate::puzzle::{Cell, Mirror, Puzzle, Reflection};

/// A goal layout one move from a layout that is not a goal: how the board can look on arrival.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exit {
    /// Its shortest distance from the start.
    pub distance: u32,
    /// Its rows. Alike pieces take their letters in reading order.
    pub board: Vec<String>,
    /// The index of an exit that is its mirror image, if another one is.
    pub mirror: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    distance: u32,
    mirror: Option<usize>,
    /// The index of the first exit that is the same up to reflection.
    class: usize,
}

/// There can be millions, so the layouts share one allocation and are drawn on demand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exits {
    puzzle: Puzzle,
    entries: Vec<Entry>,
    corners: Vec<Cell>,
}

impl Exits {
    /// `found` holds the folded keys at each distance.
    pub(super) fn new<K: Bits>(
        puzzle: &Puzzle,
        engine: &Engine<K>,
        found: &[(u32, Vec<K>)],
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let (family, pieces) = (&puzzle.family, puzzle.marks.len());
        let keys: usize = found.iter().map(|(_, keys)| keys.len()).sum();
        let most = if engine.is_folded() { 2 * keys } else { keys };
        // Two layouts each while sorting, with their allocations, and then the final form.
        let _lease = budget.lease(most * (6 * pieces + 144 + size_of::<K>()))?;

        let in_a_line = |mirror: &Mirror| mirror.reflection != Reflection::HalfTurn;
        let mirrors: Vec<_> = family.mirrors().filter(in_a_line).collect();
        let keys =
            found.iter().flat_map(|(distance, keys)| keys.iter().map(|&key| (*distance, key)));
        let keys: Vec<_> =
            keys.flat_map(|(at, key)| engine.unfold(key).map(move |key| (at, key))).collect();
        let describe = |&(distance, key): &(u32, K)| {
            let layout = engine.layout(key);
            (distance, family.images(&mirrors, &layout).into_iter().min(), layout)
        };
        let mut sorted: Vec<_> = keys.par_iter().with_min_len(1024).map(describe).collect();
        sorted.par_sort_unstable();

        let entry = |(index, exit): (usize, &(u32, _, _))| Entry {
            distance: exit.0,
            mirror: None,
            class: index,
        };
        let mut entries: Vec<_> = sorted.iter().enumerate().map(entry).collect();
        let mut by_class: Vec<_> = (0..sorted.len()).collect();
        by_class.par_sort_unstable_by_key(|&index| (&sorted[index].1, index));
        for class in
            by_class.chunk_by(|&a, &b| sorted[a].1 == sorted[b].1).filter(|class| class.len() > 1)
        {
            for &index in class {
                let mut images =
                    mirrors.iter().map(|mirror| mirror.image(family, &sorted[index].2.0));
                let other =
                    |image| class.iter().copied().find(|&i| i != index && sorted[i].2 == image);
                (entries[index].mirror, entries[index].class) = (images.find_map(other), class[0]);
            }
        }
        let corners = sorted.into_iter().flat_map(|(_, _, layout)| layout.0).collect();
        Ok(Self { puzzle: puzzle.clone(), entries, corners })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn classes(&self) -> usize {
        self.entries.iter().enumerate().filter(|(index, entry)| entry.class == *index).count()
    }

    pub fn are_all_paired(&self) -> bool {
        self.entries.iter().all(|entry| entry.mirror.is_some())
    }

    pub fn layout(&self, index: usize) -> &[Cell] {
        let pieces = self.puzzle.marks.len();
        &self.corners[index * pieces..][..pieces]
    }

    pub fn get(&self, index: usize) -> Exit {
        let Entry { distance, mirror, .. } = self.entries[index];
        Exit { distance, board: self.puzzle.draw(self.layout(index)), mirror }
    }

    pub fn iter(&self) -> impl Iterator<Item = Exit> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The nearest `most` classes, each as the indices of its exits.
    pub fn nearest_classes(&self, most: usize) -> Vec<Vec<usize>> {
        let mut classes = std::collections::BTreeMap::<usize, Vec<usize>>::new();
        for (index, entry) in self.entries.iter().enumerate() {
            if classes.len() < most || classes.contains_key(&entry.class) {
                classes.entry(entry.class).or_default().push(index);
            }
        }
        classes.into_values().collect()
    }
}
