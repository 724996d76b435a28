//! Who takes part in a cluster, and where each listens.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use super::memory::{KIB, MIB};
use crate::common::text::printable;

/// For each peer, timely fills two buffers of 1 MiB in turn in each direction, on two threads.
pub const LINK_BYTES: usize = 4 * MIB + 256 * KIB;

/// The processes that share one search, and which of them this one is. The link between them is
/// neither authenticated nor encrypted.
#[derive(Clone, Debug)]
#[must_use]
pub struct Cluster {
    /// In order of rank.
    pub(crate) addresses: Vec<String>,
    pub(crate) rank: usize,
    pub(crate) timeout: Duration,
}

impl Cluster {
    pub(crate) fn of(addresses: Vec<String>, rank: usize) -> Self {
        Self { addresses, rank, timeout: Duration::from_secs(60) }
    }

    /// How long to wait for a process that has not appeared or has gone silent. The default is a
    /// minute.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Says so if the other machines will be unable to reach this process, because its address is
    /// a loopback address. Debian, for one, gives a machine's own name the address 127.0.1.1.
    pub fn warning(&self) -> Option<String> {
        self.loopback_warning(|address| address.to_socket_addrs().ok()?.next())
    }

    /// What the links to the other processes take, however small the messages are.
    pub(crate) fn link_bytes(&self) -> usize {
        (self.addresses.len() - 1) * LINK_BYTES
    }

    /// `rank 1 (node1:7000)`.
    pub(crate) fn name(&self, rank: usize) -> String {
        format!("rank {rank} ({})", printable(&self.addresses[rank]))
    }

    /// A file that plainly lists nothing but loopback addresses is meant for one machine.
    fn loopback_warning(&self, resolve: impl Fn(&str) -> Option<SocketAddr>) -> Option<String> {
        let is_plainly_local = |address: &String| {
            let (host, _) = address.rsplit_once(':').unwrap_or_default();
            host == "localhost" || literal_ip(host).is_some_and(|ip| ip.is_loopback())
        };
        if self.addresses.iter().all(is_plainly_local) {
            return None;
        }
        let own = resolve(&self.addresses[self.rank])?.ip();
        own.is_loopback().then(|| {
            format!(
                "{} listens on {own}, a loopback address that other machines cannot reach; \
                 list this machine by its address on the network",
                self.name(self.rank)
            )
        })
    }
}

pub fn literal_ip(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loopback_address_is_warned_of_unless_it_is_meant() {
        let warns = |text: &str, own: &str| {
            Cluster::of(text.lines().map(String::from).collect(), 0)
                .loopback_warning(|_| own.parse().ok())
                .is_some()
        };
        assert!(warns("node0:1\nnode1:1", "127.0.1.1:1"));
        assert!(warns("localhost:1\nnode1:1", "[::1]:1"));
        assert!(!warns("node0:1\nnode1:1", "192.0.2.1:1"));
        assert!(!warns("localhost:1\n127.0.0.1:2\n[::1]:3", "127.0.0.1:1"));
    }
}
