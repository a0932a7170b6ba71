//! External metrics from a JSON endpoint.

use scaling_jsonpath::Batch;

use super::{json, url};
use crate::hpa::Metric;

pub(super) const KEYS: &[&str] = &["json-key", "json-eval", "aggregator", "endpoint"];

pub(super) fn read<'a>(metric: &mut Metric<'a>, queries: &mut Batch<'a>) {
    json::read(metric, queries);
    metric.require("endpoint", "an absolute http or https URL");
    url::check(metric, "endpoint");
    url::check_query(metric, "endpoint", |url| Some(url.split_once('?')?.1));
}
