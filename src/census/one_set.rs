//! The census of one piece set.

use std::cmp::Reverse;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::components::Components;
use super::results::{Component, MOST_HARDEST, SetResult, Totals, by_size};
use super::sets::PieceSet;
use crate::analysis::RatedBoard;
use crate::bits::{Bits, Words};
use crate::engine::with_key;
use crate::error::{Limit, Stop};
use crate::parallel;
use crate::query::Query;
use crate::search::{BLOCK, Context, Space};
use crate::tables::{FamilyCount, KeyedTable, Ranking, Retrograde, Tiler};

/// Beside its board, a listed component has its record and its place in the maps that find it.
const COMPONENT_BYTES: usize = 256;

/// What a list of so many components takes.
pub fn listing_bytes(set: &PieceSet, components: usize) -> usize {
    components * (COMPONENT_BYTES + set.drawing_bytes())
}

pub fn survey(
    set: &PieceSet,
    count: &FamilyCount,
    tiler: &Tiler,
    list: bool,
    query: &Query,
) -> Result<SetResult, Stop> {
    with_key!(count.plan, K => {
        let ranking = Ranking::<K>::folded(count, tiler, query)?;
        match set.family.size.area() {
            ..=64 => survey_on::<u64, K>(set, ranking, list, query),
            _ => survey_on::<Words<8>, K>(set, ranking, list, query),
        }
    })
}

fn survey_on<B: Bits, K: Bits>(
    set: &PieceSet,
    ranking: Ranking<K>,
    list: bool,
    query: &Query,
) -> Result<SetResult, Stop> {
    let context = &query.context;
    let (totals, component_list) = if list {
        let components = Components::<B>::new(&ranking, query)?;
        let sizes = components.sizes(context)?;
        let (table, counted) = KeyedTable::new(ranking, &context.budget, context)?;
        let totals = totals(set, &table.ranking, &sizes, counted);
        let _lease = context.budget.lease(listing_bytes(set, totals.components as usize))?;
        (totals, Some(describe(set, &table, &components, &sizes, context)?))
    } else {
        // The union-find is serial, so it runs beside the search, which is not.
        let sizes = || Components::<B>::new(&ranking, query)?.sizes(context);
        let (sizes, counted) =
            parallel::join(sizes, || Retrograde::visit(&ranking, usize::MAX, context, &|_, _| {}));
        (totals(set, &ranking, &sizes?, counted?), None)
    };
    Ok(SetResult { pieces: set.counts, totals, component_list })
}

fn totals<K: Bits>(
    set: &PieceSet,
    ranking: &Ranking<K>,
    sizes: &[u64],
    counted: Retrograde<K>,
) -> Totals {
    let Retrograde { distances, mut farthest } = counted;
    let component_sizes = by_size(sizes.iter().filter(|&&size| size > 0).map(|&size| (size, 1)));
    if farthest.len() > MOST_HARDEST {
        farthest.select_nth_unstable(MOST_HARDEST);
        farthest.truncate(MOST_HARDEST);
    }
    farthest.sort_unstable();
    let (engine, distance) = (&ranking.engine, distances.highest().unwrap_or(0) as u32);
    let hardest = farthest.iter().flat_map(|&key| engine.unfold(key)).take(MOST_HARDEST);
    Totals {
        layouts: ranking.layouts() as u64,
        components: component_sizes.iter().map(|(_, count)| count).sum(),
        largest_component: component_sizes.last().map_or(0, |&(size, _)| size),
        solvable: distances.total(),
        hardest: hardest
            .map(|key| RatedBoard { distance, board: set.draw(&engine.layout(key).0) })
            .collect(),
        distances,
        component_sizes,
    }
}

/// Each component with its hardest layout.
fn describe<B: Bits, K: Bits>(
    set: &PieceSet,
    table: &KeyedTable<K>,
    components: &Components<B>,
    sizes: &[u64],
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
        best.into_iter().map(|(component, best)| (sizes[component], best)).collect();
    all.sort_unstable_by_key(|&component| Reverse(component));
    let component = |(size, (distance, Reverse(key))): (u64, (Option<u32>, _))| Component {
        size,
        solvable: distance.is_some(),
        distance,
        board: set.draw(&ranking.engine.layout(key).0),
    };
    Ok(all.into_iter().map(component).collect())
}
