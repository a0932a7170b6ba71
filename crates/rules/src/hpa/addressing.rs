//! Annotations that reach no metric. That is an error only where a metric is left without them.

use std::collections::{BTreeMap, BTreeSet};

use scaling_adapter::hpa::{Annotations, Key, Metric, PREFIX, Problem};
use scaling_types::{hpa::MetricType, text::quote};

use super::annotation_key;
use crate::{FieldPath, Finding, rule, suggest::misspelt};

/// How often a misspelt name is compared with a metric's, in all.
const MAX_COMPARISONS: usize = 1000;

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

    let (mut findings, mut explained) = (Vec::new(), BTreeSet::new());
    for (position, key) in orphans.enumerate() {
        let may_search = position * bare.len() < MAX_COMPARISONS;
        let meant = if may_search { meant_metric(key, &bare) } else { None };
        let affected = meant.filter(|metric| depends_on(metric, key));
        explained.extend(affected.map(|metric| metric.index));
        findings.push(orphan(key, meant, affected.is_some()));
    }
    // In reverse, so that the first metric of a name is kept.
    let dotted: BTreeMap<&str, &Metric> = bare
        .iter()
        .rev()
        .filter(|metric| metric.name().contains('.') && needs_annotations(metric))
        .map(|&metric| (metric.name(), metric))
        .collect();
    for key in annotations.dropped() {
        let addressed = possible_names(key).filter_map(|name| dotted.get(name));
        let affected = addressed.min_by_key(|metric| metric.index);
        explained.extend(affected.map(|metric| metric.index));
        findings.push(affected.map_or_else(|| malformed(key), |metric| dotted_name(key, metric)));
    }
    (findings, explained)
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
            MetricType::External
            | MetricType::Resource
            | MetricType::ContainerResource
            | MetricType::Unknown => metric.collector.is_some(),
        }
}

/// Each metric name that a key could hold: from after the type segment up to any dot.
fn possible_names(key: &str) -> impl Iterator<Item = &str> {
    let after_type = key.strip_prefix(PREFIX).and_then(|rest| rest.split_once('.'));
    let rest = after_type.map_or("", |(_, rest)| rest);
    rest.match_indices('.').filter_map(move |(end, _)| rest.get(..end))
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
