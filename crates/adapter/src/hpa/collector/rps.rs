//! External metrics for the requests to some host names.

use crate::{Behavior, hpa::Metric};

pub(super) const KEYS: &[&str] = &["hostnames", "weight"];

pub(super) fn read(metric: &mut Metric<'_>) {
    metric.require_behavior(Behavior::ExternalRps);
    let is_host = |host: &str| {
        !host.is_empty()
            && host.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-'))
    };
    let what = "host names with commas between them, and no spaces, ports or wildcards";
    metric.require_valid("hostnames", what, |hosts| hosts.split(',').all(is_host));
    metric.check("weight", "a percentage as a bare number, such as 50", |weight| {
        weight.parse().is_ok_and(f64::is_finite)
    });
}
