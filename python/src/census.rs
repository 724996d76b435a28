//! Censuses and packs.

use std::sync::Arc;

use klotski::census::{CensusOptions, Counts, Draw, Filter, Game, Pack, PieceSets};
use klotski::{Error, report};
use pyo3::prelude::*;

use crate::failure::{Failure, Fallible, guarded};
use crate::options::Settings;
use crate::puzzle::Puzzle;
use crate::{job, written};

/// What narrows the piece sets of a board. Each set of numbers is written as the command takes it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct SetFilter {
    goal: Option<(usize, usize)>,
    empty: Option<String>,
    piece_count: Option<String>,
    tall: Option<String>,
    wide: Option<String>,
    small: Option<String>,
    walls: Option<String>,
}

/// Which puzzles a pack is to have.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PackRequest {
    count: usize,
    distance: String,
    each: bool,
    ramp: bool,
    apart: u32,
    overlap: Option<u32>,
    exclude: Vec<Py<Puzzle>>,
    minimal: bool,
}

impl PackRequest {
    fn draw(self, seed: u64) -> Fallible<Draw> {
        let exclude = self.exclude.iter().map(|puzzle| &*puzzle.get().0);
        if exclude.clone().any(|puzzle| puzzle.goal().is_none()) {
            let cause = "a board in exclude has no goal, so it would exclude no level";
            return Err(Failure::Input(cause.into()));
        }
        let draw = Draw::new(self.count, counts(&self.distance)?).each(self.each).ramp(self.ramp);
        let draw = self.overlap.into_iter().fold(draw, Draw::overlap);
        Ok(draw.exclude(exclude.cloned()).apart(self.apart).minimal(self.minimal).seed(seed))
    }
}

enum Coverage {
    Sets(Box<PieceSets>),
    Game(Game),
}

/// The piece sets or the whole game that a census or a pack covers.
#[pyclass(frozen, module = "klotski_solver._native")]
pub struct Subject(Arc<Coverage>);

fn counts(text: &str) -> Fallible<Counts> {
    text.parse().map_err(Failure::Input)
}

#[pymethods]
impl Subject {
    #[staticmethod]
    fn of(puzzle: &Puzzle) -> Self {
        Self(Coverage::Sets(PieceSets::of(&puzzle.0).into()).into())
    }

    /// `pieces` is `polyominoes`, `cars` or else the standard ones.
    #[staticmethod]
    fn on_board(width: u16, height: u16, pieces: &str, set_filter: SetFilter) -> Fallible<Self> {
        let SetFilter { goal, empty, piece_count, tall, wide, small, walls } = set_filter;
        let [empty, piece_count, tall, wide, small, walls] =
            [empty, piece_count, tall, wide, small, walls]
                .map(|text| text.as_deref().map(counts).transpose());
        let coverage = guarded(|| {
            let mut game = match pieces {
                "polyominoes" => Game::polyominoes(width, height)?,
                "cars" => Game::cars(width, height)?,
                _ => {
                    let mut filter = Filter::default();
                    [filter.tall, filter.wide, filter.small] = [tall?, wide?, small?];
                    [filter.empty, filter.piece_count] = [empty?, piece_count?];
                    let sets = PieceSets::standard(width, height, goal, filter)?;
                    return Ok(Coverage::Sets(sets.into()));
                }
            };
            game = empty?.into_iter().fold(game, Game::empty);
            game = piece_count?.into_iter().fold(game, Game::piece_count);
            Ok(Coverage::Game(walls?.into_iter().fold(game, Game::walls)))
        });
        Ok(Self(coverage?.into()))
    }

    /// Returns the JSON, and the page if one was asked for and the census finished.
    fn census(
        &self,
        py: Python<'_>,
        components: bool,
        page: bool,
        settings: Settings,
    ) -> PyResult<(String, Option<String>)> {
        let coverage = self.0.clone();
        job::run(py, settings, move |options| match &*coverage {
            Coverage::Sets(sets) => {
                let census = sets.census(CensusOptions::new().components(components), options)?;
                let page = (page && census.limit.is_none())
                    .then(|| written::text(|out| report::census_page(out, &census)));
                Ok((written::record(&census, census.usage)?, page.transpose()?))
            }
            Coverage::Game(game) => {
                let census = game.census(None, options)?;
                let page = (page && census.limit().is_none())
                    .then(|| written::text(|out| report::game_page(out, &census)));
                Ok((written::record(&census, census.usage)?, page.transpose()?))
            }
        })
    }

    /// The JSON of a census that only counts.
    fn count(&self, py: Python<'_>, settings: Settings) -> PyResult<String> {
        let coverage = self.0.clone();
        job::run(py, settings, move |options| match &*coverage {
            Coverage::Sets(sets) => {
                let counts = sets.count(options)?;
                written::record(&counts, counts.usage)
            }
            Coverage::Game(_) => Err(Failure::Input(
                "count_only is only for the standard pieces, or a puzzle's".into(),
            )),
        })
    }

    /// Without a `request`, the pack has the hardest puzzles. Returns its levels, and what it lacks.
    fn pack(
        &self,
        py: Python<'_>,
        request: Option<PackRequest>,
        seed: u64,
        strict: bool,
        settings: Settings,
    ) -> PyResult<(Vec<Puzzle>, Vec<String>)> {
        let draw = request.map(|request| request.draw(seed)).transpose()?;
        let (coverage, metric) = (self.0.clone(), settings.metric()?);
        job::run(py, settings, move |options| {
            let Pack { levels, shortfalls, limit, .. } = match (&*coverage, &draw) {
                (Coverage::Sets(sets), Some(draw)) => sets.pack(draw, options)?,
                (Coverage::Sets(sets), None) => sets.hardest(options)?,
                (Coverage::Game(game), Some(draw)) => game.pack(draw, options)?,
                (Coverage::Game(game), None) => game.hardest(seed, options)?,
            };
            if let Some(limit) = limit.filter(|_| strict || levels.is_empty()) {
                return Err(Error::Stopped(limit).into());
            }
            let lacks = shortfalls.iter().map(|lack| {
                format!("{} missing at {} {metric}: {}", lack.missing, lack.distances, lack.cause)
            });
            let lacks = lacks.chain(limit.map(|limit| Error::Stopped(limit).to_string())).collect();
            Ok((levels.into_iter().map(Puzzle::from).collect(), lacks))
        })
    }
}
