//! The first two links: there is something to scale, and this HPA alone scales it.

use scaling_types::{api_group, hpa::HpaSpec, text::quote};

use super::{Case, Cause, Link};
use crate::{ObjectId, describe::evidence::NoTarget, shell::word};

/// How many other HPAs a message names.
const MAX_NAMED: usize = 5;

/// A target's namespace, group, kind and name. The controller ignores the version.
pub(super) type TargetKey<'a> = (Option<&'a str>, &'a str, &'a str, &'a str);

pub(super) fn key<'a>(id: &'a ObjectId, spec: &'a HpaSpec) -> TargetKey<'a> {
    let target = &spec.scale_target_ref;
    (id.namespace.as_deref(), api_group(&target.api_version), &target.kind, &target.name)
}

pub(super) fn cause(case: &Case<'_>) -> Option<Cause> {
    let (target, written) = (case.target(), &case.spec.scale_target_ref);
    let unread = case.reason("FailedGetScale");
    let (message, fix) = match case.evidence.scale {
        Some(Err(NoTarget::Absent)) => (
            format!("{target} does not exist, so there is nothing to scale"),
            "create it, or correct spec.scaleTargetRef.name".to_owned(),
        ),
        Some(Err(NoTarget::UnknownKind)) => (
            format!("{target} is of no kind that apiVersion {} has", quote(&written.api_version)),
            "correct spec.scaleTargetRef: a Deployment or StatefulSet has apiVersion apps/v1"
                .to_owned(),
        ),
        Some(Err(NoTarget::NotScalable)) => (
            format!("{target} cannot be scaled, as its kind has no scale subresource"),
            "point spec.scaleTargetRef at a workload that has one, such as a Deployment".to_owned(),
        ),
        _ if case.replicas() == Some(0) && case.min_replicas() > 0 => return Some(at_zero(case)),
        _ => return refused(case),
    };
    Some(Cause::new(Link::Target, message, fix).with_condition(unread))
}

fn at_zero(case: &Case<'_>) -> Cause {
    let written = &case.spec.scale_target_ref;
    let fix = format!(
        "kubectl scale {}/{}{} --replicas={}",
        word(&written.kind).to_lowercase(),
        word(&written.name),
        case.namespace_flag(),
        case.min_replicas()
    );
    let message = format!("{} has 0 replicas, which switches the HPA off", case.target());
    Cause::new(Link::Target, message, fix).with_condition(case.reason("ScalingDisabled"))
}

/// What only the controller can tell.
fn refused(case: &Case<'_>) -> Option<Cause> {
    const FAILURES: [(&str, &str, &str); 3] = [
        (
            "FailedGetScale",
            "cannot read the scale of",
            "see that it exists, and that the controller may get its scale subresource",
        ),
        (
            "FailedUpdateScale",
            "cannot change the replicas of",
            "remove what refuses the change, such as an admission policy on the scale subresource",
        ),
        (
            "InvalidSelector",
            "cannot find the pods of",
            "give its scale subresource a selector: labelSelectorPath, in a CRD",
        ),
    ];
    FAILURES.into_iter().find_map(|(reason, failure, fix)| {
        // A target that we have just read has been created since.
        let is_outdated =
            |message: &str| case.evidence.scale().is_some() && message.ends_with("not found");
        let condition = case.reason(reason).filter(|it| !is_outdated(&it.message))?;
        let message = format!("the controller {failure} {}", case.target());
        Some(Cause::new(Link::Target, message, fix).with_condition(Some(condition)))
    })
}

pub(super) fn conflict(case: &Case<'_>) -> Option<Cause> {
    let scalers = case.examiner.scalers.get(&key(case.id, case.spec)).into_iter().flatten();
    let others = scalers.filter(|name| **name != case.id.name).take(MAX_NAMED);
    let others: Vec<_> = others.map(|name| quote(name)).collect();
    let (target, ambiguous) = (case.target(), case.reason("AmbiguousSelector"));
    let (message, fix) = if others.is_empty() {
        ambiguous?;
        (
            format!("another HPA's target selects the pods of {target} too, so neither scales"),
            "give the two workloads selectors that do not overlap",
        )
    } else {
        (
            format!("HPA {} has {target} too, so none of them scales it", others.join(" and ")),
            "move all metrics into one HPA, and delete the others",
        )
    };
    Some(Cause::new(Link::Conflict, message, fix).with_condition(ambiguous))
}
