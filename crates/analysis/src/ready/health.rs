//! What the target's present state says about the pods that it has yet to get.

use std::collections::HashMap;

use chrono::TimeDelta;
use scaling_types::{Instant, text::plural};

use super::{
    Context, Obstacle, ObstacleKind,
    census::{Group, Namespace},
    limits::ask_describe,
};
use crate::{
    ObjectId, retry, rough,
    snapshot::inventory::{Pod, Refusal},
};

/// A pod that has had twice its start-up time and this much more is not going to be Ready.
const PATIENCE: TimeDelta = TimeDelta::minutes(10);
/// The labels by which Deployments, StatefulSets and Rollouts tell their templates apart.
const REVISION_LABELS: [&str; 3] =
    ["pod-template-hash", "controller-revision-hash", "rollouts-pod-template-hash"];

/// Whether a pod has had time to become Ready.
pub(super) fn is_overdue(pod: &Pod, now: Instant, start_up: TimeDelta) -> bool {
    pod.created.is_some_and(|created| now - created > start_up * 2 + PATIENCE)
}

/// How many pods fail of the templates that have no Ready pod, as in a rollout that is stuck.
pub(super) fn failing_pods(context: Context<'_>, group: &Group<'_>, start_up: TimeDelta) -> usize {
    if !context.snapshot.coverage.is_cluster() || group.pods.iter().all(|pod| pod.is_ready) {
        return 0;
    }
    let now = context.options.forecast.clock.now;
    let mut revisions = HashMap::<_, (bool, usize)>::new();
    // The pod of a Job can have the same labels.
    for pod in group.pods.iter().filter(|pod| pod.model.workload.as_ref() == Some(&group.id.name)) {
        let revision = REVISION_LABELS.iter().find_map(|&key| pod.model.labels.get(key));
        let (has_ready, failing) = revisions.entry(revision).or_default();
        *has_ready |= pod.is_ready;
        *failing += usize::from(pod.has_failing_container || is_overdue(pod, now, start_up));
    }
    revisions.values().filter(|(has_ready, _)| !has_ready).map(|(_, failing)| failing).sum()
}

pub(super) fn failing_template(hpa: &ObjectId, pods: usize) -> Obstacle {
    let message = format!(
        "the target has a template with {} and none Ready, so no new pod is counted",
        plural(pods, "failing pod")
    );
    Obstacle::new(ObstacleKind::Target, message, ask_describe(hpa))
}

pub(super) fn stuck_pods(pods: i64, wanted: i64) -> Obstacle {
    Obstacle::new(
        ObstacleKind::Target,
        format!(
            "{} of the target had time to start and did not become Ready",
            plural(pods as usize, "pod")
        ),
        format!(
            "mend or delete those pods, or ask for {} replicas; `kubectl describe pod` says what is wrong",
            wanted.saturating_add(pods)
        ),
    )
}

/// The last pod was refused, and not by a quota whose room is counted here.
pub(super) fn refusal(home: &Namespace<'_>, group: &Group<'_>) -> Option<Obstacle> {
    let Refusal::Recorded(words) = group.workload.refusal.as_ref()? else {
        let message = "the target has fewer pods than replicas, and gets no more";
        let fix = "mend what `kubectl scaling describe` names for the HPA";
        return Some(Obstacle::new(ObstacleKind::Target, message, fix));
    };
    let is_by = |quota: &str| words.contains(&format!("exceeded quota: {quota},"));
    (!home.quotas.iter().any(|(quota, _)| is_by(quota))).then(|| {
        let message = format!("the API server refused the target's last pod: {words:.1000}");
        let fix = "change the pod template, or the policy that refuses it";
        Obstacle::new(ObstacleKind::Target, message, fix)
    })
}

/// More replicas would end the wait too. But a [`refusal`] stands in the way until the next try.
pub(super) fn awaited_retry(
    context: Context<'_>,
    group: &Group<'_>,
    will_get_more: bool,
) -> Option<Obstacle> {
    let is_refused = group.obstacles.iter().any(|it| it.kind == ObstacleKind::Target);
    if group.workload.refusal.is_none() || (will_get_more && !is_refused) {
        return None;
    }
    let (id, now) = (group.id, context.options.forecast.clock.now);
    let command = retry::command(id.kind.name(), &id.name, id.namespace.as_deref(), now);
    Some(Obstacle::new(
        if is_refused { ObstacleKind::Target } else { ObstacleKind::Quota },
        format!(
            "after refusals, the target's controller can wait {} before it tries again",
            rough(retry::LONGEST_WAIT)
        ),
        format!("once the pods would be admitted, run `{command}`"),
    ))
}
