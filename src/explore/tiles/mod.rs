//! Counts the levels of numbered tiles on a rectangle, by blocks of bits.
//!
//! There is one bit for each layout, and a move is an OR of whole runs of words: see [`orders`]. No
//! frontier and no key is ever listed, so this cannot go through the level loop. A level's size is
//! the growth in the number of set bits.

mod bitmap;
mod board;
mod lehmer;
mod orders;
mod reached;

use board::TileRectangle;
use orders::Orders;
use reached::TileBitmaps;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::common::error::Stop;
use crate::engine::Query;
use crate::puzzle::Puzzle;
use crate::run::memory::MIB;
use crate::run::options::Visited;
use crate::run::parallel;
use crate::search::Context;
use crate::store::{Blob, Command, Retention, WorkFolder};

/// The level loop is quicker if it may stop at this share of the layouts.
const LEAST_SHARE: u64 = 64;
/// A checkpoint waits this many times as long as the last one took.
const PATIENCE: u32 = 20;
/// The bitmaps are stored in pieces of at least a mebibyte, and each in at most so many.
const MOST_BLOBS: usize = 256;

/// The levels so far. It is the state of a checkpoint, whose blobs are the bitmaps.
#[derive(Default, Serialize, Deserialize)]
pub struct TileCounts {
    #[serde(rename = "tile_layers")]
    pub layers: Vec<u64>,
    /// The distance of each goal layout that has been reached.
    pub goal_distances: Vec<u32>,
    /// The moves out of all layouts, once the count has ended.
    #[serde(skip)]
    pub arcs: u64,
    #[serde(skip)]
    pub disk_bytes: u64,
}

/// The counts, and what stopped them if anything did.
type Counted = (TileCounts, Result<(), Stop>);

/// Nothing if the level loop must do the count: the puzzle is not one of tiles, its bits do not fit in
/// memory, or the level loop began its work folder.
pub fn count(puzzle: &Puzzle, query: &Query) -> Result<Option<Counted>, Stop> {
    let context = &query.context;
    let Some(board) = TileRectangle::of(puzzle).filter(|_| context.peers.is_none()) else {
        return Ok(None);
    };
    let orders = &Orders::new(&board);
    let job = || query.job(Command::Explore { counts_only: true }, puzzle);
    let mut folder = context.storage.as_ref().map(|storage| storage.open(job())).transpose()?;
    let mut saved = None;
    if let Some(folder) = &mut folder {
        saved = folder.resume::<serde_json::Value>(folder.generations().pop())?;
    }
    let layouts = lehmer::arrangements(board.cells(), board.cells() - 2) as u64;
    let buffers =
        folder.as_ref().map_or(0, |_| rayon::current_num_threads() * 8 * blob_len(orders.words(0)));
    let is_best = context.visited == Visited::Auto
        && context.max_states.is_none_or(|most| most >= layouts / LEAST_SHARE)
        && TileBitmaps::bytes(orders) + buffers <= context.budget.free();
    let (counts, blobs) = match saved.map(|(state, blobs)| (TileCounts::deserialize(state), blobs))
    {
        Some((Ok(counts), blobs)) => (counts, blobs),
        None if is_best => Default::default(),
        _ => return Ok(None),
    };
    let mut count = Count { board: &board, counts, folder, context };
    let ended =
        TileBitmaps::new(orders, query.cpu, context).map_err(Stop::from).and_then(|mut reached| {
            count.load(&mut reached, &blobs)?;
            count.run(&mut reached)
        });
    count.counts.disk_bytes = count.folder.map_or(0, |folder| folder.segments().peak_bytes());
    Ok(Some((count.counts, ended)))
}

fn blob_len(words: usize) -> usize {
    words.div_ceil(MOST_BLOBS).max(MIB / 8)
}

struct Count<'a> {
    board: &'a TileRectangle,
    counts: TileCounts,
    folder: Option<WorkFolder>,
    context: &'a Context,
}

