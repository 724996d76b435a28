//! Rounds of messages between all the processes, and what to say when one drops out.

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::handshake;
use super::hosts::Hosts;
use super::link::Ended;
use super::post::{Event, Message, Post};
use crate::error::{Error, Stop};
use crate::search::{Context, Peers};
use crate::store::Job;

/// What is known of one other process.
#[derive(Default)]
struct Peer {
    /// It may be a round ahead.
    messages: VecDeque<Message>,
    ended: Vec<Ended>,
}

struct Office {
    post: Post,
    inbox: Receiver<Event>,
    peers: Vec<Peer>,
    has_aborted: bool,
}

/// This process's place among the others.
pub struct Cluster {
    hosts: Hosts,
    timeout: Duration,
    office: Mutex<Office>,
}

impl Office {
    fn file(&mut self, event: Event) {
        match event {
            Event::Message(rank, message) => self.peers[rank].messages.push_back(message),
            Event::Ended(rank, direction) => self.peers[rank].ended.push(direction),
        }
    }
}

impl Cluster {
    /// Waits for every process, and checks that each has the same job.
    pub fn join(
        hosts: Hosts,
        job: &Job,
        timeout: Duration,
        context: &Context,
    ) -> Result<Self, Stop> {
        let streams = handshake::connect(&hosts, job, timeout, context)?;
        let peers = streams.iter().map(|_| Peer::default()).collect();
        let opened = Post::open(streams, hosts.rank, timeout);
        let (post, inbox) = opened
            .map_err(|error| Error::Cluster(format!("cannot start the dataflow: {error}")))?;
        Ok(Self {
            hosts,
            timeout,
            office: Mutex::new(Office { post, inbox, peers, has_aborted: false }),
        })
    }

    fn office(&self) -> MutexGuard<'_, Office> {
        self.office.lock().expect("no panic")
    }

    fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(|&rank| rank != self.rank())
    }

    /// Waits until the others have hung up too. To exit sooner could lose the last messages.
    pub fn leave(&self) {
        let (office, began) = (&mut *self.office(), Instant::now());
        office.post.close();
        while self.others().any(|rank| !office.peers[rank].ended.contains(&Ended::Reading)) {
            match office.inbox.recv_timeout(self.timeout.saturating_sub(began.elapsed())) {
                Ok(event) => office.file(event),
                Err(_) => return,
            }
        }
        // What is still being written has a live reader, or none that will ever read it.
        while self.others().any(|rank| !office.peers[rank].ended.contains(&Ended::Writing)) {
            let Ok(event) = office.inbox.recv_timeout(Duration::from_secs(1)) else { return };
            office.file(event);
        }
    }

    /// Why this round cannot be completed, if that is known.
    fn obstacle(&self, office: &Office) -> Option<Stop> {
        self.others().find_map(|rank| {
            let (Peer { messages, ended }, name) = (&office.peers[rank], || self.hosts.name(rank));
            match messages.front() {
                Some(Message::Limit(limit)) => Some((*limit).into()),
                Some(Message::Failure(cause)) => {
                    Some(Error::Cluster(format!("{} stopped: {cause}", name())).into())
                }
                None if ended.contains(&Ended::Reading) => Some(
                    Error::Cluster(format!(
                        "lost contact with {}; with --work-dir, a new run resumes",
                        name()
                    ))
                    .into(),
                ),
                _ => None,
            }
        })
    }
}

impl Peers for Cluster {
    fn rank(&self) -> usize {
        self.hosts.rank
    }

    fn count(&self) -> usize {
        self.hosts.addresses.len()
    }

    fn exchange(&self, mut messages: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Stop> {
        let office = &mut *self.office();
        office.post.send(
            self.others().map(|rank| (rank, Message::Data(std::mem::take(&mut messages[rank])))),
        );
        loop {
            if let Some(stop) = self.obstacle(office) {
                return Err(stop);
            }
            if self.others().all(|rank| !office.peers[rank].messages.is_empty()) {
                break;
            }
            let event = office
                .inbox
                .recv()
                .map_err(|_| Error::Cluster("the dataflow has stopped".into()))?;
            office.file(event);
        }
        for rank in self.others() {
            if let Some(Message::Data(bytes)) = office.peers[rank].messages.pop_front() {
                messages[rank] = bytes;
            }
        }
        Ok(messages)
    }

    fn abort(&self, stop: &Stop) {
        let office = &mut *self.office();
        let message = match stop {
            Stop::Limit(limit) => Message::Limit(*limit),
            Stop::Failed(error) => Message::Failure(error.to_string()),
        };
        if !std::mem::replace(&mut office.has_aborted, true) {
            office.post.send(self.others().map(|rank| (rank, message.clone())));
        }
    }
}
