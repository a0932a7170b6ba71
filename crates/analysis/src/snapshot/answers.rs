//! What a report asks a cluster beyond its lists, and what the cluster says.

use std::collections::BTreeMap;

use scaling_types::{Instant, Quantity, hpa::MetricIdentifier};
use serde::Deserialize;

use crate::ObjectId;

/// The answers. A question that was not asked, as with files, has none.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Answers {
    /// What the custom metrics API serves, or why it serves nothing.
    pub served: BTreeMap<MetricQuery, Result<Served, String>>,
    /// When the last of those values came.
    pub served_until: Option<Instant>,
    /// The replicas that a target asks for.
    pub replicas: BTreeMap<ScaleTarget, i32>,
    /// The field managers that own a schedule's window.
    pub window_managers: BTreeMap<ObjectId, Vec<String>>,
}

/// A schedule's value, asked for as the HPA controller asks.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct MetricQuery {
    /// The schedule.
    pub schedule: ObjectId,
    /// The namespace of the HPA.
    pub namespace: String,
    /// The name of the HPA's metric.
    pub metric: String,
    /// Its labels, as a selector.
    pub labels: String,
}

/// A value from a metrics API.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Served {
    /// The value.
    pub value: Quantity,
    /// When the adapter collected it.
    pub timestamp: Option<Instant>,
}

/// What an HPA scales.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct ScaleTarget {
    /// The namespace of the HPA.
    pub namespace: String,
    /// The target's group and version.
    pub api_version: String,
    /// Its kind.
    pub kind: String,
    /// Its name.
    pub name: String,
}

impl MetricQuery {
    /// The query of an HPA's metric. A manifest without a namespace has none.
    pub(crate) fn new(
        hpa: &ObjectId,
        schedule: &ObjectId,
        metric: &MetricIdentifier,
    ) -> Option<Self> {
        let labels = metric.selector.iter().flat_map(|selector| &selector.match_labels);
        let labels: Vec<String> = labels.map(|(key, value)| format!("{key}={value}")).collect();
        Some(Self {
            schedule: schedule.clone(),
            namespace: hpa.namespace.clone()?,
            metric: metric.name.clone(),
            labels: labels.join(","),
        })
    }
}
