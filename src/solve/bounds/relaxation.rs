//! A puzzle with all but one group of its pieces taken off, as a space for the level loop.
//!
//! An *arrangement* of the counted pieces is a number with a digit for each unit. The tracker moves
//! for nothing, so a state is an arrangement and a *region*: all the places that the tracker can
//! reach in it. A state's key names the arrangement and any one place of the region.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::groups::{Group, MOST_PIECES, Tracker};
use super::unit::{Place, PlaceGraph, Places, Unit};
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::common::subsets::{binomial, subsets};
use crate::engine::CellSet;
use crate::run::memory::{Budget, Lease, bytes_of};
use crate::search::{Context, Expand, Expansion, SharedVisited, Space, Work};

/// So many high bits of a key share the keys among the workers, and no more than so many are left.
const SHARED_BITS: u32 = 10;
const MOST_LOCAL_BITS: u32 = 20;
/// No state has more moves than this.
const MOST_MOVES: usize = MOST_PIECES * Places::BITS as usize;

/// What follows from a counted piece's being at one place.
struct PlaceFacts {
    /// The places that one move may lead to or through.
    reach: Places,
    /// The places that it leaves to the tracker, and to each member.
    tracker_clear: Places,
    clear: [Places; MOST_PIECES],
    /// Its steps, if the tracker is the hole. Those that it lacks enter no cell.
    swaps: [Swap; 4],
}

/// A step that enters one cell and leaves another.
#[derive(Clone, Copy, Default)]
struct Swap {
    to: u32,
    entered: Places,
    left: Places,
}

/// One counted unit, or *member* of the group.
struct CountedUnit<'a> {
    graph: &'a PlaceGraph,
    wanted: Places,
    /// For each of its places.
    spots: Vec<PlaceFacts>,
    /// What its digit is multiplied by.
    stride: u32,
    /// The places of its pieces, for each digit.
    digits: Vec<Places>,
    /// What its first piece adds to the arrangement at each place, then its second, and so on.
    terms: Vec<Vec<u32>>,
}

impl<'a> CountedUnit<'a> {
    fn new(unit: &'a Unit, stride: u32, group: &Group, tracker: &PlaceGraph) -> Self {
        let graph = graph_of(unit);
        let spot = |(place, &reach): (&Place, &CellSet)| {
            let mut clear = [0; MOST_PIECES];
            for (clear, other) in clear.iter_mut().zip(&group.counted) {
                *clear = graph_of(other).clear_of(place.cells);
            }
            let (before, mut swaps) = (tracker.clear_of(place.cells), [Swap::default(); 4]);
            for (swap, to) in swaps.iter_mut().zip(place.steps.indices()) {
                let after = tracker.clear_of(graph.places[to as usize].cells);
                if (before & !after).count_ones() == 1 {
                    *swap = Swap { to, entered: before & !after, left: after & !before };
                }
            }
            PlaceFacts { reach: unit.places(reach), tracker_clear: before, clear, swaps }
        };
        let terms = |piece| {
            let term = |place| (binomial(place, piece + 1) as u32).wrapping_mul(stride);
            (0..graph.places.len()).map(term).collect()
        };
        Self {
            graph,
            wanted: unit.places(unit.wanted),
            spots: graph.places.iter().zip(&unit.reach).map(spot).collect(),
            stride,
            digits: subsets(graph.places.len() as u32, unit.range.count as u32).collect(),
            terms: (0..unit.range.count).map(terms).collect(),
        }
    }

    /// What its pieces add to the arrangement.
    #[inline(always)]
    fn term(&self, places: Places) -> u32 {
        if self.terms.len() == 1 {
            return places.trailing_zeros() * self.stride;
        }
        let terms = self.terms.iter().zip(places.indices());
        terms.fold(0, |sum, (terms, place)| sum.wrapping_add(terms[place as usize]))
    }
}

fn graph_of(unit: &Unit) -> &PlaceGraph {
    unit.graph.as_ref().expect("a group takes only units with a graph")
}

/// A counted piece in one arrangement.
#[derive(Clone, Copy, Default)]
struct Standing {
    member: u32,
    place: u32,
    /// The places of all its unit's pieces.
    unit: Places,
}

/// Where one move leads: to the regions that hold the tracker's places `at`.
#[derive(Clone, Copy, Default)]
struct Arrival {
    arrangement: u32,
    at: Places,
    /// The places that the counted pieces leave to the tracker.
    clear: Places,
}

