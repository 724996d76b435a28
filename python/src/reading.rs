//! Text and files to puzzles and moves.

use std::sync::Arc;

use klotski::formats::{self, Format, Place, ReadOptions, Record, Remedy, TileGoal};
use klotski::{InputError, Transcript};
use pyo3::prelude::*;

use crate::failure::{Failure, Fallible, guarded};
use crate::options::choose;
use crate::puzzle::Puzzle;

/// So many records are read between two looks for Ctrl-C.
const RECORDS_AT_ONCE: usize = 4096;

/// What the caller has settled about an input.
#[derive(Default, FromPyObject)]
#[pyo3(from_item_all)]
pub struct Reading {
    format: Option<String>,
    encoding: Option<String>,
    tile_goal: Option<String>,
}

fn remedy(remedy: Remedy) -> Option<String> {
    match remedy {
        Remedy::Format(format) => Some(format!("format={:?}", format.name())),
        Remedy::Encoding => Some("encoding=".into()),
        Remedy::Collection => Some("read()".into()),
        Remedy::TileGoal(goal) => Some(format!("tile_goal={:?}", goal.name())),
        _ => None,
    }
}

impl Reading {
    fn options(&self) -> Fallible<ReadOptions> {
        let mut options = ReadOptions::new().remedies(remedy);
        if let Some(name) = &self.format {
            let formats = Format::all().map(|format| (format.name(), format));
            options = options.format(choose("format", name, formats)?);
        }
        if let Some(name) = &self.tile_goal {
            let goals = TileGoal::all().map(|goal| (goal.name(), goal));
            options = options.tile_goal(choose("tile_goal", name, goals)?);
        }
        let Some(label) = &self.encoding else { return Ok(options) };
        options.encoding(label).ok_or_else(|| {
            Failure::Input(format!(
                "encoding is {label:?}, but must be a name such as utf-8 or gbk"
            ))
        })
    }

    /// For a Python string, which has been decoded already.
    fn for_text(self) -> Fallible<ReadOptions> {
        Self { encoding: Some("utf-8".into()), ..self }.options()
    }
}

/// Reads a bundled name, a board on one line, or the whole text of one puzzle.
fn one_puzzle(text: &str, options: ReadOptions) -> Result<klotski::Puzzle, InputError> {
    const FILE: &str = "<text>";
    // Python's `open` leaves a byte-order mark in the text.
    let text = text.trim_start_matches('\u{feff}');
    let line = text.trim();
    if line.contains('\n') || line.starts_with(['{', '[']) || line.is_empty() {
        return formats::only(formats::records(FILE, text.as_bytes(), options));
    }
    if let Some(puzzle) = klotski::Puzzle::bundled(line) {
        return Ok(puzzle);
    }
    if formats::looks_inline(line) || options.chosen_format().is_some() {
        return formats::inline(line, options);
    }
    let advice = match klotski::Puzzle::nearest_bundled(line) {
        Some(name) => format!("did you mean {name:?}?"),
        None => "bundled() lists the names, and read() reads a file".into(),
    };
    let start: String = line.chars().take(60).collect();
    let cause = format!("{start:?} is neither a board, a layout code nor a bundled name; {advice}");
    Err(InputError::new(Place::new(FILE), cause))
}

#[pyfunction]
pub fn parse(text: &str, reading: Reading) -> Fallible<Puzzle> {
    guarded(|| Ok(one_puzzle(text, reading.for_text()?)?.into()))
}

/// Each bundled puzzle, with the first of its names.
#[pyfunction]
pub fn bundled() -> Vec<(String, Puzzle)> {
    let named =
        |puzzle: klotski::Puzzle| Some((puzzle.short_names().into_iter().next()?, puzzle.into()));
    klotski::Puzzle::all_bundled().filter_map(named).collect()
}

pub fn transcript(text: &str, puzzle: &klotski::Puzzle) -> Fallible<Transcript> {
    let options = Reading::default().for_text()?;
    guarded(|| Ok(formats::transcript("<moves>", text.as_bytes(), options, puzzle)?))
}

/// The text of each puzzle of a collection, which is parsed only when it is wanted.
#[pyclass(frozen, module = "klotski_solver._native")]
pub struct Records(pub Arc<Vec<Record>>);

#[pymethods]
impl Records {
    /// Cuts up some files, each given by its name and its content.
    #[staticmethod]
    fn read(
        py: Python<'_>,
        files: Vec<(String, pyo3::pybacked::PyBackedBytes)>,
        reading: Reading,
    ) -> PyResult<Self> {
        let (options, mut all) = (reading.options()?, Vec::new());
        for (name, content) in &files {
            let mut records = formats::records(name, &content[..], options);
            let mut read_some = || {
                let before = all.len();
                all.extend(records.by_ref().take(RECORDS_AT_ONCE));
                Ok(all.len() > before)
            };
            while py.detach(|| guarded(&mut read_some))? {
                py.check_signals()?;
            }
        }
        Ok(Self(all.into()))
    }

    /// Numbers some puzzles and texts from 1. A text that is no puzzle becomes a record of its fault.
    #[staticmethod]
    fn gather(py: Python<'_>, puzzles: Vec<Bound<'_, PyAny>>) -> PyResult<Self> {
        let (options, file) = (Reading::default().for_text()?, Arc::<str>::from("<puzzles>"));
        let record = |(number, item): (usize, Bound<'_, PyAny>)| {
            py.check_signals()?;
            let mut place = Place::new(file.clone());
            place.line = Some(number);
            if let Ok(puzzle) = item.cast::<Puzzle>() {
                return Ok(Record::parsed(place, (*puzzle.get().0).clone()));
            }
            let text: String = item.extract()?;
            Ok(match guarded(|| Ok(one_puzzle(&text, options)))? {
                Ok(puzzle) => Record::parsed(place, puzzle),
                Err(error) => Record::failed(InputError::new(place, error.cause())),
            })
        };
        Ok(Self((1..).zip(puzzles).map(record).collect::<PyResult<Vec<_>>>()?.into()))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn puzzle(&self, index: usize) -> Fallible<Puzzle> {
        guarded(|| Ok(self.0[index].parse()?.into()))
    }
}
