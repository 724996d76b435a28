//! The census of one piece set, or of siblings that one search serves.

use std::cmp::Reverse;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::components::{Components, Sizes};
use super::results::{Component, MOST_HARDEST, SetResult, Totals, by_size};
use super::sets::PieceSet;
use crate::common::bits::{Bits, Words};
use crate::common::error::{Limit, Stop};
use crate::engine::{Query, with_ranked_key};
use crate::explore::RatedBoard;
use crate::run::parallel;
use crate::search::{BLOCK, Context, Space};
use crate::tables::{FamilyCount, KeyedTable, Ranking, Retrograde, Tiler};

/// Beside its board, a listed component has its record and its place in the maps that find it.
const COMPONENT_BYTES: usize = 256;

/// What a list of so many components takes.
pub fn listing_bytes(set: &PieceSet, components: usize) -> usize {
    components * (COMPONENT_BYTES + set.drawing_bytes())
}

/// A piece set that has been counted.
pub type Counted = (PieceSet, FamilyCount);

pub fn survey(
    (set, count): &Counted,
    tiler: &Tiler,
    list: bool,
    query: &Query,
) -> Result<SetResult, Stop> {
    let (context, squares) = (&query.context, count.squares());
    with_ranked_key!(count.plan, K => {
        let ranking = Ranking::<K>::folded(count, tiler, query)?;
        if list {
            return match set.family.size.area() {
                ..=64 => survey_with_list::<u64, K>(set, ranking, query),
                _ => survey_with_list::<Words<8>, K>(set, ranking, query),
            };
        }
        let sizes = match set.family.size.area() {
            ..=64 => size_counts::<u64, K>(&ranking, &[squares], context),
            _ => size_counts::<Words<8>, K>(&ranking, &[squares], context),
        };
        let sizes = sizes?.remove(0);
        Ok(result(set, count, query, sizes, Retrograde::count(&ranking, context)?))
    })
}

/// The siblings must suit a search by sets, and be in order of their squares.
pub fn survey_siblings(
    siblings: &[&Counted],
    tiler: &Tiler,
    query: &Query,
) -> Result<Vec<SetResult>, Limit> {
    let squares: Vec<_> = siblings.iter().map(|(_, count)| count.squares()).collect();
    let (context, (_, first)) = (&query.context, siblings[0]);
    with_ranked_key!(first.plan, K => {
        let ranking = Ranking::<K>::folded(first, tiler, query)?;
        let sizes = size_counts::<u64, K>(&ranking, &squares, context)?;
        let counted = Retrograde::count_siblings(&ranking, &squares, context)?;
        let all = siblings.iter().zip(sizes).zip(counted);
        Ok(all.map(|(((set, count), sizes), counted)| result(set, count, query, sizes, counted)).collect())
    })
}

/// For each of some ascending numbers of `squares`, how many components there are of each size.
fn size_counts<B: Bits, K: Bits>(
    ranking: &Ranking<K>,
    squares: &[u32],
    context: &Context,
) -> Result<Vec<Vec<(u64, u64)>>, Limit> {
    let components =
        Components::<B>::new(ranking, squares[0]..=squares[squares.len() - 1], context)?;
    let sizes = components.sizes(context)?;
    context.map(
        squares.iter(),
        || (),
        |(), &squares| by_size(sizes.with(squares).map(|size| (size, 1))),
    )
}

fn survey_with_list<B: Bits, K: Bits>(
    set: &PieceSet,
    ranking: Ranking<K>,
    query: &Query,
) -> Result<SetResult, Stop> {
    let (context, squares) = (&query.context, ranking.count.squares());
    let components = Components::<B>::new(&ranking, squares..=squares, context)?;
    let sizes = components.sizes(context)?;
    let (table, counted) = KeyedTable::search(ranking, &context.budget, context)?;
    let counts = by_size(sizes.with(squares).map(|size| (size, 1)));
    let result = result(set, &table.ranking.count, query, counts, counted);
    let _lease = context.budget.lease(listing_bytes(set, result.totals.components as usize))?;
    Ok(SetResult {
        component_list: Some(describe(set, &table, &components, &sizes, context)?),
        ..result
    })
}

fn result<K: Bits>(
    set: &PieceSet,
    count: &FamilyCount,
    query: &Query,
    component_sizes: Vec<(u64, u64)>,
    Retrograde { distances, mut farthest }: Retrograde<K>,
) -> SetResult {
    parallel::sort(&mut farthest);
    let engine = &query.folded_engine(count.plan.clone());
    let distance = distances.highest().unwrap_or(0) as u32;
    let hardest = farthest.iter().flat_map(|&key| engine.unfold(key)).take(MOST_HARDEST);
    let totals = Totals {
        layouts: count.layouts as u64,
        components: component_sizes.iter().map(|(_, count)| count).sum(),
        largest_component: component_sizes.last().map_or(0, |&(size, _)| size),
        solvable: distances.total(),
        hardest: hardest
            .map(|key| RatedBoard { distance, board: set.draw(&engine.layout(key).0) })
            .collect(),
        distances,
        component_sizes,
    };
    SetResult { pieces: set.counts, totals, component_list: None }
}

/// Each component with its hardest layout.
fn describe<B: Bits, K: Bits>(
    set: &PieceSet,
    table: &KeyedTable<K>,
    components: &Components<B>,
    sizes: &Sizes,
    context: &Context,
) -> Result<Vec<Component>, Limit> {
    type Best<K> = FxHashMap<usize, (Option<u32>, Reverse<K>)>;
    let keep = |best: &mut Best<K>, component, candidate| {
        let entry = best.entry(component).or_insert(candidate);
        *entry = candidate.max(*entry);
    };
    let ranking = &table.ranking;
    let scan = |(first, skeletons): (usize, &[K])| {
        let (mut best, mut expander) = (Best::default(), ranking.engine.expander());
        for (index, &skeleton) in (first..).zip(skeletons) {
            let component = components.of(index);
            let mut patterns = ranking.patterns.iter().peekable();
            while patterns.peek().is_some() {
                context.check()?;
                let block: Vec<_> = patterns.by_ref().take(BLOCK).collect();
                let mut folded: Vec<K> =
                    block.iter().map(|&pattern| skeleton | K::from_word(pattern)).collect();
                expander.fold(&mut folded);
                for (pattern, folded) in block.into_iter().zip(folded) {
                    let key = skeleton | K::from_word(pattern);
                    keep(&mut best, component(pattern), (table.distance(folded), Reverse(key)));
                }
            }
        }
        Ok(best)
    };
    const CHUNK: usize = 1024;
    let best = Mutex::new(Best::default());
    parallel::try_each(ranking.skeletons.chunks(CHUNK).enumerate(), |(at, chunk)| {
        let (some, all) = (scan((at * CHUNK, chunk))?, &mut *best.lock().expect("no panic"));
        some.into_iter().for_each(|(component, candidate)| keep(all, component, candidate));
        Ok::<_, Limit>(())
    })?;
    let best = best.into_inner().expect("no panic");
    let mut all: Vec<_> =
        best.into_iter().map(|(component, best)| (sizes.of(component), best)).collect();
    all.sort_unstable();
    let component = |(size, (distance, Reverse(key))): (u64, (Option<u32>, _))| Component {
        size,
        solvable: distance.is_some(),
        distance,
        board: set.draw(&ranking.engine.layout(key).0),
    };
    Ok(all.into_iter().rev().map(component).collect())
}