pub struct Relaxation<'a> {
    members: Vec<CountedUnit<'a>>,
    tracker: &'a PlaceGraph,
    /// Whether the tracker is the empty cell, which a step swaps with its piece.
    is_hole: bool,
    /// The tracker's places in the goal.
    tracker_wanted: Places,
    pub arrangements: u32,
    /// A key is an arrangement, above so many bits for a place of the tracker.
    place_bits: u32,
    /// A bit for each key, set for a whole region at once.
    visited: Vec<AtomicU64>,
    _lease: Lease,
}

impl<'a> Relaxation<'a> {
    /// `nowhere` stands in for a missing tracker, and `goal` has the cells that the goal covers.
    pub fn new(
        group: &Group<'a>,
        nowhere: &'a PlaceGraph,
        goal: CellSet,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let (tracker, tracker_wanted) = match group.tracker {
            Tracker::Nothing => (nowhere, nowhere.all()),
            Tracker::Hole(graph) => (graph, graph.clear_of(goal)),
            Tracker::Piece(unit) => (graph_of(unit), unit.places(unit.wanted)),
        };
        let place_bits = tracker.places.len().next_power_of_two().ilog2();
        let size: u64 = group.counted.iter().map(|unit| unit.arrangements()).product();
        let words = (size << place_bits).div_ceil(64) as usize;
        let digits: u64 = group.counted.iter().map(|unit| unit.arrangements()).sum();
        let lease = budget.lease(bytes_of(words as u64 + digits, size_of::<u64>()))?;
        let (mut members, mut arrangements) = (Vec::new(), 1);
        for unit in &group.counted {
            members.push(CountedUnit::new(unit, arrangements, group, tracker));
            arrangements *= unit.arrangements() as u32;
        }
        Ok(Self {
            members,
            tracker,
            is_hole: matches!(group.tracker, Tracker::Hole(_)),
            tracker_wanted,
            arrangements,
            place_bits,
            visited: (0..words).map(|_| AtomicU64::new(0)).collect(),
            _lease: lease,
        })
    }

    /// For each counted piece in turn, what it adds to the arrangement at each of its places.
    pub fn terms(&self) -> impl Iterator<Item = &[u32]> {
        self.members.iter().flat_map(|member| &member.terms).map(Vec::as_slice)
    }

    pub fn arrangement(&self, key: u64) -> u32 {
        (key >> self.place_bits) as u32
    }

    pub fn region(&self, key: u64) -> Places {
        let mut pieces = [Standing::default(); MOST_PIECES];
        self.region_among(self.unpack(self.arrangement(key), &mut pieces), key)
    }

    fn place(&self, key: u64) -> Places {
        1 << (key & u64::below(self.place_bits))
    }

    #[inline(always)]
    fn region_among(&self, pieces: &[Standing], key: u64) -> Places {
        self.tracker
            .flood(self.place(key), self.clear(pieces, pieces.len(), |spot| spot.tracker_clear))
    }

