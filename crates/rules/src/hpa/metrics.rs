//! Metrics that the adapter collects, but not to the effect that was meant.

use std::collections::BTreeMap;

use scaling_adapter::hpa::{Collector, Metric};
use scaling_types::text::quote;

use super::source_path;
use crate::{Finding, rule};

pub(super) fn check(metrics: &[Metric<'_>]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = metrics.iter().filter_map(pitfall).collect();
    // Each replaced metric is reported at the next of its name, so that renaming those mends all.
    let mut waiting = BTreeMap::new();
    for metric in metrics {
        let last = metric.replaced_by().unwrap_or(metric.index);
        let earlier = waiting.insert(last, metric);
        findings.extend(earlier.and_then(|earlier| duplicate(earlier, metric)));
    }
    findings
}

fn pitfall(metric: &Metric<'_>) -> Option<Finding> {
    let finding = match metric.collector? {
        Collector::InfluxDb => Finding::new(
            &rule::INFLUXDB_REPORTS_ZERO,
            source_path(metric).field("metric"),
            "the InfluxDB collector reports 0 whatever the query returns",
            "check the value that your adapter serves, or use another collector",
        ),
        Collector::Schedule
            if metric.source.target.value.is_some()
                && metric.source.target.average_value.is_none() =>
        {
            Finding::new(
                &rule::SCHEDULE_VALUE_TARGET,
                source_path(metric).field("target"),
                "a schedule does not fall as pods are added, so a Value target multiplies the replicas on every sync",
                "use type: AverageValue, with what one pod handles as averageValue",
            )
        }
        Collector::Pod
        | Collector::Http
        | Collector::Prometheus
        | Collector::Skipper
        | Collector::ExternalRps
        | Collector::Sqs
        | Collector::Zmon
        | Collector::Nakadi
        | Collector::Schedule => return None,
    };
    Some(finding.about(metric.name()))
}

/// Two metrics of the very same object do no harm: the collector that is left serves both.
fn duplicate(earlier: &Metric<'_>, later: &Metric<'_>) -> Option<Finding> {
    let (one, other) = (&earlier.source.described_object, &later.source.described_object);
    ((&one.kind, &one.name) != (&other.kind, &other.name)).then(|| {
        Finding::new(
            &rule::DUPLICATE_METRIC_NAME,
            source_path(later).field("metric.name"),
            format!(
                "spec.metrics[{}] is also named {}, so the adapter stops collecting that one",
                earlier.index,
                quote(later.name())
            ),
            format!("give this metric a name of its own, such as {}", quote(&other.name)),
        )
        .about(later.name())
    })
}
