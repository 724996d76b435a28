//! `explore`, with its statistics, its report and its graph files.

use std::path::{Path, PathBuf};

use clap::Args;

use super::args::ClusterArgs;
use super::destination::Destination;
use super::ending::{Ending, Failure, Outcome, note};
use super::input::Goal;
use super::runner::{self, Runner};
use super::solve::PuzzleArgs;
use crate::analysis::{self, Arrivals, Exploration, Graph, GraphCounts, Scope, Statistics};
use crate::error::{Limit, Stop};
use crate::puzzle::Puzzle;
use crate::report::graph_file::GraphFile;
use crate::report::json::{self, Answer};
use crate::report::{html, stats_text};

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski explore classic
  klotski explore classic --stats --report classic.html --graph classic.graphml
  klotski explore tiles-3x4 --count-only --memory 512M --work-dir /scratch/tiles")]
pub struct Explore {
    /// Only count, keeping no old levels: no solution and no exits
    #[arg(long, conflicts_with_all = ["stats", "report", "graph", "all_exits"])]
    count_only: bool,
    /// Add the distances to the goal, and what follows from them
    #[arg(long)]
    stats: bool,
    /// Draw every exit layout, however many there are
    #[arg(long)]
    all_exits: bool,
    /// Also write a report, as one self-contained page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write the state graph: .graphml, .dot, or .csv for NAME.nodes.csv and NAME.edges.csv
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    #[command(flatten)]
    args: PuzzleArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
}

enum GraphDestination {
    GraphMl(Destination),
    Dot(Destination),
    Tables { nodes: Destination, edges: Destination },
}

impl GraphDestination {
    fn check(path: &Path, input: &Path) -> Result<Self, Failure> {
        let check = |path: &Path| Destination::check(path, &[input]);
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("graphml") => check(path).map(Self::GraphMl),
            Some("dot" | "gv") => check(path).map(Self::Dot),
            Some("csv") => Ok(Self::Tables {
                nodes: check(&path.with_extension("nodes.csv"))?,
                edges: check(&path.with_extension("edges.csv"))?,
            }),
            _ => Err(Failure::at(
                path,
                "the name of a graph file must end in .graphml, .dot or .csv",
            )),
        }
    }

    fn write(&self, graph: GraphFile) -> Result<(), Failure> {
        match self {
            Self::GraphMl(file) => file.write(|out| graph.graphml(out)),
            Self::Dot(file) => file.write(|out| graph.dot(out)),
            Self::Tables { nodes, edges } => {
                let staged = [
                    nodes.stage(|out| graph.node_table(out))?,
                    edges.stage(|out| graph.edge_table(out))?,
                ];
                staged.into_iter().try_for_each(|file| file.commit())?;
                note(format_args!("wrote {:?} and {:?}", nodes.path, edges.path));
                Ok(())
            }
        }
    }
}

fn too_large(stop: Stop) -> Failure {
    match stop {
        Stop::Limit(Limit::Memory) => Failure::TooLarge("--stats, --report and --graph need the whole graph in this process's memory; raise --memory".into()),
        other => other.into(),
    }
}

impl Explore {
    pub fn run(self) -> Outcome {
        let (puzzle, input) = (&self.args.read(Goal::Optional)?, &self.args.puzzle);
        if self.report.is_some() && self.report == self.graph {
            return Err(Failure::Message("--report and --graph name the same file".into()));
        }
        let speaks = self.cluster.speaks();
        let report = self
            .report
            .as_ref()
            .filter(|_| speaks)
            .map(|path| Destination::check(path, &[input]))
            .transpose()?;
        let graph_file = self
            .graph
            .as_ref()
            .filter(|_| speaks)
            .map(|path| GraphDestination::check(path, input))
            .transpose()?;
        let scope = if self.count_only { Scope::Counts } else { Scope::Everything };

        runner::run(&self.args.search.options(), |runner| {
            let job = |query: &analysis::Query| query.job(scope.command(), puzzle);
            let found = &runner
                .search(&self.cluster, job, |query| analysis::explore(puzzle, scope, query))?;
            let ending = || {
                found
                    .solution
                    .limit
                    .map_or(Ending::Finished, |limit| Ending::at(limit, runner.has_folder()))
            };
            if !speaks {
                return Ok(ending());
            }
            let needs_graph = (self.stats || report.is_some() || graph_file.is_some())
                && found.solution.limit.is_none();
            let graph = needs_graph.then(|| self.measure(puzzle, found, &runner)).transpose();
            // What the search found is printed even if the rest did not fit, and the files are
            // written even if nobody reads the print.
            let statistics = graph.as_ref().ok().and_then(|graph| graph.as_ref()?.1.as_ref());
            let printed = self.print(puzzle, found, statistics.filter(|_| self.stats), &runner);
            if let Some((graph, statistics)) = &graph.map_err(too_large)? {
                let metric = runner.query.metric;
                if let Some((file, statistics)) = report.as_ref().zip(statistics.as_ref()) {
                    file.write(|out| html::puzzle(out, puzzle, metric, found, graph, statistics))?;
                }
                graph_file
                    .iter()
                    .try_for_each(|file| file.write(GraphFile { puzzle, metric, graph }))?;
            }
            printed.map(|()| ending())
        })
    }

    fn measure(
        &self,
        puzzle: &Puzzle,
        found: &Exploration,
        runner: &Runner,
    ) -> Result<(Graph, Option<Statistics>), Stop> {
        let graph = Graph::new(puzzle, &runner.query)?;
        let statistics =
            || Statistics::new(puzzle, &graph, found.solution.moves(), &runner.query.context);
        let statistics = (self.stats || self.report.is_some()).then(statistics).transpose()?;
        Ok((graph, statistics))
    }

    fn print(
        &self,
        puzzle: &Puzzle,
        found: &Exploration,
        statistics: Option<&Statistics>,
        runner: &Runner,
    ) -> Result<(), Failure> {
        let solution = &found.solution;
        let answer = Answer::new(puzzle, runner.query.metric, Some(solution));
        let record = json::Explored {
            solved: json::Solved { answer, solution: solution.moves(), layers: None },
            counts: GraphCounts::new(found),
            arrivals: found.details.as_ref().map(|details| Arrivals::new(puzzle, details)),
            statistics,
        };
        self.args.print(runner, Some(solution), record, |out| {
            let page = self.args.page(puzzle);
            page.summary(out, found)?;
            found
                .details
                .iter()
                .try_for_each(|details| page.exits(out, details, self.all_exits))?;
            statistics.iter().try_for_each(|statistics| {
                stats_text::write(out, &page, found.layers(), statistics)
            })
        })
    }
}
