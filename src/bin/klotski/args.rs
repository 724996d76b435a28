//! The options that several commands share.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Args, ValueEnum};
use klotski::formats::{self, ReadOptions, Remedy, TileGoal};
use klotski::{Error, Metric, Options, Visited};

use crate::ending::Failure;
use crate::memory::MemoryArgs;
use crate::{signals, units};

fn metrics() -> impl TypedValueParser<Value = Metric> {
    let value = |metric: &Metric| PossibleValue::new(metric.name()).help(metric.description());
    PossibleValuesParser::new(Metric::ALL.iter().map(value)).map(|name| {
        let named = Metric::ALL.iter().find(|metric| metric.name().eq_ignore_ascii_case(&name));
        *named.expect("it is one of the values")
    })
}

#[derive(Clone, Copy, ValueEnum)]
enum VisitedArg {
    /// The fastest for each level
    Auto,
    /// Private tables, one for each hash partition
    Partitions,
    /// One DashSet, shared by all threads
    Dashmap,
}

/// What every search takes.
#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// What counts as one move
    #[arg(long, short, default_value = "moves", ignore_case = true, value_parser = metrics())]
    pub metric: Metric,
    /// How many threads to use [default: all cores]
    #[arg(long, short = 'j', value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    threads: Option<usize>,
    #[command(flatten)]
    memory: MemoryArgs,
    /// Give up after this long, such as 30s or 15m; in a batch, each puzzle has this long
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    pub timeout: Option<Duration>,
}

impl SearchArgs {
    pub fn memory_ceiling(&self) -> usize {
        self.memory.limit(Options::new()).ceiling()
    }

    /// When a search that starts now must end.
    pub fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.timeout?)
    }

    /// Takes over the signals, and makes the calling thread one of a pool that is as large as the
    /// memory ceiling allows. A command can therefore call it only once.
    pub fn start(&self) -> Result<Options, Failure> {
        let options = self.memory.limit(Options::new().metric(self.metric));
        let options = set(options, self.timeout, Options::timeout).cancel(signals::catch());
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let wanted = self.threads.unwrap_or_else(cores);
        options.clone().threads(wanted).fit_allocator();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(wanted.min(options.most_threads()));
        pool.use_current_thread()
            .build_global()
            .map_err(|error| Error::Threads(error.to_string()))?;
        Ok(options)
    }
}

/// Applies an option if it was given.
pub fn set<O, T>(options: O, value: Option<T>, setter: fn(O, T) -> O) -> O {
    value.into_iter().fold(options, setter)
}

/// What a search for one puzzle's goal takes.
#[derive(Args)]
#[group(skip)]
pub struct PuzzleSearchArgs {
    #[command(flatten)]
    pub common: SearchArgs,
    /// Give up on a puzzle once about this many layouts have been expanded
    #[arg(long, value_name = "N", value_parser = units::amount)]
    max_states: Option<u64>,
    /// Spill and checkpoint in this folder; the same command again resumes
    #[arg(long, value_name = "DIR")]
    pub work_dir: Option<PathBuf>,
    /// Which concurrent visited set to use
    #[arg(
        long,
        default_value = "auto",
        help_heading = "Comparing methods",
        hide_short_help = true
    )]
    visited: VisitedArg,
}

impl PuzzleSearchArgs {
    /// Adds these options to those of [`SearchArgs::start`].
    pub fn limit(&self, options: Options) -> Options {
        let visited = [Visited::Auto, Visited::Partitions, Visited::Dashmap][self.visited as usize];
        let options = set(options.visited(visited), self.max_states, Options::max_states);
        set(options, self.work_dir.clone(), Options::work_dir)
    }

    /// Whether the time or the number of layouts is limited.
    pub fn has_limit(&self) -> bool {
        self.common.timeout.is_some() || self.max_states.is_some()
    }

    pub fn start(&self) -> Result<Options, Failure> {
        Ok(self.limit(self.common.start()?))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct ReadArgs {
    /// How the input is written [default: told from the input]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = input_formats())]
    input_format: Option<formats::Format>,
    /// The input's encoding, such as gbk or windows-1252 [default: utf-8]
    #[arg(long, value_parser = units::encoding)]
    encoding: Option<ReadOptions>,
    /// Where numbered tiles must end, if their file does not say [default: last]
    #[arg(long, value_name = "GOAL", ignore_case = true, value_parser = tile_goals())]
    tile_goal: Option<TileGoal>,
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        let options = self.encoding.unwrap_or_default().remedies(remedy);
        let options = set(options, self.tile_goal, ReadOptions::tile_goal);
        set(options, self.input_format, ReadOptions::format)
    }
}

fn input_formats() -> impl TypedValueParser<Value = formats::Format> {
    let value = |format: formats::Format| {
        let alias = (format == formats::Format::Csv).then_some("tsv");
        PossibleValue::new(format.name()).help(format.description()).aliases(alias)
    };
    PossibleValuesParser::new(formats::Format::all().map(value))
        .map(|name| formats::Format::named(&name).expect("it is one of the values"))
}

fn tile_goals() -> impl TypedValueParser<Value = TileGoal> {
    let value = |goal: TileGoal| PossibleValue::new(goal.name()).help(goal.description());
    PossibleValuesParser::new(TileGoal::all().map(value))
        .map(|name| TileGoal::named(&name).expect("it is one of the values"))
}

/// The option or command that a reader's message should name.
pub fn remedy(remedy: Remedy) -> Option<String> {
    match remedy {
        Remedy::Format(format) => Some(format!("--input-format {}", format.name())),
        Remedy::Encoding => Some("--encoding".into()),
        Remedy::Collection => Some("`klotski batch`".into()),
        Remedy::TileGoal(goal) => Some(format!("--tile-goal {}", goal.name())),
        _ => None,
    }
}
