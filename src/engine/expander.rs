//! Keys in, successors out: unpack, find the moves of each kind, and play them.

use super::Engine;
use super::block::{Block, KindFields};
use super::choice::{Choose, Corners, Generate};
use super::cpu::{Cpu, Isa, Portable};
use super::fold::Fold;
use super::mover::{Column, MoveLists, room};
use super::moves::{SLACK, Slide};
use super::plan::{Form, KeyPlan};
use super::roamer::Roamer;
use crate::common::bits::Bits;
use crate::common::sort::sort_by_number;
use crate::puzzle::{Cell, Kind, Metric};
use crate::search::{BLOCK, Expand, Expansion, Tally};

/// What is wanted of the moves.
enum Demand<'a> {
    Successors,
    Chosen(&'a mut dyn Choose),
    Count,
}

/// The kinds that the goal places come first, and any filler last among its like.
fn turns(kinds: &[Kind], filler: Option<usize>) -> Vec<usize> {
    let mut order: Vec<_> = (0..kinds.len()).collect();
    sort_by_number(&mut order, |&kind| {
        2 * usize::from(kinds[kind].wanted.is_empty()) + usize::from(filler == Some(kind))
    });
    order
}

/// Each cell of a crop as the board numbers it, and the other way round.
struct Numbers {
    outer: Vec<Cell>,
    inner: Vec<Cell>,
}

/// A move generator on boards of type `B`, for keys of type `K`.
pub struct Expander<'a, B, K> {
    cpu: Cpu,
    metric: Metric,
    /// That of the whole board. The pieces may be on a crop, whose cells have other `numbers`.
    plan: &'a KeyPlan,
    numbers: Option<Numbers>,
    pieces: KindFields<'a, B, K>,
    /// The kinds in turn: first the `wanted` ones, which the goal places, and any filler last.
    order: Vec<usize>,
    wanted: usize,
    block: Block<B, K>,
    scratch: MoveLists<B>,
    slides: Vec<Slide>,
    successors: Vec<K>,
    /// The lesser of each successor and its image, if there is a `fold`.
    folded: Vec<K>,
    sources: Vec<u8>,
    /// Where the successors of each turn start, and then where the last end.
    starts: Vec<usize>,
    fold: Option<Fold<B, K>>,
    /// Empty until somebody asks for the [`Corners`].
    corners: Vec<Column<Cell>>,
}

impl<'a, B: Bits, K: Bits> Expander<'a, B, K> {
    pub fn new(engine: &'a Engine<K>) -> Self {
        let (crop, packing) = engine
            .cropped
            .as_ref()
            .map_or((None, &engine.packing), |(crop, packing)| (Some(crop), packing));
        let roamer = crop.and_then(|crop| Roamer::new(&engine.packing, crop));
        let (kinds, pieces) = (&engine.family().kinds, KindFields::new(packing, roamer));
        let numbers = crop.map(|crop| Numbers {
            outer: crop.size.cells().map(|cell| crop.outer(cell)).collect(),
            inner: engine
                .family()
                .size
                .cells()
                .map(|cell| crop.inner(cell).unwrap_or(Cell(0)))
                .collect(),
        });
        let order = turns(kinds, pieces.filler);
        Self {
            cpu: engine.cpu,
            metric: engine.metric,
            plan: engine.plan(),
            numbers,
            corners: Vec::new(),
            pieces,
            order,
            wanted: kinds.iter().filter(|kind| !kind.wanted.is_empty()).count(),
            block: Block::new(kinds.len()),
            scratch: MoveLists::new(),
            slides: Vec::new(),
            successors: Vec::new(),
            folded: Vec::new(),
            sources: Vec::new(),
            starts: vec![0; kinds.len() + 1],
            fold: engine.mirror.as_ref().map(|mirror| Fold::new(mirror, packing)),
        }
    }

    #[inline(always)]
    fn unpack(&mut self, isa: impl Isa, parents: &[K]) {
        let Self { pieces, block, fold, .. } = self;
        pieces.unpack(isa, parents, block);
        if let Some(fold) = fold {
            fold.reflect(isa, pieces, block, parents.len());
        }
    }

