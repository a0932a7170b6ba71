//! A controller whose pods are refused tries ever more seldom, and does not see the cause go away.

use chrono::TimeDelta;
use scaling_types::Instant;

use crate::shell::{namespace_flag, word};

/// The longest wait in a controller's work queue.
pub(crate) const LONGEST_WAIT: TimeDelta = TimeDelta::seconds(1000);

/// Any change to a workload ends the wait, and a Deployment hands its annotations on.
pub(crate) fn command(kind: &str, name: &str, namespace: Option<&str>, now: Instant) -> String {
    format!(
        "kubectl annotate {}/{}{} --overwrite kubectl-scaling/retry={}",
        word(&kind.to_lowercase()),
        word(name),
        namespace_flag(namespace),
        now.timestamp()
    )
}
