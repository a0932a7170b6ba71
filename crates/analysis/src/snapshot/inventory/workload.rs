//! What is kept of a Deployment, or of another workload with a template.

use std::collections::BTreeMap;

use scaling_capacity::PodSpec;
use scaling_types::{
    hpa::{Condition, Selector},
    null_as_default,
};
use serde::{Deserialize, de::IgnoredAny};

use super::entry::{Metadata, Written};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Workload {
    /// The replicas that it asks for.
    pub replicas: i32,
    pub selector: Selector,
    /// The labels of its template.
    pub labels: BTreeMap<String, String>,
    /// Absent for a Rollout that borrows that of another workload.
    pub template: Option<PodSpec>,
    pub claims_volumes: bool,
    /// Whether it is a part of another workload, as a Deployment's ReplicaSet is.
    pub is_part: bool,
    /// The pods that its status counts.
    pub pods: i32,
    pub ready_pods: i32,
    /// Why the last pod that its controller tried to create was refused.
    pub refusal: Option<Box<str>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Status {
    replicas: i32,
    ready_replicas: i32,
    #[serde(deserialize_with = "null_as_default")]
    conditions: Vec<Condition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Spec {
    replicas: Option<i32>,
    #[serde(deserialize_with = "null_as_default")]
    selector: Selector,
    #[serde(deserialize_with = "null_as_default")]
    template: Template,
    #[serde(deserialize_with = "null_as_default")]
    volume_claim_templates: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
struct Template {
    metadata: Option<Metadata>,
    spec: Option<PodSpec>,
}

impl Workload {
    pub(super) fn new(Written { metadata, spec, status }: Written<Spec, Status>) -> Self {
        let mut owners = metadata.owner_references.iter();
        let status = status.unwrap_or_default();
        let refusal = status.conditions.into_iter().find(|it| {
            [&it.r#type, &it.status, &it.reason] == ["ReplicaFailure", "True", "FailedCreate"]
        });
        Self {
            replicas: spec.replicas.unwrap_or(1).max(0),
            selector: spec.selector,
            labels: spec.template.metadata.unwrap_or_default().labels,
            template: spec.template.spec,
            claims_volumes: !spec.volume_claim_templates.is_empty(),
            is_part: owners.any(|it| ["Deployment", "Rollout"].contains(&it.kind.as_str())),
            pods: status.replicas,
            ready_pods: status.ready_replicas,
            refusal: refusal.map(|it| it.message.into()),
        }
    }
}
