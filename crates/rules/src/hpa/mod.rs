//! The rules for an HPA's metrics and its `metric-config.*` annotations.

mod addressing;
mod annotations;
mod dispatch;
mod metrics;
mod problems;
mod promql;

use scaling_adapter::hpa::{Annotations, Metric, PREFIX, Setting};
use scaling_types::{Metadata, hpa::HpaSpec};

use crate::{FieldPath, Finding, Object, rule};

/// The most metrics on an HPA that uses the adapter.
pub const MAX_METRICS: usize = 500;

pub(crate) fn check(metadata: &Metadata, spec: &HpaSpec) -> Vec<Finding> {
    let annotations = Annotations::parse(&metadata.annotations);
    let count = spec.metrics.len();
    if count > MAX_METRICS && annotations.groups().next().is_some() {
        return vec![Finding::new(
            &rule::TOO_MANY_METRICS,
            FieldPath::of("spec.metrics"),
            format!("has {count} metrics, and at most {MAX_METRICS} are checked"),
            "combine metrics in one query, or remove some",
        )];
    }
    let metrics = Metric::read_all(spec, &annotations);

    let (mut findings, misaddressed) = addressing::check(&annotations, &metrics);
    findings.extend(annotations::check(metadata, &annotations, &metrics));
    findings.extend(metrics::check(&metrics));
    for metric in &metrics {
        findings.extend(problems::check(metric, spec, misaddressed.contains(&metric.index)));
        findings.extend(promql::check(metric));
    }
    // Metrics of one name share their annotations, and so the findings about those.
    findings.sort_by(|a, b| (&a.field, &a.message).cmp(&(&b.field, &b.message)));
    findings.dedup();
    findings
}

/// The PromQL queries of an HPA that are whole enough for a parser, each with its field.
pub fn promql_queries(object: &Object) -> Vec<(FieldPath, String)> {
    let Some(spec) = object.hpa().filter(|spec| spec.metrics.len() <= MAX_METRICS) else {
        return Vec::new();
    };
    let annotations = Annotations::parse(&object.metadata.annotations);
    let metrics = Metric::read_all(spec, &annotations);
    let whole = metrics.iter().filter(|metric| promql::check(metric).is_none());
    let mut queries: Vec<_> = whole
        .filter_map(|metric| metric.promql.map(|query| (setting_path(metric, query), query.value)))
        .collect();
    queries.sort();
    queries.dedup();
    queries.into_iter().map(|(field, query)| (field, query.to_owned())).collect()
}

/// The path of a metric's source, such as `spec.metrics[0].external`.
pub(crate) fn source_path(metric: &Metric<'_>) -> FieldPath {
    FieldPath::of("spec.metrics").index(metric.index).field(metric.r#type.field())
}

fn setting_path(metric: &Metric<'_>, setting: Setting<'_>) -> FieldPath {
    match setting.annotation {
        Some(key) => FieldPath::annotation(key),
        None => source_path(metric).field("metric.selector.matchLabels").key(setting.key),
    }
}

/// The annotation that would give `setting` to this metric's `collector`.
fn annotation_key(metric: &Metric<'_>, collector: &str, setting: &str) -> String {
    format!(
        "{PREFIX}{}.{:.253}.{collector:.63}/{setting:.63}",
        metric.r#type.field(),
        metric.name()
    )
}
