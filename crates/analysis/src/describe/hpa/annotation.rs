//! Sorts the findings of `lint` into causes and remarks.

use scaling_rules::{Severity, rule};

use super::{Case, Cause, Link, MetricRow};
use crate::describe::Finding;

/// Adds the findings that are causes, and returns the others.
///
/// An error is always a cause. A warning is one if it is about a metric that fails, or if the metric
/// has a value that misleads the HPA. What the links before have said already is left out.
pub(super) fn sort_findings(case: &Case<'_>, causes: &mut Vec<Cause>) -> Vec<Finding> {
    let knows_target = causes.iter().any(|cause| cause.link <= Link::Conflict);
    let api_faults: Vec<_> =
        causes.iter().filter(|it| it.link == Link::Api).map(|it| it.message.clone()).collect();
    let mut others = Vec::new();
    for finding in case.examiner.findings.of(case.id) {
        let (link, row) = (link(finding), case.rows.iter().find(|row| is_about(finding, row)));
        if (knows_target && link == Link::Target)
            || api_faults.iter().any(|it| finding.message.starts_with(it))
        {
            continue;
        }
        let is_cause = match finding.rule {
            id if id == rule::TOKEN_IN_ANNOTATION.id => false,
            id if id.starts_with("colliding-") => true,
            id if id == rule::INFLUXDB_REPORTS_ZERO.id || id == rule::SCHEDULE_VALUE_TARGET.id => {
                true
            }
            _ => finding.severity == Severity::Error || row.is_some_and(|row| row.fails),
        };
        if !is_cause {
            others.push(finding.clone());
            continue;
        }
        let cause = Cause::new(link, &finding.message, &finding.help)
            .shown_by([format!("{} {} at {}", finding.severity, finding.rule, finding.field)]);
        // An error elsewhere, such as an interval that is no duration, can disable all metrics.
        let metrics = row.map_or_else(|| (0..case.rows.len()).collect(), |it| vec![it.index]);
        causes.push(Cause { rule: Some(finding.rule), metrics, ..cause });
    }
    others
}

fn link(finding: &Finding) -> Link {
    match finding.rule {
        _ if finding.field == "spec.scaleTargetRef" => Link::Target,
        // At the list of metrics, it is about a whole API.
        id if id == rule::DISABLED_COLLECTOR.id && finding.field == "spec.metrics" => Link::Api,
        id if id == rule::DISABLED_COLLECTOR.id || id.starts_with("adapter-") => Link::Adapter,
        id if id == rule::MISSING_SCHEDULE.id => Link::Metric,
        id if id == rule::PEAK_EXCEEDS_MAX_REPLICAS.id => Link::Bounds,
        _ => Link::Annotation,
    }
}

/// Whether the finding is in the metric, or in an annotation that has its name.
fn is_about(finding: &Finding, row: &MetricRow) -> bool {
    match finding.field.strip_prefix("metadata.annotations") {
        Some(key) => key.contains(&format!(".{}.", row.name)),
        None => finding.field.starts_with(&format!("spec.metrics[{}]", row.index)),
    }
}