    #[inline(always)]
    fn unpack<'p>(&self, mut arrangement: u32, pieces: &'p mut [Standing]) -> &'p [Standing] {
        let mut count = 0;
        for (member, CountedUnit { digits, .. }) in self.members.iter().enumerate() {
            let unit = digits[(arrangement % digits.len() as u32) as usize];
            arrangement /= digits.len() as u32;
            for place in unit.indices() {
                pieces[count] = Standing { member: member as u32, place, unit };
                count += 1;
            }
        }
        &pieces[..count]
    }

    /// The places that every piece but the one at index `except` leaves clear.
    #[inline(always)]
    fn clear(
        &self,
        pieces: &[Standing],
        except: usize,
        clear: impl Fn(&PlaceFacts) -> Places,
    ) -> Places {
        let others = pieces.iter().enumerate().filter(|&(index, _)| index != except);
        others.fold(!0, |all, (_, piece)| {
            all & clear(&self.members[piece.member as usize].spots[piece.place as usize])
        })
    }

    /// The word that has an arrangement's bits, and where they start in it.
    #[inline(always)]
    fn bits_of(&self, arrangement: u32) -> (&AtomicU64, u32) {
        let first = u64::from(arrangement) << self.place_bits;
        (&self.visited[(first / 64) as usize], (first % 64) as u32)
    }

    /// The places of `arrival` that lie in no region visited so far.
    #[inline(always)]
    fn unvisited(&self, arrival: Arrival) -> Places {
        let (word, shift) = self.bits_of(arrival.arrangement);
        arrival.at & !(word.load(Relaxed) >> shift)
    }

    /// Appends a key for each region of `arrival` that no other caller gets.
    #[inline(always)]
    fn claim(&self, arrival: Arrival, won: &mut Vec<u64>) {
        let ((word, shift), mut at) = (self.bits_of(arrival.arrangement), self.unvisited(arrival));
        while at != 0 {
            let region = self.tracker.flood(at & at.wrapping_neg(), arrival.clear);
            if word.fetch_or(region << shift, Relaxed) >> shift & region == 0 {
                let place = u64::from(region.trailing_zeros());
                won.push(u64::from(arrival.arrangement) << self.place_bits | place);
            }
            at &= !region;
        }
    }

    /// Claims every state that meets the goal.
    pub fn goals(&self, context: &Context) -> Result<(Vec<u64>, Lease), Limit> {
        let (mut goals, mut lease, mut tried) = (Vec::new(), context.budget.empty_lease(), 0);
        let start = Arrival { arrangement: 0, at: 0, clear: !0 };
        self.place_from(0, start, [!0; MOST_PIECES], &mut |arrival| {
            tried += 1;
            context.check_at(tried)?;
            // The list may double before the next look.
            lease.cover(2 * goals.capacity() * size_of::<u64>())?;
            self.claim(Arrival { at: arrival.clear & self.tracker_wanted, ..arrival }, &mut goals);
            Ok(())
        })?;
        Ok((goals, lease))
    }

    /// Tries each way to add the members from `index` on, each on the places that are `clear` for it.
    fn place_from(
        &self,
        index: usize,
        so_far: Arrival,
        clear: [Places; MOST_PIECES],
        visit: &mut dyn FnMut(Arrival) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        let Some(member) = self.members.get(index) else { return visit(so_far) };
        'digits: for &places in member.digits.iter().filter(|&&own| member.wanted & !own == 0) {
            let (mut next, mut clear) = (so_far, clear);
            for place in places.indices() {
                if !clear[index].has(place) {
                    continue 'digits;
                }
                let spot = &member.spots[place as usize];
                next.clear &= spot.tracker_clear;
                clear.iter_mut().zip(spot.clear).for_each(|(all, own)| *all &= own);
            }
            next.arrangement += member.term(places);
            self.place_from(index + 1, next, clear, visit)?;
        }
        Ok(())
    }

    /// Lists where each step of a state leads, if the tracker is the hole, and returns their number.
    /// An entry is always written, and kept by counting it.
    #[inline(always)]
    fn swaps(&self, key: u64, arrivals: &mut [Arrival]) -> usize {
        let (arrangement, mut pieces) = (self.arrangement(key), [Standing::default(); MOST_PIECES]);
        let pieces = self.unpack(arrangement, &mut pieces);
        let clear = self.clear(pieces, pieces.len(), |spot| spot.tracker_clear);
        let (region, mut count) = (self.tracker.flood(self.place(key), clear), 0);
        for &Standing { member, place, unit } in pieces {
            let member = &self.members[member as usize];
            let (lifted, others) = (arrangement - member.term(unit), unit ^ 1 << place);
            let swaps = &member.spots[place as usize].swaps;
            let terms = match others {
                0 => swaps.map(|swap| swap.to * member.stride),
                _ => swaps.map(|swap| member.term(others | 1 << swap.to)),
            };
            let (room, mut found) =
                (arrivals[count..].first_chunk_mut::<4>().expect("there is room"), 0);
            for (&Swap { entered, left, .. }, term) in swaps.iter().zip(terms) {
                let arrangement = lifted.wrapping_add(term);
                room[found % 4] = Arrival { arrangement, at: left, clear: clear ^ entered ^ left };
                found += usize::from(entered & region != 0);
            }
            count += found;
        }
        count
    }

    /// Lists where each move of a state leads, if the tracker is anything else.
    fn moves(&self, key: u64, arrivals: &mut [Arrival]) -> usize {
        let (arrangement, mut pieces) = (self.arrangement(key), [Standing::default(); MOST_PIECES]);
        let pieces = self.unpack(arrangement, &mut pieces);
        let (region, mut count) = (self.region_among(pieces, key), 0);
        for (index, &Standing { member: number, place, unit }) in pieces.iter().enumerate() {
            let (member, from) = (&self.members[number as usize], place as usize);
            let (lifted, others) = (arrangement - member.term(unit), unit ^ 1 << from);
            let fits = self.clear(pieces, index, |spot| spot.clear[number as usize]);
            let clear = self.clear(pieces, index, |spot| spot.tracker_clear);
            let mut carried = [0; Places::BITS as usize];
            for to in
                carry(member, from, fits & member.spots[from].reach, region, &mut carried).indices()
            {
                arrivals[count] = Arrival {
                    arrangement: lifted + member.term(others | 1 << to),
                    at: carried[to as usize],
                    clear: clear & member.spots[to as usize].tracker_clear,
                };
                count += 1;
            }
        }
        count
    }
}

