//! How long a create takes through the API server: unchecked, behind a CEL policy, and behind us.

use std::time::Instant;

use scaling_tests::{Cluster, Webhook, eventually, http, repository};
use serde_json::json;

use crate::{measure::quantile, workload};

/// Each has one kind of admission, so that the three can take turns on one API server.
const NAMESPACES: [&str; 3] = ["none", "cel", "webhook"];
const CREATES: usize = 1000;
const WARM_UP: usize = 50;

pub fn run() {
    let (cluster, webhook) = (Cluster::start(), Webhook::start(&[]));
    webhook.register(&cluster);
    let only_webhook = json!([{"op": "add", "path": "/webhooks/0/namespaceSelector", "value": {"matchLabels": {"kubernetes.io/metadata.name": "webhook"}}}]);
    for kind in ["mutating", "validating"] {
        cluster
            .kubectl(&format!(
                "patch {kind}webhookconfiguration scaling-webhook --type=json -p {only_webhook}"
            ))
            .success();
    }
    cluster.kubectl("apply -f").arg(repository("tests/bench/schedules.cel.yaml")).success();
    let client = http::client(&cluster.ca);
    for namespace in NAMESPACES {
        cluster.kubectl(&format!("create namespace {namespace}")).success();
        for fault in workload::faulty(namespace) {
            let create = || {
                cluster.kubectl("create --dry-run=server -f -").stdin(fault.to_string()).output()
            };
            eventually("the right verdict", || {
                ((create().code == 0) == (namespace == "none")).then_some(())
            });
        }
    }

    println!(
        "| Entries | No admission: median, p99 | CEL policy | Our two webhooks |\n| --- | --- | --- | --- |"
    );
    for entries in [5, 50] {
        let mut millis = NAMESPACES.map(|_| Vec::new());
        for number in 0..WARM_UP + CREATES {
            for (namespace, millis) in NAMESPACES.iter().zip(&mut millis) {
                let schedule = workload::schedule(namespace, entries * 10_000 + number, entries);
                let started = Instant::now();
                assert_eq!(cluster.create(&client, &schedule), 201);
                millis.extend((number >= WARM_UP).then(|| started.elapsed().as_secs_f64() * 1e3));
            }
        }
        let cells = millis.map(|all| {
            format!("{:.1} ms, {:.1} ms", quantile(all.clone(), 0.5), quantile(all, 0.99))
        });
        println!("| {entries} | {} |", cells.join(" | "));
    }
}
