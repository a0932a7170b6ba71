//! A spinner on standard error, drawn only on a terminal and only once the work has taken a while.

use std::{
    sync::{
        LazyLock,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(300);
const TICK: Duration = Duration::from_millis(100);

pub(super) static SPINNER: LazyLock<ProgressBar> =
    LazyLock::new(|| ProgressBar::no_length().with_style(ProgressStyle::default_spinner()));

/// Says how far long work has come, until a result is printed.
pub fn progress(describe: impl FnOnce() -> String) {
    if !SPINNER.is_hidden() && !SPINNER.is_finished() && SPINNER.elapsed() > PATIENCE {
        SPINNER.set_message(describe());
        SPINNER.tick();
    }
}

/// For a command that goes on without ever printing a result.
pub fn end_progress() {
    SPINNER.finish_and_clear();
}

/// Keeps the spinner turning during work that cannot say how far it has come.
pub fn working<T>(message: &str, work: impl FnOnce() -> T) -> T {
    let (done, wait) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let turn = move || {
            while wait.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                progress(|| message.to_owned());
            }
        };
        // Without the thread the work still gets done.
        thread::Builder::new().spawn_scoped(scope, turn).ok();
        let result = work();
        drop(done);
        result
    })
}
