//! The keys at one distance, split by hash into parts that lie in memory or on disk.

use std::sync::Arc;

use super::codec;
use super::hash::Scrambler;
use super::key_set::KeySet;
use super::run::SortedRun;
use super::space::Space;
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::run::memory::{Budget, Lease};
use crate::run::parallel;
use crate::store::{Blob, Retention, SegmentStore};

/// What a part costs beside its keys.
const PART_OVERHEAD: usize = 80;
/// What a level on disk costs, counting its entries in a manifest.
const LEVEL_OVERHEAD: usize = 512;

const SEEDS_A_PART: usize = 1 << 11;
/// So many comparisons cost less than setting up a table.
const FEW: usize = 2048;

enum Residence<K> {
    /// `size_of::<K>()` bytes a key.
    Memory(Box<[K]>),
    Disk(Blob),
}

/// One partition of a level.
pub struct Part<K> {
    len: usize,
    place: Residence<K>,
    _lease: Lease,
}

impl<K> Part<K> {
    pub fn len(&self) -> usize {
        self.len
    }
}

/// Where a part on disk is unpacked.
pub struct Reader<K> {
    bytes: Vec<u8>,
    keys: Vec<K>,
}

impl<K> Default for Reader<K> {
    fn default() -> Self {
        Self { bytes: Vec::new(), keys: Vec::new() }
    }
}

/// Decides where parts live, and reads them back.
#[derive(Clone)]
pub struct Store {
    pub(super) scrambler: Scrambler,
    pub(super) budget: Budget,
    /// The share of the budget for parts in memory.
    pub(super) room: Budget,
    pub(super) segments: Option<Arc<SegmentStore>>,
}

impl Store {
    pub fn new<K>(
        space: &dyn Space<K>,
        budget: &Budget,
        segments: Option<Arc<SegmentStore>>,
    ) -> Self {
        let scrambler = Scrambler::new(space.key_width());
        let scrambler =
            if segments.is_some() { scrambler } else { scrambler.ignoring(space.local_bits()) };
        // With a disk behind it, memory does more good holding successors than levels.
        let room =
            if segments.is_some() { budget.portion(budget.limit() / 6) } else { budget.clone() };
        Self { scrambler, budget: budget.clone(), room, segments }
    }

    /// In memory if there is room, else on disk if there is one.
    pub(super) fn keep<K: Bits>(&self, keys: &[K], retention: Retention) -> Result<Part<K>, Stop> {
        match (self.room.lease(size_of_val(keys) + PART_OVERHEAD), &self.segments) {
            (Ok(lease), _) => {
                Ok(Part { len: keys.len(), place: Residence::Memory(keys.into()), _lease: lease })
            }
            (Err(_), Some(segments)) => self.write_part(keys, segments, retention),
            (Err(limit), None) => Err(limit.into()),
        }
    }

    fn write_part<K: Bits>(
        &self,
        keys: &[K],
        segments: &SegmentStore,
        retention: Retention,
    ) -> Result<Part<K>, Stop> {
        let words = codec::encode(keys, self.scrambler);
        self.part_on_disk(keys.len(), segments.put(bytemuck::cast_slice(&words), retention)?)
    }

    fn part_on_disk<K>(&self, len: usize, blob: Blob) -> Result<Part<K>, Stop> {
        Ok(Part { len, place: Residence::Disk(blob), _lease: self.budget.lease(PART_OVERHEAD)? })
    }

