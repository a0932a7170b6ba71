//! The little of an HPA that it is compared with other objects by.

use std::collections::BTreeMap;

use scaling_adapter::hpa::{Collector, Metric};
use scaling_types::{
    Kind, Quantity,
    hpa::{HpaSpec, MetricType},
};

use crate::{Context, Object, finding::fingerprint, hpa::with_metrics};

/// What [`Surroundings`](super::Surroundings) need of an HPA. It is valid only in this process.
#[derive(Debug, Clone)]
pub struct HpaSummary {
    pub(super) max_replicas: i32,
    pub(super) schedules: Box<[ScheduleUse]>,
    pub(super) stored: Box<[StoredValue]>,
}

/// A metric that is a schedule.
#[derive(Debug, Clone)]
pub(super) struct ScheduleUse {
    /// Its index in `spec.metrics`.
    pub index: usize,
    pub kind: Kind,
    pub name: Box<str>,
    pub per_pod: Option<Quantity>,
}

/// Where the adapter stores the value of an Object or External metric, and what decides that value.
#[derive(Debug, Clone)]
pub(super) struct StoredValue {
    /// The metric's index in `spec.metrics`.
    pub index: usize,
    pub r#type: MetricType,
    /// Stands for its namespace, type, name and described object.
    pub place: u64,
    /// One fingerprint for each label, in order.
    pub labels: Box<[u64]>,
    /// Stands for the settings that its collector reads.
    pub settings: u64,
}

impl HpaSummary {
    /// `None` for a schedule, and for an HPA that is too large to check in full.
    pub fn new(hpa: &Object, context: &Context<'_>) -> Option<Self> {
        let namespace = hpa.metadata.namespace.as_deref();
        with_metrics(hpa, context, |spec, metrics| Self {
            max_replicas: spec.max_replicas,
            schedules: metrics.iter().filter_map(|it| ScheduleUse::new(spec, it)).collect(),
            stored: metrics.iter().filter_map(|it| StoredValue::new(namespace, it)).collect(),
        })
    }
}

impl ScheduleUse {
    fn new(spec: &HpaSpec, metric: &Metric<'_>) -> Option<Self> {
        let (kind, name) = spec.metrics.get(metric.index)?.schedule()?;
        let per_pod = metric.source.target.average_value.filter(|target| target.milli() > 0);
        Some(Self { index: metric.index, kind, name: name.into(), per_pod })
    }
}

impl StoredValue {
    fn new(namespace: Option<&str>, metric: &Metric<'_>) -> Option<Self> {
        // A schedule has one value whoever asks, and each pod has a place of its own.
        let collector =
            metric.collector.filter(|it| !matches!(it, Collector::Schedule | Collector::Pod))?;
        let members = metric.annotations.into_iter().flat_map(|group| &group.members);
        let settings: BTreeMap<&str, &str> = members
            .filter(|(key, _)| key.setting != "interval")
            .filter(|(key, _)| {
                metric.named_key == Some(key.setting) || collector.knows(key.setting)
            })
            .map(|(key, value)| (key.setting, value.trim()))
            .collect();
        let mut labels: Box<[u64]> = metric.labels().iter().map(fingerprint).collect();
        labels.sort_unstable();
        let object = &metric.source.described_object;
        Some(Self {
            index: metric.index,
            r#type: metric.r#type,
            place: fingerprint((
                namespace,
                metric.r#type,
                metric.name(),
                &object.kind,
                &object.name,
            )),
            labels,
            settings: fingerprint(settings),
        })
    }
}
