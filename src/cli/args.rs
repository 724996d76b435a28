//! The options that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::units;
use crate::formats::{self, ReadOptions, Remedy};
use crate::options::Options;
use crate::puzzle::Metric;
use crate::search::Visited;

impl ValueEnum for MetricArg {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self(Metric::Moves), Self(Metric::Slides), Self(Metric::Steps)]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.0.name()).help(self.0.meaning()))
    }
}

/// A wrapper, so that clap is no part of the library's interface.
#[derive(Clone, Copy)]
pub struct MetricArg(pub Metric);

#[derive(Clone, Copy, ValueEnum)]
pub enum VisitedArg {
    /// The fastest for each level
    Auto,
    /// Private tables, one for each hash partition
    Partitions,
    /// One DashSet, shared by all threads
    Dashmap,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// What every search takes.
#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// What counts as one move
    #[arg(long, short, default_value = "moves", ignore_case = true)]
    pub metric: MetricArg,
    /// How many threads to use [default: all cores]
    #[arg(long, short = 'j', value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    threads: Option<usize>,
    /// A ceiling on memory, such as 512M or 8G [default: 80% of what is free]
    #[arg(long, value_name = "SIZE", value_parser = units::bytes)]
    memory: Option<usize>,
}

impl SearchArgs {
    pub fn options(&self) -> Options {
        let threads = self
            .threads
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        Options { metric: self.metric.0, threads, memory: self.memory, ..Options::new() }
    }
}

/// What a search for one puzzle's goal takes.
#[derive(Args)]
#[group(skip)]
pub struct PuzzleSearchArgs {
    #[command(flatten)]
    pub search: SearchArgs,
    /// Which concurrent visited set to use
    #[arg(long, default_value = "auto")]
    visited: VisitedArg,
    /// Give up on a puzzle after the level that passes this many layouts
    #[arg(long, value_name = "N", value_parser = units::amount)]
    max_states: Option<u64>,
    /// Give up on a puzzle after this long, such as 30s or 15m
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    timeout: Option<Duration>,
    /// Spill and checkpoint in this folder; the same command again resumes
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
}

impl PuzzleSearchArgs {
    pub fn options(&self) -> Options {
        let visited = [Visited::Auto, Visited::Partitions, Visited::Dashmap][self.visited as usize];
        let Self { max_states, timeout, .. } = *self;
        Options {
            visited,
            max_states,
            timeout,
            work_dir: self.work_dir.clone(),
            ..self.search.options()
        }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Cluster")]
pub struct ClusterArgs {
    /// Search together with the processes in this file, which has a host:port a line
    #[arg(long, value_name = "FILE")]
    pub hosts: Option<PathBuf>,
    /// This process's line in the hosts file, from 0 [default: $SLURM_PROCID]
    #[arg(long, value_name = "I", requires = "hosts")]
    pub rank: Option<usize>,
    /// How long to wait for a process that has not appeared, or has gone silent
    #[arg(long, value_name = "TIME", value_parser = units::duration, default_value = "60s")]
    pub peer_timeout: Duration,
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct ReadArgs {
    /// How the input is written [default: told from the input]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = input_formats())]
    input_format: Option<formats::Format>,
    /// The input's encoding, such as gbk [default: told from the input]
    #[arg(long, value_parser = units::encoding)]
    encoding: Option<ReadOptions>,
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        let options = self.encoding.unwrap_or_default().remedies(remedy);
        self.input_format.map_or(options, |format| options.format(format))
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

/// The option or command that a reader's message should name.
pub fn remedy(remedy: Remedy) -> Option<String> {
    match remedy {
        Remedy::Format(format) => Some(format!("--input-format {}", format.name())),
        Remedy::Encoding => Some("--encoding".into()),
        Remedy::Collection => Some("`klotski batch`".into()),
        #[allow(unreachable_patterns)]
        _ => None,
    }
}
