//! What a cluster shows of one HPA, beyond the HPA itself.

mod objects;
mod query;
mod rights;

use std::{collections::BTreeMap, fmt};

use scaling_capacity::{LimitRange, Quota};

pub use self::{
    objects::{Event, Named, Pod, Workload},
    query::{About, Scale},
    rights::{Right, needed_rights},
};
pub(crate) use self::{query::selector_text, rights::Need};
use super::last_sync::readable_spec;
use crate::{
    ObjectId,
    snapshot::{Hpa, MetricQuery, ScaleTarget, Served},
};

/// Whatever could not be read is absent or empty, and has a sentence in `unread`.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Evidence {
    /// The target's scale, or why the controller can have none.
    pub scale: Option<Result<Scale, NoTarget>>,
    /// The target itself.
    pub target: Option<Workload>,
    /// The ReplicaSets that its selector matches.
    pub replica_sets: Vec<Workload>,
    /// Its active pods.
    pub pods: Option<Vec<Pod>>,
    /// The warnings in the namespace.
    pub events: Vec<Event>,
    /// The quotas of the namespace.
    pub quotas: Vec<Named<Quota>>,
    /// Its LimitRanges.
    pub limit_ranges: Vec<Named<LimitRange>>,
    /// The answer to each of the [`metric_queries`], by the metric's index.
    pub values: BTreeMap<usize, Result<Served, Unserved>>,
    /// The adapter's Deployment.
    pub adapter: Option<Workload>,
    /// The adapter's active pods.
    pub adapter_pods: Vec<Pod>,
    /// Whether the adapter has each of the [`needed_rights`], if the user may ask.
    pub rights: Vec<(Right, Option<bool>)>,
    /// What could not be read, and why.
    pub unread: Vec<String>,
}

/// Why there is nothing to scale.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoTarget {
    /// The API group has no such kind.
    UnknownKind,
    /// The kind has no `scale` subresource.
    NotScalable,
    /// There is no object of that name.
    Absent,
}

/// Why a metrics API gave no value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unserved {
    /// The controller gets none either.
    NoValue(String),
    /// We could not ask, which says nothing about the controller.
    Unknown(String),
}

/// The target to ask for. An HPA that cannot be read has none.
pub fn scale_target(id: &ObjectId, hpa: &Hpa) -> Option<ScaleTarget> {
    ScaleTarget::of(id, readable_spec(hpa)?)
}

/// What to ask the metrics APIs, by the metric's index. `pods` is the selector of the target.
pub fn metric_queries(id: &ObjectId, hpa: &Hpa, pods: Option<&str>) -> Vec<(usize, MetricQuery)> {
    let metrics = readable_spec(hpa).into_iter().flat_map(|spec| &spec.metrics).enumerate();
    metrics.filter_map(|(index, it)| Some((index, MetricQuery::of(id, it, pods)?))).collect()
}

impl Evidence {
    /// The target's scale, if there is one and it could be read.
    pub fn scale(&self) -> Option<&Scale> {
        self.scale.as_ref()?.as_ref().ok()
    }

    pub(super) fn ready_pods(&self) -> Option<i32> {
        self.pods.as_ref()?.iter().filter(|pod| pod.is_ready()).count().try_into().ok()
    }

    /// The newest warning about an object, of those that are `wanted`.
    pub(super) fn warning(
        &self,
        kind: &str,
        name: &str,
        wanted: impl Fn(&Event) -> bool,
    ) -> Option<&Event> {
        let about =
            |it: &&Event| it.involved_object.kind == kind && it.involved_object.name == name;
        self.events.iter().filter(about).filter(|it| wanted(it)).max_by_key(|it| it.time())
    }
}

impl fmt::Display for Unserved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::NoValue(reason) | Self::Unknown(reason)) = self;
        f.write_str(reason)
    }
}
