//! A table of distances, asked about one puzzle or about flat arrays of boards.

use std::sync::Arc;

use klotski::Sampling;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arrays::Array;
use crate::failure::{Fallible, guarded};
use crate::job;
use crate::options::Settings;
use crate::position::{MovePair, pairs};
use crate::puzzle::Puzzle;

#[pyclass(frozen, module = "klotski_solver._native")]
pub struct DistanceTable(Arc<klotski::DistanceTable>);

#[pymethods]
impl DistanceTable {
    #[new]
    fn new(py: Python<'_>, puzzle: &Puzzle, settings: Settings) -> PyResult<Self> {
        let puzzle = puzzle.0.clone();
        job::run(py, settings, move |options| {
            Ok(Self(klotski::DistanceTable::new(&puzzle, options)?.into()))
        })
    }

    fn layouts(&self) -> u64 {
        self.0.layouts()
    }

    fn histogram(&self) -> Vec<u64> {
        self.0.histogram().counts().to_vec()
    }

    fn distance(&self, puzzle: &Puzzle) -> Fallible<Option<u32>> {
        guarded(|| Ok(self.0.distance(&puzzle.0)?))
    }

    fn best_moves(&self, puzzle: &Puzzle) -> Fallible<Vec<MovePair>> {
        guarded(|| Ok(pairs(&self.0.best_moves(&puzzle.0)?)))
    }

    fn solution(&self, puzzle: &Puzzle) -> Fallible<Option<Vec<MovePair>>> {
        guarded(|| Ok(self.0.solution(&puzzle.0)?.as_deref().map(pairs)))
    }

    // The boards are copied, since another thread may write to them once the GIL is released.

    fn distances<'py>(
        &self,
        py: Python<'py>,
        boards: PyReadonlyArray1<'py, u8>,
        settings: Settings,
    ) -> Array<'py, i32> {
        let (table, boards) = (self.0.clone(), boards.as_slice()?.to_vec());
        let distances = job::run(py, settings, move |options| {
            let signed = |distance: Option<u32>| distance.map_or(-1, u32::cast_signed);
            Ok(table.distances(&boards, options)?.into_iter().map(signed).collect())
        })?;
        Ok(PyArray1::from_vec(py, distances))
    }

    fn masks<'py>(
        &self,
        py: Python<'py>,
        boards: PyReadonlyArray1<'py, u8>,
        settings: Settings,
    ) -> Array<'py, bool> {
        let (table, boards) = (self.0.clone(), boards.as_slice()?.to_vec());
        let masks =
            job::run(py, settings, move |options| Ok(table.best_move_masks(&boards, options)?))?;
        Ok(PyArray1::from_vec(py, masks))
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        distances: Vec<u32>,
        distinct: bool,
        seed: u64,
        settings: Settings,
    ) -> Array<'py, u8> {
        let sampling = Sampling::new(count).distances(distances).distinct(distinct).seed(seed);
        let table = self.0.clone();
        let boards = job::run(py, settings, move |options| Ok(table.sample(&sampling, options)?))?;
        Ok(PyArray1::from_vec(py, boards))
    }
}
