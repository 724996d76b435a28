//! A socket whose failure is reported, where timely would panic.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;

use timely::communication::allocator::zero_copy::stream::Stream;

/// What became of one direction of a link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ended {
    /// Nothing more will arrive: the peer has left, died or gone silent.
    Reading,
    /// Nothing more will be sent.
    Writing,
}

pub struct Link {
    pub stream: TcpStream,
    pub report: Arc<dyn Fn(Ended) + Send + Sync>,
}

impl Link {
    /// Timely's I/O threads panic on any error, so theirs ends here, asleep until the process exits.
    fn guard(
        &self,
        direction: Ended,
        mut transfer: impl FnMut(&TcpStream) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            match transfer(&self.stream) {
                Ok(bytes @ 1..) => return Ok(bytes),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                _ => break,
            }
        }
        (self.report)(direction);
        loop {
            std::thread::park();
        }
    }
}

impl Read for Link {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.guard(Ended::Reading, |mut stream| stream.read(buffer))
    }
}

impl Write for Link {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.guard(Ended::Writing, |mut stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self { stream: self.stream.try_clone()?, report: self.report.clone() })
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.stream.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        self.stream.shutdown(how).ok();
        (self.report)(Ended::Writing);
        Ok(())
    }
}
