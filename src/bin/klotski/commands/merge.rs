//! `merge`.

use std::path::PathBuf;

use clap::Args;
use klotski::{Merged, Options};

use crate::args::set;
use crate::ending::{Ending, Failure, Outcome};
use crate::results::ResultArgs;
use crate::rows::RowOutput;
use crate::units;

#[derive(Args)]
#[command(
    after_help = "Example:\n  klotski merge part*.jsonl --output results.csv --report results.html"
)]
pub struct Merge {
    /// The output of each shard, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Exit with status 1 if the audit of a batch finds anything
    #[arg(long)]
    strict: bool,
    /// A ceiling on memory, such as 512M or 8G [default: 80% of what is free]
    #[arg(long, value_name = "SIZE", value_parser = units::bytes)]
    memory: Option<usize>,
    #[command(flatten)]
    results: ResultArgs,
}

impl Merge {
    pub fn run(self) -> Outcome {
        let results = self.results.check(&self.files, None)?;
        match klotski::merge(&self.files)? {
            Merged::Batch(shards) => {
                let mut rows =
                    RowOutput::new(&results, shards.batch(), shards.metric(), self.strict);
                let ran =
                    shards.rows(&set(Options::new(), self.memory, Options::memory), &mut rows);
                rows.finish(ran, false)
            }
            Merged::Census(census) => results.write_census(&census).map(|()| Ending::Finished),
            _ => Err(Failure::Message(
                "these shards are of a job that this command cannot write".into(),
            )),
        }
    }
}
