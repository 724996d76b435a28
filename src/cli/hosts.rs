//! `--hosts` and `--rank`.

use super::args::ClusterArgs;
use super::ending::Failure;
use crate::analysis::Query;
use crate::error::Error;
use crate::store::Job;

impl ClusterArgs {
    fn rank(&self) -> Option<usize> {
        self.rank.or_else(|| std::env::var("SLURM_PROCID").ok()?.parse().ok())
    }

    /// Whether this process prints the result and writes the files.
    pub fn speaks(&self) -> bool {
        self.hosts.is_none() || self.rank() == Some(0)
    }
}

#[cfg(not(feature = "cluster"))]
pub fn search<T>(
    _: &ClusterArgs,
    _: Job,
    _: Query,
    _: impl FnOnce(&Query) -> Result<T, Error>,
) -> Result<T, Failure> {
    Err(Failure::Message("--hosts needs a klotski that was built with `--features cluster`".into()))
}

#[cfg(feature = "cluster")]
pub fn search<T>(
    args: &ClusterArgs,
    mut job: Job,
    mut query: Query,
    search: impl FnOnce(&Query) -> Result<T, Error>,
) -> Result<T, Failure> {
    use crate::cluster::{Cluster, Hosts};
    use crate::error::Stop;

    let path = args.hosts.as_deref().expect("the caller checked");
    let text = std::fs::read_to_string(path)
        .map_err(|error| Failure::at(path, format!("cannot read: {error}")))?;
    let rank = args
        .rank()
        .ok_or_else(|| Failure::Message("--hosts needs --rank I, unless Slurm sets it".into()))?;
    let hosts = Hosts::parse(&path.to_string_lossy(), &text, rank)?;
    if query.context.visited == crate::search::Visited::Dashmap {
        return Err(Failure::Message(
            "a DashSet cannot span processes; leave out --visited".into(),
        ));
    }
    // These change the keys that are sent, or the exchanges that are made.
    job.insert("version".into(), env!("CARGO_PKG_VERSION").into());
    job.insert("use of --work-dir".into(), query.context.storage.is_some().to_string());
    let cluster = match Cluster::join(hosts, &job, args.peer_timeout, &query.context) {
        Ok(cluster) => std::sync::Arc::new(cluster),
        // The search meets the same signal or deadline at once, and gives its usual record.
        Err(Stop::Limit(_)) => {
            query.context.storage = None;
            return Ok(search(&query)?);
        }
        Err(stop) => return Err(stop.into()),
    };
    query.context.peers = Some(cluster.clone());
    let result = search(&query);
    cluster.leave();
    Ok(result?)
}