/// Floods a piece from `from` through `fits`, and returns where it gets to. For each such place,
/// `carried` has the places of `region` at which the tracker can wait while the piece goes there.
#[inline(always)]
fn carry(
    member: &CountedUnit,
    from: usize,
    fits: Places,
    region: Places,
    carried: &mut [Places],
) -> Places {
    let (mut waiting, mut reached): (Places, Places) = (1 << from, 0);
    carried[from] = region;
    while waiting != 0 {
        let at = waiting.trailing_zeros() as usize;
        waiting = waiting.without_lowest();
        for to in (member.graph.places[at].steps & fits).indices() {
            let more =
                carried[at] & member.spots[to as usize].tracker_clear & !carried[to as usize];
            carried[to as usize] |= more;
            waiting |= Places::from(more != 0) << to;
        }
        reached |= waiting;
    }
    reached
}

struct RelaxedMoves<'a> {
    space: &'a Relaxation<'a>,
    arrivals: Vec<Arrival>,
    successors: Vec<u64>,
    sources: Vec<u8>,
}

impl Space<u64> for Relaxation<'_> {
    fn key_width(&self) -> u32 {
        u32::BITS + self.place_bits
    }

    /// Most moves change a low digit, and so stay within the part of the bits that a worker has in
    /// its cache.
    fn local_bits(&self) -> u32 {
        (self.arrangements.ilog2() + self.place_bits)
            .saturating_sub(SHARED_BITS)
            .min(MOST_LOCAL_BITS)
    }

    /// The moves that it counts are only those to new states.
    fn work(&self, states: u64, _: u64) -> Work {
        (states * 8 * if self.is_hole { 1 } else { self.members.len() as u64 }) as Work
    }

    fn expander(&self) -> Box<dyn Expand<u64> + '_> {
        let (arrivals, successors, sources) = Default::default();
        Box::new(RelaxedMoves { space: self, arrivals, successors, sources })
    }
}

impl Expand<u64> for RelaxedMoves<'_> {
    /// Gives only the successors that it has claimed, and does not say whose they are.
    fn expand<'a>(&'a mut self, parents: &'a [u64]) -> Expansion<'a, u64> {
        let Self { space, arrivals, successors, sources } = self;
        let mut count = 0;
        for &key in parents {
            arrivals.resize(arrivals.len().max(count + MOST_MOVES), Arrival::default());
            let room = &mut arrivals[count..];
            count += if space.is_hole { space.swaps(key, room) } else { space.moves(key, room) };
        }
        // In a loop of its own, where nothing waits for a load, so that the cache misses overlap.
        arrivals[..count].iter_mut().for_each(|arrival| arrival.at = space.unvisited(*arrival));
        let mut fresh = 0;
        for at in 0..count {
            arrivals[fresh] = arrivals[at];
            fresh += usize::from(arrivals[at].at != 0);
        }
        successors.clear();
        arrivals[..fresh].iter().for_each(|&arrival| space.claim(arrival, successors));
        sources.resize(successors.len(), 0);
        let (decisive, structural) = (successors.len(), successors.len());
        Expansion {
            parents,
            successors,
            unfolded: successors,
            sources,
            decisive,
            structural,
            weights: None,
        }
    }
}

/// Only the expander knows a key's region, so it has made the claims already.
impl SharedVisited<u64> for Relaxation<'_> {
    fn claim(&self, keys: &[u64], fresh: &mut [u64]) -> usize {
        fresh[..keys.len()].copy_from_slice(keys);
        keys.len()
    }
}
