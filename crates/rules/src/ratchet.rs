//! Tells the errors that an update introduces from those that the object already had.

use std::collections::HashMap;

use crate::{Finding, Segment, Severity, finding::fingerprint};

/// Lowers to warnings the errors of an update that the `old` object already had.
///
/// List indices do not count, since entries move. Numbers do: a second copy of an old error is new.
/// So is an old crash that the adapter did not reach, once the update changes what was in its way.
pub fn ratchet(findings: &mut [Finding], old: &[Finding]) {
    let mut inherited = HashMap::<_, usize>::new();
    for finding in old {
        *inherited.entry((identity(finding), finding.conditions)).or_default() += 1;
    }
    for finding in findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
        let identity = identity(finding);
        // An old crash without conditions was reached already, so no change makes it worse.
        for conditions in [finding.conditions, None] {
            if let Some(left @ 1..) = inherited.get_mut(&(identity, conditions)) {
                *left -= 1;
                finding.severity = Severity::Warning;
                break;
            }
        }
    }
}

fn identity(finding: &Finding) -> u64 {
    let segments = finding.field.segments().iter();
    let named: Vec<_> = segments.filter(|segment| !matches!(segment, Segment::Index(_))).collect();
    fingerprint((finding.rule.id, named, finding.fingerprint))
}
