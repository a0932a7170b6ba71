//! Leaving without failing a request.
//!
//! A pod gets SIGTERM before every API server has heard that it is going. So we turn unready, go
//! on serving for a while, and only then stop accepting and drain.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use tokio::{
    signal::unix::{SignalKind, signal},
    time::sleep,
};

#[derive(Debug, Clone, Default)]
pub struct Shutdown(Arc<AtomicBool>);

impl Shutdown {
    pub fn has_begun(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// A future that ends when it is time to drain: `delay` after SIGTERM, or at once on Ctrl-C.
    pub fn on_signal(&self, delay: Duration) -> io::Result<impl Future<Output = ()> + use<>> {
        let mut terminate = signal(SignalKind::terminate())?;
        let mut interrupt = signal(SignalKind::interrupt())?;
        let begun = Arc::clone(&self.0);
        Ok(async move {
            let grace = async {
                terminate.recv().await;
                begun.store(true, Ordering::Relaxed);
                tracing::info!(?delay, "shutting down");
                sleep(delay).await;
            };
            tokio::select! {
                () = grace => {}
                _ = interrupt.recv() => begun.store(true, Ordering::Relaxed),
            }
            tracing::info!("draining");
        })
    }
}
