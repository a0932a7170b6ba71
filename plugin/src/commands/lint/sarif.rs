//! Findings in SARIF 2.1.0, for code scanning.

use std::{collections::BTreeSet, path::MAIN_SEPARATOR};

use scaling_analysis::lint::{Entry, Report};
use scaling_rules::Rule;
use serde_json::{Value, json};

use crate::cluster::escape;

pub(super) fn log(report: &Report) -> Value {
    let broken: BTreeSet<&str> = report.findings.iter().map(|entry| entry.rule).collect();
    let rules: Vec<Value> = broken.into_iter().filter_map(Rule::named).map(descriptor).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "kubectl-scaling", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": report.findings.iter().map(result).collect::<Value>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary()},
        "help": {"text": rule.doc, "markdown": rule.doc},
        "defaultConfiguration": {"level": rule.severity},
    })
}

fn result(entry: &Entry) -> Value {
    let mut location = json!({});
    if let Some(file) = &entry.file {
        let segments: Vec<String> =
            file.split(['/', MAIN_SEPARATOR]).map(|it| escape(it).to_string()).collect();
        location["physicalLocation"] = json!({
            "artifactLocation": {"uri": segments.join("/").trim_start_matches("./")},
            "region": {"startLine": entry.line, "startColumn": entry.column},
        });
    }
    if let Some(subject) = entry.subject() {
        location["logicalLocations"] = json!([{"fullyQualifiedName": subject}]);
    }
    // A viewer makes a link of [text](target), and the user's own text could be one.
    let text = entry.prose().replace("](", "\\](");
    json!({"ruleId": entry.rule, "level": entry.severity, "message": {"text": text}, "locations": [location]})
}
