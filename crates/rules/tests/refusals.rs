//! What `Object::refusal` tells. The suite compares the findings themselves with an API server.
#![allow(clippy::unwrap_used)]

mod support;

use scaling_rules::Object;
use scaling_types::Kind;
use serde_json::{json, value::to_raw_value};
use support::{findings, ids, schedule, yaml};

const TARGET: &str = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}";

fn hpa(spec: &str) -> Object {
    let manifest = yaml(&format!("{{metadata: {{name: web}}, spec: {{{TARGET}, {spec}}}}}"));
    Object::manifest(Kind::HorizontalPodAutoscaler, manifest)
}

fn refusal(object: &Object) -> Option<&'static str> {
    object.refusal().map(|finding| finding.rule.id)
}

#[test]
fn an_error_is_a_refusal_and_a_feature_gate_is_not() {
    assert_eq!(refusal(&hpa("minReplicas: 9, maxReplicas: 4")), Some("invalid-spec"));
    let gated = hpa("maxReplicas: 4, behavior: {scaleUp: {tolerance: 10m}}");
    assert_eq!((refusal(&gated), ids(&findings(&gated))), (None, vec!["needs-feature-gate"]));
}

#[test]
fn a_time_that_the_crd_refuses_is_a_refusal_and_is_listed_once() {
    let starting = |time| {
        let period = json!({"days": ["Mon"], "startTime": time, "timezone": "UTC"});
        let entry =
            json!({"type": "Repeating", "value": 1, "durationMinutes": 5, "period": period});
        schedule(json!({"schedules": [entry]}))
    };
    assert_eq!(refusal(&starting("9:00")), Some("invalid-time"));
    assert_eq!(ids(&findings(&starting("9:00"))), ["invalid-time"]);
    assert_eq!(refusal(&starting("09:00:00")), None);
}

#[test]
fn a_missing_field_is_not_also_called_too_small() {
    assert_eq!(ids(&findings(&hpa("minReplicas: 2"))), ["schema-violation"]);
}

#[test]
fn a_stored_object_is_not_validated_again() {
    let spec =
        to_raw_value(&yaml(&format!("{{{TARGET}, minReplicas: 0, maxReplicas: 4}}"))).unwrap();
    let stored = Object::stored(Kind::HorizontalPodAutoscaler, Default::default(), Some(&spec));
    assert_eq!((refusal(&stored), findings(&stored)), (None, vec![]));
}
