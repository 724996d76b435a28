//! `batch`.

use std::path::PathBuf;

use clap::Args;
use klotski::Shard;

use crate::args::{PuzzleSearchArgs, ReadArgs, set};
use crate::ending::Outcome;
use crate::files::Files;
use crate::input::Collection;
use crate::progress::BatchBar;
use crate::results::ResultArgs;
use crate::rows::{RowOutput, StrictArgs};
use crate::units;

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski batch data/traditional.txt
  klotski batch levels/ --strict --timeout 10s
  klotski batch levels/ -o levels.csv --report levels.html
  klotski batch boards.txt --shard 0/4 -o part0.jsonl")]
pub struct Batch {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Add each puzzle's board and an optimal solution
    #[arg(long)]
    solutions: bool,
    /// Explore each puzzle's whole graph, and find those that lie in one component
    #[arg(long)]
    explore: bool,
    /// Explore, and add the statistics of each graph
    #[arg(long)]
    stats: bool,
    /// Stop at each puzzle's first solution, without proving it optimal
    #[arg(long, conflicts_with_all = ["explore", "stats"])]
    any: bool,
    /// Find the puzzles that are fewer than N moves from an earlier one or its mirror image
    #[arg(long, value_name = "N")]
    apart: Option<u32>,
    /// Find the puzzles whose solution shares more than this much with an earlier one's; it adds
    /// the solutions
    #[arg(long, value_name = "PERCENT", value_parser = units::percent)]
    overlap: Option<u32>,
    #[command(flatten)]
    strict: StrictArgs,
    /// Do only part I, from 0, of N; `klotski merge` joins the parts
    #[arg(long, value_name = "I/N", conflicts_with_all = ["strict", "findings"])]
    shard: Option<Shard>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    search: PuzzleSearchArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Batch {
    pub fn run(self) -> Outcome {
        let files = &mut Files::reading(&self.paths);
        let results = self.results.check(files, self.shard)?;
        let work_dir = self.search.work_dir.as_deref();
        let collection = Collection::new(&self.paths, self.read.options(), files, work_dir)?;
        let batch = klotski::batch::Batch::new()
            .solutions(self.solutions)
            .explore(self.explore)
            .statistics(self.stats)
            .apart(self.apart.unwrap_or(0))
            .boards(results.report.is_some());
        let batch = set(batch, self.overlap, klotski::batch::Batch::overlap);
        let options = self.search.start()?.any_solution(self.any);

        let mut rows = match self.shard {
            Some(_) => RowOutput::for_shard(&results),
            None => {
                RowOutput::new(&results, batch, self.search.common.metric, self.strict.failing())
            }
        };
        rows.bar = BatchBar::new(collection.progress.clone());
        let records = collection.chunks();
        let ran = match self.shard {
            Some(shard) => {
                batch.run_shard(records, shard, &mut rows.stream.writer(), &options, &mut rows)
            }
            None => batch.run(records, &options, &mut rows),
        };
        rows.finish(ran, work_dir.is_some())
    }
}
