//! The solutions of a pack's candidates, of which many may have the same pieces.

use rustc_hash::FxHashMap;

use super::probe::solve_or_stop;
use crate::common::error::{Limit, Stop};
use crate::engine::Query;
use crate::puzzle::{Family, Move, Puzzle};
use crate::run::memory::Budget;
use crate::solve::SolveOptions;
use crate::tables::{AnyTable, TablePlan};

/// A family is first weighed for a table when its searches have expanded so many layouts.
const LEAST_EFFORT: u64 = 1 << 14;

enum FamilyState {
    /// The layouts that its searches have expanded, and how many would pay for a table.
    Searched(u64, u64),
    Tabled(Box<dyn AnyTable>),
}

/// It builds a family's table of distances once its searches have cost as much. Both give the same moves.
pub struct PackSolver {
    families: FxHashMap<Family, FamilyState>,
    tables: Budget,
}

impl PackSolver {
    pub fn new(budget: &Budget) -> Self {
        Self { families: FxHashMap::default(), tables: budget.portion(budget.limit() / 4) }
    }

    /// The level's par must be its optimum.
    pub fn moves(&mut self, level: &Puzzle, query: &Query) -> Result<Vec<Move>, Stop> {
        let state = self
            .families
            .entry(level.family.clone())
            .or_insert(FamilyState::Searched(0, LEAST_EFFORT));
        let (effort, due) = match state {
            FamilyState::Tabled(table) => {
                return Ok(table.route(level, level.par.unwrap_or(0)).moves);
            }
            FamilyState::Searched(effort, due) => (effort, due),
        };
        let outcome = solve_or_stop(level, query, SolveOptions::default())?;
        *effort += outcome.effort;
        if effort >= due {
            *due = 2 * *effort;
            let plan = TablePlan::new(&level.family, *effort, &query.context).map_err(Stop::from);
            let paid = |plan: TablePlan| {
                (plan.layouts() <= u128::from(*effort))
                    .then(|| plan.build(&self.tables, query))
                    .transpose()
            };
            match plan.and_then(paid) {
                Ok(Some((table, _))) => *state = FamilyState::Tabled(table),
                Ok(None) | Err(Stop::Limit(Limit::Memory | Limit::States)) => {}
                Err(stop) => return Err(stop),
            }
        }
        Ok(outcome.route.map(|route| route.moves).unwrap_or_default())
    }
}
