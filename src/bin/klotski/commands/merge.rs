//! `merge`.

use std::path::PathBuf;

use clap::Args;
use klotski::{Merged, Options};

use crate::ending::{ExitStatus, Failure, Outcome};
use crate::files::Files;
use crate::memory::MemoryArgs;
use crate::results::ResultArgs;
use crate::rows::{RowOutput, StrictArgs};
use crate::signals;

#[derive(Args)]
#[command(after_help = "\
Example:
  klotski merge part*.jsonl -o all.csv --report all.html")]
pub struct Merge {
    /// The output of each shard, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    strict: StrictArgs,
    #[command(flatten)]
    memory: MemoryArgs,
    #[command(flatten)]
    results: ResultArgs,
}

impl Merge {
    pub fn run(self) -> Outcome {
        let results = self.results.check(&mut Files::reading(&self.files), None)?;
        match klotski::merge(&self.files)? {
            Merged::Batch(shards) => {
                let mut rows = RowOutput::new(
                    &results,
                    shards.batch(),
                    shards.metric(),
                    self.strict.failing(),
                );
                let options = self.memory.limit(Options::new().cancel(signals::catch()));
                options.fit_allocator();
                let ran = shards.rows(&options, &mut rows);
                rows.finish(ran, false)
            }
            Merged::Census(census) => {
                results.write_census(&census, None).map(|()| ExitStatus::Finished)
            }
            Merged::Game(census) => results.write_game(&census).map(|()| ExitStatus::Finished),
            _ => Err(Failure::Message(
                "these shards are of a job that this command cannot write".into(),
            )),
        }
    }
}
