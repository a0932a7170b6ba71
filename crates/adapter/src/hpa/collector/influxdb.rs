//! External metrics from a Flux query.

use super::url;
use crate::hpa::Metric;

pub(super) const KEYS: &[&str] = &["query-name", "address", "token", "org"];

pub(super) fn read(metric: &mut Metric<'_>) {
    if let Some(name) =
        metric.require("query-name", "the name of the key that holds the Flux query")
    {
        metric.named_key = Some(name.value);
        metric.require_valid(name.value, "the Flux query that query-name refers to", |query| {
            !query.trim().is_empty()
        });
    }
    url::check(metric, "address");
}
