//! A schedule's value at three points on its way: computed by us, served, and observed by an HPA.

use chrono::TimeDelta;
use scaling_adapter::schedule::Schedule;
use scaling_forecast::{Observed, deciding_metric};
use scaling_rules::{MAX_METRICS, Object};
use scaling_types::{
    Instant, Settings,
    hpa::{HpaSpec, HpaStatus},
};
use serde::Serialize;

use crate::{
    commands::forecast::metrics::{ScheduleId, ScheduleMetric},
    output,
    source::Item,
    source::MetricsApi,
    time::{self, rough},
};

/// For clocks that differ, and requests that take a while.
const SLACK: TimeDelta = TimeDelta::seconds(10);
/// Two of the controller's syncs.
const SYNC_LAG: TimeDelta = TimeDelta::seconds(30);
/// Bounds the work for an absurd interval.
const MAX_LAG: TimeDelta = TimeDelta::days(1);

pub struct Comparer<'a> {
    pub hpas: &'a [Item],
    pub api: Option<MetricsApi<'a>>,
    pub settings: &'a Settings,
    pub now: Instant,
}

/// One metric of one HPA.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage<'a> {
    pub namespace: Option<&'a str>,
    pub name: &'a str,
    pub metric: &'a str,
    pub computed: Option<i64>,
    pub served: Option<i64>,
    /// When the adapter collected what it serves.
    pub collected_at: Option<Instant>,
    /// Why nothing is served, if there is a cluster to ask.
    pub served_error: Option<String>,
    pub observed: Option<i64>,
    pub replicas: Option<i32>,
    pub decided_by: Option<Decider>,
    /// Why the metric can never work.
    pub problem: Option<String>,
    /// What the lag of collection and sync cannot explain.
    pub disagreements: Vec<String>,
}

/// The metric of an HPA that asks for the most replicas.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Decider {
    pub metric: String,
    pub asks_for: i64,
    /// `minReplicas` or `maxReplicas`, if that has the last word.
    pub overruled_by: Option<&'static str>,
}

impl<'a> Comparer<'a> {
    pub fn usages(&self, object: &Object, schedule: Option<&Schedule>) -> Vec<Usage<'a>> {
        let id = ScheduleId::of(object);
        let mut usages = Vec::new();
        for hpa in self
            .hpas
            .iter()
            .filter(|it| ScheduleId::used_by(&it.object).any(|(_, used)| used == id))
        {
            let Some(spec) = hpa.object.hpa().filter(|spec| spec.metrics.len() <= MAX_METRICS)
            else {
                output::note(format!("HPAs with more than {MAX_METRICS} metrics are left out"));
                continue;
            };
            let metrics = ScheduleMetric::read_all(&hpa.object, spec, self.settings).into_iter();
            let ours = metrics.filter(|metric| metric.schedule == id);
            usages.extend(ours.map(|metric| self.usage(hpa, spec, metric, schedule)));
        }
        usages
    }

    fn usage(
        &self,
        hpa: &'a Item,
        spec: &HpaSpec,
        metric: ScheduleMetric<'a>,
        schedule: Option<&Schedule>,
    ) -> Usage<'a> {
        let (namespace, status) =
            (hpa.object.metadata.namespace.as_deref(), hpa.hpa_status.as_ref());
        let ScheduleId { kind, name, .. } = metric.schedule;
        let served = self.api.as_ref().zip(namespace).map(|(api, namespace)| {
            output::progress(|| "asking the custom metrics API".to_owned());
            api.value(namespace, kind, name, metric.identifier)
        });
        let (served, served_error) = match served.transpose() {
            Ok(served) => (served, None),
            Err(reason) => (None, Some(reason)),
        };
        let mut usage = Usage {
            namespace,
            name: &hpa.object.metadata.name,
            metric: &metric.identifier.name,
            computed: schedule.and_then(|it| it.at(self.now).ok()).map(|reading| reading.value),
            served: served.map(|served| served.value.milli() / 1000),
            collected_at: served.and_then(|served| served.timestamp),
            served_error,
            observed: status.and_then(|status| Observed::new(spec, status, metric.index)?.value),
            replicas: status.and_then(|status| status.current_replicas),
            decided_by: status.and_then(|status| Decider::new(spec, status)),
            problem: metric.target.err(),
            disagreements: Vec::new(),
        };
        usage.disagreements = self.disagreements(&usage, schedule, metric.interval.min(MAX_LAG));
        usage
    }

    fn disagreements(
        &self,
        usage: &Usage<'_>,
        schedule: Option<&Schedule>,
        interval: TimeDelta,
    ) -> Vec<String> {
        let values_within = |lag: TimeDelta| {
            let (from, until) = (self.now - lag - SLACK, time::now() + SLACK);
            let changes = schedule.into_iter().flat_map(move |it| it.changes(from, until));
            changes.filter_map(|change| change.value.ok())
        };
        let served = usage.served.filter(|&served| !values_within(interval).any(|it| it == served));
        // The status holds an average in thousandths, so its error grows with the replicas.
        let error = u64::from(usage.replicas.unwrap_or(0).unsigned_abs() / 1000);
        let observed = usage.observed.filter(|observed| {
            let mut plausible = values_within(interval + SYNC_LAG).chain(usage.served);
            !plausible.any(|value| value.abs_diff(*observed) <= error)
        });

        let unexplained = |value, how, lag, cause: &str| {
            format!("{value} is {how}, which is no value of the last {}; {cause}", rough(lag))
        };
        let age = usage.collected_at.map(|at| self.now - at).filter(|&age| age > interval + SLACK);
        let cause = match age {
            Some(age) => format!("the adapter last collected it {} ago", rough(age)),
            None => "unless the schedule just changed, check the settings".to_owned(),
        };
        let served = served.map(|value| unexplained(value, "served", interval, &cause));
        let stale = "unless a rollout is under way, the HPA's status is stale";
        let observed =
            observed.map(|value| unexplained(value, "observed", interval + SYNC_LAG, stale));
        served.into_iter().chain(observed).collect()
    }
}

impl Decider {
    fn new(spec: &HpaSpec, status: &HpaStatus) -> Option<Self> {
        let (index, Observed { asks_for, .. }) = deciding_metric(spec, status)?;
        let source = spec.metrics.get(index)?.source()?;
        let metric = if source.name.is_empty() { &source.metric.name } else { &source.name };
        let overruled_by = if asks_for > spec.max_replicas.into() {
            Some("maxReplicas")
        } else {
            (asks_for < spec.min_replicas.unwrap_or(1).into()).then_some("minReplicas")
        };
        Some(Self { metric: metric.clone(), asks_for, overruled_by })
    }
}
