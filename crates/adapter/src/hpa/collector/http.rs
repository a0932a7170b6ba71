//! External metrics from a JSON endpoint.

use super::{json, url};
use crate::hpa::Metric;

pub(super) const KEYS: &[&str] = &["json-key", "json-eval", "aggregator", "endpoint"];

pub(super) fn read(metric: &mut Metric<'_>) {
    json::read(metric);
    metric.require("endpoint", "an absolute http or https URL");
    url::check(metric, "endpoint");
}
