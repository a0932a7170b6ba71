//! autoscaling/v1 keeps metrics and behavior as JSON in annotations. The API server converts them.
//!
//! autoscaling/v2beta1 has the same form of metrics in its spec.

use scaling_rules::{FieldPath, Finding, rule};
use serde_json::{Map, Value, json};

pub(crate) const METRICS: &str = "autoscaling.alpha.kubernetes.io/metrics";
pub(crate) const BEHAVIOR: &str = "autoscaling.alpha.kubernetes.io/behavior";

/// Rewrites the spec as that of autoscaling/v2.
pub(crate) fn upgrade(hpa: &mut Value) -> Result<(), Finding> {
    let metrics: Vec<Value> = annotation(hpa, METRICS)?.unwrap_or_default();
    let behavior: Option<Value> = annotation(hpa, BEHAVIOR)?;
    let Some(spec) = hpa.get_mut("spec").and_then(Value::as_object_mut) else { return Ok(()) };
    for (name, field) in [("metrics", "spec.metrics"), ("behavior", "spec.behavior")] {
        if spec.contains_key(name) {
            let message = format!("autoscaling/v1 has no {field}, so it is refused or dropped");
            return Err(Finding::new(
                &rule::UNKNOWN_FIELD,
                FieldPath::of(field),
                message,
                "use apiVersion: autoscaling/v2",
            ));
        }
    }
    let cpu = spec.remove("targetCPUUtilizationPercentage").filter(|percent| !percent.is_null());
    let cpu = cpu.map(|percent| json!({"type": "Resource", "resource": {"name": "cpu", "targetAverageUtilization": percent}}));
    spec.insert("metrics".into(), metrics.iter().chain(&cpu).map(metric).collect());
    spec.insert("behavior".into(), behavior.map(with_lower_case_keys).into());
    Ok(())
}

/// Rewrites the spec of a removed version as that of autoscaling/v2. The rules report the version.
pub(crate) fn upgrade_beta(api_version: &str, hpa: &mut Value) {
    // An item of a list may leave its version out.
    hpa["apiVersion"] = api_version.into();
    if api_version == "autoscaling/v2beta1"
        && let Some(Value::Array(metrics)) = hpa.pointer_mut("/spec/metrics")
    {
        *metrics = metrics.iter().map(metric).collect();
    }
}

fn annotation<T: serde::de::DeserializeOwned>(
    hpa: &Value,
    key: &str,
) -> Result<Option<T>, Finding> {
    let text = hpa["metadata"]["annotations"][key].as_str();
    text.map(serde_json::from_str).transpose().map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let message = format!("its JSON cannot be read (line {line}, column {column}), so the API server silently drops it");
        Finding::new(&rule::SCHEMA_VIOLATION, FieldPath::annotation(key), message, "use apiVersion: autoscaling/v2, which has fields for this")
    })
}

fn metric(old: &Value) -> Value {
    let mut new = json!({"type": old["type"]});
    for field in ["pods", "object", "external", "resource", "containerResource"] {
        let Some(source) = old.get(field).filter(|source| source.is_object()) else { continue };
        let either = |one: &str, other: &str| {
            source.get(one).filter(|it| !it.is_null()).unwrap_or(&source[other])
        };
        let target = match (
            either("targetAverageValue", "averageValue"),
            &source["targetAverageUtilization"],
        ) {
            (Value::Null, Value::Null) => json!({"type": "Value", "value": source["targetValue"]}),
            (average, Value::Null) => json!({"type": "AverageValue", "averageValue": average}),
            (_, percent) => json!({"type": "Utilization", "averageUtilization": percent}),
        };
        let identifier =
            json!({"name": source["metricName"], "selector": either("selector", "metricSelector")});
        new[field] = match field {
            "resource" => json!({"name": source["name"], "target": target}),
            "containerResource" => {
                json!({"name": source["name"], "container": source["container"], "target": target})
            }
            "object" => {
                json!({"metric": identifier, "target": target, "describedObject": source["target"]})
            }
            _ => json!({"metric": identifier, "target": target}),
        };
    }
    new
}

/// The API server writes this annotation with Go's field names.
fn with_lower_case_keys(value: Value) -> Value {
    let field = |(mut key, value): (String, Value)| {
        if let Some(first) = key.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        (key, with_lower_case_keys(value))
    };
    match value {
        Value::Object(fields) => fields.into_iter().map(field).collect::<Map<_, _>>().into(),
        Value::Array(items) => items.into_iter().map(with_lower_case_keys).collect(),
        other => other,
    }
}
