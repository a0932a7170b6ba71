//! Object metrics for the requests to an Ingress or a RouteGroup.

use scaling_types::hpa::MetricType;

use super::COUNTABLE_TARGETS;
use crate::hpa::{Metric, Problem};

pub(super) const KEYS: &[&str] = &["backend"];

impl Metric<'_> {
    /// The flag, without its dashes, that gives skipper all metrics of the described object's kind.
    pub fn skipper_flag(&self) -> Option<&'static str> {
        match (self.r#type, self.source.described_object.kind.as_str()) {
            (MetricType::Object, "Ingress") => Some("skipper-ingress-metrics"),
            (MetricType::Object, "RouteGroup") => Some("skipper-routegroup-metrics"),
            _ => None,
        }
    }

    /// Whether the skipper collector knows the metric's name.
    pub fn has_skipper_name(&self) -> bool {
        self.name().starts_with("requests-per-second")
    }
}

pub(super) fn read(metric: &mut Metric<'_>) {
    if !metric.has_skipper_name() {
        metric.collector = None;
        metric.problems.push(Problem::NoCollector);
    } else if metric.source.target.average_value.is_none() {
        // The adapter then divides by the replicas itself.
        metric.require_target(COUNTABLE_TARGETS, "a Value target for skipper");
    }
}