    pub(super) fn read<'a, K: Bits>(
        &self,
        part: &'a Part<K>,
        reader: &'a mut Reader<K>,
    ) -> Result<&'a [K], Stop> {
        match &part.place {
            Residence::Memory(keys) => Ok(keys),
            Residence::Disk(blob) => {
                let segments = self.segments.as_ref().expect("there is a work folder");
                segments.get(blob, &mut reader.bytes)?;
                codec::decode(&reader.bytes, self.scrambler, &mut reader.keys);
                Ok(&reader.keys)
            }
        }
    }

    /// Moves the levels to disk, if there is one.
    pub(super) fn evict<K: Bits>(&self, levels: &mut [Level<K>]) -> Result<(), Stop> {
        let Some(segments) = &self.segments else { return Ok(()) };
        let in_memory: Vec<_> = levels.iter_mut().filter(|level| level.index.is_none()).collect();
        parallel::try_each(in_memory.into_iter(), |level| {
            let blob = |part: &mut Part<K>| {
                if let Residence::Memory(keys) = &part.place {
                    *part = self.write_part(keys, segments, Retention::Lasting)?;
                }
                let Residence::Disk(blob) = part.place else {
                    unreachable!("it was written above")
                };
                Ok::<_, Stop>((part.len, blob))
            };
            let index = parallel::map(level.parts.iter_mut(), blob);
            let index: Vec<_> = parallel::all_ok(index)?;
            let index = segments
                .put(&serde_json::to_vec(&index).expect("it has no keys"), Retention::Lasting)?;
            level.index = Some((index, self.budget.lease(LEVEL_OVERHEAD)?));
            Ok(())
        })
    }

    /// A level that was evicted, from its index.
    pub(super) fn load<K: Bits>(&self, index: Blob) -> Result<Level<K>, Stop> {
        let (segments, mut bytes) =
            (self.segments.as_ref().expect("there is a work folder"), Vec::new());
        segments.get(&index, &mut bytes)?;
        let parts: Vec<(usize, Blob)> = serde_json::from_slice(&bytes).expect("its checksum holds");
        let parts = parts
            .into_iter()
            .map(|(len, blob)| self.part_on_disk(len, blob))
            .collect::<Result<_, _>>()?;
        Ok(Level { parts, index: Some((index, self.budget.lease(LEVEL_OVERHEAD)?)) })
    }

    /// The same, after reading every part to see that it is sound, and then closed.
    pub(super) fn recover<K: Bits>(&self, index: Blob) -> Result<Level<K>, Stop> {
        let (segments, mut level) =
            (self.segments.as_ref().expect("there is a work folder"), self.load(index)?);
        let checked =
            parallel::map_with(level.parts.iter(), Vec::new, |bytes, part| match &part.place {
                Residence::Disk(blob) => segments.get(blob, bytes),
                Residence::Memory(_) => Ok(()),
            });
        parallel::all_ok(checked)?;
        level.close();
        Ok(level)
    }
}

/// Given a part's index and a reader, appends some keys.
type PartPicker<'a, K> =
    &'a (dyn Fn(usize, &mut Reader<K>, &mut Vec<K>) -> Result<(), Stop> + Sync);

/// A set of keys: this process's share, in a cluster.
pub struct Level<K> {
    /// A power of two of them, of which part `i` holds the keys whose hash starts with `i`, unless the
    /// level is a [dense](super::dense) one. There are none while the level is closed.
    pub(super) parts: Vec<Part<K>>,
    /// Once it is evicted: the list of its parts, on disk too.
    index: Option<(Blob, Lease)>,
}

impl<K: Bits> Level<K> {
    /// A level of one part.
    pub fn new(keys: &[K], store: &Store) -> Result<Self, Stop> {
        Ok(Self::from_parts(vec![store.keep(keys, Retention::Lasting)?]))
    }

    /// A level whose parts are small enough to sift against, however many `keys` there are.
    pub(super) fn partitioned(keys: &[K], store: &Store) -> Result<Self, Stop> {
        let bits = (keys.len() / SEEDS_A_PART).next_power_of_two().ilog2();
        if bits == 0 {
            return Self::new(keys, store);
        }
        let (_lease, mut run) =
            (store.budget.lease(SortedRun::<K>::bytes(keys.len(), bits))?, SortedRun::new());
        run.fill(keys, store.scrambler, bits);
        let keep = |index| store.keep(run.partition(index), Retention::Lasting);
        parallel::all_ok(parallel::map(0..1 << bits, keep)).map(Self::from_parts)
    }

    pub(super) fn from_parts(parts: Vec<Part<K>>) -> Self {
        Self { parts, index: None }
    }

    /// Forgets the parts of an evicted level, so that memory does not grow with what is on disk.
    pub(super) fn close(&mut self) {
        if self.index.is_some() {
            self.parts = Vec::new();
        }
    }

    /// The level with its parts listed again, if it is closed.
    pub(super) fn reopened(&self, store: &Store) -> Result<Option<Self>, Stop> {
        self.index().filter(|_| self.parts.is_empty()).map(|index| store.load(index)).transpose()
    }

    pub fn len(&self) -> usize {
        self.parts.iter().map(Part::len).sum()
    }

    pub(super) fn bits(&self) -> u32 {
        self.parts.len().ilog2()
    }

    /// The parts that hold partition `index` of `1 << bits`. A coarser level has other keys in them
    /// too, which does no harm and saves ever splitting a level again.
    pub(super) fn covering(&self, index: usize, bits: u32) -> &[Part<K>] {
        let first = index << self.bits() >> bits;
        &self.parts[first..first + (self.parts.len() >> bits).max(1)]
    }

