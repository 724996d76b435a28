//! The files of one command, of which no output may be an input or another output.

use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::destination::{Destination, handle, plain_file};
use crate::ending::Failure;

pub const BOTH: &str = "this is both an input and an output";

#[derive(Default)]
pub struct Files {
    /// As they were given, so `-` is standard input and some are no files at all.
    inputs: Vec<PathBuf>,
    outputs: Vec<Destination>,
}

impl Files {
    pub fn reading(inputs: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().map(|input| input.as_ref().into()).collect();
        Self { inputs, outputs: Vec::new() }
    }

    /// Where the command's result goes, which is standard output unless a path other than `-` is given.
    pub fn output(&mut self, path: Option<&Path>) -> Result<Destination, Failure> {
        match path.filter(|&path| path != "-") {
            Some(path) => self.extra(path),
            None => {
                self.refuse_input(plain_file(Handle::stdout()), Path::new("<stdout>"))?;
                self.add(Destination::stdout())
            }
        }
    }

    /// A file that is written beside the result.
    pub fn extra(&mut self, path: &Path) -> Result<Destination, Failure> {
        if path == "-" {
            let cause = "this must be a file, since standard output has the result";
            return Err(Failure::at(path, cause));
        }
        self.refuse_input(handle(path), path)?;
        self.add(Destination::check(path)?)
    }

    /// The plain files among the outputs that exist already.
    pub fn existing_outputs(&self) -> Vec<Handle> {
        self.outputs.iter().filter_map(Destination::handle).collect()
    }

    fn refuse_input(&self, written: Option<Handle>, output: &Path) -> Result<(), Failure> {
        let input_handle = |input: &Path| match input == "-" {
            true => plain_file(Handle::stdin()),
            false => handle(input),
        };
        if written.is_some()
            && let Some(input) = self.inputs.iter().find(|input| input_handle(input) == written)
        {
            let has_name = input != "-";
            return Err(Failure::at(if has_name { input } else { output }, BOTH));
        }
        Ok(())
    }

    fn add(&mut self, output: Destination) -> Result<Destination, Failure> {
        if let Some(other) = self.outputs.iter().find(|other| other.clashes_with(&output)) {
            let cause = format!("another output, {}, is the same file", other.path.display());
            return Err(Failure::at(&output.path, cause));
        }
        self.outputs.push(output.clone());
        Ok(output)
    }
}
