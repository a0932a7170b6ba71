//! The replicas that an HPA's target has now.

use scaling_types::hpa::{Condition, HpaSpec, HpaStatus, Reference};
use serde_json::Value;

use crate::{
    cluster::{Cluster, escape},
    source::Item,
};

/// From the HPA's status or, where the controller has written none, from the target itself.
pub fn current(hpa: &Item, spec: &HpaSpec, cluster: Option<&Cluster>) -> Option<i32> {
    let status = hpa.hpa_status.as_ref()?;
    // A status leaves out a count of 0.
    let disabled = has_reason(status, "ScalingDisabled").map(|_| 0);
    let namespace = hpa.object.metadata.namespace.as_deref();
    disabled
        .or(status.current_replicas)
        .or_else(|| ask(cluster?, namespace?, &spec.scale_target_ref))
}

/// The condition that is false for this reason.
pub fn has_reason<'a>(status: &'a HpaStatus, reason: &str) -> Option<&'a Condition> {
    status.conditions.iter().find(|it| it.reason == reason && it.status == "False")
}

fn ask(cluster: &Cluster, namespace: &str, target: &Reference) -> Option<i32> {
    let (group, version) = target.api_version.split_once('/')?;
    let resource = format!("{}s", target.kind.to_lowercase());
    let [group, version, namespace, resource, name] =
        [group, version, namespace, &resource, &target.name].map(escape);
    let path = format!("/apis/{group}/{version}/namespaces/{namespace}/{resource}/{name}/scale");
    let scale: Value = cluster.get(&path).ok()?;
    scale["spec"]["replicas"].as_i64().unwrap_or(0).try_into().ok()
}
