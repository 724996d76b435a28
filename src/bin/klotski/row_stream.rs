//! The bytes of a batch's rows, which should be seen, and kept, as they come.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::{Arc, Mutex, MutexGuard};

use klotski::report::{OutputFile, PendingFile};
use klotski::text::printable;

use crate::destination::{BUFFER_BYTES, Destination};
use crate::ending::Failure;
use crate::messages::alert;
use crate::unwritten;

/// Opens its destination at the first write, so that a run that fails to start leaves nothing.
#[derive(Clone)]
pub struct RowStream {
    destination: Destination,
    pending: Arc<Mutex<Option<PendingFile>>>,
    /// Whether the command goes on after the reader of its pipe has gone.
    outlives_reader: bool,
}

impl RowStream {
    pub fn new(destination: &Destination, outlives_reader: bool) -> Self {
        Self { destination: destination.clone(), pending: Arc::default(), outlives_reader }
    }

    pub fn writer(&self) -> BufWriter<Self> {
        BufWriter::with_capacity(BUFFER_BYTES, self.clone())
    }

    fn pending(&self) -> MutexGuard<'_, Option<PendingFile>> {
        self.pending.lock().expect("no panic")
    }

    fn put(&self, bytes: &[u8]) -> io::Result<()> {
        let mut pending = self.pending();
        let pending = match &mut *pending {
            Some(pending) => pending,
            none => none.insert(self.destination.begin(OutputFile::begin_rows)?),
        };
        pending.write_all(bytes).and_then(|()| pending.flush())
    }

    /// Only a whole batch replaces an old file. The rows of any other are kept beside it.
    pub fn close(self, is_whole: bool) -> Result<(), Failure> {
        let (pending, destination) = (self.pending().take(), &self.destination);
        let closed = match pending {
            _ if is_whole => destination.commit(pending),
            Some(pending) => {
                pending.keep().map_err(|error| destination.failure(error)).map(|kept| {
                    let Some(path) = kept else { return unwritten::remove(&destination.path) };
                    let path = path.to_string_lossy();
                    alert(format_args!("the finished rows are in {}", printable(&path)));
                })
            }
            None => Ok(()),
        };
        if matches!(closed, Err(Failure::ClosedPipe)) { Ok(()) } else { closed }
    }
}

impl Write for RowStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.put(bytes) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe || !self.outlives_reader => {
                Err(error)
            }
            _ => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
