//! `explore`, with its statistics, its report and its graph files.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use klotski::report::{self, GraphFormat};
use klotski::{Error, Exploration, Graph, Limit, Measured, Options};

use crate::args::set;
use crate::cluster::ClusterArgs;
use crate::destination::Destination;
use crate::ending::{ExitStatus, Failure, Outcome};
use crate::files::Files;
use crate::input::Goal;
use crate::messages::{alert, inform};
use crate::one_puzzle::PuzzleArgs;
use crate::{memory, output, progress, terminal};

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski explore classic
  klotski explore classic --solutions --json
  klotski explore classic --stats --report classic.html
  klotski explore classic --graph classic.graphml
  klotski explore tiles-3x4 --stats --memory 2G \\
    --work-dir /scratch/tiles")]
pub struct Explore {
    /// Only count, keeping no old levels: no solution and no exits
    #[arg(long, conflicts_with_all = ["stats", "diameter", "report", "graph", "all_exits", "solutions"])]
    count_only: bool,
    /// Add the distances to the goal, and what follows from them
    #[arg(long)]
    stats: bool,
    /// Add two layouts that are as far apart as any
    #[arg(long)]
    diameter: bool,
    /// Draw every exit layout, however many there are
    #[arg(long)]
    all_exits: bool,
    /// Give a shortest solution to each exit layout
    #[arg(long, conflicts_with = "hosts")]
    solutions: bool,
    /// Also write a report, as one self-contained page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write the state graph: .graphml, .dot, or .csv for NAME.nodes.csv and NAME.edges.csv
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// Start the graph's CSV files with a byte-order mark, which Excel needs to read them as UTF-8
    #[arg(long, requires = "graph")]
    bom: bool,
    #[command(flatten)]
    args: PuzzleArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
}

/// The one or two files that `--graph` names.
struct GraphFiles(Vec<(Destination, GraphFormat)>);

impl GraphFiles {
    fn check(path: &Path, bom: bool, files: &mut Files) -> Result<Self, Failure> {
        let formats = match output::extension(path).as_str() {
            "graphml" => vec![(path.into(), GraphFormat::GraphMl)],
            "dot" | "gv" => vec![(path.into(), GraphFormat::Dot)],
            "csv" => vec![
                (path.with_extension("nodes.csv"), GraphFormat::NodeTable),
                (path.with_extension("edges.csv"), GraphFormat::EdgeTable),
            ],
            _ => {
                let cause = "the name of a graph file must end in .graphml, .dot or .csv";
                return Err(Failure::at(path, cause));
            }
        };
        if bom && formats[0].1 != GraphFormat::NodeTable {
            return Err(output::bom_without_csv());
        }
        let check = |(path, format): (PathBuf, _)| Ok((files.extra(&path)?.with_bom(bom), format));
        formats.into_iter().map(check).collect::<Result<_, _>>().map(Self)
    }

    /// Writes all the files or none.
    fn write(&self, graph: &Graph, deadline: Option<Instant>) -> Result<(), Failure> {
        let stage = |(file, format): &(Destination, _)| {
            let file = file.clone().with_deadline(deadline);
            file.stage(|out| report::graph_file(out, graph, *format))
        };
        let staged = self.0.iter().map(stage).collect::<Result<Vec<_>, _>>()?;
        self.0.iter().zip(staged).try_for_each(|((file, _), pending)| file.commit(pending))?;
        if let [(nodes, _), (edges, _)] = &self.0[..] {
            inform(format_args!("wrote {:?} and {:?}", nodes.path, edges.path));
        }
        Ok(())
    }
}

fn too_large(error: Error) -> Failure {
    let cause = "--diameter and --graph need the whole graph in this process's memory";
    match error {
        Error::Stopped(Limit::Memory) => {
            Failure::TooLarge(format!("{cause}; {}", memory::advice()))
        }
        other => other.into(),
    }
}

/// A page is still worth having if there is no memory or time for a part of its picture.
fn if_it_fits<T>(part: Result<T, Error>) -> Result<Option<T>, Error> {
    let remedy = match part {
        Err(Error::Stopped(Limit::Memory)) => memory::advice(),
        Err(Error::Stopped(Limit::Time)) => "raise --timeout",
        other => return other.map(Some),
    };
    alert(format_args!("the report has no picture of the graph; {remedy}"));
    Ok(None)
}

