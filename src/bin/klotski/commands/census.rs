//! `census`.

use std::path::PathBuf;

use clap::Args;
use klotski::census::CensusOptions;
use klotski::text::counted;
use klotski::{Limit, Options, Shard, report};

use crate::args::{SearchArgs, set};
use crate::destination::print_plain;
use crate::ending::{Ending, Failure, Outcome, note};
use crate::input::Goal;
use crate::piece_sets::SetArgs;
use crate::progress;
use crate::results::{ResultArgs, TableFormat};

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski census --board 4x5 --report census.html
  klotski census --board 5x5 --goal 3,1 --empty 2 --work-dir /scratch/census
  klotski census classic --components")]
pub struct CensusCommand {
    /// List each component, with its size and its hardest layout
    #[arg(long)]
    components: bool,
    /// Do only part I, from 0, of N; `klotski merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Keep finished piece sets in this folder; the same command again resumes
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    sets: SetArgs,
    #[command(flatten)]
    search: SearchArgs,
}

impl CensusCommand {
    pub fn run(self) -> Outcome {
        let results = self.results.check(self.sets.puzzle.as_slice(), self.shard)?;
        if self.components && results.format == TableFormat::Csv {
            return Err(Failure::Message(
                "CSV has a row for each piece set; list --components as a table or as JSON".into(),
            ));
        }
        let sets = self.sets.sets(Goal::Optional)?;
        let scope = CensusOptions::new().components(self.components);
        let scope = self.shard.map_or(scope, |shard| scope.shard(shard));
        let options = set(self.search.start()?, self.work_dir.clone(), Options::work_dir);
        let census = progress::layouts(options, |options| sets.census(scope, options));
        let census = census.map_err(|error| self.sets.failure(error))?;

        let Some(limit) = census.limit else {
            match self.shard {
                Some(_) => results.output.plain(|out| census.write_shard(out))?,
                None => results.write_census(&census)?,
            }
            return Ok(Ending::Finished);
        };
        // Files are whole or absent, so what is known goes to standard output.
        match results.format {
            TableFormat::Json | TableFormat::Jsonl => {
                print_plain(|out| report::json(out, &census, census.usage))?
            }
            _ => note(format_args!(
                "finished {}, with {}",
                counted(census.sets.len() as u64, "piece sets"),
                counted(census.totals.layouts, "layouts")
            )),
        }
        if limit == Limit::Memory {
            return Err(Failure::Stopped(limit));
        }
        Ok(Ending::at(limit, self.work_dir.is_some()))
    }
}
