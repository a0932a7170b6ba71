//! A pod's spec as it is written. Templates often leave a key without a value, so all may be null.

use std::collections::BTreeMap;

use scaling_types::hpa::Selector;
use serde::{Deserialize, de::IgnoredAny};

use super::{PodSpec, Requirements, Role, Unmodelled};
use crate::{
    Placement, Resources,
    placement::{NodeSelector, Toleration},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Spec {
    containers: Vec<Container>,
    init_containers: Option<Vec<Container>>,
    resources: Option<Requirements>,
    overhead: Option<Resources>,
    node_name: Option<String>,
    node_selector: Option<BTreeMap<String, String>>,
    affinity: Option<Affinity>,
    tolerations: Option<Vec<Toleration>>,
    priority: Option<i32>,
    priority_class_name: Option<String>,
    active_deadline_seconds: Option<i64>,
    host_network: Option<bool>,
    topology_spread_constraints: Option<Vec<Spread>>,
    volumes: Option<Vec<Volume>>,
    resource_claims: Option<Vec<IgnoredAny>>,
    scheduling_gates: Option<Vec<IgnoredAny>>,
    runtime_class_name: Option<String>,
    scheduler_name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Container {
    name: Option<String>,
    resources: Option<Requirements>,
    restart_policy: Option<String>,
    ports: Option<Vec<Port>>,
    startup_probe: Option<Probe>,
    readiness_probe: Option<Probe>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Port {
    host_port: Option<u16>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Probe {
    initial_delay_seconds: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spread {
    when_unsatisfiable: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Volume {
    persistent_volume_claim: Option<IgnoredAny>,
    ephemeral: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Affinity {
    node_affinity: Option<NodeAffinity>,
    pod_affinity: Option<PodAffinity>,
    pod_anti_affinity: Option<PodAffinity>,
}

#[derive(Deserialize)]
struct NodeAffinity {
    #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    required: Option<NodeSelector>,
}

#[derive(Default, Deserialize)]
struct PodAffinity {
    #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    required: Option<Vec<PodTerm>>,
    #[serde(rename = "preferredDuringSchedulingIgnoredDuringExecution")]
    preferred: Option<Vec<WeightedTerm>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WeightedTerm {
    pod_affinity_term: PodTerm,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PodTerm {
    label_selector: Option<Selector>,
    namespaces: Option<Vec<IgnoredAny>>,
    namespace_selector: Option<IgnoredAny>,
}

fn each<T>(list: &Option<Vec<T>>) -> std::slice::Iter<'_, T> {
    list.as_deref().unwrap_or_default().iter()
}

impl PodAffinity {
    fn crosses_namespaces(&self) -> bool {
        let preferred = each(&self.preferred).map(|it| &it.pod_affinity_term);
        let mut terms = each(&self.required).chain(preferred);
        terms.any(|it| it.namespace_selector.is_some() || each(&it.namespaces).len() > 0)
    }
}

impl Container {
    fn into_summary(self, role: Role) -> super::Container {
        let mut resources = self.resources.unwrap_or_default();
        // The API server does this before any LimitRange is asked.
        resources.requests.fill_from(&resources.limits);
        let keeps_running = role == Role::Init && self.restart_policy.as_deref() == Some("Always");
        let role = if keeps_running { Role::Sidecar } else { role };
        super::Container { name: self.name.unwrap_or_default(), role, resources }
    }
}

impl Spec {
    /// Sidecars start one after the other, and then all other containers at once.
    fn probe_seconds(&self) -> u32 {
        let delay = |probe: Option<Probe>| probe.and_then(|it| it.initial_delay_seconds);
        let (mut started, mut ready) = (0u32, 0);
        let init = each(&self.init_containers).map(|it| (it, true));
        for (container, holds_up_next) in init.chain(self.containers.iter().map(|it| (it, false))) {
            let own = started.saturating_add(delay(container.startup_probe).unwrap_or(0));
            ready = ready.max(own.saturating_add(delay(container.readiness_probe).unwrap_or(0)));
            started = if holds_up_next { own } else { started };
        }
        ready
    }

    fn unmodelled(&self, near: &PodAffinity, far: &PodAffinity) -> Vec<Unmodelled> {
        let containers = self.containers.iter().chain(each(&self.init_containers));
        let on_host = |it: &Port| self.host_network == Some(true) || it.host_port > Some(0);
        let is_hard = |it: &Spread| it.when_unsatisfiable.as_deref() != Some("ScheduleAnyway");
        let is_claim = |it: &Volume| it.persistent_volume_claim.or(it.ephemeral).is_some();
        let scheduler = self.scheduler_name.as_deref().unwrap_or_default();
        let found = [
            (Unmodelled::PodAffinity, each(&near.required).len() > 0),
            (Unmodelled::PodAntiAffinity, each(&far.required).len() > 0),
            (Unmodelled::TopologySpread, each(&self.topology_spread_constraints).any(is_hard)),
            (Unmodelled::HostPort, containers.flat_map(|it| each(&it.ports)).any(on_host)),
            (Unmodelled::Volumes, each(&self.volumes).any(is_claim)),
            (Unmodelled::ResourceClaims, each(&self.resource_claims).len() > 0),
            (Unmodelled::RuntimeClass, self.runtime_class_name.is_some()),
            (Unmodelled::SchedulingGates, each(&self.scheduling_gates).len() > 0),
            (Unmodelled::Scheduler, !["", "default-scheduler"].contains(&scheduler)),
        ];
        found.into_iter().filter_map(|(what, is_there)| is_there.then_some(what)).collect()
    }
}

impl From<Spec> for PodSpec {
    fn from(mut spec: Spec) -> Self {
        let affinity = spec.affinity.take().unwrap_or_default();
        let near = affinity.pod_affinity.unwrap_or_default();
        let far = affinity.pod_anti_affinity.unwrap_or_default();
        let (unmodelled, probe_seconds) = (spec.unmodelled(&near, &far), spec.probe_seconds());
        let node_name = spec.node_name.filter(|name| !name.is_empty());
        let init = spec.init_containers.into_iter().flatten().map(|it| it.into_summary(Role::Init));
        let main = spec.containers.into_iter().map(|it| it.into_summary(Role::Main));
        let mut containers: Vec<_> = init.chain(main).collect();
        containers.shrink_to_fit();
        Self {
            containers,
            resources: spec.resources.unwrap_or_default(),
            overhead: spec.overhead.unwrap_or_default(),
            priority_class: spec.priority_class_name.unwrap_or_default(),
            has_deadline: spec.active_deadline_seconds.is_some(),
            has_cross_namespace_affinity: near.crosses_namespaces() || far.crosses_namespaces(),
            priority: spec.priority.unwrap_or(0),
            placement: Placement {
                node_name: node_name.clone(),
                labels: spec.node_selector.unwrap_or_default(),
                affinity: affinity.node_affinity.and_then(|it| it.required),
                tolerations: spec.tolerations.unwrap_or_default(),
            },
            node_name,
            unmodelled,
            repels: each(&far.required).filter_map(|it| it.label_selector.clone()).collect(),
            probe_seconds,
        }
    }
}
