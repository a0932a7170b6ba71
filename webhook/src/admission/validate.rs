//! What to tell the writer of an object.

use scaling_rules::{Config, FieldPath, Finding, Object, Severity, ratchet, rule};
use scaling_types::{Kind, Settings};

use super::request::{Body, Request};

pub fn findings(
    kind: Kind,
    request: &mut Request<'_>,
    config: &Config,
    settings: &Settings,
) -> Vec<Finding> {
    let Some(mut body) = request.object.take() else {
        let (message, help) =
            ("the object cannot be read", "send an object with metadata and a spec");
        return vec![Finding::new(
            &rule::SCHEMA_VIOLATION,
            FieldPath::of("metadata"),
            message,
            help,
        )];
    };
    // Removing a finalizer is an update.
    if body.metadata.is_being_deleted() && request.old_object().is_some() {
        return Vec::new();
    }
    if body.metadata.namespace.is_none() {
        body.metadata.namespace.clone_from(&request.namespace);
    }
    let read = |body: Body<'_>| Object::stored(kind, body.metadata, body.spec);
    let object = read(body);
    let mut findings = config.judge(&object, object.check(settings));
    if findings.iter().any(|finding| finding.severity == Severity::Error)
        && let Some(old) = request.old_object().map(read)
    {
        // Not judged: an old fault is old even if it was ignored until now.
        ratchet(&mut findings, &old.check(settings));
    }
    findings
}
