//! A schedule or an HPA, read once into types.

use std::collections::HashSet;

use scaling_types::{Kind, Metadata, Settings, hpa::HpaSpec, schedule::ScheduleSpec};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json, value::RawValue};

use crate::{
    FieldPath, Finding, Segment, hpa, rule, schedule,
    shape::{self, Faults},
};

/// A faulty spec becomes a tree of some hundred times its size, and the webhook has little memory.
const MAX_REPAIRED_BYTES: usize = 64 << 10;

/// An object that the rules apply to.
#[derive(Debug, Clone)]
pub struct Object {
    /// Its kind.
    pub kind: Kind,
    /// Its metadata.
    pub metadata: Metadata,
    /// Its spec, without whatever the schema refuses.
    pub spec: Spec,
    /// What the schema refuses.
    faults: Box<Faults>,
}

/// The spec of an [`Object`].
#[derive(Debug, Clone, PartialEq)]
pub enum Spec {
    /// Of either kind of schedule.
    Schedule(ScheduleSpec),
    /// Of an HPA.
    Hpa(Box<HpaSpec>),
}

impl Object {
    /// Reads an object from the API server. Unknown fields are fine: its schema may be newer than ours.
    pub fn stored(kind: Kind, metadata: Metadata, spec: Option<&RawValue>) -> Self {
        let text = spec.map_or("null", RawValue::get);
        let read = match hpa::too_long(kind, text) {
            Some(refusal) => Err(refusal),
            None => Spec::read(kind, &mut serde_json::Deserializer::from_str(text))
                .map_err(|error| unreadable("spec", &error)),
        };
        match read {
            Ok(spec) => return Self { kind, metadata, spec, faults: Box::default() },
            Err(refusal) if text.len() > MAX_REPAIRED_BYTES => {
                let faults =
                    Box::new(Faults { findings: vec![refusal.clone()], mistyped: Some(refusal) });
                return Self { kind, metadata, spec: Spec::empty(kind), faults };
            }
            Err(_) => {}
        }
        let spec: Value = serde_json::from_str(text).unwrap_or_default();
        let mut object = Self::manifest(kind, json!({"metadata": {}, "spec": spec}));
        object.faults.findings.retain(|flaw| flaw.rule != &rule::UNKNOWN_FIELD);
        Self { metadata, ..object }
    }

    /// Reads a manifest that no API server has seen yet, in the version that [`Kind::version`] names.
    pub fn manifest(kind: Kind, mut manifest: Value) -> Self {
        let mut faults = Box::new(shape::repair(kind, &mut manifest));

        let metadata = Metadata::deserialize(&manifest["metadata"]).unwrap_or_else(|error| {
            faults.findings.push(unreadable("metadata", &error));
            Metadata::default()
        });
        let spec = Spec::read(kind, &manifest["spec"]).unwrap_or_else(|error| {
            faults.findings.push(unreadable("spec", &error));
            Spec::empty(kind)
        });
        Self { kind, metadata, spec, faults }
    }

    /// The spec, if this is a schedule.
    pub fn schedule(&self) -> Option<&ScheduleSpec> {
        if let Spec::Schedule(spec) = &self.spec { Some(spec) } else { None }
    }

    /// The spec, if this is an HPA.
    pub fn hpa(&self) -> Option<&HpaSpec> {
        if let Spec::Hpa(spec) = &self.spec { Some(spec) } else { None }
    }

    /// The first fault that makes [`Object::spec`] other than what the adapter or the HPA controller would see.
    pub fn flaw(&self) -> Option<&Finding> {
        self.faults
            .mistyped
            .as_ref()
            .or_else(|| self.violations().next().filter(|_| !self.kind.is_schedule()))
    }

    fn violations(&self) -> impl Iterator<Item = &Finding> {
        self.faults.findings.iter().filter(|fault| fault.rule == &rule::SCHEMA_VIOLATION)
    }

    /// Every finding that depends on this object alone.
    pub fn check(&self, settings: &Settings) -> Vec<Finding> {
        let mut findings = match &self.spec {
            Spec::Schedule(spec) => schedule::check(spec, settings),
            Spec::Hpa(spec) => hpa::check(&self.metadata, spec),
        };
        if !self.faults.findings.is_empty() {
            self.drop_consequences(&mut findings);
            findings.extend_from_slice(&self.faults.findings);
        }
        findings
    }

    /// Drops what is said of a field only because we had to replace it, or a part of it.
    fn drop_consequences(&self, findings: &mut Vec<Finding>) {
        let replaced: HashSet<&[Segment]> =
            self.violations().map(|flaw| flaw.field.segments()).collect();
        let around: HashSet<&[Segment]> = replaced.iter().flat_map(|path| ancestry(path)).collect();
        findings.retain(|finding| {
            let path = finding.field.segments();
            let within = ancestry(path).any(|ancestor| replaced.contains(ancestor));
            finding.rule.crashes || !(within || around.contains(path))
        });
    }
}

fn ancestry(path: &[Segment]) -> impl Iterator<Item = &[Segment]> {
    (1..=path.len()).map(|length| &path[..length])
}

fn unreadable(field: &'static str, error: &serde_json::Error) -> Finding {
    let message = format!("cannot be read: {:.200}", error.to_string());
    Finding::new(
        &rule::SCHEMA_VIOLATION,
        FieldPath::of(field),
        message,
        "compare it with `kubectl explain`",
    )
}

impl Spec {
    fn empty(kind: Kind) -> Self {
        if kind.is_schedule() {
            Self::Schedule(ScheduleSpec::default())
        } else {
            Self::Hpa(Box::default())
        }
    }

    fn read<'de, D: Deserializer<'de>>(kind: Kind, spec: D) -> Result<Self, D::Error> {
        if kind.is_schedule() {
            Deserialize::deserialize(spec).map(Self::Schedule)
        } else {
            Deserialize::deserialize(spec).map(Self::Hpa)
        }
    }
}
