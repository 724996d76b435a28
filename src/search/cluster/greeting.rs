//! What two processes say before they trust a connection.
//!
//! Each sends its rank and a random challenge. The caller then proves that it holds the secret, by a
//! keyed hash of both ranks and both challenges, and only then does the other prove the same. A
//! proof is of no use on another connection or in the other direction. The jobs come last.

use std::io::ErrorKind::{InvalidData, TimedOut, WouldBlock};
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::ops::Range;

use hmac::{Hmac, KeyInit, Mac};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::run::cluster::Cluster;
use crate::store::Job;

const MESSAGE_BYTES: u64 = 4096;

#[derive(Serialize, Deserialize)]
struct Hello {
    klotski_rank: usize,
    challenge: [u8; 32],
}

/// What a process tells one that has proved itself.
#[derive(Serialize, Deserialize)]
pub struct Conditions {
    pub job: Job,
    /// The bytes that its search may use.
    pub budget: usize,
}

fn proof(secret: &[u8], prover: &Hello, verifier: &Hello) -> Hmac<Sha256> {
    let mut hash = Hmac::new_from_slice(secret).expect("a key may have any length");
    for hello in [prover, verifier] {
        hash.update(&(hello.klotski_rank as u64).to_le_bytes());
        hash.update(&hello.challenge);
    }
    hash
}

/// A new connection, which is read past its timeouts for as long as `goes_on` allows.
pub struct Greeting<'a> {
    pub stream: &'a TcpStream,
    pub goes_on: &'a dyn Fn() -> bool,
}

impl Greeting<'_> {
    /// Returns the rank at the other end, which must be among those `expected`, and its terms if it
    /// holds the secret.
    pub fn exchange(
        &mut self,
        cluster: &Cluster,
        expected: Range<usize>,
        terms: &Conditions,
    ) -> io::Result<(usize, Option<Conditions>)> {
        let mut own = Hello { klotski_rank: cluster.rank, challenge: [0; 32] };
        getrandom::fill(&mut own.challenge).map_err(io::Error::other)?;
        self.send(&own)?;
        let theirs: Hello = self.receive()?;
        let (rank, secret) = (theirs.klotski_rank, &cluster.secret.0);
        if !expected.contains(&rank) {
            return Err(InvalidData.into());
        }
        let own_proof = proof(secret, &own, &theirs).finalize().into_bytes();
        let is_caller = rank < cluster.rank;
        if is_caller {
            self.send(&own_proof[..])?;
        }
        let is_proved =
            proof(secret, &theirs, &own).verify_slice(&self.receive::<Vec<u8>>()?).is_ok();
        if !is_caller {
            // A stranger gets no hash with which to guess at the secret.
            self.send(if is_proved { &own_proof[..] } else { &[] })?;
        }
        if !is_proved {
            return Ok((rank, None));
        }
        self.send(terms)?;
        Ok((rank, Some(self.receive()?)))
    }

    fn send(&mut self, message: &(impl Serialize + ?Sized)) -> io::Result<()> {
        self.stream.write_all(&serde_json::to_vec(message)?)
    }

    /// Unbuffered, so that not a byte of what follows is taken from timely.
    fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        Ok(T::deserialize(&mut serde_json::Deserializer::from_reader(self.take(MESSAGE_BYTES)))?)
    }
}

impl Read for Greeting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while (self.goes_on)() {
            match self.stream.read(buffer) {
                Err(error) if matches!(error.kind(), WouldBlock | TimedOut) => {}
                result => return result,
            }
        }
        Err(TimedOut.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_holds_for_one_secret_one_direction_and_one_pair_of_challenges() {
        let hello = |klotski_rank, byte| Hello { klotski_rank, challenge: [byte; 32] };
        let given = proof(b"ours", &hello(1, 7), &hello(0, 8)).finalize().into_bytes();
        let holds =
            |secret, prover, verifier| proof(secret, &prover, &verifier).verify(&given).is_ok();
        assert!(holds(b"ours", hello(1, 7), hello(0, 8)));
        assert!(!holds(b"mine", hello(1, 7), hello(0, 8)));
        assert!(!holds(b"ours", hello(0, 8), hello(1, 7)));
        assert!(!holds(b"ours", hello(1, 7), hello(0, 9)));
        assert!(!holds(b"ours", hello(2, 7), hello(0, 8)));
    }
}
