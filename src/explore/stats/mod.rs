//! Measures a graph from its levels alone, so that it need never be in memory whole.

mod measures;
mod to_goal;
mod weak_points;

use std::sync::Mutex;

pub use measures::{Bottlenecks, Choice, RatedBoard, Statistics};
use weak_points::WeakPoints;

use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::common::histogram::Histogram;
use crate::engine::{Engine, Query};
use crate::puzzle::Puzzle;
use crate::search::{Bfs, Context, Corridor, Space, Storage};
use crate::store::{Command, WorkFolder};

/// A search that has finished, and kept its levels.
pub struct Explored<'a, K> {
    pub puzzle: &'a Puzzle,
    pub engine: &'a Engine<K>,
    pub search: &'a Bfs<'a, K>,
    /// To the nearest goal layouts, if there are any.
    pub corridor: Option<&'a Corridor<K>>,
    /// The folded keys at each distance.
    pub exits: &'a [(u32, Vec<K>)],
    pub goal_states: u64,
}

impl<K: Bits> Explored<'_, K> {
    /// Each of its two stages has a folder inside the work folder.
    pub fn measure(&self, query: &Query) -> Result<Statistics, Stop> {
        let Self { puzzle, engine, search, corridor, exits, goal_states } = *self;
        let job = || query.job(Command::Explore { counts_only: false }, puzzle);
        let within = |name| query.context.storage.as_ref().map(|storage| storage.within(name));

        let exits = Vec::from_iter(exits.iter().flat_map(|(_, keys)| keys).copied());
        let (goal_distances, hardest) = match (goal_states, &exits[..]) {
            (0, _) => (None, None),
            (_, []) => (
                Some(Histogram::from(&[goal_states][..])),
                to_goal::least_layout(engine, search.levels(), search.store())?,
            ),
            _ => {
                let context = &Context { storage: within("to-goal"), ..query.context.clone() };
                let (distances, hardest) =
                    to_goal::search(engine, &exits, goal_states, job(), context)?;
                (Some(distances), hardest)
            }
        };
        drop(exits);

        let storage = within("bridges");
        let mut folder = storage.as_ref().map(|storage| storage.open(job())).transpose()?;
        let swept = WeakPoints::sweep(engine, search, &mut folder);
        let is_spent =
            |storage: Storage| storage.is_spent(swept.as_ref().err().and_then(Stop::limit));
        folder.filter(|_| storage.is_some_and(is_spent)).map_or(Ok(()), WorkFolder::discard)?;
        let WeakPoints { bridges, cut_states, branching, .. } = swept?;

        let optimal_layers: Option<Vec<u64>> = corridor.map(|corridor| {
            let unfolded =
                |keys: &Vec<K>| keys.iter().map(|&key| engine.unfold(key).count() as u64).sum();
            corridor.levels.iter().map(unfolded).collect()
        });
        let distance = goal_distances.as_ref().and_then(Histogram::highest).unwrap_or(0) as u32;
        Ok(Statistics {
            hardest_start: hardest
                .map(|layout| RatedBoard { distance, board: puzzle.draw(&layout.0) }),
            goal_distances,
            states_on_optimal_paths: optimal_layers.as_ref().map(|layers| layers.iter().sum()),
            bottlenecks: optimal_layers.as_deref().and_then(Bottlenecks::of),
            optimal_layers,
            choices: corridor.map(|corridor| self.choices(corridor)),
            dead_ends: branching.count(1),
            branching,
            bridges,
            cut_states,
            fixed_pieces: self.fixed_pieces()?,
        })
    }

    /// Follows the solution that every search gives, which steps each time to the least layout.
    fn choices(&self, corridor: &Corridor<K>) -> Vec<Choice> {
        let (engine, mut at) = (self.engine, [self.engine.key(&self.puzzle.start.0)]);
        let mut expander = engine.expander();
        let choose = |next: &Vec<K>| {
            let expansion = expander.expand(&at);
            let moves = expansion.successors.iter().zip(expansion.unfolded);
            let closer = moves.filter(|(folded, _)| next.binary_search(folded).is_ok());
            let choice =
                Choice { legal: expansion.successors.len(), closer: closer.clone().count() };
            let least = closer.map(|(_, &key)| key).min_by_key(|&key| engine.layout(key));
            at = [least.expect("a shortest path goes on")];
            choice
        };
        corridor.levels[1..].iter().map(choose).collect()
    }

    /// A piece that can ever move leaves its place empty of its kind in some layout.
    fn fixed_pieces(&self) -> Result<Vec<char>, Stop> {
        let (Puzzle { family, start, marks, .. }, engine) = (self.puzzle, self.engine);
        let (kinds, unmoved) = (family.kind_indices(), Mutex::new(Vec::from_iter(0..marks.len())));
        let shared = || unmoved.lock().expect("no panic");
        let look = |keys: &[K], _: &mut Vec<K>| {
            let (mut own, mut layout) = (shared().clone(), start.0.clone());
            for key in keys.iter().flat_map(|&key| engine.unfold(key)) {
                if own.is_empty() {
                    break;
                }
                engine.write_layout(key, &mut layout);
                own.retain(|&piece| {
                    layout.iter().zip(&kinds).any(|own| own == (&start.0[piece], &kinds[piece]))
                });
            }
            shared().retain(|piece| own.contains(piece));
        };
        // Usually every piece moves, and the farthest layouts show that.
        for level in self.search.levels().iter().rev().take_while(|_| !shared().is_empty()) {
            self.search.context().check()?;
            level.pick(self.search.store(), &look)?;
        }
        let mut fixed = Vec::from_iter(shared().iter().map(|&piece| marks[piece]));
        fixed.sort_unstable();
        Ok(fixed)
    }
}
