//! Opens the sockets that timely then takes over.
//!
//! Timely can open them itself, but it waits for ever for a missing process, prints to standard
//! output meanwhile, and connects to anyone, whatever their job.

use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::greeting::{Conditions, Greeting};
use crate::common::error::{Error, Stop};
use crate::run::cluster::Cluster;
use crate::search::Context;
use crate::store::{Job, difference};

const RETRY: Duration = Duration::from_millis(10);
/// The longest that one call blocks, so that a deadline or a signal is soon seen.
const ATTEMPT: Duration = Duration::from_millis(400);
/// How long a greeting may take.
const GREETING_TIME: Duration = Duration::from_secs(2);
/// How long to stay after a disagreement, so that the other processes see it too.
const GRACE: Duration = Duration::from_secs(3);

struct Handshake<'a> {
    cluster: &'a Cluster,
    own: Conditions,
    began: Instant,
    context: &'a Context,
    least_budget: AtomicUsize,
    disagreement: OnceLock<(Instant, String)>,
    /// The rank that was claimed by the first caller who lacked the secret.
    unproved: OnceLock<usize>,
}

impl Handshake<'_> {
    fn goes_on(&self) -> bool {
        let is_settled = self.disagreement.get().is_some_and(|(when, _)| when.elapsed() > GRACE);
        self.began.elapsed() < self.cluster.timeout && !is_settled && self.context.check().is_ok()
    }

    fn disagree(&self, cause: String) {
        self.disagreement.get_or_init(|| (Instant::now(), cause));
    }

    /// Returns the rank at the other end, and whether it holds the secret.
    fn greet(&self, stream: &TcpStream, expected: Range<usize>) -> io::Result<(usize, bool)> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(ATTEMPT))?;
        let began = Instant::now();
        let goes_on = &|| began.elapsed() < GREETING_TIME && self.goes_on();
        let (rank, terms) =
            Greeting { stream, goes_on }.exchange(self.cluster, expected, &self.own)?;
        let Some(Conditions { job, budget }) = terms else { return Ok((rank, false)) };
        self.least_budget.fetch_min(budget, Relaxed);
        if let Some(difference) = difference(&job, &self.own.job) {
            self.disagree(format!(
                "rank {rank} has another job: {difference}; start the same command everywhere"
            ));
        }
        Ok((rank, true))
    }

    fn call(&self, rank: usize) -> Option<TcpStream> {
        while self.goes_on() {
            let addresses = self.cluster.addresses[rank].to_socket_addrs().into_iter().flatten();
            for address in addresses.take_while(|_| self.goes_on()) {
                let Ok(stream) = TcpStream::connect_timeout(&address, ATTEMPT) else { continue };
                match self.greet(&stream, rank..rank + 1) {
                    Ok((_, true)) => return Some(stream),
                    Ok((_, false)) => {
                        let name = self.cluster.name(rank);
                        self.disagree(format!("{name} does not have this process's secret"));
                        return None;
                    }
                    Err(_) => {}
                }
            }
            thread::sleep(RETRY);
        }
        None
    }

    /// The streams of the higher ranks. Anything else that connects is dropped, and ends nothing.
    fn answer(&self, listener: &TcpListener) -> Vec<Option<TcpStream>> {
        let first = self.cluster.rank + 1;
        let mut streams: Vec<_> = (first..self.cluster.addresses.len()).map(|_| None).collect();
        while streams.iter().any(Option::is_none) && self.goes_on() {
            let Ok((stream, _)) = listener.accept() else {
                thread::sleep(RETRY);
                continue;
            };
            // A rank beyond the last is heard too, since its hosts file may differ.
            match self.greet(&stream, first..usize::MAX) {
                Ok((rank, true)) if rank - first < streams.len() => {
                    streams[rank - first] = Some(stream);
                }
                Ok((rank, false)) => _ = self.unproved.set(rank),
                _ => {}
            }
        }
        streams
    }
}

/// A stream to each other process, in order of rank, and the least of all their budgets. Each calls
/// the lower ranks.
pub fn connect(
    cluster: &Cluster,
    job: &Job,
    context: &Context,
) -> Result<(Vec<Option<TcpStream>>, usize), Stop> {
    cluster.check()?;
    let refuse = |cause| Stop::Failed(Error::Cluster(cause));
    let listener = TcpListener::bind(&cluster.addresses[cluster.rank]);
    let listener = listener.and_then(|listener| listener.set_nonblocking(true).map(|()| listener));
    let listener = listener.map_err(|error| {
        refuse(format!("cannot listen as {}: {error}", cluster.name(cluster.rank)))
    })?;
    let (mut job, budget) = (job.clone(), context.budget.limit());
    job.insert("number of processes".into(), cluster.addresses.len().to_string());
    let handshake = &Handshake {
        cluster,
        own: Conditions { job, budget },
        began: Instant::now(),
        context,
        least_budget: budget.into(),
        disagreement: OnceLock::new(),
        unproved: OnceLock::new(),
    };

    let streams = thread::scope(|scope| {
        let call = |rank| thread::Builder::new().spawn_scoped(scope, move || handshake.call(rank));
        let calls: Vec<_> = (0..cluster.rank).map(call).collect::<Result<_, _>>()?;
        let higher = handshake.answer(&listener);
        let lower = calls.into_iter().map(|call| call.join().expect("no panic"));
        io::Result::Ok(lower.chain([None]).chain(higher).collect())
    });
    let streams: Vec<_> = streams.map_err(Error::threads)?;
    if let Some((_, disagreement)) = handshake.disagreement.get() {
        return Err(refuse(disagreement.clone()));
    }
    context.check()?;
    let missing =
        (0..streams.len()).filter(|&rank| rank != cluster.rank && streams[rank].is_none());
    let missing = missing.map(|rank| cluster.name(rank)).collect::<Vec<_>>().join(", ");
    let late = format!("{missing} did not appear within {:?}", cluster.timeout);
    match handshake.unproved.get() {
        _ if missing.is_empty() => Ok((streams, handshake.least_budget.load(Relaxed))),
        None => Err(Error::PeerMissing(late).into()),
        Some(rank) => Err(refuse(format!(
            "{late}; one that called as rank {rank} did not have this process's secret"
        ))),
    }
}
