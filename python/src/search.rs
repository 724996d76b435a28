//! The searches of one puzzle. Each returns the JSON that the command would print.

use std::num::NonZeroUsize;
use std::time::Instant;

use klotski::{Error, Limit, Options, Solution, report};
use pyo3::prelude::*;

use crate::failure::{Failure, Fallible, guarded};
use crate::options::Settings;
use crate::position::{MovePair, pairs};
use crate::puzzle::Puzzle;
use crate::{job, reading, written};

/// Moves that take up to so many bytes are played on the caller's thread.
const SHORT_TRANSCRIPT: usize = 4096;

#[pyfunction]
pub fn solve(py: Python<'_>, puzzle: &Puzzle, any: bool, settings: Settings) -> PyResult<String> {
    let puzzle = puzzle.0.clone();
    job::run(py, settings, move |options| {
        let solution = klotski::solve(&puzzle, &options.clone().any_solution(any))?;
        written::record(&solution, solution.usage())
    })
}

/// Every optimal solution, one at a time.
#[pyclass(module = "klotski_solver._native")]
pub struct AllSolutions(klotski::AllSolutions);

#[pymethods]
impl AllSolutions {
    #[new]
    fn new(py: Python<'_>, puzzle: &Puzzle, settings: Settings) -> PyResult<Self> {
        let puzzle = puzzle.0.clone();
        job::run(py, settings, move |options| {
            let all = klotski::solve_all(&puzzle, options)?;
            all.solution().limit().map_or(Ok(Self(all)), |limit| Err(Error::Stopped(limit).into()))
        })
    }

    fn next_solution(&mut self) -> Fallible<Option<Vec<MovePair>>> {
        guarded(|| Ok(self.0.next().map(|moves| pairs(&moves))))
    }
}

#[pyfunction]
pub fn hint(py: Python<'_>, puzzle: &Puzzle, settings: Settings) -> PyResult<String> {
    let puzzle = puzzle.0.clone();
    job::run(py, settings, move |options| {
        let hint = klotski::hint(&puzzle, options)?;
        written::record(&hint, hint.solution().usage())
    })
}

#[pyfunction]
pub fn verify(
    py: Python<'_>,
    puzzle: &Puzzle,
    moves: &str,
    search: bool,
    settings: Settings,
) -> PyResult<String> {
    let is_large = search || moves.len() > SHORT_TRANSCRIPT;
    let (moves, puzzle) = (reading::transcript(moves, &puzzle.0)?, puzzle.0.clone());
    job::run_if_large(py, is_large, settings, move |options| {
        let verdict = moves.verify(&puzzle, search, options)?;
        written::record(&verdict, verdict.usage)
    })
}

/// Draws what `solve` returned, as a `page`, a `strip` or else an animation.
#[pyfunction]
pub fn draw_solution(
    puzzle: &Puzzle,
    record: &str,
    form: &str,
    columns: Option<NonZeroUsize>,
) -> Fallible<String> {
    let solution = guarded(|| {
        Solution::restore(&puzzle.0, &mut serde_json::Deserializer::from_str(record))
            .map_err(|error| Failure::Input(error.to_string()))
    })?;
    written::text(|out| match form {
        "page" => report::solution_page(out, &solution),
        "strip" => report::strip_svg(out, &solution, columns),
        _ => report::animation_svg(out, &solution),
    })
}

/// What to work out about a graph.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ExploreRequest {
    count_only: bool,
    stats: bool,
    diameter: bool,
    solutions: bool,
    page: bool,
}

/// Returns the JSON, and the page if one was asked for and the search finished.
#[pyfunction]
pub fn explore(
    py: Python<'_>,
    puzzle: &Puzzle,
    request: ExploreRequest,
    settings: Settings,
) -> PyResult<(String, Option<String>)> {
    let (puzzle, timeout, began) = (puzzle.0.clone(), settings.timeout(), Instant::now());
    job::run(py, settings, move |options| {
        let options = &options.clone().exit_solutions(request.solutions);
        let search = if request.count_only { klotski::count } else { klotski::explore };
        let measured = (request.stats || request.page)
            .then(|| klotski::measure(&puzzle, options))
            .transpose()?;
        let mut found = match &measured {
            Some(measured) => measured.exploration.clone(),
            None => search(&puzzle, options)?,
        };
        let mut usage = found.solution().usage();
        if found.solution().limit().is_some() {
            return Ok((written::record(&found, usage)?, None));
        }

        // Each stage has what is left of the timeout.
        let rest = || {
            let left = timeout.map(|all| all.saturating_sub(began.elapsed()));
            left.into_iter().fold(options.clone(), Options::timeout)
        };
        let mut graph = None;
        if request.diameter {
            let graph = graph.insert(found.graph(&rest())?);
            (found, usage) =
                (found.with_diameter(graph.diameter(&rest())?), usage.then(graph.usage()));
        }
        let Some(measured) = measured else { return Ok((written::record(&found, usage)?, None)) };
        let (statistics, mut page) = (measured.statistics.clone().map_err(Error::Stopped)?, None);
        if request.page {
            let graph =
                graph.map_or_else(|| if_it_fits(found.graph(&rest())), |graph| Ok(Some(graph)))?;
            let embedding = graph
                .as_ref()
                .map(|graph| if_it_fits(graph.embedding(&rest())))
                .transpose()?
                .flatten();
            page = Some(written::text(|out| match &graph {
                Some(graph) => {
                    report::puzzle_page(out, &found, graph, &statistics, embedding.as_ref())
                }
                None => report::measured_page(out, &measured),
            })?);
        }
        if request.stats {
            found = found.with_statistics(statistics);
        }
        Ok((written::record(&found, usage)?, page))
    })
}

/// A page is still worth having if there is no memory or time for a part of its picture.
fn if_it_fits<T>(part: Result<T, Error>) -> Result<Option<T>, Error> {
    match part {
        Err(Error::Stopped(Limit::Memory | Limit::Time)) => Ok(None),
        other => other.map(Some),
    }
}
