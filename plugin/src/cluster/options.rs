//! What the caller chooses.

use std::{fmt::Arguments, path::PathBuf, time::Duration};

use scaling_connect::Overrides;

/// Takes a line about what the client does. No line holds a secret.
pub type Log = fn(Arguments<'_>);

pub struct Options {
    /// The one file to read, in place of those in `KUBECONFIG`.
    pub kubeconfig: Option<PathBuf>,
    pub overrides: Overrides,
    /// How long to wait for each request, retries included.
    pub timeout: Option<Duration>,
    pub log: Log,
}
