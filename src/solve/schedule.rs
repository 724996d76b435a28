//! Chooses what the search for one puzzle does next.
//!
//! The proof alone would answer in the end, so tables and good solutions are bets on shortening it,
//! or on its never finishing. Time is counted as [`Work`], and [`Standing::next_action`] is a pure
//! function, so without a deadline the same things happen on every machine.
//!
//! ```text
//! Alone ──large──▶ Guided ──the tables know much──▶ Deepening
//!   └────────────────┴───────▶ Halted ◀────────────────┘   at a limit on memory or states
//! ```

use crate::common::error::Limit;
use crate::search::Work;

/// When only a solution is likely to count, the finder may do this multiple of the proof's work.
const MOST_RATIO: f64 = 8.0;
/// When the proof looks like finishing, it may do only this multiple.
const LEAST_RATIO: f64 = 0.125;
/// Each move that is added to the lower bound costs more than the last. Closing a gap of `n` moves
/// is taken to cost `(n / GAP_SCALE)^3` times as much as the proof's next level.
const GAP_SCALE: f64 = 8.0;
/// Tables that are not cheap are built once they cost no more than this share of the proofs that they
/// serve. None may take more than this share of the work that is left.
const TABLE_SHARE: f64 = 0.5;
/// The proof starts again and deepens if that looks like dividing its cost by this factor.
const DEEPENING_GAIN: f64 = 3.0;

/// How far the search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The proof runs by itself, which is all that most puzzles need.
    Alone,
    /// It takes turns with the finder, and drops the layouts that cannot beat the best solution.
    Guided,
    /// It has started again with a lower cutoff, which it raises after each pass.
    Deepening,
    /// It has met a limit. It `may_deepen` if its levels are gone and it has not tried that yet.
    Halted { limit: Limit, may_deepen: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Do one level of the proof.
    Prove,
    /// Leave [`Phase::Alone`].
    Guide,
    /// Build larger pattern databases.
    BuildTables,
    /// Start the first pass of iterative deepening.
    Deepen,
    /// Give the finder a turn.
    Find,
    Stop(Limit),
}

/// All that the choice depends on.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub phase: Phase,
    /// Whether any solution will do.
    pub wants_any: bool,
    /// The work after which a puzzle counts as large. Tables that take less count as cheap.
    pub patience: Work,
    /// The work that fits before the deadline, which may be infinite.
    pub left: Work,

    /// The work of the proof and its tables so far, and of its next level.
    pub proving: Work,
    pub level: Work,
    /// The factor by which that level will multiply the layouts that it has expanded.
    pub growth: f64,
    /// The levels that it has done, and the lower bound.
    pub depth: u32,
    pub shortest: u32,

    /// What the tables say of the start.
    pub start_bound: u32,
    /// The work of building larger tables, if there are any, and of all the proofs that they serve.
    pub tables: Option<Work>,
    pub served: Work,

    /// The finder's work so far, and that of its next turn if it has one.
    pub finding: Work,
    pub turn: Option<Work>,
    /// The length of the best solution.
    pub best: Option<u32>,
}

impl Standing {
    pub fn next_action(&self) -> Action {
        let finder_is_due = self.turn.is_some_and(|turn| self.finding + turn <= self.allowance());
        let tables_are_due = self.tables.is_some_and(|cost| {
            cost <= self
                .patience
                .max(TABLE_SHARE * (self.served + self.level))
                .min(TABLE_SHARE * self.left)
        });
        match self.phase {
            Phase::Alone if self.is_large() => Action::Guide,
            Phase::Alone => Action::Prove,
            Phase::Guided | Phase::Deepening if finder_is_due && self.wants_any => Action::Find,
            _ if tables_are_due => Action::BuildTables,
            Phase::Guided if self.deepening_pays() => Action::Deepen,
            // What did not fit in memory whole may fit when it is pruned.
            Phase::Halted { may_deepen: true, .. } if self.start_bound > 0 => Action::Deepen,
            _ if finder_is_due => Action::Find,
            Phase::Halted { limit, .. } => Action::Stop(limit),
            Phase::Guided | Phase::Deepening => Action::Prove,
        }
    }

    /// A search that has only a solution to find, or little time, gives the finder its share early.
    fn is_large(&self) -> bool {
        let patience = if self.wants_any { self.patience / MOST_RATIO } else { self.patience };
        self.proving + self.level >= patience.min(self.left / MOST_RATIO)
    }