/// Writes the page, with the graph if that is at hand or fits.
fn write_report(
    file: &Destination,
    measured: &Measured,
    graph: Option<&Graph>,
    options: &dyn Fn() -> Options,
) -> Result<(), Failure> {
    let (found, Ok(statistics)) = (&measured.exploration, &measured.statistics) else {
        return Ok(());
    };
    let own = graph.is_none().then(|| if_it_fits(found.graph(&options()))).transpose()?.flatten();
    let Some(graph) = graph.or(own.as_ref()) else {
        return file.write(|out| report::measured_page(out, measured));
    };
    let embedding = if_it_fits(graph.embedding(&options()))?;
    file.write(|out| report::puzzle_page(out, found, graph, statistics, embedding.as_ref()))
}

impl Explore {
    pub fn run(self) -> Outcome {
        let puzzle = &self.args.read(Goal::Optional)?;
        let files =
            &mut Files::reading([&self.args.puzzle].into_iter().chain(self.cluster.inputs()));
        let speaks = self.cluster.speaks();
        let printer = speaks.then(|| self.args.printer(files)).transpose()?;
        let [report, graph] =
            [&self.report, &self.graph].map(|path| path.as_deref().filter(|_| speaks));
        let report = output::report(report, files)?;
        let graph_files = graph.map(|path| GraphFiles::check(path, self.bom, files)).transpose()?;

        let search = &self.args.search;
        let (deadline, in_memory) = (search.common.deadline(), search.common.start()?);
        let options =
            self.cluster.join(search.limit(in_memory.clone()).exit_solutions(self.solutions))?;
        // Each later stage has what is left of the timeout.
        let rest = || {
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            set(in_memory.clone(), left, Options::timeout)
        };
        let is_measured = self.stats || report.is_some();
        let measure = |options| klotski::measure(puzzle, &progress::with_spinner(options, false));
        let visit = if self.count_only { klotski::count } else { klotski::explore };
        // The statistics are one process's work, so in a cluster they come afterwards.
        let mut measured = (is_measured && !self.cluster.is_joined())
            .then(|| measure(options.clone()))
            .transpose()?;
        let found = match &measured {
            Some(measured) => measured.exploration.clone(),
            None => visit(puzzle, &progress::with_spinner(options, false))?,
        };
        let Some(printer) = printer else {
            return Ok(self.args.stopped(found.solution()).unwrap_or(ExitStatus::Finished));
        };
        let is_whole = found.solution().limit().is_none();
        if is_measured && is_whole && measured.is_none() {
            measured = Some(measure(rest())?);
        }
        let wants_graph = is_whole && (self.diameter || graph_files.is_some());
        let graph = wants_graph.then(|| found.graph(&rest())).transpose();
        let fitted = graph.as_ref().ok().and_then(Option::as_ref);
        let diameter =
            fitted.filter(|_| self.diameter).map(|graph| graph.diameter(&rest())).transpose();

        // What the search found is printed even if the rest did not fit, and the files are written
        // even if nobody reads the print.
        let statistics =
            measured.as_ref().filter(|_| self.stats).and_then(|all| all.statistics.as_ref().ok());
        let ends = diameter.as_ref().ok().and_then(Option::as_ref);
        let found = set(found, statistics.cloned(), Exploration::with_statistics);
        let found = set(found, ends.cloned(), Exploration::with_diameter);
        let usage = found.solution().usage();
        let usage = fitted.map_or(usage, |graph| usage.then(graph.usage()));
        let printed = printer.print(puzzle, &found, usage, |text, out| {
            text.summary(out, &found)?;
            match found.exit_list() {
                Some(exits) if self.solutions => text.exit_solutions(out, exits)?,
                Some(exits) => text.exits(out, exits, self.all_exits)?,
                None => {}
            }
            ends.map_or(Ok(()), |ends| terminal::statistics::diameter(out, text, ends))?;
            statistics
                .map_or(Ok(()), |all| terminal::statistics::write(out, text, found.layers(), all))
        });
        if let Some(ending) = self.args.stopped(found.solution()) {
            return printed.map(|()| ending);
        }
        if let Some(Measured { statistics: Err(limit), .. }) = measured {
            return printed.map(|()| ExitStatus::at(limit, search.work_dir.is_some()));
        }
        drop(found);
        let graph = diameter.and(graph).map_err(too_large)?;
        if let (Some(file), Some(measured)) = (&report, &measured) {
            write_report(file, measured, graph.as_ref(), &rest)?;
        }
        if let (Some(files), Some(graph)) = (&graph_files, &graph) {
            files.write(graph, deadline)?;
        }
        printed.map(|()| ExitStatus::Finished)
    }
}
