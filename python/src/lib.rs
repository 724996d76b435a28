//! The native part of the Python package, over the library's public interface alone.
//!
//! It is private to the package. The Python code checks the caller's arguments and wraps the
//! results, so this part takes plain values and returns JSON, text and flat arrays.
//! `klotski_solver/_native.pyi` declares everything that is exported here.

mod arrays;
mod batch;
mod census;
mod failure;
mod graph;
mod job;
mod options;
mod output;
mod position;
mod puzzle;
mod reading;
mod search;
mod table;
mod written;

// Nothing here has been tested without the GIL, and a batch counts on it to be used by one thread.
#[pyo3::pymodule(name = "_native", gil_used = true)]
mod native {
    #[pymodule_export]
    use crate::arrays::{are_solved, legal_move_masks, step};
    #[pymodule_export]
    use crate::batch::BatchRun;
    #[pymodule_export]
    use crate::census::Subject;
    #[pymodule_export]
    use crate::graph::Graph;
    #[pymodule_export]
    use crate::output::OutputFile;
    #[pymodule_export]
    use crate::position::Position;
    #[pymodule_export]
    use crate::puzzle::Puzzle;
    #[pymodule_export]
    use crate::reading::{Records, bundled, parse};
    #[pymodule_export]
    use crate::search::{AllSolutions, draw_solution, explore, hint, solve, verify};
    #[pymodule_export]
    use crate::table::DistanceTable;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
