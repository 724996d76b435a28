//! Rounds of messages between all the processes, and what to say when one drops out.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::dataflow::{Addressed, Dataflow, Message};
use super::{dataflow, handshake};
use crate::common::error::{Error, Limit, Stop};
use crate::run::cluster::Cluster;
use crate::search::{Context, Peers};
use crate::store::Job;

/// How often a wait looks at the deadline and the signal.
const POLL: Duration = Duration::from_millis(25);
/// How long a process that must stop still waits for the others, which may be frozen.
const GRACE: Duration = Duration::from_millis(250);

struct Mailbox {
    dataflow: Dataflow,
    inbox: Receiver<Addressed>,
    /// From each process, which may be a round ahead.
    queues: Vec<VecDeque<Message>>,
    has_aborted: bool,
    /// Whether some process is out of time or was interrupted.
    is_hurried: bool,
}

/// Whether somebody is waiting for the search to stop.
fn is_urgent(limit: Limit) -> bool {
    matches!(limit, Limit::Time | Limit::Interrupted)
}

impl Mailbox {
    /// An urgent limit that another process has met, even in a later round.
    fn urgent_limit(&self) -> Option<Limit> {
        self.queues.iter().flatten().find_map(|message| match *message {
            Message::Limit(limit) if is_urgent(limit) => Some(limit),
            _ => None,
        })
    }

    /// Sorts the next message into its queue, if one comes soon.
    fn poll(&mut self) -> Result<(), Error> {
        match self.inbox.recv_timeout(POLL) {
            Ok((rank, message)) => self.queues[rank].push_back(message),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::Cluster("the dataflow has stopped".into()));
            }
        }
        Ok(())
    }
}

/// This process's place among the others.
pub struct Connection {
    cluster: Cluster,
    /// For its deadline and its signal.
    context: Context,
    mailbox: Mutex<Mailbox>,
    /// The bytes that the process with the least memory may use.
    pub least_budget: usize,
}

impl Connection {
    /// Waits for every process, and checks that each has the secret and the same job.
    pub fn join(cluster: Cluster, job: &Job, context: &Context) -> Result<Self, Stop> {
        let (streams, least_budget) = handshake::connect(&cluster, job, context)?;
        let queues = vec![VecDeque::new(); streams.len()];
        let opened = Dataflow::open(streams, cluster.rank, cluster.timeout);
        let (dataflow, inbox) = opened
            .map_err(|error| Error::Cluster(format!("cannot start the dataflow: {error}")))?;
        let mailbox = Mailbox { dataflow, inbox, queues, has_aborted: false, is_hurried: false };
        Ok(Self { cluster, context: context.clone(), mailbox: mailbox.into(), least_budget })
    }

    fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.mailbox.lock().expect("no panic")
    }

    fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(|&rank| rank != self.rank())
    }

    /// Waits until the others need nothing more. To exit sooner could lose the last messages.
    pub fn leave(&self) {
        let (mailbox, began) = (&mut *self.mailbox(), Instant::now());
        mailbox.dataflow.send(self.others().map(|rank| (rank, Message::Gone)));
        while self.others().any(|rank| !matches!(mailbox.queues[rank].back(), Some(Message::Gone)))
        {
            let is_hurried = mailbox.is_hurried || self.context.check().is_err();
            let patience = if is_hurried { GRACE } else { self.cluster.timeout };
            if began.elapsed() >= patience || mailbox.poll().is_err() {
                return;
            }
        }
    }

    /// Why this round cannot be completed, if that is known.
    fn obstacle(&self, mailbox: &Mailbox) -> Option<Stop> {
        self.others().find_map(|rank| {
            Some(match mailbox.queues[rank].front()? {
                Message::Data(_) => return None,
                Message::Limit(limit) => (*limit).into(),
                Message::Failure(cause) => {
                    Error::Cluster(format!("{} stopped: {cause}", self.cluster.name(rank))).into()
                }
                Message::Gone => {
                    Error::PeerLost(format!("lost contact with {}", self.cluster.name(rank))).into()
                }
            })
        })
    }
}

impl Peers for Connection {
    fn rank(&self) -> usize {
        self.cluster.rank
    }

    fn count(&self) -> usize {
        self.cluster.addresses.len()
    }

    fn transit_bytes(&self, bytes: usize) -> usize {
        dataflow::transit_bytes(bytes, self.count() - 1)
    }

    fn exchange(&self, mut messages: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Stop> {
        let mailbox = &mut *self.mailbox();
        mailbox.dataflow.send(
            self.others().map(|rank| (rank, Message::Data(std::mem::take(&mut messages[rank])))),
        );
        let began = Instant::now();
        loop {
            if let Some(stop) = self.obstacle(mailbox) {
                return Err(stop);
            }
            if self.others().all(|rank| !mailbox.queues[rank].is_empty()) {
                break;
            }
            // Not at once: processes that all finish a round can all save the same level.
            if began.elapsed() >= GRACE {
                self.context.check()?;
                mailbox.urgent_limit().map_or(Ok(()), Err)?;
            }
            mailbox.poll()?;
        }
        for rank in self.others() {
            if let Some(Message::Data(bytes)) = mailbox.queues[rank].pop_front() {
                messages[rank] = bytes;
            }
        }
        Ok(messages)
    }

    fn abort(&self, stop: &Stop) {
        let mailbox = &mut *self.mailbox();
        let message = match stop {
            Stop::Limit(limit) => Message::Limit(*limit),
            Stop::Failed(error) => Message::Failure(error.to_string()),
        };
        mailbox.is_hurried |= matches!(stop, Stop::Limit(limit) if is_urgent(*limit));
        if !std::mem::replace(&mut mailbox.has_aborted, true) {
            mailbox.dataflow.send(self.others().map(|rank| (rank, message.clone())));
        }
    }
}
