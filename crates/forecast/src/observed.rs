//! What an HPA's status tells of its metrics.

use std::cmp::Reverse;

use scaling_types::{
    Quantity,
    hpa::{Amount, HpaSpec, HpaStatus, MetricSource, MetricSpec, MetricType},
};

/// What the controller saw of one metric at its last sync.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Observed {
    /// The metric as a whole, rounded down. The status holds it divided by the pods.
    pub value: Option<i64>,
    /// The value for each replica, as the status has it.
    pub average: Option<Quantity>,
    /// The replicas that the metric asks for, before tolerance and limits.
    pub asks_for: i64,
}

impl Observed {
    /// What the status says of the metric at `index`, if each replica had its pod.
    pub fn new(spec: &HpaSpec, status: &HpaStatus, index: usize) -> Option<Self> {
        Self::over(spec, status, index, status.current_replicas?)
    }

    /// The value in the status, as it stands there. It has none for a metric that fails.
    pub fn current(spec: &HpaSpec, status: &HpaStatus, index: usize) -> Option<Amount> {
        let metric = spec.metrics.get(index)?;
        // The status keeps the order of the spec, but may be from before the spec changed.
        let mut candidates =
            status.current_metrics.get(index).into_iter().chain(&status.current_metrics);
        Some(candidates.find(|seen| is_same(metric, seen))?.source()?.current)
    }

    /// What the status says of the metric at `index`, whose average was taken over so many `pods`.
    ///
    /// The controller divides by the pods that exist. Under a quota, those are fewer than the
    /// replicas in the status.
    pub fn over(spec: &HpaSpec, status: &HpaStatus, index: usize, pods: i32) -> Option<Self> {
        let (metric, current) = (spec.metrics.get(index)?, Self::current(spec, status, index)?);
        let target = metric.source()?.target;
        let replicas = i128::from(Some(pods).filter(|&pods| pods > 0)?);

        let milli = |quantity: Option<Quantity>| Some(i128::from(quantity?.milli()));
        let percent = |share: Option<i32>| share.map(i128::from);
        let (seen, aim) = (percent(current.average_utilization)
            .zip(percent(target.average_utilization)))
        .or(milli(current.average_value).zip(milli(target.average_value)))
        .or(milli(current.value).zip(milli(target.value)))
        // Divided by no pods, a value comes out as one of the limits of an i64.
        .filter(|&(seen, aim)| (0..i64::MAX.into()).contains(&seen) && aim > 0)?;
        let total =
            milli(current.average_value).map(|average| average * replicas).or(milli(current.value));
        // The controller rounds the average of a total up; undoing that must not add a replica.
        let is_total = matches!(metric.r#type, MetricType::Object | MetricType::External);
        let usage = match (metric.schedule(), current.average_value) {
            (Some(_), Some(_)) => seen * replicas / 1000 * 1000,
            (None, Some(_)) if is_total && seen > 0 => (seen - 1) * replicas + 1,
            _ => seen * replicas,
        };
        Some(Self {
            value: total.and_then(|total| i64::try_from(total / 1000).ok()),
            average: current.average_value,
            asks_for: i64::try_from((usage + aim - 1) / aim).unwrap_or(i64::MAX),
        })
    }
}

/// The metric that asks for the most replicas, with its index. Of several, the first.
pub fn deciding_metric(spec: &HpaSpec, status: &HpaStatus) -> Option<(usize, Observed)> {
    let observed = |index| Some((index, Observed::new(spec, status, index)?));
    (0..spec.metrics.len()).filter_map(observed).min_by_key(|(_, seen)| Reverse(seen.asks_for))
}

fn is_same(metric: &MetricSpec, seen: &MetricSpec) -> bool {
    let same_source = |(ours, theirs): (&MetricSource, &MetricSource)| {
        let object = &theirs.described_object.name;
        (&ours.name, &ours.metric.name) == (&theirs.name, &theirs.metric.name)
            // Older controllers leave the object out of the status.
            && (object.is_empty() || *object == ours.described_object.name)
            && (theirs.metric.selector.is_none() || theirs.metric.selector == ours.metric.selector)
    };
    metric.r#type == seen.r#type && metric.source().zip(seen.source()).is_some_and(same_source)
}
