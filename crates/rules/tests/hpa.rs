//! What the HPA rules say, and what they leave alone.

mod support;

use scaling_rules::{Object, Severity};
use scaling_types::Kind;
use serde_json::json;
use support::{external, findings, hpa, ids, pods, vectors, worst};

#[test]
fn the_fix_names_the_annotation_or_label() {
    let cases = vectors("hpa_verdicts");
    for (id, rule, fix) in [
        ("008", "missing-setting", "metric-config.pods.jobs-depth.json-path/port"),
        ("022", "invalid-interval", "30s"),
        ("027", "unknown-collector", "metric-config.pods.mail-load.json-path/json-key"),
        ("029", "misaddressed-annotation", "metric-config.pods.jobs-depth.json-path/json-key"),
        ("030", "misaddressed-annotation", "\"search-rate\""),
        ("031", "misaddressed-annotation", "metric-config.pods.queue-rate.json-path/json-key"),
        ("032", "unknown-setting", "metric-config.pods.queue-rate.json-path/json-key"),
        ("033", "malformed-annotation-key", "metric-config.pods.jobs-rate.json-path/port"),
        ("057", "unknown-collector", "type: json-path"),
        ("069", "unknown-collector", "type: prometheus"),
        ("076", "misaddressed-annotation", "metric-config.external.search-lag.prometheus/query"),
        ("082", "unknown-setting", "prometheus/prometheus-server"),
        ("117", "missing-setting", "label region"),
        ("136", "unserved-object", "zalando.org/v1"),
    ] {
        let case = cases.iter().find(|case| case["id"] == format!("p-hpa-{id}")).unwrap();
        let found = findings(&Object::manifest(Kind::HorizontalPodAutoscaler, case["hpa"].clone()));
        assert!(
            found.iter().any(|it| it.rule.id == rule && it.help.contains(fix)),
            "{id}: {found:#?}"
        );
    }
}

#[test]
fn a_stale_annotation_does_not_refuse_another_adapters_metric() {
    let stale = json!({"metric-config.external.lag.prometheus/query": "up"});
    for metric in [pods("lag"), external("lags", json!({"app": "web"}))] {
        assert_eq!(ids(&findings(&hpa(stale.clone(), json!([metric])))), ["orphan-annotation"]);
    }
    assert_eq!(findings(&hpa(json!({}), json!([external("requests-per-second", json!({}))]))), []);
}

#[test]
fn annotations_are_limited_as_by_the_api_server() {
    let with = |bytes: usize| findings(&hpa(json!({"a": "b".repeat(bytes - 1)}), json!([])));
    assert_eq!(with(256 << 10), []);
    assert_eq!(ids(&with((256 << 10) + 1)), ["schema-violation"]);
}

#[test]
fn no_finding_repeats_a_secret() {
    let annotations = json!({
        "metric-config.external.a.influxdb/token": "hunter2",
        "metric-config.external.a.influxdb/address": "influx://admin:hunter2@host",
        "metric-config.external.b.json-path/endpoint": "host/stats?key=hunter2",
        "metric-config.external.b.json-path/password": "hunter2",
        "metric-config.external.gone.influxdb/token": "hunter2",
    });
    let metrics = json!([
        external("a", json!({"type": "influxdb"})),
        external("b", json!({"type": "json-path"}))
    ]);
    let found = findings(&hpa(annotations, metrics));
    assert_eq!(ids(&found).iter().filter(|&&id| id == "token-in-annotation").count(), 2);
    assert!(!format!("{found:?}").contains("hunter2"), "{found:#?}");
}

#[test]
fn metrics_that_share_an_annotation_share_its_finding() {
    let metrics =
        [json!({"type": "prometheus", "a": "1"}), json!({"type": "prometheus", "a": "2"})]
            .map(|it| external("m", it));
    let found = findings(&hpa(
        json!({"metric-config.external.m.prometheus/query": "sum("}),
        json!(metrics),
    ));
    assert_eq!(ids(&found), ["incomplete-promql"]);
    assert_eq!(worst(&found), Some(Severity::Error));
}

#[test]
fn a_misspelt_prefix_or_kind_does_not_pass_for_another_providers() {
    let annotated = |key: &str| ids(&findings(&hpa(json!({key: "up"}), json!([pods("lag")]))));
    assert_eq!(annotated("metrics-config.pods.lag.json-path/port"), ["malformed-annotation-key"]);
    assert_eq!(annotated("metrics-config.example.com/port"), [""; 0]);

    let describing = |kind: &str| {
        let object = json!({
            "describedObject": {"apiVersion": "zalando.org/v1", "kind": kind, "name": "sale"},
            "metric": {"name": "sale"},
            "target": {"type": "AverageValue", "averageValue": "10"},
        });
        findings(&hpa(json!({}), json!([{"type": "Object", "object": object}])))
    };
    for kind in ["Scalingschedule", "ScalingSchedules"] {
        let found = describing(kind);
        assert_eq!(
            (ids(&found), worst(&found)),
            (vec!["unserved-object"], Some(Severity::Warning))
        );
        assert!(found[0].help.contains("ScalingSchedule"), "{found:?}");
    }
    assert!(describing("ScalingSchedule").is_empty() && describing("Service").is_empty());
}