    /// The work that the finder may have done before the proof's next level.
    fn allowance(&self) -> Work {
        let proof = self.proving + self.level;
        let (gap, least) = match self.best {
            Some(best) if best == self.shortest => return 0.0,
            _ if matches!(self.phase, Phase::Halted { .. }) => return Work::INFINITY,
            _ if self.wants_any => return MOST_RATIO * proof,
            Some(best) => (f64::from(best - self.shortest), LEAST_RATIO),
            // The longer that the finder has failed, the farther the goal is likely to be.
            None => (GAP_SCALE * (1.0 + self.finding / self.patience), 1.0),
        };
        // The further the proof lies beyond the deadline, the more it is only a solution that counts.
        let overrun = self.level * (gap / GAP_SCALE).powi(3) / self.left;
        overrun.max(least).min(MOST_RATIO) * proof
    }

    /// A cutoff at the optimum spares the proof about as many levels as the tables count. The best
    /// solution is a cutoff too, so deepening pays only if that is too long to prune soon. With no
    /// solution in sight there may be none, and then every pass would be wasted.
    fn deepening_pays(&self) -> bool {
        let Self { depth, start_bound, .. } = *self;
        let unpruned = self.best.map_or(0, |best| best.saturating_sub(depth + start_bound));
        start_bound >= depth.max(1)
            || self.growth.powi(start_bound.min(unpruned) as i32) >= DEEPENING_GAIN
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A proof far from its end, whose finder has had its share.
    const GUIDED: Standing = Standing {
        phase: Phase::Guided,
        wants_any: false,
        patience: 100.0,
        left: Work::INFINITY,
        proving: 1000.0,
        level: 50.0,
        growth: 1.05,
        depth: 40,
        shortest: 45,
        start_bound: 8,
        tables: Some(5000.0),
        served: 1000.0,
        finding: 200.0,
        turn: Some(100.0),
        best: Some(100),
    };

    #[test]
    fn a_proof_runs_alone_until_it_is_large_or_late() {
        let alone = Standing { phase: Phase::Alone, proving: 20.0, level: 5.0, ..GUIDED };
        assert_eq!(alone.next_action(), Action::Prove);
        assert_eq!(Standing { level: 80.0, ..alone }.next_action(), Action::Guide);
        assert_eq!(Standing { left: 150.0, ..alone }.next_action(), Action::Guide);
        assert_eq!(Standing { wants_any: true, ..alone }.next_action(), Action::Guide);
    }

    #[test]
    fn the_finder_gets_little_unless_it_has_nothing_or_the_proof_cannot_finish() {
        assert_eq!(GUIDED.next_action(), Action::Prove);
        for (standing, action) in [
            (Standing { best: None, ..GUIDED }, Action::Find),
            (Standing { finding: 20.0, ..GUIDED }, Action::Find),
            (Standing { left: 3000.0, ..GUIDED }, Action::Find),
            (Standing { left: 3000.0, shortest: 98, ..GUIDED }, Action::Prove),
            (Standing { left: 3000.0, finding: 9000.0, ..GUIDED }, Action::Prove),
            (Standing { finding: 0.0, shortest: 100, ..GUIDED }, Action::Prove),
        ] {
            assert_eq!(standing.next_action(), action, "{standing:?}");
        }
    }

    #[test]
    fn tables_are_built_and_used_when_they_pay() {
        for (standing, action) in [
            (Standing { served: 10_000.0, ..GUIDED }, Action::BuildTables),
            (Standing { served: 10_000.0, left: 6000.0, turn: None, ..GUIDED }, Action::Prove),
            (Standing { start_bound: 42, ..GUIDED }, Action::Deepen),
            (Standing { growth: 1.5, ..GUIDED }, Action::Deepen),
            (Standing { growth: 1.5, best: Some(49), ..GUIDED }, Action::Prove),
        ] {
            assert_eq!(standing.next_action(), action, "{standing:?}");
        }
    }

    #[test]
    fn a_halted_proof_deepens_once_and_then_leaves_all_to_the_finder() {
        let halted = |may_deepen, turn| {
            let phase = Phase::Halted { limit: Limit::Memory, may_deepen };
            Standing { phase, turn, ..GUIDED }.next_action()
        };
        assert_eq!(halted(true, Some(1e9)), Action::Deepen);
        assert_eq!(halted(false, Some(1e9)), Action::Find);
        assert_eq!(halted(false, None), Action::Stop(Limit::Memory));
    }
}
