//! The link of quota: the API server accepts the pods that the target asks for.

use scaling_capacity::{Amount, Ledger, PodSpec, Refusal, Resources};
use scaling_types::text::quote;
use serde::Deserialize;
use serde_json::Value;

use super::{Case, Cause, Link};
use crate::{describe::evidence::Workload, retry, rough};

/// A limit that is too low for the pods that are missing.
struct Shortage {
    quota: String,
    key: String,
    hard: Amount,
    needed: Amount,
}

pub(super) fn cause(case: &Case<'_>) -> Option<Cause> {
    let (replicas, pods) = (case.replicas()?, case.pods()?);
    if pods >= replicas {
        return None;
    }
    let wanted = case.wanted().map_or(replicas, |wanted| wanted.max(replicas));
    let (words, pod) = (refusal_in_words(case), next_pod(case));
    // The quotas as they are now count for more than the refusal, which may be minutes old.
    let counted = pod.as_ref().filter(|_| !case.evidence.quotas.is_empty());
    let shortages = |more: i32| match counted {
        Some(pod) => by_quotas(case, pod, more),
        None => words.and_then(|words| by_refusal(words, more)).unwrap_or_default(),
    };

    let (reason, fix) = if let Some(Shortage { quota, key, hard, .. }) = shortages(1).first() {
        let raises = shortages(wanted.saturating_sub(pods)).into_iter();
        let raises: Vec<_> =
            raises.map(|it| format!("{} in quota {} to {}", it.key, it.quota, it.needed)).collect();
        (
            format!("quota {quota} limits {key} to {hard}"),
            format!("for {wanted} pods, raise {}; then {}", raises.join(", and "), try_again(case)),
        )
    } else if let Some(Shortage { quota, .. }) = by_refusal(words?, 1).iter().flatten().next() {
        let fix = format!("if it has room now, {}", try_again(case));
        (format!("quota {quota} refused the last try"), fix)
    } else if let Some(Refusal { message, fix, .. }) =
        template(case).and_then(|it| refusal(case, &it))
    {
        (message, fix)
    } else {
        let fix = "change the pod template, or the policy that refuses it";
        ("the API server refuses more".to_owned(), format!("{fix}; then {}", try_again(case)))
    };
    let message = format!("{} has {pods} of {replicas} pods, because {reason}", case.target());
    Some(
        Cause::new(Link::Quota, message, fix)
            .shown_by(words.map(|it| format!("FailedCreate: {it}"))),
    )
}

fn try_again(case: &Case<'_>) -> String {
    let (target, namespace) = (&case.spec.scale_target_ref, case.id.namespace.as_deref());
    let command = retry::command(&target.kind, &target.name, namespace, case.examiner.clock.now);
    format!("spare the wait of up to {} for the next try: {command}", rough(retry::LONGEST_WAIT))
}

/// A ReplicaSet keeps the refusal in a condition, and a StatefulSet only sends an event.
fn refusal_in_words<'a>(case: &Case<'a>) -> Option<&'a str> {
    let (evidence, target) = (case.evidence, &case.spec.scale_target_ref);
    let mut workloads = evidence.replica_sets.iter().chain(&evidence.target);
    workloads.find_map(Workload::replica_failure).or_else(|| {
        let event = evidence.warning(&target.kind, &target.name, |it| it.reason == "FailedCreate");
        event.map(|event| event.message.as_str())
    })
}

/// The newest pod is the best guess at the next, as it has whatever admission adds to the template.
fn next_pod(case: &Case<'_>) -> Option<PodSpec> {
    let newest =
        case.evidence.pods.iter().flatten().max_by_key(|it| it.metadata.creation_timestamp);
    newest.and_then(|pod| pod.spec.clone()).or_else(|| template(case))
}

fn template(case: &Case<'_>) -> Option<PodSpec> {
    let written = case.evidence.target.as_ref()?.spec.pointer("/template/spec")?;
    let mut pod = PodSpec::deserialize(written).ok()?;
    case.evidence.limit_ranges.iter().for_each(|range| range.object.apply_defaults(&mut pod));
    Some(pod)
}

/// Why a LimitRange or a quota refuses every such pod.
fn refusal(case: &Case<'_>, pod: &PodSpec) -> Option<Refusal> {
    let (mut ranges, mut quotas) = (case.evidence.limit_ranges.iter(), case.evidence.quotas.iter());
    (ranges.find_map(|it| it.object.refusal(&it.metadata.name, pod)))
        .or_else(|| quotas.find_map(|it| it.object.refusal(&it.metadata.name, pod)))
}

fn by_quotas(case: &Case<'_>, pod: &PodSpec, more: i32) -> Vec<Shortage> {
    let quotas = case.evidence.quotas.iter().map(|it| (it.metadata.name.as_str(), &it.object));
    let (mut ledger, footprint) = (Ledger::new(quotas), pod.footprint());
    // These count even if the quota controller is behind.
    ledger.keep(&footprint, case.pods().unwrap_or(0).into());
    ledger.add(&footprint, more.into());
    let overdrafts = ledger.overdrafts(&footprint);
    overdrafts
        .map(|it| Shortage {
            quota: quote(it.quota),
            key: it.key.into(),
            hard: it.hard,
            needed: it.needed,
        })
        .collect()
}

/// For a user who may not read quotas. A refusal names only the limits that are reached already.
fn by_refusal(words: &str, more: i32) -> Option<Vec<Shortage>> {
    let (_, rest) = words.split_once("exceeded quota: ")?;
    let (quota, rest) = rest.split_once(", requested: ")?;
    let (requested, rest) = rest.split_once(", used: ")?;
    let (used, limited) = rest.split_once(", limited: ")?;
    let read = |list: &str| {
        let pairs: Value = list.split(',').filter_map(|pair| pair.split_once('=')).collect();
        Resources::deserialize(pairs).ok()
    };
    let (mut needed, hard) = (read(used)?, read(limited)?);
    needed.add(&read(requested)?, more.into());
    let shortage = |(key, _): (&str, i64)| Shortage {
        quota: quote(quota),
        key: key.to_owned(),
        hard: hard.amount(key),
        needed: needed.amount(key),
    };
    Some(hard.iter().map(shortage).collect())
}