    /// Appends the successors of the kind whose `turn` it is.
    #[inline(always)]
    fn generate(&mut self, isa: impl Isa, len: usize, turn: usize, demand: &mut Demand) {
        let index = self.order[turn];
        if self.pieces.roamer.as_ref().is_some_and(|roamer| roamer.kind == index) {
            return self.roam(isa, len, turn, demand);
        }
        let Self { metric, pieces, block, scratch, fold, .. } = self;
        let moves = pieces.kinds[index].mover.moves(
            isa,
            &block.corners[index],
            &block.empty,
            len,
            *metric,
            scratch,
        );
        let (start, mut count) = (self.starts[turn], moves.count());
        if let Demand::Count = demand {
            self.starts[turn + 1] =
                start + fold.as_ref().map_or(count, |fold| moves.weighted_count(&fold.weights));
            return;
        }
        let sources = &mut room(&mut self.sources, start + count + SLACK, 0)[start..];
        let slides = room(&mut self.slides, count + SLACK, Slide::default());
        let is_flip = pieces.is_flip(index) && matches!(demand, Demand::Successors);
        if !is_flip {
            moves.write_slides(isa, slides, sources);
        }
        if let Demand::Chosen(chooser) = demand {
            let renumber = |slides: &mut [Slide], numbers: &[Cell]| {
                slides.iter_mut().for_each(|slide| *slide = slide.renumbered(numbers))
            };
            self.numbers.iter().for_each(|numbers| renumber(&mut slides[..count], &numbers.outer));
            count = chooser.choose(&self.corners, index, &mut slides[..count]);
            self.numbers.iter().for_each(|numbers| renumber(&mut slides[..count], &numbers.inner));
            let chosen = sources.iter_mut().zip(&slides[..count]);
            chosen.for_each(|(source, slide)| *source = slide.parent() as u8);
        }
        self.starts[turn + 1] = start + count;
        let end = start + count + SLACK;
        let successors = &mut room(&mut self.successors, end, K::ZERO)[start..];
        let fold =
            fold.as_ref().map(|fold| (fold, &mut room(&mut self.folded, end, K::ZERO)[start..]));

        let kind = (&*pieces, index);
        if !is_flip {
            pieces.play(isa, index, block, &slides[..count], successors);
            if let Some((fold, folded)) = fold {
                fold.play(isa, kind, &mut slides[..count], successors, folded);
            }
            return;
        }
        match fold {
            Some((fold, folded)) if pieces.filler.is_none() => {
                fold.flip(isa, kind, block, moves, [successors, folded], sources);
            }
            _ => {
                pieces.flip(isa, index, block, moves, successors, sources);
                if let Some((fold, folded)) = fold {
                    fold.squares(isa, kind, block, moves, slides, [successors, folded]);
                }
            }
        }
    }

    /// As [`generate`](Self::generate), in the roamer's turn. There is no fold beside a roamer.
    #[inline(always)]
    fn roam(&mut self, isa: impl Isa, len: usize, turn: usize, demand: &mut Demand) {
        let Self { pieces, block, slides, .. } = self;
        let Some(roamer) = &pieces.roamer else { return };
        roamer.list_moves(&block.keys[..len], &block.empty[..], self.metric, slides);
        let count = match demand {
            Demand::Chosen(chooser) => chooser.choose(&self.corners, roamer.kind, slides),
            Demand::Successors | Demand::Count => slides.len(),
        };
        let (start, slides) = (self.starts[turn], &slides[..count]);
        self.starts[turn + 1] = start + count;
        let sources = room(&mut self.sources, start + count, 0)[start..].iter_mut();
        sources.zip(slides).for_each(|(source, slide)| *source = slide.parent() as u8);
        let successors = &mut room(&mut self.successors, start + count, K::ZERO)[start..];
        pieces.play_roamer(isa, roamer, block, slides, successors);
    }

    /// Unpacks the keys and their mirror images, and makes the successors of so many `kinds`.
    fn run_on(&mut self, isa: impl Isa, keys: &[K], kinds: usize, mut demand: Demand) {
        isa.run(
            #[inline(always)]
            || self.unpack(isa, keys),
        );
        if let Demand::Chosen(chooser) = &mut demand {
            self.list_corners(keys);
            chooser.begin(&self.corners, keys.len());
        }
        for turn in 0..kinds {
            isa.run(
                #[inline(always)]
                || self.generate(isa, keys.len(), turn, &mut demand),
            );
        }
    }

