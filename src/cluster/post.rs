//! The dataflow: letters go in at one process and come out at another, in order.

use std::io;
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};
use timely::container::CapacityContainerBuilder;
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::Operator;
use timely::dataflow::operators::core::input::Handle;
use timely::worker::Worker;

use super::link::{Ended, Link};
use crate::error::Limit;

/// A process that is alive is never silent for longer than this.
const HEARTBEAT: Duration = Duration::from_millis(250);

#[derive(Clone, Serialize, Deserialize)]
pub enum Message {
    Data(#[serde(with = "serde_bytes")] Vec<u8>),
    Limit(Limit),
    Failure(String),
}

/// Without a message, a heartbeat.
#[derive(Clone, Serialize, Deserialize)]
struct Letter {
    from: usize,
    to: usize,
    message: Option<Message>,
}

/// Something from the process with this rank.
pub enum Event {
    Message(usize, Message),
    /// Comes after every message that was read from it.
    Ended(usize, Ended),
}

/// The sending end.
pub struct Post {
    outgoing: Option<Sender<(usize, Message)>>,
    worker: Thread,
}

impl Post {
    /// Starts a timely worker on the streams. A peer that is silent for `timeout` counts as lost.
    pub fn open(
        streams: Vec<Option<TcpStream>>,
        rank: usize,
        timeout: Duration,
    ) -> io::Result<(Self, Receiver<Event>)> {
        let (events, inbox) = channel();
        let (outgoing, outbox) = channel();
        let (ended, endings) = channel();
        let processes = streams.len();
        let mut links = Vec::new();
        for (peer, stream) in streams.into_iter().enumerate() {
            stream
                .iter()
                .try_for_each(|stream| stream.set_read_timeout(Some(timeout.max(4 * HEARTBEAT))))?;
            let ended = ended.clone();
            let report = Arc::new(move |direction| _ = ended.send(Event::Ended(peer, direction)));
            links.push(stream.map(|stream| Link { stream, report }));
        }
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), hooks.spill.clone());
        let (mut builders, threads) =
            initialize_networking_from_sockets(local, links, rank, 1, hooks)?;
        // Dropping it would join the I/O threads, which never return.
        std::mem::forget(threads);
        let builder = builders.remove(0);
        let work = move || {
            carry(
                Worker::new(Default::default(), Allocator::Tcp(builder.build()), None),
                (rank, processes),
                &outbox,
                &endings,
                &events,
            );
            endings.iter().try_for_each(|ending| events.send(ending)).ok();
        };
        let worker = thread::Builder::new().name("timely".into()).spawn(work)?.thread().clone();
        Ok((Self { outgoing: Some(outgoing), worker }, inbox))
    }

    pub fn send(&self, messages: impl Iterator<Item = (usize, Message)>) {
        if let Some(outgoing) = &self.outgoing {
            messages.for_each(|message| _ = outgoing.send(message));
            self.worker.unpark();
        }
    }

    /// Sends what is queued, and then closes the links.
    pub fn close(&mut self) {
        self.outgoing = None;
        self.worker.unpark();
    }
}

fn carry(
    mut worker: Worker,
    (rank, processes): (usize, usize),
    outbox: &Receiver<(usize, Message)>,
    endings: &Receiver<Event>,
    events: &Sender<Event>,
) {
    let mut input = Handle::<u64, CapacityContainerBuilder<Vec<Letter>>>::new();
    let delivered = events.clone();
    worker.dataflow(|scope| {
        input.to_stream(scope).sink(
            Exchange::new(|letter: &Letter| letter.to as u64),
            "deliver",
            move |(letters, _)| {
                letters.for_each(|_, letters| {
                    let messages = letters
                        .drain(..)
                        .filter_map(|letter| Some(Event::Message(letter.from, letter.message?)));
                    messages.for_each(|event| _ = delivered.send(event));
                });
            },
        );
    });

    let (mut last_beat, mut open) = (Instant::now(), true);
    while open {
        worker.step_or_park(Some(HEARTBEAT));
        // Taken before the step that delivers whatever arrived ahead of them.
        let ended: Vec<_> = endings.try_iter().collect();
        loop {
            match outbox.try_recv() {
                Ok((to, message)) => input.send(Letter { from: rank, to, message: Some(message) }),
                Err(error) => break open = error == TryRecvError::Empty,
            }
        }
        if last_beat.elapsed() >= HEARTBEAT {
            (0..processes).for_each(|to| input.send(Letter { from: rank, to, message: None }));
            last_beat = Instant::now();
        }
        input.flush();
        worker.step();
        ended.into_iter().for_each(|ending| _ = events.send(ending));
    }
}
