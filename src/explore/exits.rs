//! The exit layouts, in order and with their mirror images matched up.

use std::fmt::Write;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::routes::{End, Routes};
use crate::common::bits::Bits;
use crate::common::error::{Limit, Stop};
use crate::engine::{Engine, Query};
use crate::puzzle::{Cell, Code, Family, Move, Puzzle, Transform};
use crate::run::memory::{Budget, bytes_of};
use crate::search::Bfs;

/// A goal layout one move from a layout that is not a goal: how the board can look on arrival.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exit {
    /// Its shortest distance from the start.
    pub distance: u32,
    /// Its rows. Alike pieces take their letters in reading order.
    pub board: Vec<String>,
    /// The index of an exit that is its mirror image, if another one is.
    pub mirror: Option<usize>,
    /// Its layout code, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// A shortest way to it, if [those were wanted](crate::Options::exit_solutions).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<Vec<Move>>,
    /// With a solution: whether some shortest way meets no goal layout before it. The solution is
    /// then such a way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_arrival: Option<bool>,
}

/// While the exits are put in order, each has its links, its place in two sorted lists and its
/// distance, beside its key and three copies of its layout.
const SORTING_BYTES: usize = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct ExitLinks {
    distance: u32,
    mirror: Option<usize>,
    /// The index of the first exit that is the same up to reflection.
    class: usize,
}

/// The exit layouts of a puzzle, nearest first. There can be millions, so each is drawn on demand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exits {
    puzzle: Puzzle,
    entries: Vec<ExitLinks>,
    corners: Vec<Cell>,
    /// The ways to the first arrivals, and to all the exits, if they are wanted.
    routes: Option<Box<[Routes; 2]>>,
}

/// Writes the layout of the exit with some index.
type Unpack<'a> = &'a (dyn Fn(usize, &mut [Cell]) + Sync);

impl Exits {
    /// `found` holds the folded keys at each distance, ascending.
    pub(super) fn new<K: Bits>(
        puzzle: &Puzzle,
        engine: &Engine<K>,
        found: &[(u32, Vec<K>)],
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let folded: usize = found.iter().map(|(_, keys)| keys.len()).sum();
        let each = 3 * size_of_val(&puzzle.start.0[..]) + SORTING_BYTES + size_of::<K>();
        let _lease = budget.lease(bytes_of(folded, each << u8::from(engine.is_folded())))?;
        let (mut keys, mut distances) = (Vec::new(), Vec::new());
        for (distance, level) in found {
            level.iter().for_each(|&key| keys.extend(engine.unfold(key)));
            distances.resize(keys.len(), *distance);
        }
        Ok(Self::sorted(puzzle, &distances, &|exit, layout| {
            engine.write_layout(keys[exit], layout)
        }))
    }

