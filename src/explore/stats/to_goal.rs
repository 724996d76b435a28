//! The distances to the goal: a second search, from the exits that the first one met.

use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::common::histogram::Histogram;
use crate::engine::Engine;
use crate::puzzle::Layout;
use crate::search::{Context, History, JobState, Journal, Level, Store};
use crate::store::Job;

/// The layouts at each distance from the goal, and the least of the farthest. There must be exits.
pub fn search<K: Bits>(
    engine: &Engine<K>,
    exits: &[K],
    goal_states: u64,
    job: Job,
    context: &Context,
) -> Result<(Histogram, Option<Layout>), Stop> {
    let mut journal = Journal::open(|| job, engine, History::Drop, context)?;
    let mut state: JobState<K, Histogram> = journal.begin(engine, &[exits])?;
    let searched = journal.drive(&mut state, |JobState { searches, notes, .. }| {
        let (depth, search) = (searches[0].depth(), &mut searches[0]);
        if depth == 1 {
            // The other goal layouts have only goal layouts for neighbours, so they never come back.
            search.retain(&|keys, kept| {
                kept.extend(keys.iter().filter(|&&key| !engine.is_goal(key)))
            })?;
        }
        if search.is_exhausted() {
            return Ok(Some(()));
        }
        let states = search.step(&|_, _| {})?.states;
        notes.add(depth, if depth == 0 { goal_states } else { states });
        context.report_level(depth, notes.total());
        Ok(None)
    });
    let farthest = searched.and_then(|()| {
        journal.save(&mut state)?;
        least_layout(engine, state.searches[0].levels(), &journal.store)
    });
    journal.close(farthest.as_ref().err().and_then(Stop::limit))?;
    Ok((state.notes, farthest?))
}

/// Among some levels, with the mirror images that their keys stand for.
pub fn least_layout<K: Bits>(
    engine: &Engine<K>,
    levels: &[Level<K>],
    store: &Store,
) -> Result<Option<Layout>, Stop> {
    let least = |keys: &[K], picked: &mut Vec<K>| {
        picked.extend(
            keys.iter().flat_map(|&key| engine.unfold(key)).min_by_key(|&key| engine.layout(key)),
        );
    };
    let mut finalists = Vec::new();
    for level in levels {
        finalists.append(&mut level.pick(store, &least)?);
    }
    Ok(finalists.into_iter().map(|key| engine.layout(key)).min())
}
