//! A finding with its object and its place.

use scaling_manifest::{Excerpt, Place};
use scaling_rules::{Finding, Severity};
use scaling_types::{Kind, text::printable};
use serde::Serialize;

use crate::{
    ObjectId,
    snapshot::{FileName, Position},
};

/// Longer than any that Kubernetes allows. A name is repeated in each of its object's findings.
const MAX_NAME_CHARS: usize = 256;

/// One finding of a report.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// The id of the rule.
    pub rule: &'static str,
    /// How much it weighs.
    pub severity: Severity,
    /// The object's kind, unless the document could not be read that far.
    pub kind: Option<Kind>,
    /// Its namespace.
    pub namespace: Option<String>,
    /// Its name.
    pub name: Option<String>,
    /// The path of the field.
    pub field: String,
    /// What is wrong, and what would happen.
    pub message: String,
    /// The fix.
    pub help: String,
    /// The file, unless the object is from a cluster.
    pub file: Option<String>,
    /// From 1.
    pub line: Option<usize>,
    /// From 1, in characters.
    pub column: Option<usize>,
    /// What stands there.
    #[serde(skip)]
    pub excerpt: Option<Box<Excerpt>>,
    #[serde(skip)]
    file_order: usize,
}

impl Entry {
    pub(super) fn new(finding: Finding, object: Option<&ObjectId>) -> Self {
        let cut = |name: &String| name.chars().take(MAX_NAME_CHARS).collect();
        Self {
            rule: finding.rule.id,
            severity: finding.severity,
            kind: object.map(|id| id.kind),
            namespace: object.and_then(|id| id.namespace.as_ref().map(cut)),
            name: object.map(|id| cut(&id.name)),
            field: finding.field.to_string(),
            message: finding.message,
            help: finding.help,
            file: None,
            line: None,
            column: None,
            excerpt: None,
            file_order: 0,
        }
    }

    /// The findings of one object, each at its field if the object is in a file.
    pub(super) fn all(
        findings: Vec<Finding>,
        object: &ObjectId,
        mut position: Option<Position<'_, '_>>,
    ) -> Vec<Self> {
        let entry = |finding: Finding| match &mut position {
            Some(position) => {
                let place = position.place(&finding.field);
                Self::new(finding, Some(object)).at(&position.file.name, place)
            }
            None => Self::new(finding, Some(object)),
        };
        findings.into_iter().map(entry).collect()
    }

    pub(super) fn at(self, file: &FileName, Place { line, column, excerpt }: Place) -> Self {
        Self {
            file: Some(file.text.to_string()),
            line: Some(line),
            column: Some(column),
            excerpt: excerpt.map(Box::new),
            file_order: file.order,
            ..self
        }
    }

    pub(super) fn order(&self) -> impl Ord {
        (self.file_order, self.line, self.column)
    }

    /// Such as `ScalingSchedule shop/sale: spec.schedules[0].period`.
    pub fn subject(&self) -> Option<String> {
        let id = ObjectId::new(self.kind?, self.namespace.as_deref(), self.name.as_ref()?);
        Some(printable(&format!("{} {id}: {}", id.kind, self.field)).into())
    }

    /// All of it in one text, for tools that show a single message.
    pub fn prose(&self) -> String {
        let subject = self.subject().map(|subject| format!("{subject}: ")).unwrap_or_default();
        format!("{subject}{}\nFix: {}", self.message, self.help)
    }
}
