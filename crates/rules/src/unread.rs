//! What we say of an object that we could not read whole. The unread part counts as a crash.

use scaling_adapter::hpa::PREFIX;
use scaling_types::Metadata;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{FieldPath, Finding, finding::fingerprint, rule};

/// The fields of a spec that decide whether the adapter crashes, as text.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AdapterInput<'a> {
    #[serde(borrow)]
    metrics: Option<&'a RawValue>,
    scale_target_ref: Option<&'a RawValue>,
    schedules: Option<&'a RawValue>,
    scaling_window_duration_minutes: Option<&'a RawValue>,
}

pub(crate) fn cause(field: &'static str, error: &serde_json::Error) -> Finding {
    Finding::new(
        &rule::SCHEMA_VIOLATION,
        FieldPath::of(field),
        format!("cannot be read: {:.200}", error.to_string()),
        "compare it with `kubectl explain`",
    )
}

pub(crate) fn may_hide_crash(field: &'static str) -> Finding {
    Finding::new(
        &rule::UNREADABLE_OBJECT,
        FieldPath::of(field),
        "is not read whole, so it may hide a crash of the adapter",
        "correct what breaks the schema",
    )
}

/// Lets an update inherit the crash findings only if it changes nothing that the adapter reads.
/// So `maxReplicas` can still be raised.
pub(crate) fn tie_to_contents(findings: &mut [Finding], metadata: &Metadata, spec: &str) {
    let fields = serde_json::from_str::<AdapterInput>(spec).map_err(|_| spec).map(|it| {
        [it.metrics, it.scale_target_ref, it.schedules, it.scaling_window_duration_minutes]
            .map(|field| field.map(RawValue::get))
    });
    let annotations = metadata.annotations.iter().filter(|(key, _)| key.starts_with(PREFIX));
    let contents = fingerprint((fields, annotations.collect::<Vec<_>>()));
    for finding in findings.iter_mut().filter(|finding| finding.rule.crashes) {
        finding.fingerprint = contents;
    }
}
