//! A checked puzzle.

use std::sync::Arc;

use klotski::{Error, formats, report};
use numpy::PyArray1;
use pyo3::prelude::*;
use serde_json::json;

use crate::failure::{Failure, Fallible, guarded};
use crate::written;

#[pyclass(frozen, eq, module = "klotski_solver._native")]
#[derive(PartialEq)]
pub struct Puzzle(pub Arc<klotski::Puzzle>);

impl From<klotski::Puzzle> for Puzzle {
    fn from(puzzle: klotski::Puzzle) -> Self {
        Self(Arc::new(puzzle))
    }
}

#[pymethods]
impl Puzzle {
    #[staticmethod]
    fn restore(stored: &str) -> Fallible<Self> {
        let refuse = |error: serde_json::Error| Failure::Input(error.to_string());
        guarded(|| serde_json::from_str::<klotski::Puzzle>(stored).map(Self::from).map_err(refuse))
    }

    fn store(&self) -> Fallible<String> {
        written::text(|out| Ok(serde_json::to_writer(out, &*self.0)?))
    }

    /// The puzzle's attributes, as JSON.
    fn fields(&self) -> String {
        let puzzle = &self.0;
        let fields = json!({
            "name": puzzle.name(),
            "par": puzzle.par(),
            "par_metric": puzzle.par_metric(),
            "board": puzzle.board(),
            "goal": puzzle.goal(),
            "marks": String::from_iter(puzzle.marks()),
            "legend": puzzle.legend(),
            "notes": puzzle.notes(),
        });
        fields.to_string()
    }

    fn code(&self) -> Option<String> {
        self.0.code()
    }

    fn short_code(&self) -> Option<String> {
        self.0.short_code()
    }

    fn to_text(&self) -> Fallible<String> {
        guarded(|| Ok(formats::to_text(&self.0)))
    }

    fn to_json(&self) -> String {
        formats::to_json(&self.0)
    }

    fn to_pieces(&self) -> String {
        formats::to_pieces(&self.0)
    }

    fn to_svg(&self) -> Fallible<String> {
        written::text(|out| report::puzzle_svg(out, &self.0))
    }

    fn to_bare_svg(&self, black_and_white: bool, no_letters: bool) -> Fallible<String> {
        let mut look = report::BareLook::default();
        (look.black_and_white, look.no_letters) = (black_and_white, no_letters);
        written::text(|out| report::board_svg(out, &self.0, look))
    }

    fn is_same_family(&self, other: &Self) -> bool {
        self.0.is_same_family(&other.0)
    }

    fn to_layout(&self, layout: &Self) -> Fallible<Self> {
        guarded(|| Ok(self.0.to_layout(&layout.0)?.into()))
    }

    fn to_array<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        PyArray1::from_vec(py, self.0.to_array())
    }

    fn with_array(&self, board: &[u8]) -> Fallible<Self> {
        guarded(|| match self.0.with_array(board) {
            Err(Error::Board { cause, .. }) => Err(Failure::Input(format!("board: {cause}"))),
            other => Ok(other?.into()),
        })
    }
}
