//! Lines on their way to standard error.
//!
//! A write to a full pipe blocks for as long as its reader likes, so one thread does all writing,
//! and nobody waits for it. Lines that find no room are dropped and counted.

use std::{
    io::{self, Write},
    mem,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use prometheus_client::metrics::counter::Counter;

/// Room for a burst of some thousand ordinary lines.
const MAX_BYTES: usize = 1 << 20;

pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    dropped: Counter,
}

#[derive(Default)]
struct State {
    lines: Vec<Vec<u8>>,
    /// The size of `lines` and of those that are being written.
    bytes: usize,
}

impl Queue {
    /// Starts the thread that writes to `output`.
    pub fn start(output: impl Write + Send + 'static, dropped: Counter) -> io::Result<Arc<Self>> {
        let queue = Arc::new(Self { state: Mutex::default(), changed: Condvar::new(), dropped });
        let writer = Arc::clone(&queue);
        thread::Builder::new().name("log".into()).spawn(move || writer.write_to(output))?;
        Ok(queue)
    }

    pub fn push(&self, line: &[u8]) {
        let mut state = self.state();
        if state.bytes + line.len() > MAX_BYTES {
            self.dropped.inc();
            return;
        }
        state.bytes += line.len();
        state.lines.push(line.to_vec());
        self.changed.notify_all();
    }

    /// Waits until every line is written, but no longer than `timeout`.
    pub fn wait_until_empty(&self, timeout: Duration) {
        drop(self.changed.wait_timeout_while(self.state(), timeout, |state| state.bytes > 0));
    }

    fn write_to(&self, mut output: impl Write) {
        loop {
            let waited = self.changed.wait_while(self.state(), |state| state.lines.is_empty());
            let lines = mem::take(&mut waited.unwrap_or_else(PoisonError::into_inner).lines);
            for line in lines {
                if output.write_all(&line).is_err() {
                    self.dropped.inc();
                }
                self.state().bytes -= line.len();
            }
            self.changed.notify_all();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// tracing writes each line in one call, so a line is kept or dropped whole.
impl Write for &Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.push(line);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_for_a_closed_pipe_counts_as_dropped() {
        let (_, closed) = io::pipe().unwrap();
        let queue = Queue::start(closed, Counter::default()).unwrap();
        queue.push(b"lost\n");
        queue.wait_until_empty(Duration::from_secs(600));
        assert_eq!(queue.dropped.get(), 1);
    }
}
