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
    let mut location = json!({"physicalLocation": {"artifactLocation": {"uri": uri(entry)}}});
    if let (Some(line), Some(column)) = (entry.line, entry.column) {
        location["physicalLocation"]["region"] = json!({"startLine": line, "startColumn": column});
    }
    if let Some(subject) = entry.subject() {
        location["logicalLocations"] = json!([{"fullyQualifiedName": subject}]);
    }
    // A viewer makes a link of [text](target), and the user's own text could be one.
    let text = entry.prose().replace("](", "\\](");
    json!({"ruleId": entry.rule, "level": entry.severity, "message": {"text": text}, "locations": [location]})
}

/// Code scanning refuses a log in which a result has no file, so a cluster's object stands in for one.
fn uri(entry: &Entry) -> String {
    let segments: Vec<&str> = match &entry.file {
        Some(file) => file.split(['/', MAIN_SEPARATOR]).collect(),
        None => {
            let (namespace, kind) = (entry.namespace.as_deref(), entry.kind.map(|it| it.name()));
            [Some("cluster"), namespace, kind, entry.name.as_deref()]
                .into_iter()
                .flatten()
                .collect()
        }
    };
    let segments: Vec<String> = segments.into_iter().map(|it| escape(it).to_string()).collect();
    segments.join("/").trim_start_matches("./").to_owned()
}
