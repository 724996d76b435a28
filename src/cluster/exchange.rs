//! Rounds of messages between all the processes, and what to say when one drops out.

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::handshake;
use super::hosts::Hosts;
use super::post::{Mail, Message, Post};
use crate::error::{Error, Stop};
use crate::search::{Context, Peers};
use crate::store::Job;

struct Mailbox {
    post: Post,
    inbox: Receiver<Mail>,
    /// From each process, which may be a round ahead.
    queues: Vec<VecDeque<Message>>,
    has_aborted: bool,
}

/// This process's place among the others.
pub struct Connection {
    hosts: Hosts,
    timeout: Duration,
    mailbox: Mutex<Mailbox>,
}

impl Connection {
    /// Waits for every process, and checks that each has the same job.
    pub fn join(
        hosts: Hosts,
        job: &Job,
        timeout: Duration,
        context: &Context,
    ) -> Result<Self, Stop> {
        let streams = handshake::connect(&hosts, job, timeout, context)?;
        let queues = vec![VecDeque::new(); streams.len()];
        let opened = Post::open(streams, hosts.rank, timeout);
        let (post, inbox) = opened
            .map_err(|error| Error::Cluster(format!("cannot start the dataflow: {error}")))?;
        Ok(Self {
            hosts,
            timeout,
            mailbox: Mutex::new(Mailbox { post, inbox, queues, has_aborted: false }),
        })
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
        mailbox.post.send(self.others().map(|rank| (rank, Message::Gone)));
        while self.others().any(|rank| !matches!(mailbox.queues[rank].back(), Some(Message::Gone)))
        {
            let Ok((rank, message)) =
                mailbox.inbox.recv_timeout(self.timeout.saturating_sub(began.elapsed()))
            else {
                return;
            };
            mailbox.queues[rank].push_back(message);
        }
    }

    /// Why this round cannot be completed, if that is known.
    fn obstacle(&self, mailbox: &Mailbox) -> Option<Stop> {
        self.others().find_map(|rank| {
            Some(match mailbox.queues[rank].front()? {
                Message::Data(_) => return None,
                Message::Limit(limit) => (*limit).into(),
                Message::Failure(cause) => {
                    Error::Cluster(format!("{} stopped: {cause}", self.hosts.name(rank))).into()
                }
                Message::Gone => {
                    Error::PeerLost(format!("lost contact with {}", self.hosts.name(rank))).into()
                }
            })
        })
    }
}

impl Peers for Connection {
    fn rank(&self) -> usize {
        self.hosts.rank
    }

    fn count(&self) -> usize {
        self.hosts.addresses.len()
    }

    fn exchange(&self, mut messages: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Stop> {
        let mailbox = &mut *self.mailbox();
        mailbox.post.send(
            self.others().map(|rank| (rank, Message::Data(std::mem::take(&mut messages[rank])))),
        );
        loop {
            if let Some(stop) = self.obstacle(mailbox) {
                return Err(stop);
            }
            if self.others().all(|rank| !mailbox.queues[rank].is_empty()) {
                break;
            }
            let (rank, message) = mailbox
                .inbox
                .recv()
                .map_err(|_| Error::Cluster("the dataflow has stopped".into()))?;
            mailbox.queues[rank].push_back(message);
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
        if !std::mem::replace(&mut mailbox.has_aborted, true) {
            mailbox.post.send(self.others().map(|rank| (rank, message.clone())));
        }
    }
}
