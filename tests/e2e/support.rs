//! Two clusters that the tests share, a namespace each, and the objects that they write.

use std::sync::LazyLock;

use scaling_tests::{Cluster, Output, Run, Webhook, binaries, repository};
use serde_json::{Value, json};

/// A cluster behind the webhook.
pub fn guarded() -> &'static Cluster {
    static GUARDED: LazyLock<(Cluster, Webhook)> = LazyLock::new(|| {
        let (cluster, webhook) = (Cluster::start(), Webhook::start(&[]));
        webhook.register(&cluster);
        (cluster, webhook)
    });
    &GUARDED.0
}

/// A cluster that takes any fault, and has a Deployment of the adapter that ramps in 5 steps.
pub fn unguarded() -> &'static Cluster {
    static UNGUARDED: LazyLock<Cluster> = LazyLock::new(|| {
        let cluster = Cluster::start();
        let labels = json!({"application": "kube-metrics-adapter"});
        let args = "--scaling-schedule --scaling-schedule-ramp-steps 5 --scaling-schedule-default-scaling-window=20m \
                    --scaling-schedule-default-time-zone=Asia/Tokyo --aws-external-metrics --aws-region=eu-central-1 \
                    --prometheus-server=http://prometheus --influxdb-token=hunter2";
        let containers = json!([
            {"name": "proxy", "image": "proxy"},
            {"name": "kube-metrics-adapter", "image": "adapter", "args": args.split_whitespace().collect::<Value>()},
        ]);
        cluster.apply(json!({
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"name": "adapter", "namespace": "kube-system", "labels": labels},
            "spec": {
                "selector": {"matchLabels": labels},
                "template": {"metadata": {"labels": labels}, "spec": {"containers": containers}},
            },
        }));
        cluster
    });
    &UNGUARDED
}

/// The plugin with no cluster to find.
pub fn plugin(line: &str) -> Run {
    let run = Run::new(binaries::plugin()).words(line).current_dir(repository(""));
    let run = run.env("KUBECONFIG", repository("no-such-kubeconfig")).env("TZ", "UTC");
    run.env_remove("KUBERNETES_SERVICE_HOST").env_remove("CLICOLOR_FORCE").without_proxy()
}

pub fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

pub fn schedule(namespace: &str, name: &str, spec: Value) -> Value {
    let metadata = json!({"name": name, "namespace": namespace});
    json!({"apiVersion": "zalando.org/v1", "kind": "ScalingSchedule", "metadata": metadata, "spec": spec})
}

pub fn cluster_schedule(name: &str, spec: Value) -> Value {
    json!({"apiVersion": "zalando.org/v1", "kind": "ClusterScalingSchedule", "metadata": {"name": name}, "spec": spec})
}

/// 100 on Mondays from 09:00 to 17:00.
pub fn mondays(zone: &str) -> Value {
    let period =
        json!({"days": ["Mon"], "startTime": "09:00", "endTime": "17:00", "timezone": zone});
    json!({"schedules": [{"type": "Repeating", "value": 100, "period": period}]})
}

pub fn crashing() -> Value {
    json!({"schedules": [{"type": "Repeating", "value": 1}]})
}

pub fn hpa(namespace: &str, name: &str, metrics: Value) -> Value {
    let target = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"});
    json!({
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {"scaleTargetRef": target, "maxReplicas": 10, "metrics": metrics},
    })
}

pub fn schedule_metric(kind: &str, name: &str) -> Value {
    json!({"type": "Object", "object": {
        "describedObject": {"apiVersion": "zalando.org/v1", "kind": kind, "name": name},
        "metric": {"name": name},
        "target": {"type": "AverageValue", "averageValue": "10"},
    }})
}

pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
    json!({"apiVersion": "v1", "kind": "List", "items": items.into_iter().collect::<Value>()})
}

/// Runs `kubectl LINE -f -` on an object.
pub fn send(cluster: &Cluster, line: &str, object: &Value) -> Run {
    cluster.kubectl(&format!("{line} -f -")).stdin(object.to_string())
}

/// The rule of each finding in the JSON of `lint`.
pub fn rules(lint: &Output) -> Vec<String> {
    let report = lint.json();
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["rule"].as_str().unwrap().to_owned())
        .collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
