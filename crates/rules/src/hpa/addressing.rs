//! Annotations that reach no metric. That is an error only where a metric is left without them.

use std::collections::BTreeSet;

use scaling_adapter::hpa::{Annotations, Key, Metric, PREFIX, Problem};
use scaling_types::{hpa::MetricType, text::quote};

use super::annotation_key;
use crate::{FieldPath, Finding, rule, suggest::misspelt};

/// Each search compares a name with those of all metrics.
const MAX_SEARCHES: usize = 50;

/// The findings, and the index of each metric that they explain the missing settings of.
pub(super) fn check(
    annotations: &Annotations<'_>,
    metrics: &[Metric<'_>],
) -> (Vec<Finding>, BTreeSet<usize>) {
    let bare: Vec<&Metric> = metrics.iter().filter(|metric| metric.annotations.is_none()).collect();
    let claimed: BTreeSet<_> =
        metrics.iter().map(|metric| (metric.r#type, metric.name())).collect();
    let orphans = annotations
        .groups()
        .map(|group| group.first)
        .filter(|key| !claimed.contains(&(key.metric_type(), key.metric)));

    let (mut findings, mut deprived) = (Vec::new(), BTreeSet::new());
    for (position, key) in orphans.enumerate() {
        let meant = if position < MAX_SEARCHES { meant_metric(key, &bare) } else { None };
        let victim = meant.filter(|metric| depends_on(metric, key));
        deprived.extend(victim.map(|metric| metric.index));
        findings.push(orphan(key, meant, victim.is_some()));
    }
    let dotted: Vec<&Metric> =
        bare.iter().copied().filter(|metric| metric.name().contains('.')).collect();
    for key in annotations.dropped() {
        let victim =
            dotted.iter().find(|metric| addresses(key, metric) && needs_annotations(metric));
        deprived.extend(victim.map(|metric| metric.index));
        findings.push(victim.map_or_else(|| malformed(key), |metric| dotted_name(key, metric)));
    }
    (findings, deprived)
}

/// A metric of the same name and another type, or else of the same type and nearly the same name.
fn meant_metric<'m, 'a>(key: Key<'_>, bare: &[&'m Metric<'a>]) -> Option<&'m Metric<'a>> {
    let of_type = || bare.iter().copied().filter(|metric| metric.r#type == key.metric_type());
    bare.iter().copied().find(|metric| metric.name() == key.metric).or_else(|| {
        let name =
            misspelt(key.metric, (key.metric.len() / 4).min(2), of_type().map(Metric::name))?;
        of_type().find(|metric| metric.name() == name)
    })
}

fn needs_annotations(metric: &Metric<'_>) -> bool {
    metric.collector.is_none()
        || metric.problems.iter().any(|problem| matches!(problem, Problem::Missing { .. }))
}

/// Whether the annotation would make the metric work, and is not left over from one that is gone.
fn depends_on(metric: &Metric<'_>, key: Key<'_>) -> bool {
    needs_annotations(metric)
        && match metric.r#type {
            MetricType::Pods => key.collector == "json-path",
            MetricType::Object => {
                key.collector == "prometheus" && metric.source.described_object.kind == "Pod"
            }
            _ => metric.collector.is_some(),
        }
}

fn addresses(key: &str, metric: &Metric<'_>) -> bool {
    let after_type = key.strip_prefix(PREFIX).and_then(|rest| rest.split_once('.'));
    after_type
        .and_then(|(_, rest)| rest.strip_prefix(metric.name()))
        .is_some_and(|rest| rest.starts_with('.'))
}

fn orphan(key: Key<'_>, meant: Option<&Metric<'_>>, is_needed: bool) -> Finding {
    let absent = format!("the HPA has no {} metric named {}", key.metric_type(), quote(key.metric));
    let help = match meant {
        Some(metric) => format!(
            "rename it to {}, and its siblings alike",
            annotation_key(metric, key.collector, key.setting)
        ),
        None => "remove the annotations for this metric, or add the metric".to_owned(),
    };
    let (rule, message) = match meant.filter(|_| is_needed) {
        Some(metric) => (
            &rule::MISADDRESSED_ANNOTATION,
            format!(
                "{absent}, and the {} metric {} is left without settings",
                metric.r#type,
                quote(metric.name())
            ),
        ),
        None => {
            (&rule::ORPHAN_ANNOTATION, format!("{absent}, so the annotations for it do nothing"))
        }
    };
    Finding::new(rule, FieldPath::annotation(key.text), message, help)
}

fn dotted_name(key: &str, metric: &Metric<'_>) -> Finding {
    let (name, renamed) = (quote(metric.name()), quote(&metric.name().replace('.', "-")));
    Finding::new(
        &rule::MISADDRESSED_ANNOTATION,
        FieldPath::annotation(key),
        format!("the metric's name {name} has a dot, so the adapter drops this annotation"),
        format!("rename the metric to {renamed}, in spec.metrics and in its annotations"),
    )
}

fn malformed(key: &str) -> Finding {
    let shape = "metric-config.<type>.<metric>.<collector>/<key>";
    let help = match key.rsplit_once('.') {
        Some((address, setting)) if !key.contains('/') && address.matches('.').count() == 3 => {
            format!("rename it to {address:.253}/{setting:.63}")
        }
        _ => format!("write it as {shape}"),
    };
    let message = "the key has another shape than the adapter reads, so it is silently dropped";
    Finding::new(&rule::MALFORMED_ANNOTATION_KEY, FieldPath::annotation(key), message, help)
}
