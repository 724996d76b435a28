//! The hosts file: who takes part, and where each listens.

use std::net::{IpAddr, SocketAddr};

use crate::formats::{InputError, Place};
use crate::text::printable;

/// The addresses in order of rank, and which is this process's.
#[derive(Clone, Debug)]
pub struct Hosts {
    pub addresses: Vec<String>,
    pub rank: usize,
}

impl Hosts {
    /// A `host:port` a line. Blank lines and `#` comments are passed over.
    pub fn parse(file: &str, text: &str, rank: usize) -> Result<Self, InputError> {
        let refuse = |line, column, cause| {
            Err(InputError::new(Place { file: file.into(), line, column }, cause))
        };
        let mut addresses = Vec::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let address = line.split('#').next().unwrap_or_default().trim();
            if address.is_empty() {
                continue;
            }
            let refuse = |cause: &str| {
                refuse(
                    Some(number),
                    Some(line.len() - line.trim_start().len() + 1),
                    cause.to_owned(),
                )
            };
            let (host, port) = address.rsplit_once(':').unwrap_or_default();
            if host.is_empty()
                || host.contains(char::is_whitespace)
                || !port.parse::<u16>().is_ok_and(|port| port > 0)
            {
                return refuse("expected host:port, such as node1:7000");
            }
            if literal_ip(host).is_some_and(|ip| ip.is_unspecified()) {
                return refuse(
                    "this would listen on every interface; give the one address that the others use",
                );
            }
            if addresses.iter().any(|earlier| earlier == address) {
                return refuse("this address is repeated; each process needs a port of its own");
            }
            addresses.push(address.to_owned());
        }
        if rank >= addresses.len() {
            let cause = format!(
                "there is no line for rank {rank}: ranks count from 0, and the file lists {}",
                addresses.len()
            );
            return refuse(None, None, cause);
        }
        Ok(Self { addresses, rank })
    }

    /// `rank 1 (node1:7000)`.
    pub fn name(&self, rank: usize) -> String {
        format!("rank {rank} ({})", printable(&self.addresses[rank]))
    }

    /// A file that plainly lists nothing but loopback addresses is meant for one machine.
    pub fn loopback_warning(&self, resolve: impl Fn(&str) -> Option<SocketAddr>) -> Option<String> {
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

fn literal_ip(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faults_are_placed() {
        let read = |text, rank| {
            Hosts::parse("h", text, rank)
                .map(|hosts| hosts.addresses)
                .map_err(|error| error.place().to_string())
        };
        assert_eq!(
            read("\u{feff}# two\r\n a:1 \r\n\r\n[::1]:2 # last", 1),
            Ok(vec!["a:1".into(), "[::1]:2".into()])
        );
        assert_eq!(read("a:1\n  b", 0), Err("h:2:3".into()));
        assert_eq!(read("a:1\na:1", 0), Err("h:2:1".into()));
        assert_eq!(read("0.0.0.0:1", 0), Err("h:1:1".into()));
        assert_eq!(read("a:1", 1), Err("h".into()));
    }

    #[test]
    fn a_loopback_address_is_warned_of_unless_it_is_meant() {
        let warns = |text, own: &str| {
            Hosts::parse("h", text, 0).unwrap().loopback_warning(|_| own.parse().ok()).is_some()
        };
        assert!(warns("node0:1\nnode1:1", "127.0.1.1:1"));
        assert!(warns("localhost:1\nnode1:1", "[::1]:1"));
        assert!(!warns("node0:1\nnode1:1", "192.0.2.1:1"));
        assert!(!warns("localhost:1\n127.0.0.1:2\n[::1]:3", "127.0.0.1:1"));
    }
}
