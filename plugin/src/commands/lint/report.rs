//! What `lint` has to say, in the shape of its JSON.

use scaling_manifest::{Excerpt, Place};
use scaling_rules::{Finding, Object, Severity};
use scaling_types::{
    Kind,
    text::{plural, printable},
};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Report {
    objects: usize,
    pub errors: usize,
    pub warnings: usize,
    pub findings: Vec<Entry>,
}

#[derive(Serialize)]
pub(super) struct Entry {
    pub rule: &'static str,
    pub severity: Severity,
    kind: Option<Kind>,
    namespace: Option<String>,
    name: Option<String>,
    field: String,
    pub message: String,
    pub help: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    #[serde(skip)]
    pub excerpt: Option<Box<Excerpt>>,
}

/// Longer than any that Kubernetes allows. A name is repeated in each of its object's findings.
const MAX_NAME_CHARS: usize = 256;

impl Report {
    pub fn new(objects: usize, findings: Vec<Entry>) -> Self {
        let errors = findings.iter().filter(|entry| entry.severity == Severity::Error).count();
        Self { objects, errors, warnings: findings.len() - errors, findings }
    }

    pub fn summary(&self) -> String {
        let (errors, warnings) = (plural(self.errors, "error"), plural(self.warnings, "warning"));
        format!("{} checked: {errors}, {warnings}", plural(self.objects, "object"))
    }
}

impl Entry {
    pub fn new(finding: Finding, object: Option<&Object>) -> Self {
        let cut = |name: &String| name.chars().take(MAX_NAME_CHARS).collect();
        Self {
            rule: finding.rule.id,
            severity: finding.severity,
            kind: object.map(|object| object.kind),
            namespace: object.and_then(|object| object.metadata.namespace.as_ref().map(cut)),
            name: object.map(|object| cut(&object.metadata.name)),
            field: finding.field.to_string(),
            message: finding.message,
            help: finding.help,
            file: None,
            line: None,
            column: None,
            excerpt: None,
        }
    }

    pub fn at(self, file: &str, Place { line, column, excerpt }: Place) -> Self {
        Self {
            file: Some(file.to_owned()),
            line: Some(line),
            column: Some(column),
            excerpt: excerpt.map(Box::new),
            ..self
        }
    }

    /// Such as `ScalingSchedule shop/sale: spec.schedules[0].period`.
    pub fn subject(&self) -> Option<String> {
        let namespace = self.namespace.as_ref().map(|name| format!("{name}/")).unwrap_or_default();
        Some(
            printable(&format!(
                "{} {namespace}{}: {}",
                self.kind?,
                self.name.as_ref()?,
                self.field
            ))
            .into(),
        )
    }

    /// All of it in one text, for tools that show a single message.
    pub fn prose(&self) -> String {
        let subject = self.subject().map(|subject| format!("{subject}: ")).unwrap_or_default();
        format!("{subject}{}\nFix: {}", self.message, self.help)
    }
}
