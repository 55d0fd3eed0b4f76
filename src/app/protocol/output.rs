//! The lines that go to the host.

use std::io::{self, Write};
use std::sync::Arc;

use parking_lot::Mutex;

/// Its clones share one stream, so that the database can answer while a search reports.
#[derive(Clone)]
pub struct HostOutput(Arc<Mutex<dyn Write + Send>>);

impl HostOutput {
    pub fn new(stream: impl Write + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(stream)))
    }

    /// No other thread's line comes between these.
    pub fn send(&self, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
        let mut stream = self.0.lock();
        lines.into_iter().try_for_each(|line| {
            log::debug!("> {line}");
            // One write for each line: qpiskvork loses a line that comes in two.
            stream.write_all((line + "\n").as_bytes())?;
            stream.flush()
        })
    }
}
