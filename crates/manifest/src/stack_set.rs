//! A Zalando StackSet's `autoscaler`, as the HPA that its controller makes for the current stack.
//!
//! Only the bounds, the behavior and the schedule metrics are read.

use scaling_rules::{FieldPath, Finding, Segment, rule};
use scaling_types::Kind;
use serde_json::{Value, json};

use crate::value;

pub(crate) const KIND: &str = "StackSet";
const IGNORE: &str = "kubectl-scaling/ignore";
const AUTOSCALER: &str = "spec.stackTemplate.spec.autoscaler";
/// Each `type` of a metric, and the field that then names the schedule.
const REFERENCES: [(Kind, &str); 2] = [
    (Kind::ScalingSchedule, "scalingSchedule"),
    (Kind::ClusterScalingSchedule, "clusterScalingSchedule"),
];

/// Where a metric of the HPA is in the autoscaler.
#[derive(Debug, Clone)]
pub(crate) struct Metric {
    index: usize,
    kind: Kind,
    reference: &'static str,
}

/// The HPA and its metrics, unless the StackSet uses no schedule.
pub(crate) fn hpa(stack_set: &Value) -> Option<(Value, Vec<Metric>)> {
    let template = &stack_set["spec"]["stackTemplate"];
    let autoscaler = &template["spec"]["autoscaler"];
    let written = value::items(autoscaler, "metrics");
    let metrics = written.iter().enumerate().filter_map(|(index, metric)| {
        let by_type = REFERENCES.into_iter().find(|it| metric["type"] == it.0.name());
        let (kind, reference) =
            by_type.or_else(|| REFERENCES.into_iter().find(|it| metric[it.1].is_object()))?;
        Some(Metric { index, kind, reference })
    });
    let metrics = Some(metrics.collect::<Vec<_>>()).filter(|it| !it.is_empty())?;

    let version = template["spec"]["version"].as_str().filter(|it| !it.is_empty());
    let metadata = &stack_set["metadata"];
    let name = format!("{}-{}", value::text(metadata, "name"), version.unwrap_or("default"));
    let metric = |&Metric { index, kind, reference }: &Metric| {
        let name = &written[index][reference]["name"];
        json!({"type": "Object", "object": {
            "describedObject": {"apiVersion": "zalando.org/v1", "kind": kind.name(), "name": name},
            "metric": {"name": name.as_str().unwrap_or("unnamed")},
            "target": {"type": "AverageValue", "averageValue": written[index]["average"]},
        }})
    };
    let hpa = json!({
        "apiVersion": "autoscaling/v2",
        "kind": Kind::HorizontalPodAutoscaler.name(),
        "metadata": {
            "name": name,
            "namespace": metadata["namespace"],
            "labels": metadata["labels"],
            "annotations": {IGNORE: metadata["annotations"][IGNORE]},
        },
        "spec": {
            "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name},
            "minReplicas": autoscaler["minReplicas"],
            "maxReplicas": autoscaler["maxReplicas"],
            "behavior": autoscaler["behavior"],
            "metrics": metrics.iter().map(metric).collect::<Value>(),
        },
    });
    Some((hpa, metrics))
}

/// The finding for a metric that names a schedule, but has another `type`.
pub(crate) fn wrong_type(stack_set: &Value, metrics: &[Metric]) -> Option<Finding> {
    let written = &stack_set["spec"]["stackTemplate"]["spec"]["autoscaler"]["metrics"];
    let is_wrong = |it: &&Metric| written[it.index]["type"] != it.kind.name();
    let (position, metric) = metrics.iter().enumerate().find(|(_, it)| is_wrong(it))?;
    let mut field = FieldPath::of("spec.metrics").segments().to_vec();
    field.extend([Segment::Index(position), Segment::Field("type".into())]);
    let message = format!("{} is read only in a metric of type {}", metric.reference, metric.kind);
    let help = format!("use type: {}", metric.kind);
    Some(Finding::new(&rule::SCHEMA_VIOLATION, field.into_iter().collect(), message, help))
}

/// The field of the StackSet that a field of its HPA comes from.
pub(crate) fn as_written(field: &FieldPath, metrics: &[Metric]) -> FieldPath {
    let named = |name: &'static str| Segment::Field(name.into());
    let rest = match field.segments() {
        [first, rest @ ..] if value::key(first) == Some("spec") => rest,
        _ => return field.clone(),
    };
    let mut path = FieldPath::of(AUTOSCALER).segments().to_vec();
    match rest {
        [list, Segment::Index(position), within @ ..]
            if let Some(metric) = metrics.get(*position) =>
        {
            path.extend([list.clone(), Segment::Index(metric.index)]);
            match within.iter().filter_map(value::key).collect::<Vec<_>>()[..] {
                ["type"] | [_, "describedObject", "kind"] => path.push(named("type")),
                [_, "target", ..] => path.push(named("average")),
                [_, _, "name"] => path.extend([named(metric.reference), named("name")]),
                _ => {}
            }
        }
        _ => path.extend_from_slice(rest),
    }
    path.into_iter().collect()
}
