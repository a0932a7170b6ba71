//! Findings in SARIF 2.1.0, for code scanning.

use std::{collections::BTreeSet, path::MAIN_SEPARATOR};

use scaling_analysis::lint::{Entry, Linter, PlacedEdit, Report};
use scaling_rules::Rule;
use serde_json::{Value, json};

use crate::cluster::escape;

pub(super) fn log(report: &Report, linter: &Linter<'_>) -> Value {
    let fixes = report.placed_fixes(linter);
    let results = report.findings.iter().enumerate().map(|(at, it)| result(it, fixes.get(&at)));
    let broken: BTreeSet<&str> = report.findings.iter().map(|entry| entry.rule).collect();
    let rules: Vec<Value> = broken.into_iter().filter_map(Rule::named).map(descriptor).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "kubectl-scaling", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Value>(),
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

fn result(entry: &Entry, edits: Option<&Vec<PlacedEdit>>) -> Value {
    let mut location = json!({"physicalLocation": {"artifactLocation": {"uri": uri(entry)}}});
    if let (Some(line), Some(column)) = (entry.line, entry.column) {
        location["physicalLocation"]["region"] = json!({"startLine": line, "startColumn": column});
    }
    if let Some(subject) = entry.subject() {
        location["logicalLocations"] = json!([{"fullyQualifiedName": subject}]);
    }
    let message = json!({"text": without_links(&entry.prose())});
    let mut result = json!({"ruleId": entry.rule, "level": entry.severity, "message": message, "locations": [location]});
    if let Some(edits) = edits {
        let replacements: Value = edits.iter().map(replacement).collect();
        result["fixes"] = json!([{
            "description": {"text": without_links(&entry.help)},
            "artifactChanges": [{"artifactLocation": {"uri": uri(entry)}, "replacements": replacements}],
            "properties": {"safety": entry.fix},
        }]);
    }
    result
}

fn replacement(PlacedEdit { start, end, text, .. }: &PlacedEdit) -> Value {
    json!({
        "deletedRegion": {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column},
        "insertedContent": {"text": text},
    })
}

/// A viewer makes a link of `[text](target)`, and the user's own text could be one.
fn without_links(text: &str) -> String {
    text.replace("](", "\\](")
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
