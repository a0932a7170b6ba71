//! A finding with its object and its place.

use std::sync::Arc;

use scaling_manifest::{Address, Excerpt, Place, Span};
use scaling_rules::{FieldPath, Finding, Safety, Severity};
use scaling_types::{Kind, text::printable};
use serde::Serialize;

use crate::{
    ObjectId,
    snapshot::{File, Position, Skipped},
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
    /// The advice.
    pub help: String,
    /// How safe its fix is, if it has one that a program can apply.
    pub fix: Option<Safety>,
    /// The file, unless the object is from a cluster.
    pub file: Option<String>,
    /// From 1. Absent where only the file is known.
    pub line: Option<usize>,
    /// From 1, in characters.
    pub column: Option<usize>,
    /// What stands there.
    #[serde(skip)]
    pub excerpt: Option<Box<Excerpt>>,
    /// The bytes of the field in the text of `file`, only if that is on disk and spells out this very field.
    #[serde(skip)]
    pub span: Option<Box<Span>>,
    /// Its namespace or team, once the report is grouped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(skip)]
    pub(super) read_at: Option<Box<ReadAt>>,
}

/// Where a finding is in the text that was read, which may be rendered from other files.
#[derive(Debug)]
pub(super) struct ReadAt {
    pub file: Arc<File>,
    /// A byte of its document.
    pub offset: usize,
    /// Its object and field, unless the document could not be read that far.
    pub field: Option<(Address, FieldPath)>,
}

impl Entry {
    pub(super) fn new(finding: Finding, object: Option<&ObjectId>) -> Self {
        let cut = |name: &String| name.chars().take(MAX_NAME_CHARS).collect();
        Self {
            rule: finding.rule.id,
            severity: finding.severity,
            fix: finding.fix().map(|fix| fix.safety()),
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
            span: None,
            group: None,
            read_at: None,
        }
    }

    /// The findings of one object, each at its field if the object is in a file.
    pub(super) fn all(
        findings: Vec<Finding>,
        object: &ObjectId,
        mut position: Option<Position<'_, '_>>,
    ) -> Vec<Self> {
        let entry = |finding: Finding| match &mut position {
            Some(Position { file, address, locator }) => {
                let place = locator.field(address, &finding.field);
                let span = (!file.is_output()).then(|| locator.span(address, &finding.field));
                let field = Some((address.clone(), finding.field.clone()));
                let read_at = ReadAt { file: Arc::clone(file), offset: address.offset(), field };
                let entry = Self::new(finding, Some(object)).at(read_at, place);
                Self { span: span.flatten().map(Box::new), ..entry }
            }
            None => Self::new(finding, Some(object)),
        };
        findings.into_iter().map(entry).collect()
    }

    /// A finding of what could not be read, at the place of the cause.
    pub(super) fn of_skipped(finding: Finding, skipped: &Skipped) -> Self {
        let id = skipped.object.as_ref().map(|object| object.id());
        let field = skipped.address.clone().map(|address| (address, finding.field.clone()));
        let read_at = ReadAt { file: Arc::clone(&skipped.file), offset: skipped.offset, field };
        Self::new(finding, id.as_ref()).at(read_at, skipped.place.clone())
    }

    fn at(mut self, read_at: ReadAt, place: Place) -> Self {
        self.move_to(read_at.file.name.text.to_string(), Some(place));
        Self { read_at: Some(Box::new(read_at)), ..self }
    }

    pub(super) fn move_to(&mut self, file: String, place: Option<Place>) {
        self.file = Some(file);
        (self.line, self.column) = place.as_ref().map(|it| (it.line, it.column)).unzip();
        self.excerpt = place.and_then(|it| it.excerpt).map(Box::new);
    }

    /// The place among all that were read of the file or build that it was found in.
    pub(super) fn input(&self) -> Option<usize> {
        self.read_at.as_ref().map(|at| at.file.name.order)
    }

    pub(super) fn order(&self) -> impl Ord {
        (self.input(), self.line, self.column)
    }

    /// Such as `base/hpa.yaml:8:3`, or the file alone.
    pub fn place(&self) -> Option<String> {
        let file = printable(self.file.as_ref()?);
        Some(match self.line.zip(self.column) {
            Some((line, column)) => format!("{file}:{line}:{column}"),
            None => file.into_owned(),
        })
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
