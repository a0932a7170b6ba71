//! Object metrics for the requests to an Ingress or a RouteGroup.

use super::COUNTABLE_TARGETS;
use crate::hpa::{Metric, Problem};

pub(super) const KEYS: &[&str] = &["backend"];

pub(super) fn read(metric: &mut Metric<'_>) {
    if !metric.name().starts_with("requests-per-second") {
        metric.collector = None;
        metric.problems.push(Problem::NoCollector);
    } else if metric.source.target.average_value.is_none() {
        // The adapter then divides by the replicas itself.
        metric.require_target(COUNTABLE_TARGETS, "a Value target for skipper");
    }
}
