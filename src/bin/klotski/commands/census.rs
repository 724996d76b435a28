//! `census`.

use std::path::PathBuf;

use clap::Args;
use klotski::census::{CensusError, CensusOptions, Game, PieceSets};
use klotski::text::{counted, grouped};
use klotski::{Limit, Options, Shard, report};

use crate::args::{SearchArgs, set};
use crate::destination::Destination;
use crate::ending::{ExitStatus, Failure, Outcome};
use crate::files::Files;
use crate::input::Goal;
use crate::messages::inform;
use crate::piece_sets::{SetArgs, Subject};
use crate::results::{ResultArgs, Results, TableFormat};
use crate::{output, progress, terminal};

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski census --board 4x5 --report census.html
  klotski census classic --components
  klotski census --board 6x6 --count-only
  klotski census --board 4x4 --pieces polyominoes
  klotski census --board 5x5 --pieces cars
  klotski census --board 5x5 --goal 3,1 --empty 2 \\
    --timeout 2h --work-dir /scratch/census")]
pub struct CensusCommand {
    /// Only count the layouts, with no search and no goal
    #[arg(long, conflicts_with_all = ["components", "shard", "work_dir", "report"])]
    count_only: bool,
    /// List each component, with its size and its hardest layout
    #[arg(long)]
    components: bool,
    /// Do only part I, from 0, of N; `klotski merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Keep finished work in this folder; the same command again resumes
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
        if self.count_only {
            return self.count_layouts(&results);
        }
        match self.sets.subject(Goal::Optional)? {
            Subject::Sets(sets) => self.search_sets(&sets, &results),
            Subject::Game(game) => self.search_game(&game, &results),
        }
    }

    fn start(&self) -> Result<Options, Failure> {
        Ok(set(self.search.start()?, self.work_dir.clone(), Options::work_dir))
    }

    fn failure(&self, error: CensusError, results: &Results) -> Failure {
        match error {
            CensusError::Search(error) => output::no_result(error, results.is_json()),
            refusal => self.sets.failure(refusal),
        }
    }

    fn count_layouts(&self, results: &Results) -> Outcome {
        let counts = self.sets.for_counting()?.count(&self.start()?);
        let counts = &counts.map_err(|error| self.failure(error, results))?;
        let output = &results.output;
        match results.format {
            TableFormat::Table => output.show(|out| terminal::census::write_counts(out, counts))?,
            TableFormat::Csv => output.write(|out| report::layout_counts_csv(out, counts))?,
            _ => output.write(|out| report::json(out, counts, counts.usage))?,
        }
        Ok(ExitStatus::Finished)
    }

    fn search_game(&self, game: &Game, results: &Results) -> Outcome {
        if self.components {
            let cause = "a whole game has too many components to list; give --components a puzzle";
            return Err(Failure::Message(cause.into()));
        }
        let census =
            progress::counting("tasks", self.start()?, |options| game.census(self.shard, options));
        let census = census.map_err(|error| self.failure(error, results))?;
        let Some((limit, (finished, tasks))) = census.limit().zip(census.tasks()) else {
            match self.shard {
                Some(_) => results.output.write(|out| census.write_shard(out))?,
                None => results.write_game(&census)?,
            }
            return Ok(ExitStatus::Finished);
        };
        // Files are whole or absent, so what is known goes to standard output.
        match results.is_json() {
            true => Destination::stdout().write(|out| report::json(out, &census, census.usage))?,
            false => Destination::stdout().show(|out| terminal::game::write(out, &census))?,
        }
        if tasks > 0 {
            let (finished, tasks) = (grouped(finished), counted(tasks as u64, "tasks"));
            inform(format_args!("finished {finished} of {tasks}"));
        }
        self.stopped(limit)
    }

    fn search_sets(&self, sets: &PieceSets, results: &Results) -> Outcome {
        if self.components && results.format == TableFormat::Csv {
            return Err(Failure::Message(
                "CSV has a row for each piece set; list --components as a table or as JSON".into(),
            ));
        }
        let scope = CensusOptions::new().components(self.components);
        let scope = set(scope, self.shard, CensusOptions::shard);
        let census =
            progress::counting("layouts", self.start()?, |options| sets.census(scope, options));
        let census = census.map_err(|error| self.failure(error, results))?;

        let Some(limit) = census.limit else {
            match self.shard {
                Some(_) => results.output.write(|out| census.write_shard(out))?,
                None => results.write_census(&census, Some(sets.model()))?,
            }
            return Ok(ExitStatus::Finished);
        };
        // Files are whole or absent, so what is known goes to standard output.
        if results.is_json() {
            Destination::stdout().write(|out| report::json(out, &census, census.usage))?;
        } else {
            let sets = counted(census.sets.len() as u64, "piece sets");
            inform(format_args!(
                "finished {sets}, with {}",
                counted(census.totals.layouts, "layouts")
            ));
        }
        self.stopped(limit)
    }

    fn stopped(&self, limit: Limit) -> Outcome {
        if limit == Limit::Memory {
            return Err(Failure::Stopped(limit));
        }
        Ok(ExitStatus::at(limit, self.work_dir.is_some()))
    }
}
