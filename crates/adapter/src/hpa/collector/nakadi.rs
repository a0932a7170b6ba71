//! External metrics for a Nakadi subscription.

use crate::{
    Behavior,
    hpa::{Metric, Problem},
};

pub(super) const KEYS: &[&str] =
    &["metric-type", "subscription-id", "owning-application", "event-types", "consumer-group"];
/// Together, these find a subscription without its id.
const FILTER: [&str; 3] = ["owning-application", "event-types", "consumer-group"];

pub(super) fn read(metric: &mut Metric<'_>) {
    if !metric.require_behavior(Behavior::Nakadi) {
        return;
    }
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
    } else if metric.require_behavior(Behavior::NakadiFilter) {
        check_spaces(metric);
        let what = "its part of the subscription filter (or set subscription-id)";
        metric.problems.extend(absent.into_iter().map(|key| Problem::Missing { key, what }));
    }
}

fn check_spaces(metric: &mut Metric<'_>) {
    let is_spaced = |names: &str| names.split(',').any(|name| name.trim() != name);
    if let Some(setting) = metric.get("event-types").filter(|it| is_spaced(it.value))
        && metric.release.has(Behavior::NakadiKeepsSpaces)
    {
        let release = metric.release;
        metric.problems.push(Problem::Doubtful {
            setting,
            effect: format!("the adapter's release {release} keeps the spaces, so it finds no subscription and reports 0"),
            instead: "remove the spaces",
        });
    }
}

fn is_given(metric: &Metric<'_>, key: &str) -> bool {
    metric.non_empty(key).is_some_and(|setting| {
        key != "event-types" || setting.value.split(',').any(|name| !name.trim().is_empty())
    })
}
