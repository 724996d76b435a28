//! Who takes part in a cluster, where each listens, and the secret that they share.

use std::fmt;
use std::net::{IpAddr, ToSocketAddrs};
use std::time::Duration;

use super::memory::{KIB, MIB};
use crate::common::error::Error;
use crate::common::text::printable;

/// For each peer, timely fills two buffers of 1 MiB in turn in each direction, on two threads.
pub const LINK_BYTES: usize = 4 * MIB + 256 * KIB;

/// The processes that share one search, and which of them this one is. They prove to each other that
/// they hold one [secret](Self::secret). What they send after that is neither signed nor encrypted.
#[derive(Clone, Debug)]
#[must_use]
pub struct Cluster {
    /// In order of rank.
    pub(crate) addresses: Vec<String>,
    pub(crate) rank: usize,
    pub(crate) timeout: Duration,
    pub(crate) secret: Secret,
}

/// It is empty if none was given.
#[derive(Clone, Default)]
pub struct Secret(pub Vec<u8>);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Secret")
    }
}

/// Gives the IP addresses of a `host:port`.
type Resolver = fn(&str) -> Vec<IpAddr>;

fn resolve(address: &str) -> Vec<IpAddr> {
    address.to_socket_addrs().into_iter().flatten().map(|found| found.ip()).collect()
}

impl Cluster {
    pub(crate) fn of(addresses: Vec<String>, rank: usize) -> Self {
        Self { addresses, rank, timeout: Duration::from_secs(60), secret: Secret::default() }
    }

    /// How long to wait for a process that has not appeared or has gone silent. The default is a
    /// minute.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The secret that every process must hold, such as 32 random bytes. It is never sent. Without
    /// one, or with an empty one, a search starts only if every address is a loopback address.
    pub fn secret(self, secret: &[u8]) -> Self {
        Self { secret: Secret(secret.into()), ..self }
    }

    /// Why a search will be refused, if some addresses are loopback addresses and others are not.
    /// Debian, for one, gives a machine's own name the address 127.0.1.1.
    pub fn warning(&self) -> Option<String> {
        self.is_local(resolve).err()
    }

    /// Refuses a cluster that could not meet, or that anyone on the network could join.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.check_with(resolve)
    }

    fn check_with(&self, resolve: Resolver) -> Result<(), Error> {
        match (self.is_local(resolve), self.secret.0.is_empty()) {
            (Err(cause), false) => Err(Error::Cluster(cause)),
            (Err(cause), true) => {
                Err(Error::Cluster(format!("{cause}, and give the cluster a secret")))
            }
            (Ok(false), true) => Err(Error::NoSecret),
            (Ok(_), _) => Ok(()),
        }
    }

    /// Whether every address is a loopback address. It is an error if only some are.
    fn is_local(&self, resolve: Resolver) -> Result<bool, String> {
        let is_loopback = |ip: &IpAddr| ip.to_canonical().is_loopback();
        let hosts: Vec<_> = self.addresses.iter().map(|address| resolve(address)).collect();
        if hosts.iter().all(|ips| !ips.is_empty() && ips.iter().all(is_loopback)) {
            return Ok(true);
        }
        let loopback =
            |(rank, ips): (usize, Vec<_>)| Some((rank, ips.into_iter().find(is_loopback)?));
        hosts.into_iter().enumerate().find_map(loopback).map_or(Ok(false), |(rank, ip)| {
            Err(format!(
                "{} is at {ip}, a loopback address that the other hosts cannot reach; \
                 list that machine by its address on the network",
                self.name(rank)
            ))
        })
    }

    /// What the links to the other processes take, however small the messages are.
    pub(crate) fn link_bytes(&self) -> usize {
        (self.addresses.len() - 1) * LINK_BYTES
    }

    /// `rank 1 (node1:7000)`.
    pub(crate) fn name(&self, rank: usize) -> String {
        format!("rank {rank} ({})", printable(&self.addresses[rank]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(hosts: &str, secret: &str) -> Result<(), Error> {
        let mock: Resolver = |host| {
            let ips: &[&str] = match host {
                "localhost" => &["::1", "127.0.0.1"],
                "debian" => &["127.0.1.1"],
                "mapped" => &["::ffff:127.0.0.1"],
                "both" => &["192.0.2.1", "127.0.0.1"],
                "far" => &["192.0.2.2"],
                _ => &[],
            };
            ips.iter().map(|ip| ip.parse().unwrap()).collect()
        };
        let cluster = Cluster::of(hosts.split(' ').map(String::from).collect(), 0);
        cluster.secret(secret.as_bytes()).check_with(mock)
    }

    #[test]
    fn only_a_cluster_on_loopback_addresses_needs_no_secret() {
        assert!(check("localhost debian mapped", "").is_ok());
        for hosts in ["far", "far far", "unknown far", "unknown"] {
            assert!(matches!(check(hosts, ""), Err(Error::NoSecret)), "{hosts}");
            assert!(check(hosts, "word").is_ok(), "{hosts}");
        }
    }

    #[test]
    fn a_loopback_address_among_others_is_refused() {
        for (hosts, cause) in [
            ("debian far", "rank 0 (debian) is at 127.0.1.1"),
            ("far localhost", "rank 1 (localhost) is at ::1"),
            ("localhost unknown", "rank 0 (localhost)"),
            ("both both", "rank 0 (both) is at 127.0.0.1"),
        ] {
            for secret in ["", "word"] {
                assert!(
                    check(hosts, secret).unwrap_err().to_string().starts_with(cause),
                    "{hosts}"
                );
            }
        }
    }

    #[test]
    fn the_secret_is_not_printed() {
        let cluster = Cluster::of(Vec::new(), 0);
        assert_eq!(format!("{:?}", cluster.clone().secret(b"word")), format!("{cluster:?}"));
    }
}
