//! `census`.

use std::path::PathBuf;

use clap::Args;
use klotski::census::{CensusError, CensusOptions};
use klotski::text::counted;
use klotski::{Error, Limit, Options, Shard, report};

use crate::args::{SearchArgs, set};
use crate::destination::Destination;
use crate::ending::{Ending, Failure, Outcome};
use crate::files::Files;
use crate::input::Goal;
use crate::messages::inform;
use crate::piece_sets::SetArgs;
use crate::results::{ResultArgs, TableFormat};
use crate::{output, progress};

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski census --board 4x5 --report census.html
  klotski census classic --components
  klotski census --board 5x5 --goal 3,1 --empty 2 \\
    --timeout 2h --work-dir /scratch/census")]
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
        let results = self.results.check(&mut Files::reading(&self.sets.puzzle), self.shard)?;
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
        let is_json = matches!(results.format, TableFormat::Json | TableFormat::Jsonl);
        if let (Err(CensusError::Search(Error::Stopped(limit))), true) = (&census, is_json) {
            output::print_limit(*limit)?;
        }
        let census = census.map_err(|error| self.sets.failure(error))?;

        let Some(limit) = census.limit else {
            match self.shard {
                Some(_) => results.output.write(|out| census.write_shard(out))?,
                None => results.write_census(&census, Some(sets.model()))?,
            }
            return Ok(Ending::Finished);
        };
        // Files are whole or absent, so what is known goes to standard output.
        if is_json {
            Destination::stdout().write(|out| report::json(out, &census, census.usage))?;
        } else {
            let sets = counted(census.sets.len() as u64, "piece sets");
            inform(format_args!(
                "finished {sets}, with {}",
                counted(census.totals.layouts, "layouts")
            ));
        }
        if limit == Limit::Memory {
            return Err(Failure::Stopped(limit));
        }
        Ok(Ending::at(limit, self.work_dir.is_some()))
    }
}
