//! What is kept of a pod.

use std::{collections::BTreeMap, sync::Arc};

use scaling_capacity::{Footprint, PodSpec};
use scaling_types::{Instant, null_as_default};
use serde::Deserialize;

use super::entry::Written;

/// So many restarts show a crash loop also between its pauses.
const CRASH_LOOP: u32 = 3;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Pod {
    pub model: Arc<Model>,
    pub node: Option<Box<str>>,
    pub created: Option<Instant>,
    pub is_ready: bool,
    /// When it became Ready, unless a restart hides when it first did.
    pub first_ready: Option<Instant>,
    /// Whether a container keeps restarting, or waits after an error such as a failed pull.
    pub has_failing_container: bool,
    /// Whether it has succeeded or failed.
    pub has_ended: bool,
    pub is_being_deleted: bool,
}

/// What a pod has in common with its siblings. They share one copy, as it is most of their size.
#[derive(Debug, PartialEq)]
pub(crate) struct Model {
    pub labels: BTreeMap<String, String>,
    /// The name of the workload that made it, as far as its owner tells.
    pub workload: Option<String>,
    pub is_daemon: bool,
    pub spec: PodSpec,
    pub footprint: Footprint,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Status {
    phase: Option<Phase>,
    #[serde(deserialize_with = "null_as_default")]
    conditions: Vec<Condition>,
    #[serde(deserialize_with = "null_as_default")]
    init_container_statuses: Vec<ContainerStatus>,
    #[serde(deserialize_with = "null_as_default")]
    container_statuses: Vec<ContainerStatus>,
}

#[derive(Deserialize)]
enum Phase {
    Succeeded,
    Failed,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Condition {
    r#type: String,
    status: String,
    last_transition_time: Option<Instant>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ContainerStatus {
    restart_count: u32,
    #[serde(deserialize_with = "null_as_default")]
    state: State,
}

#[derive(Default, Deserialize)]
struct State {
    waiting: Option<Waiting>,
}

#[derive(Deserialize)]
struct Waiting {
    #[serde(default, deserialize_with = "null_as_default")]
    reason: String,
}

/// Whether a container's reason to wait is other than a normal step of starting.
pub(crate) fn is_failure(reason: &str) -> bool {
    !["ContainerCreating", "PodInitializing", ""].contains(&reason)
}

impl ContainerStatus {
    fn is_failing(&self) -> bool {
        let waiting = self.state.waiting.as_ref();
        self.restart_count >= CRASH_LOOP || waiting.is_some_and(|it| is_failure(&it.reason))
    }
}

impl Pod {
    pub(super) fn new(Written { metadata, mut spec, status }: Written<PodSpec, Status>) -> Self {
        let status = status.unwrap_or_default();
        let ready = status.conditions.iter().find(|it| it.r#type == "Ready" && it.status == "True");
        let has_restarted = status.container_statuses.iter().any(|it| it.restart_count > 0);
        let mut containers =
            status.init_container_statuses.iter().chain(&status.container_statuses);
        let owner = metadata.owner_references.first();
        // A ReplicaSet is named after its workload, with a hash at the end.
        let workload = owner.map(|owner| match owner.name.rsplit_once('-') {
            Some((stem, _)) if owner.kind == "ReplicaSet" => stem.to_owned(),
            _ => owner.name.clone(),
        });
        let node = spec.node_name().map(Box::from);
        if node.is_some() {
            spec.forget_placement();
        }
        let model = Model {
            workload,
            is_daemon: owner.is_some_and(|it| ["DaemonSet", "Node"].contains(&it.kind.as_str())),
            labels: metadata.labels,
            footprint: spec.footprint(),
            spec,
        };
        Self {
            model: Arc::new(model),
            node,
            created: metadata.creation_timestamp,
            is_ready: ready.is_some(),
            first_ready: ready.filter(|_| !has_restarted).and_then(|it| it.last_transition_time),
            has_failing_container: containers.any(ContainerStatus::is_failing),
            has_ended: matches!(status.phase, Some(Phase::Succeeded | Phase::Failed)),
            is_being_deleted: metadata.deletion_timestamp.is_some(),
        }
    }

    pub(super) fn share_with(&mut self, other: &Arc<Model>) {
        if self.model == *other {
            self.model = Arc::clone(other);
        }
    }
}