    fn run(&mut self, keys: &[K], kinds: usize, demand: Demand) {
        match self.cpu {
            // The sizes between are rare, and would double a lot of code.
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(isa) if const { B::WORDS <= 2 && K::WORDS <= 2 || K::WORDS > 4 } => {
                self.run_on(isa, keys, kinds, demand)
            }
            _ => self.run_on(Portable, keys, kinds, demand),
        }
    }

    /// Reads a list's corners from the keys, and any others from the unpacked block.
    #[inline(never)]
    fn list_corners(&mut self, keys: &[K]) {
        let KeyPlan { family, fields, .. } = self.plan;
        self.corners.resize(family.kinds.iter().map(|kind| kind.count).sum(), [Cell(0); BLOCK]);
        let mut columns = self.corners.iter_mut();
        for ((kind, field), boards) in family.kinds.iter().zip(fields).zip(&self.block.corners) {
            let columns = columns.by_ref().take(kind.count);
            if let Form::List(width) = field.form {
                for (entry, column) in (0..).zip(columns) {
                    let shift = field.shift + entry * width;
                    for (corner, key) in column.iter_mut().zip(keys) {
                        *corner = field.places[(key.word_at(shift) & u64::below(width)) as usize];
                    }
                }
                continue;
            }
            let left = &mut self.scratch.spare()[..keys.len()];
            left.copy_from_slice(&boards[..keys.len()]);
            for column in columns {
                for (corner, left) in column.iter_mut().zip(&mut *left) {
                    (*corner, *left) = (Cell(left.trailing_zeros() as u16), left.without_lowest());
                }
                if let Some(Numbers { outer, .. }) = &self.numbers {
                    // A bare skeleton has no squares, and their columns then hold no cell.
                    for corner in &mut column[..keys.len()] {
                        *corner = outer.get(corner.index()).copied().unwrap_or(*corner);
                    }
                }
            }
        }
    }

    fn expansion<'k>(&'k mut self, parents: &'k [K], demand: Demand) -> Expansion<'k, K> {
        let kinds = self.order.len();
        self.run(parents, kinds, demand);
        let total = self.starts[kinds];
        let (unfolded, fold) = (&self.successors[..total], self.fold.as_ref());
        let ends_with_filler = self.pieces.filler == Some(self.order[kinds - 1]);
        Expansion {
            parents,
            successors: fold.map_or(unfolded, |_| &self.folded[..total]),
            unfolded,
            sources: &self.sources[..total],
            decisive: self.starts[self.wanted],
            structural: self.starts[kinds - usize::from(ends_with_filler)],
            weights: fold.map(|fold| &fold.weights),
        }
    }
}

impl<B: Bits, K: Bits> Expand<K> for Expander<'_, B, K> {
    fn expand<'a>(&'a mut self, parents: &'a [K]) -> Expansion<'a, K> {
        self.expansion(parents, Demand::Successors)
    }

    fn fold(&mut self, keys: &mut [K]) {
        self.run(keys, 0, Demand::Count);
        let images = self.fold.iter().flat_map(|fold| fold.block.keys.iter());
        keys.iter_mut().zip(images).for_each(|(key, &image)| *key = image.min(*key));
    }
}

impl<B: Bits, K: Bits> Generate<K> for Expander<'_, B, K> {
    fn corners(&mut self, keys: &[K]) -> &Corners {
        if self.plan.fields.iter().any(|field| !matches!(field.form, Form::List(_))) {
            self.run(keys, 0, Demand::Count);
        }
        self.list_corners(keys);
        &self.corners
    }

    fn count(&mut self, keys: &[K], tally: &mut Tally<K>) {
        self.run(keys, self.order.len(), Demand::Count);
        let weighed = |fold: &Fold<B, K>| {
            fold.weights[..keys.len()].iter().map(|&weight| u64::from(weight)).sum()
        };
        tally.states += self.fold.as_ref().map_or(keys.len() as u64, weighed);
        tally.arcs += self.starts[self.order.len()] as u64;
    }

    fn expand_chosen<'a>(
        &'a mut self,
        parents: &'a [K],
        chooser: &mut dyn Choose,
    ) -> Expansion<'a, K> {
        self.expansion(parents, Demand::Chosen(chooser))
    }
}
