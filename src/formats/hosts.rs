//! The hosts file of a cluster.

use std::net::IpAddr;

use super::error::{InputError, Place};
use crate::run::cluster::Cluster;

impl Cluster {
    /// Reads `hosts`, which has a `host:port` on each line. This process is the one on line `rank`,
    /// from 0. Blank lines and `#` comments are passed over. `file` names the text in messages.
    ///
    /// # Errors
    ///
    /// If a line is no address, or there is none for `rank`.
    pub fn new(file: &str, hosts: &str, rank: usize) -> Result<Self, InputError> {
        let refuse = |line, column, cause| {
            Err(InputError::new(Place { file: file.into(), line, column }, cause))
        };
        let mut addresses = Vec::new();
        for (number, line) in (1..).zip(hosts.trim_start_matches('\u{feff}').lines()) {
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
            if host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_unspecified()) {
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
        Ok(Self::of(addresses, rank))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faults_are_placed() {
        let read = |text, rank| {
            Cluster::new("h", text, rank)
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
}
