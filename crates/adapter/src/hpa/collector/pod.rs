//! Pods metrics, from a JSON endpoint of each pod.

use scaling_jsonpath::Batch;
use scaling_types::GoDuration;

use super::{json, url};
use crate::{
    Behavior,
    hpa::{Metric, Problem},
};

pub(super) const KEYS: &[&str] = &[
    "json-key",
    "json-eval",
    "aggregator",
    "port",
    "path",
    "scheme",
    "raw-query",
    "request-timeout",
    "connect-timeout",
    "min-pod-ready-age",
];

pub(super) fn read<'a>(metric: &mut Metric<'a>, queries: &mut Batch<'a>) {
    json::read(metric, queries);
    metric.require_valid("port", "a port number from 1 to 65535", |port| {
        matches!(port.parse::<u16>(), Ok(1..))
    });
    metric.check("scheme", "http or https", |scheme| {
        ["", "http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
    });
    for key in ["request-timeout", "connect-timeout"] {
        metric.check(key, "a duration such as 5s, and not negative", |text| {
            text.parse::<GoDuration>().is_ok_and(|timeout| timeout.nanos() >= 0)
        });
    }
    if let Some(setting) = metric.get("path").filter(|path| path.value.contains('?')) {
        metric.problems.push(Problem::Doubtful {
            setting,
            effect: "the ? is sent as %3F, so what follows it is no query string".to_owned(),
            instead: "move what follows the ? to raw-query",
        });
    }
    let what = "a query string on one line, such as format=json, with no line break at its end";
    metric.check("raw-query", what, |query| !query.contains(|c: char| c.is_ascii_control()));
    url::check_query(metric, "raw-query", |query| Some(query));
    if metric.target_kind == "Rollout" {
        metric.require_behavior(Behavior::RolloutTargets);
    }
    metric.require_target(&["Deployment", "StatefulSet", "Rollout"], "the pod collector");
}
