//! One search across several processes, on timely dataflow.
//!
//! There is no second search here. The level loop runs in every process on that process's share of
//! the keys, and calls [`Peers::exchange`](crate::search::Peers::exchange) where it needs the others.

mod dataflow;
mod exchange;
mod greeting;
mod handshake;
mod link;

use std::sync::Arc;

use exchange::Connection;

use super::context::Context;
use crate::common::error::{Error, Stop};
use crate::run::cluster::Cluster;
use crate::run::options::Visited;
use crate::store::Job;

/// Joins the other processes, runs `search` with them, and leaves.
pub fn with_peers<T>(
    cluster: &Cluster,
    mut job: Job,
    context: &Context,
    search: impl FnOnce(Context) -> Result<T, Error>,
) -> Result<T, Error> {
    if context.visited == Visited::Dashmap {
        let cause = "a DashSet cannot span processes; choose another visited set";
        return Err(Error::Cluster(cause.into()));
    }
    // These change the keys that are sent, or the exchanges that are made.
    job.insert("version".into(), env!("CARGO_PKG_VERSION").into());
    job.insert("use of a work folder".into(), context.storage.is_some().to_string());
    let connection = match Connection::join(cluster.clone(), &job, context) {
        Ok(connection) => Arc::new(connection),
        // The search meets the same signal or deadline at once, and gives its usual record.
        Err(Stop::Limit(_)) => return search(Context { storage: None, ..context.clone() }),
        Err(Stop::Failed(error)) => return Err(error),
    };
    // A process sizes its messages by its budget, so none may count on more than another has.
    let budget = context.budget.portion(connection.least_budget);
    let result = search(Context { peers: Some(connection.clone()), budget, ..context.clone() });
    connection.leave();
    result
}
