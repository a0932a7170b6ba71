//! External metrics from a ZMON check.

use scaling_types::GoDuration;

use crate::hpa::Metric;

pub(super) const KEYS: &[&str] = &["check-id", "key", "duration", "aggregators"];
pub(super) const TAG_PREFIX: &str = "tag-";
const AGGREGATORS: [&str; 7] = ["avg", "count", "last", "max", "min", "sum", "diff"];

pub(super) fn read(metric: &mut Metric<'_>) {
    metric.require_valid("check-id", "the number of a check", |id| id.parse::<i64>().is_ok());
    metric.check("duration", "a duration such as 5m or 24h", |text| {
        text.parse::<GoDuration>().is_ok()
    });
    let what = "some of avg, count, last, max, min, sum and diff, with commas and no spaces";
    metric.check("aggregators", what, |names| {
        names.split(',').all(|name| AGGREGATORS.contains(&name))
    });
}
