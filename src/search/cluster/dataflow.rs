//! The dataflow: envelopes go in at one process and come out at another, in order.

use std::io;
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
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

use super::link::Link;
use crate::common::error::Limit;
use crate::run::cluster::LINK_BYTES;

/// A process that is alive is never silent for longer than this.
const HEARTBEAT: Duration = Duration::from_millis(250);

/// What it takes, beyond the links, to send `bytes` to `peers` and receive as many.
pub fn transit_bytes(bytes: usize, peers: usize) -> usize {
    // They are copied into messages and out of them, and the next round may arrive early. A link's
    // four buffers each grow to as much as twice its largest message.
    4 * bytes + (8 * bytes).saturating_sub(peers * LINK_BYTES)
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Message {
    Data(#[serde(with = "serde_bytes")] Vec<u8>),
    Limit(Limit),
    Failure(String),
    /// The sender needs nothing more, or its link has ended.
    Gone,
}

/// Without a message, a heartbeat.
#[derive(Clone, Serialize, Deserialize)]
struct Envelope {
    from: usize,
    to: usize,
    message: Option<Message>,
}

/// The rank of a process, and a message from or for it.
pub type Addressed = (usize, Message);

/// The sending end. The worker behind it lasts as long as the process: timely's own shutdown waits
/// for every peer, and panics at a lost one.
pub struct Dataflow {
    outgoing: Sender<Addressed>,
    worker: Thread,
}

impl Dataflow {
    /// Starts a timely worker on the streams. A peer that is silent for `timeout` counts as gone.
    pub fn open(
        streams: Vec<Option<TcpStream>>,
        rank: usize,
        timeout: Duration,
    ) -> io::Result<(Self, Receiver<Addressed>)> {
        let (incoming, inbox) = channel();
        let (outgoing, outbox) = channel();
        let (ended, endings) = channel();
        let processes = streams.len();
        let mut links = Vec::new();
        for (peer, stream) in streams.into_iter().enumerate() {
            stream
                .iter()
                .try_for_each(|stream| stream.set_read_timeout(Some(timeout.max(4 * HEARTBEAT))))?;
            let ended = ended.clone();
            let on_end = Arc::new(move || _ = ended.send(peer));
            links.push(stream.map(|stream| Link { stream, on_end }));
        }
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), hooks.spill.clone());
        let (mut builders, threads) =
            initialize_networking_from_sockets(local, links, rank, 1, hooks)?;
        // Dropping it would join the I/O threads.
        std::mem::forget(threads);
        let builder = builders.remove(0);
        let work = move || {
            let worker = Worker::new(
                Default::default(),
                Allocator::Tcp(builder.build()),
                Some(Instant::now()),
            );
            carry(worker, (rank, processes), &outbox, &endings, &incoming);
        };
        let worker = thread::Builder::new().name("timely".into()).spawn(work)?.thread().clone();
        Ok((Self { outgoing, worker }, inbox))
    }

    pub fn send(&self, messages: impl Iterator<Item = Addressed>) {
        messages.for_each(|message| _ = self.outgoing.send(message));
        self.worker.unpark();
    }
}

fn carry(
    mut worker: Worker,
    (rank, processes): (usize, usize),
    outbox: &Receiver<Addressed>,
    endings: &Receiver<usize>,
    incoming: &Sender<Addressed>,
) {
    let mut input = Handle::<u64, CapacityContainerBuilder<Vec<Envelope>>>::new();
    let delivered = incoming.clone();
    worker.dataflow(|scope| {
        let by_address = Exchange::new(|envelope: &Envelope| envelope.to as u64);
        input.to_stream(scope).sink(by_address, "deliver", move |(envelopes, _)| {
            envelopes.for_each(|_, envelopes| {
                let messages = envelopes
                    .drain(..)
                    .filter_map(|envelope| Some((envelope.from, envelope.message?)));
                messages.for_each(|message| _ = delivered.send(message));
            });
        });
    });

    let mut last_beat = Instant::now();
    loop {
        // Taken before the step that delivers whatever arrived ahead of them.
        let ended: Vec<_> = endings.try_iter().collect();
        let envelope = |(to, message)| Envelope { from: rank, to, message };
        let mut envelopes: Vec<_> =
            outbox.try_iter().map(|(to, message)| envelope((to, Some(message)))).collect();
        if last_beat.elapsed() >= HEARTBEAT {
            envelopes.extend((0..processes).map(|to| envelope((to, None))));
            last_beat = Instant::now();
        }
        if !envelopes.is_empty() {
            input.send_batch(&mut envelopes);
            // Timely holds envelopes back until their epoch closes.
            input.advance_to(input.time() + 1);
        }
        worker.step();
        ended.into_iter().for_each(|peer| _ = incoming.send((peer, Message::Gone)));
        worker.step_or_park(Some(HEARTBEAT));
    }
}
