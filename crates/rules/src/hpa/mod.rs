//! The rules for an HPA's metrics and its `metric-config.*` annotations.

// A new collector or problem must not compile until every place handles it.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod addressing;
mod annotations;
mod crashes;
mod dispatch;
#[cfg(feature = "promql")]
mod grammar;
mod installation;
mod limits;
mod metrics;
mod problems;
mod promql;

use std::collections::BTreeMap;

use scaling_adapter::hpa::{Annotations, Metric, PREFIX, Setting};
use scaling_types::{Metadata, Settings, hpa::HpaSpec};

#[cfg(feature = "promql")]
pub use self::grammar::check_promql;
pub use self::limits::MAX_METRICS;
pub(crate) use self::limits::too_long;
use crate::{Context, FieldPath, Finding, Object};

pub(crate) fn check(metadata: &Metadata, spec: &HpaSpec, context: &Context<'_>) -> Vec<Finding> {
    let annotations = Annotations::parse(&metadata.annotations);
    if let Some(too_large) = limits::too_large(metadata, spec, &annotations) {
        let metrics = Metric::read_crashes(spec, &annotations);
        let mut findings = crashes::check(spec, &annotations, &metrics, false);
        findings.push(too_large);
        return findings;
    }
    let metrics = Metric::read_all(spec, &annotations);

    let (mut findings, misaddressed) = addressing::check(&annotations, &metrics);
    findings.extend(crashes::check(spec, &annotations, &metrics, true));
    findings.extend(annotations::check(metadata, &annotations, &metrics));
    findings.extend(metrics::check(&metrics));
    for metric in &metrics {
        findings.extend(problems::check(metric, spec, misaddressed.contains(&metric.index)));
        findings.extend(promql::check(metric));
        findings.extend(installation::disabled_collector(metric, context));
    }
    // Metrics of one name share their annotations, and so the findings about those.
    findings.sort_by(|a, b| (&a.field, &a.message).cmp(&(&b.field, &b.message)));
    findings.dedup();
    findings
}

/// Those findings of [`check`] that are about a missing flag.
pub(crate) fn disabled_collectors(object: &Object, context: &Context<'_>) -> Vec<Finding> {
    let findings = with_metrics(object, context, |_, metrics| {
        metrics.iter().filter_map(|it| installation::disabled_collector(it, context)).collect()
    });
    findings.unwrap_or_default()
}

/// Reads the metrics of an HPA for `use_metrics`, unless it is too large to check in full.
pub(crate) fn with_metrics<T>(
    object: &Object,
    _context: &Context<'_>,
    use_metrics: impl FnOnce(&HpaSpec, &[Metric<'_>]) -> T,
) -> Option<T> {
    let spec = object.hpa()?;
    let annotations = Annotations::parse(&object.metadata.annotations);
    let fits = limits::too_large(&object.metadata, spec, &annotations).is_none();
    fits.then(|| use_metrics(spec, &Metric::read_all(spec, &annotations)))
}

/// The PromQL queries of an HPA that are whole enough for a parser, each with its field.
pub fn promql_queries(object: &Object) -> Vec<(FieldPath, String)> {
    let queries = with_metrics(object, &Context::new(&Settings::default()), |_, metrics| {
        let by_field: BTreeMap<_, _> = metrics
            .iter()
            .filter_map(|metric| metric.promql.map(|it| (setting_path(metric, it), it.value)))
            .collect();
        let whole = by_field.into_iter().filter(|(_, query)| promql::is_whole(query));
        whole.map(|(field, query)| (field, query.to_owned())).collect()
    });
    queries.unwrap_or_default()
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