    fn sorted(puzzle: &Puzzle, distances: &[u32], unpack: Unpack) -> Self {
        let (family, pieces, count) = (&puzzle.family, puzzle.marks.len(), distances.len());
        // For each exit, its layout and then the least of its images, which names its class.
        let (mirrors, group) = mirror_group(family);
        let mut pairs = vec![Cell(0); count * 2 * pieces];
        let chunks = pairs.par_chunks_mut(2 * pieces).enumerate().with_min_len(1024);
        chunks.for_each_init(
            || vec![Cell(0); pieces],
            |image, (exit, pair)| {
                let (layout, least) = pair.split_at_mut(pieces);
                unpack(exit, layout);
                least.copy_from_slice(layout);
                for transform in &group {
                    transform.write_image(layout, image);
                    if image[..] < *least {
                        least.copy_from_slice(image);
                    }
                }
            },
        );
        let layout = |exit: usize| &pairs[2 * exit * pieces..][..pieces];
        let class = |exit: usize| &pairs[(2 * exit + 1) * pieces..][..pieces];

        // The first corners as one number settle nearly every comparison.
        let bits = family.size.area().next_power_of_two().ilog2().max(1);
        let prefix = |exit| {
            class(exit)
                .iter()
                .take((64 / bits) as usize)
                .fold(0, |word, cell| word << bits | u64::from(cell.0))
        };
        let mut by_class: Vec<_> = (0..count).map(|exit| (prefix(exit), exit)).collect();
        let rest = |exit| (class(exit), distances[exit], layout(exit));
        by_class.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| rest(a.1).cmp(&rest(b.1))));

        // From that order to nearest first, by a counting sort.
        let mut next = vec![0; distances.last().map_or(0, |&distance| distance as usize + 2)];
        distances.iter().for_each(|&distance| next[distance as usize + 1] += 1);
        (1..next.len()).for_each(|distance| next[distance] += next[distance - 1]);
        let mut entries = vec![ExitLinks::default(); count];
        let (mut corners, mut members) = (vec![Cell(0); count * pieces], Vec::new());
        for alike in by_class.chunk_by(|a, b| a.0 == b.0 && class(a.1) == class(b.1)) {
            members.clear();
            for &(_, exit) in alike {
                members.push((exit, next[distances[exit] as usize]));
                next[distances[exit] as usize] += 1;
            }
            for &(exit, index) in &members {
                let others = members.iter().filter(|other| other.1 != index);
                let image_in = |mirror: &Transform| {
                    // With one mirror, the other member of a class can only be the image.
                    let image = (mirrors.len() > 1).then(|| mirror.image(layout(exit)));
                    others
                        .clone()
                        .find(|other| image.as_ref().is_none_or(|image| image.0 == layout(other.0)))
                };
                let mirror = mirrors.iter().find_map(image_in).map(|other| other.1);
                entries[index] =
                    ExitLinks { distance: distances[exit], mirror, class: members[0].1 };
                corners[index * pieces..][..pieces].copy_from_slice(layout(exit));
            }
        }
        Self { puzzle: puzzle.clone(), entries, corners, routes: None }
    }

    pub(super) fn end<K: Bits>(&self, engine: &Engine<K>, index: usize) -> End<K> {
        (self.distance(index) as usize, engine.key(self.layout(index)))
    }

    /// Gives each a solution, from the levels of the search that found them.
    pub(super) fn find_routes<K: Bits>(
        &mut self,
        engine: &Engine<K>,
        search: &Bfs<K>,
        query: &Query,
    ) -> Result<(), Stop> {
        let lease =
            &mut query.context.budget.lease(bytes_of(self.len(), size_of::<End<K>>() + 16))?;
        let ends = Vec::from_iter((0..self.len()).map(|index| self.end(engine, index)));
        let first = Routes::of_first_arrivals(&self.puzzle, engine, &ends, query, lease)?;
        let has_others = !(0..self.len()).all(|index| first.reaches(index));
        let any = Routes::new(engine, search, if has_others { &ends } else { &[] }, lease)?;
        self.routes = Some([first, any].into());
        Ok(())
    }

    /// Their number.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Their number up to the reflections that map the board and the goal onto themselves.
    pub fn classes(&self) -> usize {
        self.entries.iter().enumerate().filter(|(index, entry)| entry.class == *index).count()
    }

    /// Whether each has another as its mirror image.
    pub fn are_all_paired(&self) -> bool {
        self.entries.iter().all(|entry| entry.mirror.is_some())
    }

    pub(crate) fn distance(&self, index: usize) -> u32 {
        self.entries[index].distance
    }

    pub(crate) fn layout(&self, index: usize) -> &[Cell] {
        let pieces = self.puzzle.marks.len();
        &self.corners[index * pieces..][..pieces]
    }

    /// The exit at an index.
    pub fn get(&self, index: usize) -> Option<Exit> {
        (index < self.len()).then(|| self.get_over(index, None))
    }

    /// The same, in the strings of an `old` one.
    pub(super) fn get_over(&self, index: usize, old: Option<Exit>) -> Exit {
        let (ExitLinks { distance, mirror, .. }, layout) =
            (self.entries[index], self.layout(index));
        let Puzzle { family, marks, .. } = &self.puzzle;
        let (mut board, code) = old.map(|old| (old.board, old.code)).unwrap_or_default();
        family.draw_over(marks, layout, &mut board);
        let code = Code::of(family, layout).map(|new| {
            let mut text = code.unwrap_or_default();
            text.clear();
            _ = write!(text, "{new}");
            text
        });
        let routes = self.routes.as_deref();
        let solution = routes.into_iter().flatten().find_map(|all| all.moves(&self.puzzle, index));
        let first_arrival = routes.map(|[first, _]| first.reaches(index));
        Exit { distance, board, mirror, code, solution, first_arrival }
    }

    /// Every exit, nearest first.
    pub fn iter(&self) -> impl Iterator<Item = Exit> {
        (0..self.len()).filter_map(|index| self.get(index))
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

/// The family's mirrors, and the group that they generate. Two mirrors generate all its symmetries,
/// while with fewer, any rotation that it has does not count as a reflection.
fn mirror_group(family: &Family) -> (Vec<Transform>, Vec<Transform>) {
    let all: Vec<_> = family.symmetries().collect();
    let mirrors: Vec<_> = all.iter().filter(|each| each.symmetry.is_mirror()).cloned().collect();
    (mirrors.clone(), if mirrors.len() > 1 { all } else { mirrors })
}
