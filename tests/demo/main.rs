//! `make demo`: the webhook and the plugin on a throwaway control plane.
#![allow(clippy::unwrap_used)]

use std::panic;

use scaling_tests::{Cluster, Run, Webhook, repository};

fn main() {
    // The harness fails by panicking. Its message says what to do, and a backtrace would bury that.
    panic::set_hook(Box::new(|failure| {
        eprintln!("error: {}", failure.payload_as_str().unwrap_or("the demo failed"))
    }));

    println!(
        "Starting etcd, kube-apiserver and the webhook on loopback. Your kubeconfig is not used."
    );
    let (cluster, webhook) = (Cluster::start(), Webhook::start(&[]));
    webhook.register(&cluster);
    cluster.kubectl("create namespace shop").success();
    let kubectl = |line: &str, code| show(line, cluster.kubectl(line), code);
    let scaling = |line: &str| show(&format!("scaling {line}"), cluster.scaling(line), 0);

    println!("\n# A schedule that would crash the adapter is refused, with all of its faults.");
    kubectl("apply -f examples/rejected/schedule.yaml", 1);

    println!("\n# So is an HPA whose metric would never be collected.");
    kubectl("apply -f examples/rejected/hpa.yaml", 1);

    println!("\n# Good ones are admitted, and a schedule without a window gets the default.");
    kubectl("apply -f examples/", 0);
    kubectl(
        "get scalingschedules -n shop -o custom-columns=NAME:.metadata.name,WINDOW:.spec.scalingWindowDurationMinutes",
        0,
    );

    println!("\n# What the adapter would serve now, and half an hour before the sale.");
    scaling("status -n shop");
    scaling("status -n shop --at 2027-11-25T23:30 --tz Europe/Berlin");

    drop((webhook, cluster));
    println!("\nStopped everything and removed its files.");
}

fn show(line: &str, run: Run, code: i32) {
    let output = run.current_dir(repository("")).exits(code);
    print!("$ kubectl {line}\n{}{}", output.stderr, output.stdout);
}