impl Count<'_> {
    fn run(&mut self, reached: &mut TileBitmaps) -> Result<(), Stop> {
        let mut due = Instant::now();
        loop {
            match self.advance(reached) {
                Ok(false) => return Ok(()),
                Ok(true)
                    if due <= Instant::now()
                        && self.folder.as_ref().is_some_and(WorkFolder::is_due) =>
                {
                    let began = Instant::now();
                    self.save(reached)?;
                    due = Instant::now() + began.elapsed() * PATIENCE;
                }
                Ok(true) => {}
                Err(stop) => {
                    // If this too meets a limit, the last checkpoint still stands.
                    self.save(reached).or_else(|stop| stop.into_limit().map(drop))?;
                    return Err(stop);
                }
            }
        }
    }

    /// Counts the last level that was reached, and reaches the next. Returns false if it was empty.
    fn advance(&mut self, reached: &mut TileBitmaps) -> Result<bool, Stop> {
        let (Self { board, context, .. }, TileCounts { layers, goal_distances, .. }) =
            (&*self, &self.counts);
        let level = layers.len();
        let has_colour = |cell| board.colour(cell) == level % 2;
        let by_cell = reached.bitmaps.iter().map(|bitmap| bitmap.count()).enumerate();
        let of_colour: u64 =
            by_cell.clone().filter(|&(cell, _)| has_colour(cell)).map(|(_, count)| count).sum();
        let width = of_colour - layers.iter().skip(level % 2).step_by(2).sum::<u64>();
        if width == 0 {
            self.counts.arcs =
                by_cell.map(|(cell, count)| count * board.neighbours(cell).count() as u64).sum();
            return Ok(false);
        }
        let states = layers.iter().sum();
        context.check_states(states)?;
        let goals =
            board.goals.iter().filter(|goal| has_colour(goal.empty) && reached.holds(goal)).count();
        let earlier =
            goal_distances.iter().filter(|&&distance| distance as usize % 2 == level % 2).count();
        reached.step(level as u32, context)?;
        context.report_level(level, states + width);
        self.counts.goal_distances.extend((earlier..goals).map(|_| level as u32));
        self.counts.layers.push(width);
        Ok(true)
    }

    fn save(&mut self, reached: &TileBitmaps) -> Result<(), Stop> {
        let generation = self.counts.layers.len() as u64;
        let Some(folder) =
            self.folder.as_mut().filter(|folder| !folder.generations().contains(&generation))
        else {
            return Ok(());
        };
        let segments = folder.segments();
        let pieces =
            reached.bitmaps.iter().flat_map(|own| own.words.chunks(blob_len(own.words.len())));
        let put = |words: &[u64]| segments.put(bytemuck::cast_slice(words), Retention::Lasting);
        let blobs = parallel::map(Vec::from_iter(pieces).into_iter(), put);
        segments.begin_segment();
        folder.commit(generation, &self.counts, parallel::all_ok(blobs)?, false)
    }

    fn load(&self, reached: &mut TileBitmaps, blobs: &[Blob]) -> Result<(), Stop> {
        let Some(folder) = self.folder.as_ref().filter(|_| !blobs.is_empty()) else {
            return Ok(());
        };
        let pieces = reached.bitmaps.iter_mut().flat_map(|own| {
            let len = blob_len(own.words.len());
            own.words.chunks_mut(len)
        });
        let get = |bytes: &mut Vec<u8>, (words, blob): (&mut [u64], &Blob)| {
            folder
                .segments()
                .get(blob, bytes)
                .map(|()| bytemuck::cast_slice_mut(words).copy_from_slice(bytes))
        };
        let loaded =
            self.context.map(Vec::from_iter(pieces).into_iter().zip(blobs), Vec::new, get)?;
        parallel::all_ok(loaded)?;
        Ok(reached.recount(self.counts.layers.len() as u32, self.context)?)
    }
}
