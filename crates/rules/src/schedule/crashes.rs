//! Entries that crash the adapter, and the failures that may keep it from reaching them.

use scaling_adapter::schedule::{Field, Problem, ProblemKind, Schedule};
use scaling_types::{Settings, schedule::ScheduleSpec};

use super::{MAX_ENTRIES, fields};
use crate::{Finding, finding::fingerprint};

/// A finding for each crash among the `problems` of `spec`, which come in the order of its entries.
pub(super) fn check(spec: &ScheduleSpec, problems: impl Iterator<Item = Problem>) -> Vec<Finding> {
    let (mut findings, mut unlisted) = (Vec::new(), 0_usize);
    // The adapter gives up on a schedule at its first failure, and so misses a later crash.
    let mut failures = None;
    for problem in problems {
        match (problem.kind, problem.field) {
            (ProblemKind::Missing, _) if findings.len() == MAX_ENTRIES => unlisted += 1,
            (ProblemKind::Missing, _) => {
                findings.push(fields::crash(&problem).depending_on(failures))
            }
            (ProblemKind::Unparsable, _)
            | (ProblemKind::Negative | ProblemKind::Overflow, Field::Window) => {
                failures =
                    Some(fingerprint((failures, &problem.value, failing_days(spec, &problem))));
            }
            _ => {}
        }
    }
    // The last finding stands for the unlisted ones, so that an update cannot add to them.
    if let Some(last) = findings.pop_if(|_| unlisted > 0) {
        findings.push(last.about(unlisted));
    }
    findings
}

/// A time that does not parse fails the schedule only on its entry's days, in its entry's zone.
fn failing_days<'a>(spec: &'a ScheduleSpec, problem: &Problem) -> Option<(Vec<u8>, &'a str)> {
    let period = spec.schedules.get(problem.entry?)?.period.as_ref()?;
    Some((period.days.iter().map(|&day| day as u8).collect(), &period.timezone))
}

/// The problems of a schedule, found one entry at a time so that memory does not grow with it.
pub(super) fn problems_one_by_one(
    spec: &ScheduleSpec,
    settings: &Settings,
) -> impl Iterator<Item = Problem> {
    let window = ScheduleSpec { schedules: Vec::new(), ..*spec };
    let entries = spec.schedules.iter().enumerate().flat_map(|(index, entry)| {
        let alone = ScheduleSpec { schedules: vec![entry.clone()], ..ScheduleSpec::default() };
        let (_, problems) = Schedule::parse(&alone, settings);
        problems.into_iter().map(move |problem| Problem { entry: Some(index), ..problem })
    });
    Schedule::parse(&window, settings).1.into_iter().chain(entries)
}
