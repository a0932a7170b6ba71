//! The fields of an autoscaling/v2 HPA that we read.

use std::{collections::BTreeMap, fmt};

use serde::Deserialize;

use crate::{Kind, Quantity, object::null_as_default};

/// An HPA's spec.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HpaSpec {
    /// What is scaled.
    pub scale_target_ref: Reference,
    /// Absent means 1.
    pub min_replicas: Option<i32>,
    /// The most replicas.
    pub max_replicas: i32,
    /// The metrics. The one that asks for the most replicas decides.
    #[serde(default, deserialize_with = "null_as_default")]
    pub metrics: Vec<MetricSpec>,
    /// Limits on the pace of scaling.
    pub behavior: Option<Behavior>,
}

/// Another object.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reference {
    /// Empty means the core group.
    #[serde(deserialize_with = "null_as_default")]
    pub api_version: String,
    /// Its kind.
    pub kind: String,
    /// Its name.
    pub name: String,
}

/// One metric, in an HPA's spec or in its status.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MetricSpec {
    /// Which of the other fields is set.
    pub r#type: MetricType,
    pods: Option<Box<MetricSource>>,
    object: Option<Box<MetricSource>>,
    external: Option<Box<MetricSource>>,
    resource: Option<Box<MetricSource>>,
    container_resource: Option<Box<MetricSource>>,
}

impl MetricSpec {
    /// The field that `type` names.
    pub fn source(&self) -> Option<&MetricSource> {
        match self.r#type {
            MetricType::Pods => self.pods.as_deref(),
            MetricType::Object => self.object.as_deref(),
            MetricType::External => self.external.as_deref(),
            MetricType::Resource => self.resource.as_deref(),
            MetricType::ContainerResource => self.container_resource.as_deref(),
            MetricType::Unknown => None,
        }
    }

    /// The kind and name of the schedule that this metric is about. As in the adapter, the kind alone decides.
    pub fn schedule(&self) -> Option<(Kind, &str)> {
        let object = &self.source().filter(|_| self.r#type == MetricType::Object)?.described_object;
        let kind = Kind::SCHEDULES.into_iter().find(|kind| kind.name() == object.kind)?;
        Some((kind, &object.name))
    }
}

/// Where a metric comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub enum MetricType {
    /// Each pod of the target.
    Pods,
    /// One other object.
    Object,
    /// Outside the cluster.
    External,
    /// The pods' CPU or memory.
    Resource,
    /// One container's CPU or memory.
    ContainerResource,
    /// Anything else. The controller writes an empty type into the status of a failing metric.
    #[serde(other)]
    Unknown,
}

impl MetricType {
    /// The field of a metric that holds its source.
    pub const fn field(self) -> &'static str {
        match self {
            Self::Pods => "pods",
            Self::Object => "object",
            Self::External => "external",
            Self::Resource => "resource",
            Self::ContainerResource => "containerResource",
            Self::Unknown => "type",
        }
    }
}

impl fmt::Display for MetricType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The fields of all metric types in one; those that a type lacks stay empty.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MetricSource {
    /// The metric of a Pods, Object or External source.
    pub metric: MetricIdentifier,
    /// The object of an Object source.
    pub described_object: Reference,
    /// The resource of a Resource or ContainerResource source.
    pub name: String,
    /// In a spec: what the HPA aims for.
    pub target: Amount,
    /// In a status: what the HPA last saw.
    pub current: Amount,
}

/// A metric's name and labels.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct MetricIdentifier {
    /// The name.
    pub name: String,
    /// The labels.
    pub selector: Option<Selector>,
}

/// A label selector.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Selector {
    /// Labels that must be equal.
    #[serde(deserialize_with = "null_as_default")]
    pub match_labels: BTreeMap<String, String>,
    /// Further conditions.
    #[serde(deserialize_with = "null_as_default")]
    pub match_expressions: Vec<Requirement>,
}

/// A condition on one label.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Requirement {
    /// The label.
    pub key: String,
    /// `In`, `NotIn`, `Exists` or `DoesNotExist`.
    pub operator: String,
    /// The values of `In` and `NotIn`.
    #[serde(deserialize_with = "null_as_default")]
    pub values: Vec<String>,
}

impl Requirement {
    /// Whether these labels meet the condition.
    pub fn matches(&self, labels: &BTreeMap<String, String>) -> bool {
        let value = labels.get(&self.key);
        let listed = value.is_some_and(|value| self.values.contains(value));
        match self.operator.as_str() {
            "In" => listed,
            "NotIn" => !listed,
            "Exists" => value.is_some(),
            "DoesNotExist" => value.is_none(),
            _ => false,
        }
    }
}

/// A target, or a current value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Amount {
    /// In a target: which of the other fields counts.
    pub r#type: Option<TargetType>,
    /// The metric as a whole.
    pub value: Option<Quantity>,
    /// The metric for each replica.
    pub average_value: Option<Quantity>,
    /// A percentage of the pods' requests.
    pub average_utilization: Option<i32>,
}

/// How a target is compared with a metric.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum TargetType {
    /// As a whole.
    Value,
    /// For each replica.
    AverageValue,
    /// As a percentage.
    Utilization,
}

/// Limits on the pace of scaling.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Behavior {
    /// For adding replicas.
    pub scale_up: Option<ScalingRules>,
    /// For removing them.
    pub scale_down: Option<ScalingRules>,
}

/// The limits in one direction. What is absent has a default.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScalingRules {
    /// How long a recommendation must hold.
    pub stabilization_window_seconds: Option<i32>,
    /// Which policy counts.
    pub select_policy: Option<SelectPolicy>,
    /// The policies.
    pub policies: Option<Vec<ScalingPolicy>>,
    /// This HPA's own tolerance.
    pub tolerance: Option<Quantity>,
}

/// Which of several policies counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum SelectPolicy {
    /// The one that allows the largest change.
    Max,
    /// The one that allows the smallest change.
    Min,
    /// None: no scaling in this direction.
    Disabled,
}

/// The most change within a period.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScalingPolicy {
    /// The unit of `value`.
    pub r#type: PolicyType,
    /// How much.
    pub value: i32,
    /// In how long.
    pub period_seconds: i32,
}

/// The unit of a policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum PolicyType {
    /// Replicas.
    Pods,
    /// A share of the replicas at the start of the period.
    Percent,
}

/// An HPA's status.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HpaStatus {
    /// The replicas at the controller's last look.
    pub current_replicas: Option<i32>,
    /// The replicas that it then asked for.
    pub desired_replicas: i32,
    /// What it saw of each metric, in the order of the spec.
    #[serde(deserialize_with = "null_as_default")]
    pub current_metrics: Vec<MetricSpec>,
    /// What it has to say.
    #[serde(deserialize_with = "null_as_default")]
    pub conditions: Vec<Condition>,
}

/// One statement of the controller about an HPA.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Condition {
    /// Such as `ScalingActive`.
    pub r#type: String,
    /// `True`, `False` or `Unknown`.
    pub status: String,
    /// Such as `ScalingDisabled`.
    pub reason: String,
    /// The same for people.
    pub message: String,
}
