//! Opens the sockets that timely then takes over.
//!
//! Timely can open them itself, but it waits for ever for a missing process, prints to standard
//! output meanwhile, and connects processes that have different jobs.

use std::io::ErrorKind::{TimedOut, WouldBlock};
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::common::error::{Error, Stop};
use crate::run::cluster::Cluster;
use crate::search::Context;
use crate::store::{Job, difference};

const RETRY: Duration = Duration::from_millis(10);
/// The longest that one call blocks, so that a deadline or a signal is soon seen.
const ATTEMPT: Duration = Duration::from_millis(400);
/// How long a greeting may take to arrive.
const GREETING_TIME: Duration = Duration::from_secs(2);
/// How long to stay after a disagreement, so that the other processes see it too.
const GRACE: Duration = Duration::from_secs(3);
const MAX_GREETING: u64 = 4096;

/// The one line that each end of a connection sends first.
#[derive(Serialize, Deserialize)]
struct Greeting {
    klotski_rank: usize,
    job: Job,
}

struct Handshake<'a> {
    cluster: &'a Cluster,
    own: Greeting,
    began: Instant,
    context: &'a Context,
    disagreement: OnceLock<(Instant, String)>,
}

/// Reads a stream past its timeouts, for as long as `goes_on` allows.
struct Patient<'a> {
    stream: &'a TcpStream,
    goes_on: &'a dyn Fn() -> bool,
}

impl Read for Patient<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.stream.read(buffer) {
                Err(error) if matches!(error.kind(), WouldBlock | TimedOut) && (self.goes_on)() => {
                }
                result => return result,
            }
        }
    }
}

impl Handshake<'_> {
    fn goes_on(&self) -> bool {
        let is_settled = self.disagreement.get().is_some_and(|(when, _)| when.elapsed() > GRACE);
        self.began.elapsed() < self.cluster.timeout && !is_settled && self.context.check().is_ok()
    }

    /// Returns the rank at the other end.
    fn greet(&self, mut stream: &TcpStream) -> io::Result<usize> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(ATTEMPT))?;
        stream.write_all(&serde_json::to_vec(&self.own)?)?;
        let began = Instant::now();
        let goes_on = &|| began.elapsed() < GREETING_TIME && self.goes_on();
        // Unbuffered, so that not a byte of what follows is taken from timely.
        let theirs = Greeting::deserialize(&mut serde_json::Deserializer::from_reader(
            Patient { stream, goes_on }.take(MAX_GREETING),
        ))?;
        let rank = theirs.klotski_rank;
        if let Some(difference) = difference(&theirs.job, &self.own.job) {
            self.disagreement.get_or_init(|| {
                (Instant::now(), format!("rank {rank} has another job: {difference}"))
            });
        }
        Ok(rank)
    }

    fn call(&self, rank: usize) -> Option<TcpStream> {
        while self.goes_on() {
            let addresses = self.cluster.addresses[rank].to_socket_addrs().into_iter().flatten();
            for address in addresses.take_while(|_| self.goes_on()) {
                let stream = TcpStream::connect_timeout(&address, ATTEMPT).ok();
                if let Some(stream) =
                    stream.filter(|stream| self.greet(stream).is_ok_and(|other| other == rank))
                {
                    return Some(stream);
                }
            }
            thread::sleep(RETRY);
        }
        None
    }

    /// The streams of the higher ranks. Anything else that connects is dropped.
    fn answer(&self, listener: &TcpListener) -> Vec<Option<TcpStream>> {
        let first = self.cluster.rank + 1;
        let mut streams: Vec<_> = (first..self.cluster.addresses.len()).map(|_| None).collect();
        while streams.iter().any(Option::is_none) && self.goes_on() {
            let Ok((stream, _)) = listener.accept() else {
                thread::sleep(RETRY);
                continue;
            };
            if let Some(place) =
                self.greet(&stream).ok().and_then(|rank| streams.get_mut(rank.checked_sub(first)?))
            {
                *place = Some(stream);
            }
        }
        streams
    }
}

/// A stream to each other process, in order of rank. Each calls the lower ranks.
pub fn connect(
    cluster: &Cluster,
    job: &Job,
    context: &Context,
) -> Result<Vec<Option<TcpStream>>, Stop> {
    let refuse = |cause| Stop::Failed(Error::Cluster(cause));
    let listener = TcpListener::bind(&cluster.addresses[cluster.rank]);
    let listener = listener.and_then(|listener| listener.set_nonblocking(true).map(|()| listener));
    let listener = listener.map_err(|error| {
        refuse(format!("cannot listen as {}: {error}", cluster.name(cluster.rank)))
    })?;
    let mut job = job.clone();
    job.insert("number of processes".into(), cluster.addresses.len().to_string());
    let own = Greeting { klotski_rank: cluster.rank, job };
    let handshake =
        &Handshake { cluster, own, began: Instant::now(), context, disagreement: OnceLock::new() };

    let streams = thread::scope(|scope| {
        let call = |rank| thread::Builder::new().spawn_scoped(scope, move || handshake.call(rank));
        let calls: Vec<_> = (0..cluster.rank).map(call).collect::<Result<_, _>>()?;
        let higher = handshake.answer(&listener);
        let lower = calls.into_iter().map(|call| call.join().expect("no panic"));
        io::Result::Ok(lower.chain([None]).chain(higher).collect())
    });
    let streams: Vec<_> = streams.map_err(Error::threads)?;
    if let Some((_, disagreement)) = handshake.disagreement.get() {
        return Err(refuse(format!("{disagreement}; start the same command everywhere")));
    }
    context.check()?;
    let missing =
        (0..streams.len()).filter(|&rank| rank != cluster.rank && streams[rank].is_none());
    match missing.map(|rank| cluster.name(rank)).collect::<Vec<_>>().join(", ") {
        missing if missing.is_empty() => Ok(streams),
        missing => Err(Error::PeerMissing(format!(
            "{missing} did not appear within {:?}",
            cluster.timeout
        ))
        .into()),
    }
}
