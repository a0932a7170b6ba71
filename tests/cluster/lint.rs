//! `lint` on a cluster.

use serde_json::json;

use crate::support::{
    assert_has, crashing, hpa, list, mondays, rules, schedule, schedule_metric, unguarded, yaml,
};

#[test]
fn shows_what_the_webhook_would_refuse_and_what_only_a_cluster_can() {
    let (cluster, namespace) = (unguarded(), unguarded().namespace());
    let external = |labels| {
        let metric = json!({"name": "lag", "selector": {"matchLabels": yaml(labels)}});
        json!([{"type": "External", "external": {"metric": metric, "target": {"type": "Value", "value": "1"}}}])
    };
    cluster.apply(list([
        schedule(&namespace, "crashing", crashing()),
        schedule(&namespace, "weekly", mondays("UTC")),
        hpa(&namespace, "a-fine", json!([schedule_metric("ScalingSchedule", "weekly")])),
        hpa(
            &namespace,
            "b-wrong-kind",
            json!([schedule_metric("ClusterScalingSchedule", "weekly")]),
        ),
        hpa(
            &namespace,
            "c-alias",
            external("{type: prometheus, query: up, prometheus-server-alias: longterm}"),
        ),
        hpa(&namespace, "d-zmon", external("{type: zmon, check-id: '1'}")),
    ]));
    let audit = cluster.scaling(&format!("lint -n {namespace} -o json")).exits(1);
    let report = audit.json();
    let own: Vec<_> = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["namespace"] == namespace)
        .collect();
    let found: Vec<String> =
        own.iter().map(|it| format!("{} {}", it["name"], it["rule"]).replace('"', "")).collect();
    assert_eq!(
        found,
        [
            "crashing missing-period",
            "b-wrong-kind missing-schedule",
            "c-alias disabled-collector",
            "d-zmon disabled-collector"
        ]
    );
    assert_has(
        &audit.stdout,
        &[
            "use kind: ScalingSchedule",
            "--additional-prometheus-server=longterm",
            "--zmon-kariosdb-endpoint",
        ],
    );
    assert!(own[0]["file"].is_null() && !audit.stdout.contains("hunter2"));
    assert_has(
        &cluster.scaling("lint -A").exits(1).stdout,
        &[&format!("ScalingSchedule {namespace}/crashing")],
    );
}

#[test]
fn a_schedule_that_is_not_selected_or_not_visible_is_not_missing() {
    let (cluster, namespace) = (unguarded(), unguarded().namespace());
    let mut labelled =
        hpa(&namespace, "web", json!([schedule_metric("ScalingSchedule", "weekly")]));
    labelled["metadata"]["labels"] = json!({"audited": "yes"});
    cluster.apply(list([schedule(&namespace, "weekly", mondays("UTC")), labelled]));
    let selected = cluster.scaling(&format!("lint -n {namespace} -l audited -o json")).success();
    assert_eq!((rules(&selected).len(), &selected.json()["objects"]), (0, &json!(1)));

    cluster
        .kubectl(&format!("-n {namespace} create role hpas --verb=list --resource=hpa"))
        .success();
    cluster
        .kubectl(&format!("-n {namespace} create rolebinding hpas --role=hpas --user=user"))
        .success();
    let audit = || cluster.scaling(&format!("lint -n {namespace} --as user")).output();
    let limited =
        scaling_tests::eventually("the role", || Some(audit()).filter(|audit| audit.code != 2));
    assert_eq!(limited.stdout, "1 object checked: 0 errors, 0 warnings\n");
}
