//! The replicas that a forecast starts from.

use chrono::TimeDelta;
use scaling_types::hpa::{Condition, HpaStatus};

use super::Options;
use crate::snapshot::{Answers, Hpa, ScaleTarget};

/// A range that starts this close to the present is taken to start now.
const NOW: TimeDelta = TimeDelta::minutes(1);

/// The current replicas, if the range starts now or if time will not change them.
pub(super) fn current_replicas(hpa: &Hpa, options: Options, answers: &Answers) -> Option<i32> {
    let wait = wait(options)?;
    let asked = || answers.replicas.get(&target_to_ask(hpa, options)?).copied();
    let current = from_status(hpa.status.as_ref()?).or_else(asked)?;
    let stays_at_zero = current == 0 && hpa.object.hpa()?.min_replicas != Some(0);
    (wait <= NOW || stays_at_zero).then_some(current)
}

/// The HPA's target, if its replicas matter and the controller has not written them down.
pub(super) fn target_to_ask(hpa: &Hpa, options: Options) -> Option<ScaleTarget> {
    let is_needed = wait(options).is_some() && from_status(hpa.status.as_ref()?).is_none();
    let target = &hpa.object.hpa().filter(|_| is_needed)?.scale_target_ref;
    Some(ScaleTarget {
        namespace: hpa.object.metadata.namespace.clone()?,
        api_version: target.api_version.clone(),
        kind: target.kind.clone(),
        name: target.name.clone(),
    })
}

/// The condition that is false for this reason.
pub(super) fn failed_condition<'a>(status: &'a HpaStatus, reason: &str) -> Option<&'a Condition> {
    status.conditions.iter().find(|it| it.reason == reason && it.status == "False")
}

/// How long until the range starts, unless it started in the past.
fn wait(Options { range, clock, .. }: Options) -> Option<TimeDelta> {
    Some(range.from() - clock.now).filter(|&wait| wait >= -NOW)
}

/// A status leaves out a count of 0, and says instead that scaling is disabled.
fn from_status(status: &HpaStatus) -> Option<i32> {
    failed_condition(status, "ScalingDisabled").map(|_| 0).or(status.current_replicas)
}
