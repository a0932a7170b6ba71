//! `ready -A` on a large cluster, against merely fetching the same lists.

use std::{sync::Mutex, thread};

use chrono::{TimeDelta, Utc};
use scaling_tests::{Cluster, Run, binaries, http, tools};
use serde_json::{Value, json};

use crate::measure;

const HPAS: usize = 5000;
const NODES: usize = 500;
const PODS_EACH: usize = 4;
const NAMESPACES: usize = 100;
const LISTS: [&str; 9] = [
    "/api/v1/nodes",
    "/api/v1/pods",
    "/api/v1/resourcequotas",
    "/api/v1/limitranges",
    "/apis/apps/v1/deployments",
    "/apis/apps/v1/statefulsets",
    "/apis/autoscaling/v2/horizontalpodautoscalers",
    "/apis/zalando.org/v1/scalingschedules",
    "/apis/zalando.org/v1/clusterscalingschedules",
];

pub fn run() {
    let cluster = Cluster::start_with(&["--disable-admission-plugins=TaintNodesByCondition"]);
    create(&cluster, (0..NAMESPACES).map(|it| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace(it)}})));
    create(&cluster, (0..NODES).map(node).chain((0..NAMESPACES).map(schedule)));
    create(&cluster, (0..HPAS).flat_map(service));
    create(&cluster, (0..NAMESPACES).map(quota));

    // The nodes are too few, which is the costly case: the plugin must find how many to add.
    let line = "ready -A --by +49h";
    let report = cluster.scaling(&format!("{line} -o json")).exits(1).json();
    assert_eq!(report["items"].as_array().unwrap().len(), HPAS);
    assert!(report["items"].to_string().contains("more nodes like"));

    let shell = |script: &str| {
        let shell = Run::new("sh").args(["-c", script]);
        shell.env("KUBECONFIG", cluster.kubeconfig()).without_proxy()
    };
    let plugin = || shell(&format!(r#""$0" {line}; test $? = 1"#)).arg(binaries::plugin());
    let raw = || {
        let script = r#"for list; do "$0" get --raw "$list" || exit; done"#;
        shell(script).arg(tools::path("kubectl")).args(LISTS)
    };
    let [ours, raw] = measure::commands(5, [&plugin, &raw]);
    println!(
        "| HPAs | Nodes | Pods | `ready -A` | `kubectl get --raw` of each list | Time against raw |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    let (pods, ratio) = (HPAS * PODS_EACH, ours.seconds / raw.seconds);
    println!("| {HPAS} | {NODES} | {pods} | {ours} | {raw} | {ratio:.2} |");
}

fn namespace(number: usize) -> String {
    format!("team-{}", number % NAMESPACES)
}

fn node(number: usize) -> Value {
    let (kind, cpu) = [("m5.8xlarge", 32), ("m5.4xlarge", 16)][number % 3 / 2];
    let labels = json!({"node.kubernetes.io/instance-type": kind, "topology.kubernetes.io/zone": format!("zone-{}", number % 4)});
    json!({
        "apiVersion": "v1", "kind": "Node", "metadata": {"name": format!("node-{number}"), "labels": labels},
        "status": {"allocatable": {"cpu": cpu, "memory": format!("{}Gi", cpu * 4), "pods": 110}},
    })
}

fn schedule(number: usize) -> Value {
    let period = json!({"days": ["Mon", "Tue", "Wed", "Thu", "Fri"], "startTime": "08:00", "endTime": "18:00", "timezone": "UTC"});
    let date = (Utc::now() + TimeDelta::hours(48)).format("%Y-%m-%dT%H:%M:00Z").to_string();
    json!({
        "apiVersion": "zalando.org/v1", "kind": "ScalingSchedule", "metadata": {"name": "load", "namespace": namespace(number)},
        "spec": {"schedules": [
            {"type": "Repeating", "value": 60, "period": period},
            {"type": "OneTime", "value": 110, "date": date, "durationMinutes": 240},
        ]},
    })
}

fn quota(number: usize) -> Value {
    json!({
        "apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "compute", "namespace": namespace(number)},
        "spec": {"hard": {"requests.cpu": 150 + number, "pods": 1000}},
    })
}

/// An HPA, its Deployment and its pods. There are some hundreds of pod sizes.
fn service(number: usize) -> impl Iterator<Item = Value> {
    let (name, namespace) = (format!("web-{number}"), namespace(number));
    let mut random = fastrand::Rng::with_seed(number as u64);
    let requests = json!({"cpu": format!("{}m", 50 * random.u32(1..=12)), "memory": format!("{}Mi", 128 * random.u32(1..=16))});
    let env: Value = (0..8)
        .map(|it| json!({"name": format!("SETTING_{it}"), "value": "a value of the usual length"}))
        .collect();
    let mut spec = json!({"containers": [{
        "name": "web", "image": "registry.example.com/web:1.0", "env": env, "resources": {"requests": requests},
        "readinessProbe": {"httpGet": {"path": "/ready", "port": 8080}, "initialDelaySeconds": 30},
    }]});
    if number.is_multiple_of(10) {
        spec["nodeSelector"] =
            json!({"topology.kubernetes.io/zone": format!("zone-{}", random.u32(..4))});
    }
    let metadata = json!({"name": name, "namespace": namespace, "labels": {"app": name}});
    let template = json!({"metadata": {"labels": {"app": name}}, "spec": spec});
    let deployment = json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata,
        "spec": {"replicas": PODS_EACH, "selector": {"matchLabels": {"app": name}}, "template": template},
    });
    let metric = json!({"type": "Object", "object": {
        "describedObject": {"apiVersion": "zalando.org/v1", "kind": "ScalingSchedule", "name": "load"},
        "metric": {"name": "load"}, "target": {"type": "AverageValue", "averageValue": "10"},
    }});
    let hpa = json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": metadata, "spec": {
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name},
        "minReplicas": PODS_EACH, "maxReplicas": 40, "metrics": [metric],
    }});
    let pods = (0..PODS_EACH).map(move |index| {
        let mut pod =
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec});
        pod["metadata"]["name"] = format!("{name}-{index}").into();
        pod["spec"]["nodeName"] = format!("node-{}", (number * PODS_EACH + index) % NODES).into();
        pod
    });
    [deployment, hpa].into_iter().chain(pods)
}

/// Posts objects of any kind over a few connections.
fn create(cluster: &Cluster, objects: impl Iterator<Item = Value> + Send) {
    let objects = Mutex::new(objects);
    let post = |client: &ureq::Agent, object: Value| {
        let [version, kind] = ["apiVersion", "kind"].map(|it| object[it].as_str().unwrap());
        let root = if version == "v1" { "api" } else { "apis" };
        let scope = object["metadata"]["namespace"].as_str().map(|it| format!("namespaces/{it}/"));
        let path =
            format!("{root}/{version}/{}{}s", scope.unwrap_or_default(), kind.to_lowercase());
        let request =
            client.post(format!("{}/{path}", cluster.url)).content_type("application/json");
        let request = request.header("Authorization", format!("Bearer {}", cluster.token));
        let mut response = request.send(object.to_string()).unwrap();
        let body = response.body_mut().read_to_string().unwrap();
        assert_eq!(response.status(), 201, "{body}");
    };
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                let client = http::client(&cluster.ca);
                std::iter::from_fn(|| objects.lock().unwrap().next())
                    .for_each(|it| post(&client, it));
            });
        }
    });
}
