//! The rules for an HPA's metrics and its `metric-config.*` annotations.

mod addressing;
mod annotations;
mod dispatch;
mod metrics;
mod problems;
mod promql;

use std::fmt::Display;

use scaling_adapter::hpa::{Annotations, Metric, PREFIX, Setting};
use scaling_types::{Kind, Metadata, hpa::HpaSpec};

use crate::{FieldPath, Finding, Object, rule};

/// The most metrics on an HPA.
pub const MAX_METRICS: usize = 500;
/// The API server's own limit, on keys and values together.
const MAX_ANNOTATION_BYTES: usize = 256 << 10;

/// Over a kilobyte for each of the most metrics.
const MAX_SPEC_BYTES: usize = 1 << 20;

/// The refusal of an HPA's spec that is not worth the memory to read.
pub(crate) fn too_long(kind: Kind, spec: &str) -> Option<Finding> {
    (!kind.is_schedule() && spec.len() > MAX_SPEC_BYTES).then(|| too_many_metrics("over 1 MiB of"))
}

fn too_many_metrics(amount: impl Display) -> Finding {
    let message = format!("has {amount} metrics, and at most {MAX_METRICS} are checked");
    Finding::new(
        &rule::TOO_MANY_METRICS,
        FieldPath::of("spec.metrics"),
        message,
        "combine metrics in one query, or remove some",
    )
}

/// The refusal of an HPA that is too large to check. Its metrics may share one annotation, so work grows with both.
pub(crate) fn too_large(metadata: &Metadata, spec: &HpaSpec) -> Option<Finding> {
    if spec.metrics.len() > MAX_METRICS {
        return Some(too_many_metrics(spec.metrics.len()));
    }
    let bytes: usize =
        metadata.annotations.iter().map(|(key, value)| key.len() + value.len()).sum();
    (bytes > MAX_ANNOTATION_BYTES).then(|| {
        let message =
            format!("has {bytes} bytes, and the API server takes at most {MAX_ANNOTATION_BYTES}");
        Finding::new(
            &rule::SCHEMA_VIOLATION,
            FieldPath::of("metadata.annotations"),
            message,
            "shorten or remove some",
        )
    })
}

pub(crate) fn check(metadata: &Metadata, spec: &HpaSpec) -> Vec<Finding> {
    if let Some(refusal) = too_large(metadata, spec) {
        return vec![refusal];
    }
    let annotations = Annotations::parse(&metadata.annotations);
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
    let Some(spec) = object.hpa().filter(|spec| too_large(&object.metadata, spec).is_none()) else {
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
