//! External metrics for a Nakadi subscription.

use crate::hpa::{Metric, Problem};

pub(super) const KEYS: &[&str] =
    &["metric-type", "subscription-id", "owning-application", "event-types", "consumer-group"];
/// Together, these find a subscription without its id.
const FILTER: [&str; 3] = ["owning-application", "event-types", "consumer-group"];

pub(super) fn read(metric: &mut Metric<'_>) {
    metric.require_valid("metric-type", "consumer-lag-seconds or unconsumed-events", |name| {
        matches!(name, "consumer-lag-seconds" | "unconsumed-events")
    });
    let (given, absent): (Vec<_>, Vec<_>) =
        FILTER.into_iter().partition(|key| is_given(metric, key));
    if metric.non_empty("subscription-id").is_some() {
        for key in given {
            metric.ignore(key, "subscription-id is set too, and wins");
        }
    } else if given.is_empty() {
        let what = "an id (or set owning-application, event-types and consumer-group)";
        metric.problems.push(Problem::Missing { key: "subscription-id", what });
    } else {
        let what = "its part of the subscription filter (or set subscription-id)";
        metric.problems.extend(absent.into_iter().map(|key| Problem::Missing { key, what }));
    }
}

fn is_given(metric: &Metric<'_>, key: &str) -> bool {
    metric.non_empty(key).is_some_and(|setting| {
        key != "event-types" || setting.value.split(',').any(|name| !name.trim().is_empty())
    })
}
