//! `/validate` for HPAs, through the API server.

use scaling_tests::vectors;
use serde_json::{Value, json};

use crate::support::{assert_has, guarded, hpa, plugin, rules, send};

const PORT: &str = "metric-config.pods.busy.json-path/port";

fn with_port(namespace: &str, port: &str) -> Value {
    let source = json!({"metric": {"name": "busy"}, "target": {"type": "AverageValue", "averageValue": "1"}});
    let mut hpa = hpa(namespace, "web", json!([{"type": "Pods", "pods": source}]));
    hpa["metadata"]["annotations"] =
        json!({"metric-config.pods.busy.json-path/json-key": "$.busy", PORT: port});
    hpa
}

#[test]
fn every_recorded_verdict_holds_in_lint_and_at_admission() {
    for case in vectors("hpa_verdicts") {
        let (hpa, expect) = (&case["hpa"], case["expect"].as_str().unwrap());
        let linted = plugin("lint -f - -o json").stdin(hpa.to_string()).output();
        let (code, rules) = (linted.code, rules(&linted));
        // Where the verdict is open, lint and admission must still agree.
        if expect != "any" {
            let expected = (i32::from(expect == "deny"), expect == "allow");
            assert_eq!((code, rules.is_empty()), expected, "{case}: {rules:?}");
        }

        let said =
            send(guarded(), "create --dry-run=server --validate=false", hpa).exits(code).stderr;
        if expect == "allow" || case["lintOnly"] == true {
            assert_eq!(said, "", "{case}");
        } else {
            rules.iter().for_each(|rule| assert_has(&said, &[&format!("[{rule}]")]));
        }
    }
}

#[test]
fn max_replicas_can_be_raised_despite_an_old_error() {
    let (cluster, namespace) = (guarded(), guarded().namespace());
    let mut hpa = with_port(&namespace, "http");
    hpa["metadata"]["annotations"]["kubectl-scaling/ignore"] = json!("invalid-setting");
    assert_eq!(cluster.apply(hpa).stderr, "");
    let kubectl = |line: &str| cluster.kubectl(&format!("-n {namespace} {line}"));
    kubectl("annotate hpa web kubectl-scaling/ignore-").success();

    let raised = kubectl(r#"patch hpa web -p {"spec":{"maxReplicas":500}}"#).success();
    assert_has(&raised.stderr, &["Warning:", "[invalid-setting]"]);
    assert_eq!(cluster.get(&format!("hpa web -n {namespace}"))["spec"]["maxReplicas"], 500);
    assert_has(
        &kubectl(&format!("annotate --overwrite hpa web {PORT}=0")).exits(1).stderr,
        &["[invalid-setting]"],
    );
}

#[test]
fn a_controllers_hpa_is_admitted_with_a_warning() {
    let mut hpa = with_port("default", "http");
    hpa["metadata"]["ownerReferences"] = json!([{"apiVersion": "example.test/v1", "kind": "Stack", "name": "web", "uid": "1", "controller": true}]);
    assert_has(
        &send(guarded(), "create --dry-run=server", &hpa).success().stderr,
        &["Warning:", "[invalid-setting]"],
    );
}

#[test]
fn autoscaling_v1_gets_the_same_verdict_from_lint_and_the_api_server() {
    let metrics = json!([
        {"type": "Pods", "pods": {"metricName": "busy", "targetAverageValue": "1"}},
        {"type": "Object", "object": {"metricName": "sale", "targetValue": "5", "target": {"apiVersion": "zalando.org/v1", "kind": "ScalingSchedule", "name": "sale"}}},
    ]);
    let mut hpa = with_port("default", "0");
    hpa["apiVersion"] = json!("autoscaling/v1");
    hpa["spec"].as_object_mut().unwrap().remove("metrics");
    hpa["metadata"]["annotations"]["autoscaling.alpha.kubernetes.io/metrics"] =
        json!(metrics.to_string());

    assert_eq!(
        rules(&plugin("lint -f - -o json").stdin(hpa.to_string()).exits(1)),
        ["schedule-value-target", "invalid-setting"]
    );
    let denied = send(guarded(), "create --dry-run=server", &hpa).exits(1);
    assert_has(&denied.stderr, &["[schedule-value-target]", "[invalid-setting]"]);
}
