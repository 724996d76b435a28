//! Every optimal solution, one at a time.

use std::fmt;
use std::sync::Arc;

use super::search::{SolveOptions, solve};
use super::solution::Solution;
use crate::common::error::Error;
use crate::engine::{OptimalLayouts, Query};
use crate::puzzle::{Move, Player, Puzzle};

/// A move, and the position after it.
type Branch = (Move, Player<Arc<Puzzle>>);

/// The optimal solutions of a puzzle, in a fixed order. The first is the one that
/// [`solve`](crate::solve()) gives. It holds the layouts that lie on them, and only one solution.
pub struct AllSolutions {
    solution: Solution,
    layouts: Option<OptimalLayouts>,
    /// The solution in hand, unless all have been given.
    moves: Option<Vec<Move>>,
    /// For each of its moves, those that are still to take its place, the next one last.
    untried: Vec<Vec<Branch>>,
}

impl AllSolutions {
    pub(crate) fn new(puzzle: &Puzzle, query: &Query) -> Result<Self, Error> {
        let mut layouts = None;
        let outcome =
            solve(puzzle, query, SolveOptions { keep: Some(&mut layouts), ..Default::default() })?;
        let solution = Solution::new(puzzle, outcome, query);
        let mut all = Self { solution, layouts, moves: None, untried: Vec::new() };
        all.moves = all.descend(Vec::new(), Player::start(Arc::new(puzzle.clone())));
        Ok(all)
    }

    /// The search behind them. There are none unless its status is [`Solved`](crate::Status::Solved).
    pub fn solution(&self) -> &Solution {
        &self.solution
    }

    /// How many there are in all, in decimal.
    pub fn total(&self) -> String {
        self.layouts.as_ref().map_or("0".into(), |layouts| layouts.paths.to_string())
    }

    /// The first solution that begins with `moves`, which lead to `player`.
    fn descend(
        &mut self,
        mut moves: Vec<Move>,
        mut player: Player<Arc<Puzzle>>,
    ) -> Option<Vec<Move>> {
        let holds = &self.layouts.as_ref()?.holds;
        while moves.len() < self.solution.optimal()? as usize {
            let branch = |turn: Move| {
                let mut next = player.clone();
                next.play(&turn).ok()?;
                holds(&next.layout(), moves.len() + 1).then_some((turn, next))
            };
            let legal = player.legal_moves(self.solution.metric).into_iter();
            let mut branches = Vec::from_iter(legal.filter_map(branch));
            branches.sort_by_cached_key(|(_, next)| std::cmp::Reverse(next.layout()));
            let (turn, next) = branches.pop().expect("a shortest path goes on");
            self.untried.push(branches);
            moves.push(turn);
            player = next;
        }
        Some(moves)
    }
}

impl Iterator for AllSolutions {
    type Item = Vec<Move>;

    fn next(&mut self) -> Option<Vec<Move>> {
        let given = self.moves.take()?;
        while self.untried.pop_if(|branches| branches.is_empty()).is_some() {}
        if let Some((turn, player)) = self.untried.last_mut().and_then(Vec::pop) {
            let moves = [&given[..self.untried.len() - 1], &[turn]].concat();
            self.moves = self.descend(moves, player);
        }
        Some(given)
    }
}

impl fmt::Debug for AllSolutions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("AllSolutions").field("total", &self.total()).finish_non_exhaustive()
    }
}
