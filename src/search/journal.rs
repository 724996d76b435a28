//! Saves searches in a work folder between levels, and takes them up again.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::bfs::{Bfs, FrontierInfo, History};
use super::context::Context;
use super::level::{Level, Store};
use super::space::Space;
use crate::common::bits::Bits;
use crate::common::error::{Limit, Stop};
use crate::store::{Job, WorkFolder};

/// The blobs are the indexes of the levels: each search's, and then the findings'.
#[derive(Serialize, Deserialize)]
struct Snapshot<N> {
    notes: N,
    /// Each with its number of levels.
    searches: Vec<(FrontierInfo, usize)>,
    #[serde(default)]
    revision: u64,
}

/// All that a job needs to go on.
pub struct JobState<'a, K, N> {
    pub searches: Vec<Bfs<'a, K>>,
    /// Sets of keys that the job has put aside.
    pub findings: Vec<Level<K>>,
    /// The job's counts so far.
    pub notes: N,
    /// The job raises this before it first prunes a level, when it starts its searches again, and
    /// when its notes must be saved at once.
    pub revision: u64,
}

/// A job's work folder, if it has one.
pub struct Journal<'a> {
    context: &'a Context,
    folder: Option<WorkFolder>,
    history: History,
    pub store: Store,
}

impl<'a> Journal<'a> {
    pub fn open<K>(
        job: impl FnOnce() -> Job,
        space: &dyn Space<K>,
        history: History,
        context: &'a Context,
    ) -> Result<Self, Stop> {
        let open = |storage: &super::Storage| {
            let (mut job, mut storage) = (job(), storage.clone());
            if let Some(peers) = &context.peers {
                job.insert("process".into(), format!("{} of {}", peers.rank(), peers.count()));
                storage = storage.within(&format!("rank-{}", peers.rank()));
            }
            storage.open(job)
        };
        let folder = context.storage.as_ref().map(open).transpose()?;
        let segments = folder.as_ref().map(|folder| folder.segments().clone());
        Ok(Self { context, folder, history, store: Store::new(space, &context.budget, segments) })
    }

    /// The latest state that every process saved, or else a new search from each list of seeds.
    pub fn begin<K: Bits, N: DeserializeOwned + Default>(
        &mut self,
        space: &'a dyn Space<K>,
        seeds: &[&[K]],
    ) -> Result<JobState<'a, K, N>, Stop> {
        let (store, context, history) = (&self.store, self.context, self.history);
        let mut saved = None;
        if let Some(folder) = &mut self.folder {
            let processes = context.peers.as_ref().map_or(1, |peers| peers.count());
            let all = context.gather(folder.generations())?;
            let everywhere =
                |one: &&u64| all.iter().filter(|other| other == one).count() == processes;
            saved = folder.resume::<Snapshot<N>>(all.iter().filter(everywhere).max().copied())?;
        }
        let Some((snapshot, blobs)) = saved else {
            let search = |seeds: &&[K]| Bfs::new(space, seeds, history, store, context);
            let searches = seeds.iter().map(search).collect::<Result<_, _>>()?;
            return Ok(JobState {
                searches,
                findings: Vec::new(),
                notes: N::default(),
                revision: 0,
            });
        };
        let mut levels = blobs.into_iter().map(|index| {
            context.check()?;
            store.recover(index)
        });
        let search = |(info, count)| {
            let levels = levels.by_ref().take(count).collect::<Result<_, _>>()?;
            Bfs::resume(space, levels, info, history, store, context)
        };
        let searches = snapshot.searches.into_iter().map(search).collect::<Result<_, _>>()?;
        Ok(JobState {
            searches,
            findings: levels.collect::<Result<_, _>>()?,
            notes: snapshot.notes,
            revision: snapshot.revision,
        })
    }

    /// The notes of the last checkpoint, for a job that was stopped before it had taken that up.
    pub fn saved_notes<N: DeserializeOwned>(&mut self) -> Option<N> {
        let folder = self.folder.as_mut()?;
        let last = folder.generations().pop();
        Some(folder.resume::<Snapshot<N>>(last).ok()??.0.notes)
    }

    /// Calls `advance` until it returns a value, saving now and then, and also when a limit stops it.
    /// On an error, `advance` must leave the state as it was or a whole level further.
    pub fn drive<K: Bits, N: Serialize, T>(
        &mut self,
        state: &mut JobState<'a, K, N>,
        mut advance: impl FnMut(&mut JobState<'a, K, N>) -> Result<Option<T>, Stop>,
    ) -> Result<T, Stop> {
        let stop = loop {
            let revision = state.revision;
            match advance(state) {
                Ok(Some(end)) => return Ok(end),
                Ok(None) => {}
                Err(stop) => break stop,
            }
            if let Some(folder) = &self.folder {
                match self.context.sum([(folder.is_due() || state.revision != revision).into()]) {
                    Ok([0]) => {}
                    Ok(_) => self.save(state)?,
                    Err(stop) => break stop,
                }
            }
        };
        if let Some(peers) = &self.context.peers {
            peers.abort(&stop);
        }
        if let Stop::Limit(_) = stop {
            state.searches.iter_mut().for_each(Bfs::rest);
            // If this too meets a limit, the last checkpoint still stands.
            self.save(state).or_else(|stop| stop.into_limit().map(drop))?;
        }
        Err(stop)
    }

    pub fn save<K: Bits, N: Serialize>(&mut self, state: &mut JobState<K, N>) -> Result<(), Stop> {
        let Some(folder) = &mut self.folder else { return Ok(()) };
        let JobState { searches, findings, notes, revision } = state;
        searches.iter_mut().try_for_each(|search| search.evict(search.levels.len()))?;
        self.store.evict(findings)?;
        let levels = searches.iter().flat_map(|search| &search.levels).chain(&*findings);
        let blobs = levels.map(|level| level.index().expect("it was evicted")).collect();
        let depth: u64 = searches.iter().map(|search| search.depth() as u64).sum();
        let searches = searches.iter().map(|search| (search.info, search.levels.len())).collect();
        // A search that starts again loses depth, yet its generation must grow.
        folder.commit(
            *revision << 32 | depth,
            &Snapshot { notes: &*notes, searches, revision: *revision },
            blobs,
            self.context.peers.is_some(),
        )?;
        if self.history == History::Drop {
            self.store.segments.iter().for_each(|segments| segments.begin_segment());
        }
        Ok(())
    }

    /// The most bytes that the work folder has held.
    pub fn disk_bytes(&self) -> u64 {
        self.folder.as_ref().map_or(0, |folder| folder.segments().peak_bytes())
    }

    /// Deletes the work folder if it [is spent](super::Storage::is_spent).
    pub fn close(self, limit: Option<Limit>) -> Result<(), Stop> {
        let is_spent = self.context.storage.as_ref().is_some_and(|storage| storage.is_spent(limit));
        self.folder.filter(|_| is_spent).map_or(Ok(()), WorkFolder::discard)
    }
}
