//! A socket whose failure is reported, where timely would panic.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;

use timely::communication::allocator::zero_copy::stream::Stream;

pub struct Link {
    pub stream: TcpStream,
    /// Called when nothing more will arrive: the peer has left, died or gone silent.
    pub on_end: Arc<dyn Fn() + Send + Sync>,
}

/// Timely's I/O threads panic on any error, so one that meets an error sleeps until the process ends.
fn or_sleep(
    mut transfer: impl FnMut() -> io::Result<usize>,
    on_end: impl Fn(),
) -> io::Result<usize> {
    loop {
        match transfer() {
            Ok(bytes @ 1..) => return Ok(bytes),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            _ => break on_end(),
        }
    }
    loop {
        std::thread::park();
    }
}

impl Read for Link {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        or_sleep(|| self.stream.read(buffer), &*self.on_end)
    }
}

impl Write for Link {
    /// The reader reports the end, since it may still have messages to deliver.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        or_sleep(|| self.stream.write(bytes), || {})
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self { stream: self.stream.try_clone()?, on_end: self.on_end.clone() })
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.stream.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        self.stream.shutdown(how)
    }
}
