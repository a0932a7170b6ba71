//! External and Object metrics from a PromQL query.

use scaling_types::hpa::MetricType;

use super::{COUNTABLE_TARGETS, url};
use crate::{
    Behavior,
    hpa::{Metric, Problem},
};

pub(super) const KEYS: &[&str] =
    &["query", "query-name", "prometheus-server", "prometheus-server-alias", "per-replica"];
const QUERY: &str = "a PromQL query";

pub(super) fn read(metric: &mut Metric<'_>) {
    metric.named_key = metric.get("query-name").map(|name| name.value);
    if metric.r#type == MetricType::Object { read_object(metric) } else { read_external(metric) }
}

fn read_external(metric: &mut Metric<'_>) {
    metric.promql = match (metric.get("query"), metric.named_key) {
        (None, Some(key)) => metric.require(key, "the PromQL query that query-name refers to"),
        (_, None | Some("query")) => metric.require("query", QUERY),
        (query, _) => {
            metric.ignore("query-name", "query is set too, and wins");
            query
        }
    };
    url::check(metric, "prometheus-server");
    if metric.get("prometheus-server").is_some() {
        metric.ignore("prometheus-server-alias", "prometheus-server is set too, and wins");
    } else if metric.non_empty("prometheus-server-alias").is_some() {
        metric.require_behavior(Behavior::PrometheusServerAlias);
    }
    metric.ignore(
        "per-replica",
        "it applies only to Object metrics; an AverageValue target does the same",
    );
}

fn read_object(metric: &mut Metric<'_>) {
    metric.promql = metric.require("query", QUERY);
    for key in ["query-name", "prometheus-server", "prometheus-server-alias"] {
        metric.ignore(key, "it applies only to External metrics");
    }
    let Some(setting) = metric.annotation("per-replica") else {
        return metric.ignore("per-replica", "it is read only from an annotation");
    };
    metric.require_target(COUNTABLE_TARGETS, "per-replica");
    if ["false", "no", "off", "0"].iter().any(|no| setting.value.eq_ignore_ascii_case(no)) {
        metric.problems.push(Problem::Doubtful {
            setting,
            effect: "any value turns it on, so the result is divided by the replicas".to_owned(),
            instead: "remove the annotation to turn it off",
        });
    }
}
