//! One broken link in the chain from an HPA to its Ready pods.

use std::fmt;

use scaling_types::hpa::Condition;
use serde::Serialize;

use crate::describe::evidence::Event;

/// The links, in the order of the chain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&'static str")]
#[non_exhaustive]
pub enum Link {
    /// The target exists, and is not at zero.
    Target,
    /// No other HPA has it.
    Conflict,
    /// The adapter can take the HPA as it is written.
    Annotation,
    /// The adapter runs, with the collectors and the rights that the HPA needs.
    Adapter,
    /// The metrics API leads to it.
    Api,
    /// Each metric has a value.
    Metric,
    /// `maxReplicas` allows what the metrics ask for.
    Bounds,
    /// So do `behavior` and the tolerance.
    Behavior,
    /// The API server accepts the pods.
    Quota,
    /// They find a node.
    Scheduling,
    /// They become Ready.
    StartUp,
}

/// What is broken, how we know, and what to do.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// Where in the chain.
    pub link: Link,
    /// What is wrong, and what comes of it.
    pub message: String,
    /// The conditions, events and answers that show it, mostly in the cluster's own words.
    pub evidence: Vec<String>,
    /// What to do. It may have several lines.
    pub fix: String,
    /// The rule of `lint`, if that is what found it.
    pub rule: Option<&'static str>,
    /// The indices of the metrics that it leaves without a value.
    #[serde(skip)]
    pub(super) metrics: Vec<usize>,
}

impl Cause {
    pub(super) fn new(link: Link, message: impl Into<String>, fix: impl Into<String>) -> Self {
        let (message, fix) = (message.into(), fix.into());
        Self { link, message, evidence: Vec::new(), fix, rule: None, metrics: Vec::new() }
    }

    pub(super) fn of_metric(mut self, index: usize) -> Self {
        self.metrics.push(index);
        self
    }

    pub(super) fn shown_by(mut self, evidence: impl IntoIterator<Item = String>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    pub(super) fn with_condition(self, condition: Option<&Condition>) -> Self {
        self.shown_by(condition.map(|it| format!("condition {}: {}", it.reason, it.message)))
    }

    pub(super) fn with_event(self, event: Option<&Event>) -> Self {
        self.shown_by(event.map(|it| format!("event {}: {}", it.reason, it.message)))
    }
}

impl From<Link> for &'static str {
    fn from(link: Link) -> Self {
        match link {
            Link::Target => "target",
            Link::Conflict => "conflict",
            Link::Annotation => "annotation",
            Link::Adapter => "adapter",
            Link::Api => "api",
            Link::Metric => "metric",
            Link::Bounds => "bounds",
            Link::Behavior => "behavior",
            Link::Quota => "quota",
            Link::Scheduling => "scheduling",
            Link::StartUp => "startUp",
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str((*self).into())
    }
}
