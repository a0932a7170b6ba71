//! What a report asks a cluster beyond its lists, and what the cluster says.

use std::collections::BTreeMap;

use scaling_types::{
    Instant, Quantity, api_group,
    hpa::{HpaSpec, MetricIdentifier, MetricSpec, MetricType},
};
use serde::Deserialize;

use crate::{
    ObjectId,
    describe::evidence::{About, Scale, selector_text},
};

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
    /// The scale of a target, for a report that needs more of it than the replicas.
    pub scales: BTreeMap<ScaleTarget, Scale>,
    /// The field managers that own a schedule's window.
    pub window_managers: BTreeMap<ObjectId, Vec<String>>,
}

/// A metric's value, asked for as the HPA controller asks.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct MetricQuery {
    /// What the metric is about.
    pub about: About,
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
    /// The query for a schedule. A manifest without a namespace has none.
    pub(crate) fn new(
        hpa: &ObjectId,
        schedule: &ObjectId,
        metric: &MetricIdentifier,
    ) -> Option<Self> {
        let (group, kind) = (schedule.kind.group().to_owned(), schedule.kind.name().to_owned());
        Self::about(About::Object { group, kind, name: schedule.name.clone() }, hpa, metric)
    }

    /// The query for any metric of the custom or the external API. `pods` selects the target's.
    pub(crate) fn of(hpa: &ObjectId, metric: &MetricSpec, pods: Option<&str>) -> Option<Self> {
        let source = metric.source()?;
        let object = &source.described_object;
        let about = match metric.r#type {
            MetricType::Object => About::Object {
                group: api_group(&object.api_version).to_owned(),
                kind: object.kind.clone(),
                name: object.name.clone(),
            },
            MetricType::Pods => About::Pods(pods?.to_owned()),
            MetricType::External => About::External,
            _ => return None,
        };
        Self::about(about, hpa, &source.metric)
    }

    fn about(about: About, hpa: &ObjectId, metric: &MetricIdentifier) -> Option<Self> {
        Some(Self {
            about,
            namespace: hpa.namespace.clone()?,
            metric: metric.name.clone(),
            labels: metric.selector.as_ref().map(selector_text).unwrap_or_default(),
        })
    }

    /// What the controller makes of an answer: it averages pods and adds up external series.
    pub fn combine(&self, items: &[Served]) -> Option<Served> {
        let first = *items.first()?;
        let sum: i128 = items.iter().map(|item| i128::from(item.value.milli())).sum();
        let milli = match self.about {
            About::Object { .. } => return Some(first),
            About::Pods(_) => sum / items.len() as i128,
            About::External => sum,
        };
        let timestamp = items.iter().filter_map(|item| item.timestamp).max();
        Some(Served { value: format!("{milli}m").parse().ok()?, timestamp })
    }
}

impl ScaleTarget {
    /// The target of an HPA. A manifest without a namespace has none.
    pub(crate) fn of(hpa: &ObjectId, spec: &HpaSpec) -> Option<Self> {
        let target = &spec.scale_target_ref;
        Some(Self {
            namespace: hpa.namespace.clone()?,
            api_version: target.api_version.clone(),
            kind: target.kind.clone(),
            name: target.name.clone(),
        })
    }
}
