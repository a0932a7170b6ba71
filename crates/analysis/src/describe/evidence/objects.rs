//! The few fields of pods, workloads and events that explain an HPA, as the API server sends them.

use scaling_capacity::PodSpec;
use scaling_types::{
    Instant,
    hpa::{Condition, Selector},
};
use serde::Deserialize;
use serde_json::Value;

use super::selector_text;

/// A pod of the target.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Pod {
    pub(crate) metadata: Metadata,
    pub(crate) spec: Option<PodSpec>,
    status: PodStatus,
}

/// A Deployment, a ReplicaSet, or whatever else makes pods.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Workload {
    /// Untyped, because a custom resource may have anything here.
    pub(crate) spec: Value,
    pub(crate) status: Value,
}

/// A warning about an object.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Event {
    pub(crate) involved_object: Involved,
    pub(crate) reason: String,
    pub(crate) message: String,
    last_timestamp: Option<Instant>,
    event_time: Option<Instant>,
}

/// An object with its name.
#[derive(Debug, Clone, Deserialize)]
pub struct Named<T> {
    pub(crate) metadata: Metadata,
    #[serde(flatten)]
    pub(crate) object: T,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Metadata {
    pub name: String,
    pub creation_timestamp: Option<Instant>,
    deletion_timestamp: Option<Instant>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Involved {
    pub kind: String,
    pub name: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PodStatus {
    phase: String,
    conditions: Vec<Condition>,
    init_container_statuses: Vec<Container>,
    container_statuses: Vec<Container>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Container {
    pub name: String,
    pub state: State,
    pub last_state: State,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    pub waiting: Option<Reason>,
    pub terminated: Option<Reason>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Reason {
    pub reason: String,
    pub message: String,
    pub exit_code: i32,
}

impl Pod {
    /// Whether it counts as a replica: it has neither ended nor been deleted.
    pub fn is_active(&self) -> bool {
        self.metadata.deletion_timestamp.is_none()
            && !matches!(self.status.phase.as_str(), "Succeeded" | "Failed")
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.condition("Ready").is_some_and(|it| it.status == "True")
    }

    /// Why the scheduler has not placed it.
    pub(crate) fn unscheduled(&self) -> Option<&Condition> {
        self.condition("PodScheduled").filter(|it| it.status == "False")
    }

    /// Whether it waits for a scheduler that has said nothing of it.
    pub(crate) fn is_unseen(&self) -> bool {
        let has_node = self.spec.as_ref().is_some_and(|spec| spec.node_name().is_some());
        self.status.phase == "Pending"
            && self.status.conditions.is_empty()
            && self.containers().next().is_none()
            && !has_node
    }

    /// The states of its containers, in the order in which they start.
    pub(crate) fn containers(&self) -> impl Iterator<Item = &Container> {
        self.status.init_container_statuses.iter().chain(&self.status.container_statuses)
    }

    fn condition(&self, r#type: &str) -> Option<&Condition> {
        self.status.conditions.iter().find(|it| it.r#type == r#type)
    }
}

impl Workload {
    /// The labels that its pods must have, as a selector.
    pub fn selector(&self) -> Option<String> {
        let selector = Selector::deserialize(&self.spec["selector"]).ok()?;
        Some(selector_text(&selector)).filter(|text| !text.is_empty())
    }

    /// Why its controller cannot create pods.
    pub(crate) fn replica_failure(&self) -> Option<&str> {
        let mut conditions = self.status["conditions"].as_array()?.iter();
        conditions.find(|it| it["type"] == "ReplicaFailure" && it["status"] == "True")?["message"]
            .as_str()
    }
}

impl Event {
    pub(crate) fn time(&self) -> Option<Instant> {
        self.last_timestamp.or(self.event_time)
    }
}
