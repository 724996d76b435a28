//! Reads the rows that releases before 0.2.0 stored, in shard file 1 and in work folders 1 and 2.
//! All else in those formats reads as it stands.
//!
//! An old row's identity leaves out the quarter turns of an oblong board, and in 0.1.0 those of a
//! square one too. Its component leaves out mirror images, and a par in another metric is unchecked.
//! All three are worked out again from the puzzle.

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::intake::Intake;
use super::row::{Row, RowStatus, StoredRow};
use crate::common::error::Stop;
use crate::engine::Query;
use crate::explore::{Extras, Scope, explore};
use crate::puzzle::{Fingerprint, Fingerprinter, Puzzle, Setup, Symmetry};
use crate::search::Context;
use crate::solve::bounds::Proof;
use crate::solve::{SolveOptions, solve};
use crate::store::Ledger;

#[derive(Deserialize)]
pub struct OldRow {
    #[serde(flatten)]
    row: Row,
    picture: String,
    /// Release 0.1.0 stored none.
    setup: Option<Box<Setup>>,
    identity: Option<[u32; 3]>,
    component: Option<[u32; 3]>,
}

/// The hashes of a puzzle's eight images. Any identity that it ever had is among them.
fn image_hashes(Puzzle { family, start, .. }: &Puzzle) -> impl Iterator<Item = Fingerprint> {
    let images = Symmetry::ALL.into_iter().map(|symmetry| family.image(symmetry));
    let hashes = images.map(|(image, way)| Fingerprint::new(image.seed(), &way.image(&start.0).0));
    std::iter::once(Fingerprint::new(family.seed(), &start.0)).chain(hashes)
}

impl OldRow {
    fn is_of(&self, puzzle: &Puzzle) -> bool {
        image_hashes(puzzle).any(|hash| Some(hash.0) == self.identity)
    }

    fn has_stale_identity(&self) -> bool {
        let width = self.picture.lines().next().map_or(0, |row| row.chars().count());
        let height = self.picture.lines().count();
        self.identity.is_some() && (width > height || width == height && self.setup.is_none())
    }

    /// A picture alone shows no goal and no rules. The stored hash tells if the defaults are right.
    fn puzzle(&self) -> Option<Puzzle> {
        let puzzle = match (&self.setup, &self.row.worked) {
            (Some(setup), _) => setup.puzzle(&self.picture),
            (None, Some(worked)) => worked.puzzle.draft().check().ok(),
            (None, None) => Setup::default().puzzle(&self.picture),
        };
        puzzle.filter(|puzzle| self.is_of(puzzle))
    }

    /// Its identity, if that is stale and the row does not tell enough to work out the right one.
    pub fn lost_identity(&self) -> Option<Fingerprint> {
        let is_lost = self.has_stale_identity() && self.puzzle().is_none();
        self.identity.filter(|_| is_lost).map(Fingerprint)
    }

    /// For a row of a shard, whose input is not at hand.
    pub fn upgrade(self, query: &Query) -> Result<StoredRow, Stop> {
        let is_stale = self.has_stale_identity()
            || self.component.is_some()
            || self.row.metric_to_check().is_some();
        let puzzle = is_stale.then(|| self.puzzle()).flatten();
        self.upgrade_from(puzzle.as_ref(), query)
    }

    fn upgrade_from(self, puzzle: Option<&Puzzle>, query: &Query) -> Result<StoredRow, Stop> {
        let Self { mut row, picture, mut setup, identity, component } = self;
        let mut identity = identity.map(Fingerprint);
        row.component = component.map(Fingerprint);
        if row.status == RowStatus::Unsolvable {
            row.proof.get_or_insert(Proof::Exhaustion);
        }
        if let Some(puzzle) = puzzle {
            let query = query
                .with(Context { max_states: query.context.max_states, ..query.context.aside() });
            identity = Some(Fingerprinter::new(&puzzle.family).identity(&puzzle.start.0));
            setup = Some(Setup::of(puzzle).into());
            if row.component.is_some() {
                // If the graph no longer fits, the old hash still finds all but mirror images.
                let details = explore(
                    puzzle,
                    Scope::Whole(Extras { component: true, ..Extras::default() }),
                    &query,
                )?
                .details;
                row.component = details.map_or(row.component, |details| details.component);
            }
            if let Some(metric) = row.metric_to_check().filter(|_| row.status == RowStatus::Solved)
            {
                let options = SolveOptions { length_only: true, ..SolveOptions::default() };
                row.check_par(&solve(puzzle, &Query { metric, ..query.clone() }, options)?);
            }
            query.context.check()?;
        }
        Ok(StoredRow { row, picture, setup, identity, looked_up: false })
    }
}

/// Gives a row the [lost identity](OldRow::lost_identity) of any old row that it duplicates.
pub fn adopt_lost_identity(stored: &mut StoredRow, lost: &FxHashSet<Fingerprint>) {
    let setup = stored.setup.as_ref().filter(|_| !lost.is_empty());
    if let Some(puzzle) = setup.and_then(|setup| setup.puzzle(&stored.picture)) {
        let old = image_hashes(&puzzle).filter(|hash| lost.contains(hash)).min();
        stored.identity = old.or(stored.identity);
    }
}

/// Rewrites an old ledger, and reads past the input of its rows. If that is not theirs, it `differs`.
pub fn ledger(
    ledger: &mut Ledger,
    intake: &Intake,
    query: &Query,
    differs: &dyn Fn() -> Stop,
) -> Result<(), Stop> {
    ledger.rewrite(|old: OldRow| {
        let mut task = None;
        while task.is_none()
            && intake.dealt().0.rows < old.row.row
            && intake.wait(&query.context)?
        {
            task = intake.tasks(1, old.row.row).and_then(|mut tasks| tasks.pop());
        }
        let task = task.filter(|task| task.prefix.rows == old.row.row).ok_or_else(differs)?;
        let is_same = task.puzzle.as_ref().map_or(old.identity.is_none(), |puzzle| {
            (&puzzle.name, puzzle.par, puzzle.par_metric)
                == (&old.row.name, old.row.par, old.row.par_metric)
                && puzzle.board().join("\n") == old.picture
                && old.is_of(puzzle)
        });
        is_same.then_some(()).ok_or_else(differs)?;
        old.upgrade_from(task.puzzle.as_ref().ok(), query)
    })
}
