//! External metrics for the length of an SQS queue.

use crate::hpa::Metric;

pub(super) const KEYS: &[&str] = &["queue-name", "region"];

pub(super) fn read(metric: &mut Metric<'_>) {
    metric.require_valid("queue-name", "the name of a queue", |name| !name.is_empty());
    metric.require_valid("region", "an AWS region such as eu-central-1", |name| !name.is_empty());
}