    pub(super) fn has_spilled(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.place, Residence::Disk(_)))
    }

    pub(super) fn index(&self) -> Option<Blob> {
        self.index.as_ref().map(|&(blob, _)| blob)
    }

    /// Hands each part to `pick`, in parallel, and joins what that appends.
    pub fn pick(
        &self,
        store: &Store,
        pick: &(dyn Fn(&[K], &mut Vec<K>) + Sync),
    ) -> Result<Vec<K>, Stop> {
        if let Some(open) = self.reopened(store)? {
            return open.pick(store, pick);
        }
        self.pick_by_part(&|index, reader, picked| {
            pick(store.read(&self.parts[index], reader)?, picked);
            Ok(())
        })
    }

    /// Replaces each part with what `keep` picks from it. After an error some are as they were.
    pub(super) fn retain(
        &mut self,
        store: &Store,
        keep: &(dyn Fn(&[K], &mut Vec<K>) + Sync),
    ) -> Result<(), Stop> {
        self.index = None;
        let scratch = || (Reader::default(), Vec::new());
        let thinned = parallel::map_with(self.parts.iter_mut(), scratch, |(reader, kept), part| {
            kept.clear();
            keep(store.read(part, reader)?, kept);
            if kept.len() < part.len {
                *part = store.keep(kept, Retention::Lasting)?;
            }
            Ok(())
        });
        parallel::all_ok(thinned).map(drop)
    }

    pub fn to_vec(&self, store: &Store) -> Result<Vec<K>, Stop> {
        self.pick(store, &|keys, all| all.extend_from_slice(keys))
    }

    fn pick_by_part(&self, pick: PartPicker<K>) -> Result<Vec<K>, Stop> {
        let one = |reader: &mut Reader<K>, index| {
            let mut picked = Vec::new();
            pick(index, reader, &mut picked).map(|()| picked)
        };
        // A narrow level is not worth waking a thread for.
        if self.len() < 1 << 15 {
            let (mut reader, mut picked) = (Reader::default(), Vec::new());
            (0..self.parts.len()).try_for_each(|index| pick(index, &mut reader, &mut picked))?;
            return Ok(picked);
        }
        let picked = parallel::map_with(0..self.parts.len(), Reader::default, one);
        Ok(parallel::concat(parallel::all_ok(picked)?))
    }

    /// Those of `keys` that the level holds, perhaps repeated. Only the parts that could hold one are read.
    pub(super) fn find(&self, keys: &[K], store: &Store) -> Result<Vec<K>, Stop> {
        if let Some(open) = self.reopened(store)? {
            return open.find(keys, store);
        }
        if let ([part], ..=FEW) = (&self.parts[..], keys.len() * self.len()) {
            let mut reader = Reader::default();
            let held = store.read(part, &mut reader)?;
            return Ok(keys.iter().copied().filter(|key| held.contains(key)).collect());
        }
        let _lease = store.budget.lease(SortedRun::<K>::bytes(keys.len(), self.bits()))?;
        let mut wanted = SortedRun::new();
        wanted.fill(keys, store.scrambler, self.bits());
        self.pick_by_part(&|index, reader, found| {
            let (wanted, part) = (wanted.partition(index), &self.parts[index]);
            if !wanted.is_empty() {
                let mut table = KeySet::new(&store.budget);
                table.reset((2 * wanted.len()).max(part.len.min(1024)))?;
                table.insert(wanted);
                found.extend(store.read(part, reader)?.iter().filter(|&&key| table.contains(key)));
            }
            Ok(())
        })
    }

    /// The keys that both levels hold.
    pub(super) fn intersect(&self, other: &Self, store: &Store) -> Result<Vec<K>, Stop> {
        let (fine, coarse) =
            if self.bits() >= other.bits() { (self, other) } else { (other, self) };
        fine.pick_by_part(&|index, reader, both| {
            let (a, b) = (&fine.parts[index], &coarse.covering(index, fine.bits())[0]);
            let (small, large) = if a.len <= b.len { (a, b) } else { (b, a) };
            let mut table = KeySet::new(&store.budget);
            table.reset(4 * small.len)?;
            table.insert(store.read(small, reader)?);
            both.extend(store.read(large, reader)?.iter().filter(|&&key| table.contains(key)));
            Ok(())
        })
    }
}
