//! `--hosts`, `--rank` and `--secret-file`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use klotski::Options;

use crate::ending::Failure;
use crate::units;

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub struct ClusterArgs {
    /// Search together with the processes in this file, which has one host:port on each line
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    hosts: Option<PathBuf>,
    /// This process's position among the hosts, from 0 [default: $SLURM_PROCID]
    #[arg(long, value_name = "I", requires = "hosts", hide_short_help = true)]
    rank: Option<usize>,
    /// A file with the secret that all the processes share [default: $KLOTSKI_SECRET]
    #[arg(long, value_name = "FILE", requires = "hosts", hide_short_help = true)]
    secret_file: Option<PathBuf>,
    /// How long to wait for a process that has not appeared, or has gone silent
    #[arg(long, value_name = "TIME", value_parser = units::duration, default_value = "60s", hide_short_help = true)]
    peer_timeout: Duration,
}

impl ClusterArgs {
    fn rank(&self) -> Option<usize> {
        self.rank.or_else(|| std::env::var("SLURM_PROCID").ok()?.parse().ok())
    }

    /// The files that these options read.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.hosts.iter().chain(&self.secret_file)
    }

    pub fn is_joined(&self) -> bool {
        self.hosts.is_some()
    }

    /// Whether this process prints the result and writes the files.
    pub fn speaks(&self) -> bool {
        self.hosts.is_none() || self.rank() == Some(0)
    }

    /// The options with the cluster, if one was asked for.
    pub fn join(&self, options: Options) -> Result<Options, Failure> {
        match &self.hosts {
            Some(path) => self.join_hosts(path, options),
            None => Ok(options),
        }
    }

    #[cfg(not(feature = "cluster"))]
    fn join_hosts(&self, _: &Path, _: Options) -> Result<Options, Failure> {
        Err(Failure::Message(
            "--hosts needs a klotski that was built with `--features cluster`".into(),
        ))
    }

    #[cfg(feature = "cluster")]
    fn join_hosts(&self, path: &Path, options: Options) -> Result<Options, Failure> {
        let text = std::fs::read_to_string(path).map_err(|error| Failure::reading(path, error))?;
        let no_rank = || Failure::Message("--hosts needs --rank I, unless Slurm sets it".into());
        let cluster = klotski::Cluster::new(
            &path.to_string_lossy(),
            &text,
            self.rank().ok_or_else(no_rank)?,
        )?;
        Ok(options.cluster(cluster.timeout(self.peer_timeout).secret(self.secret()?.trim_ascii())))
    }

    #[cfg(feature = "cluster")]
    fn secret(&self) -> Result<Vec<u8>, Failure> {
        let Some(path) = &self.secret_file else {
            return Ok(std::env::var_os("KLOTSKI_SECRET").unwrap_or_default().into_encoded_bytes());
        };
        match std::fs::read(path) {
            Err(error) => Err(Failure::reading(path, error)),
            Ok(secret) if secret.trim_ascii().is_empty() => {
                Err(Failure::at(path, "it holds no secret"))
            }
            Ok(secret) => Ok(secret),
        }
    }
}
