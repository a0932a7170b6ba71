//! The rules for both kinds of schedule.

mod fields;
mod midnight;
mod span;
mod split;

use scaling_adapter::schedule::{ProblemKind, Schedule};
use scaling_types::{Settings, schedule::ScheduleSpec};

use crate::{FieldPath, Finding, rule};

/// The most entries in one schedule.
pub const MAX_ENTRIES: usize = 5000;

pub(crate) fn check(spec: &ScheduleSpec, settings: &Settings) -> Vec<Finding> {
    let (schedule, mut problems) = Schedule::parse(spec, settings);
    let count = spec.schedules.len();
    if count > MAX_ENTRIES {
        // The limit can be lowered to a warning, which must not let a crash through.
        problems.retain(|problem| problem.kind == ProblemKind::Missing);
        let mut findings = fields::check(&problems, settings);
        findings.push(Finding::new(
            &rule::TOO_MANY_ENTRIES,
            FieldPath::of("spec.schedules"),
            format!("has {count} entries, and at most {MAX_ENTRIES} are checked"),
            "remove expired entries, or split the schedule",
        ));
        return findings;
    }
    let mut findings = fields::check(&problems, settings);
    findings.extend(span::check(&schedule, &problems));
    findings.extend(midnight::check(&schedule));
    findings
}

fn entry_path(index: usize) -> FieldPath {
    FieldPath::of("spec.schedules").index(index)
}
