//! The state graph, as flat arrays.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use klotski::report::{self, GraphFormat, PendingFile};
use klotski::{Error, Options};
use numpy::{Element, PyArray1};
use pyo3::prelude::*;

use crate::arrays::Array;
use crate::job::{self, Job, Message};
use crate::options::{Settings, choose};
use crate::output::OutputFile;
use crate::puzzle::Puzzle;

/// A file is handed over in blocks of this size.
const BLOCK_BYTES: usize = 1 << 18;

/// Hands a file to the caller to write, so that nothing more is written after Ctrl-C.
struct BlockSender<'a>(&'a SyncSender<Message<Vec<u8>, ()>>);

impl Write for BlockSender<'_> {
    fn write(&mut self, block: &[u8]) -> io::Result<usize> {
        self.0.send(Message::Part(block.into())).or(Err(io::ErrorKind::BrokenPipe))?;
        Ok(block.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[pyclass(frozen, module = "klotski_solver._native")]
pub struct Graph(Arc<klotski::Graph>);

impl Graph {
    fn array<'py, T: Element + 'static>(
        &self,
        py: Python<'py>,
        settings: Settings,
        fill: fn(&klotski::Graph, &Options) -> Result<Vec<T>, Error>,
    ) -> Array<'py, T> {
        let graph = self.0.clone();
        let array = job::run(py, settings, move |options| Ok(fill(&graph, options)?))?;
        Ok(PyArray1::from_vec(py, array))
    }

    /// Writes one file, but does not yet put it in its place.
    fn stage(
        &self,
        py: Python<'_>,
        output: &OutputFile,
        format: GraphFormat,
        settings: Settings,
    ) -> PyResult<PendingFile> {
        let failed = |error| output.failure(&error);
        let (graph, mut pending) =
            (self.0.clone(), py.detach(|| output.file.begin()).map_err(failed)?);
        let mut job = Job::start(settings, 1, move |_, blocks| {
            let mut out = BufWriter::with_capacity(BLOCK_BYTES, BlockSender(blocks));
            report::graph_file(&mut out, &graph, format)?;
            Ok(out.flush()?)
        })?;
        loop {
            match job.wait(py)? {
                Message::Part(block) => py.detach(|| pending.write_all(&block)).map_err(failed)?,
                Message::End(result) => return Ok(result.map(|()| pending)?),
            }
        }
    }
}

#[pymethods]
impl Graph {
    #[new]
    fn new(py: Python<'_>, puzzle: &Puzzle, settings: Settings) -> PyResult<Self> {
        let puzzle = puzzle.0.clone();
        job::run(py, settings, move |options| {
            Ok(Self(klotski::Graph::new(&puzzle, options)?.into()))
        })
    }

    fn __len__(&self) -> usize {
        self.0.nodes().len()
    }

    fn boards<'py>(&self, py: Python<'py>, settings: Settings) -> Array<'py, u8> {
        self.array(py, settings, klotski::Graph::boards)
    }

    fn start_distances<'py>(&self, py: Python<'py>, settings: Settings) -> Array<'py, i32> {
        self.array(py, settings, klotski::Graph::start_distances)
    }

    fn goal_distances<'py>(&self, py: Python<'py>, settings: Settings) -> Array<'py, i32> {
        self.array(py, settings, klotski::Graph::goal_distances)
    }

    fn edges<'py>(&self, py: Python<'py>, settings: Settings) -> Array<'py, i64> {
        self.array(py, settings, |graph, options| Ok(graph.edge_pairs(options)?.into_flattened()))
    }

    fn moves<'py>(&self, py: Python<'py>, settings: Settings) -> Array<'py, u16> {
        self.array(py, settings, |graph, options| Ok(graph.edge_moves(options)?.into_flattened()))
    }

    /// Writes all the files, each in its format, or none of them.
    fn write(
        &self,
        py: Python<'_>,
        files: Vec<(Py<OutputFile>, String)>,
        settings: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let formats = [
            ("graphml", GraphFormat::GraphMl),
            ("dot", GraphFormat::Dot),
            ("nodes", GraphFormat::NodeTable),
            ("edges", GraphFormat::EdgeTable),
        ];
        let mut staged = Vec::new();
        for (output, format) in &files {
            let format = choose("format", format, formats.into_iter())?;
            staged.push((output.get(), self.stage(py, output.get(), format, settings.extract()?)?));
        }
        py.check_signals()?;
        staged.into_iter().try_for_each(|(output, pending)| {
            py.detach(|| pending.commit()).map_err(|error| output.failure(&error))
        })
    }
}
