//! The alerts that fire, and what their commands print.

use scaling_tests::{Cluster, eventually};
use serde_json::Value;

use super::prometheus::Prometheus;
use crate::support::{assert_has, text};

/// An alert's title, a part of its summary, and parts of its advice.
pub type Expected = (&'static str, &'static str, &'static [&'static str]);

/// The values of its labels, without the severity.
pub fn title(alert: &Value) -> String {
    let labels = alert["labels"].as_object().unwrap().iter().filter(|(key, _)| *key != "severity");
    Vec::from_iter(labels.map(|(_, value)| text(value))).join(" ")
}

/// Waits for an alert whose summary has `cause`, and runs the commands in its description.
/// The description and what they print must have these parts.
#[track_caller]
pub fn follow(cluster: &Cluster, prometheus: &Prometheus, (wanted, cause, parts): Expected) {
    let is_wanted =
        |it: &Value| title(it) == wanted && text(&it["annotations"]["summary"]).contains(cause);
    let alert = eventually(wanted, || prometheus.alerts().into_iter().find(is_wanted));
    let description = text(&alert["annotations"]["description"]);
    let mut printed = format!("{description}\n");
    for command in description.split('`').filter_map(|it| it.strip_prefix("kubectl ")) {
        let run = command.strip_prefix("scaling ").map(|line| cluster.scaling(line));
        let output = run.unwrap_or_else(|| cluster.kubectl(command)).output();
        // Our commands exit with 1 if they find a fault.
        assert!(output.code == 0 || output.code == 1 && !output.stdout.is_empty(), "{output:?}");
        printed += &output.stdout;
    }
    assert_has(&printed, parts);
}
