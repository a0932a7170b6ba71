//! The metrics of an HPA that are schedules, and whether the adapter gets them to the controller.

use chrono::TimeDelta;
use scaling_adapter::hpa::{Annotations, Metric, Problem};
use scaling_forecast::Target;
use scaling_rules::Object;
use scaling_types::{
    GoDuration, Kind, Settings,
    hpa::{HpaSpec, MetricIdentifier, MetricType},
    text::quote,
};

/// A schedule as an HPA refers to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScheduleId<'a> {
    pub kind: Kind,
    pub namespace: Option<&'a str>,
    pub name: &'a str,
}

pub struct ScheduleMetric<'a> {
    /// Its index in `spec.metrics`.
    pub index: usize,
    pub identifier: &'a MetricIdentifier,
    pub schedule: ScheduleId<'a>,
    /// The target, or why the metric fails whatever the schedule says.
    pub target: Result<Target, String>,
    /// How often the adapter collects it.
    pub interval: TimeDelta,
}

impl<'a> ScheduleId<'a> {
    pub fn of(schedule: &'a Object) -> Self {
        let metadata = &schedule.metadata;
        Self { kind: schedule.kind, namespace: metadata.namespace.as_deref(), name: &metadata.name }
    }

    /// Each schedule that an HPA refers to, with the index of the metric.
    pub fn used_by(hpa: &'a Object) -> impl Iterator<Item = (usize, Self)> {
        let metrics = hpa.hpa().into_iter().flat_map(|spec| &spec.metrics);
        metrics.enumerate().filter_map(|(index, metric)| {
            let (kind, name) = metric.schedule()?;
            let namespace = hpa.metadata.namespace.as_deref().filter(|_| kind.is_namespaced());
            Some((index, Self { kind, namespace, name }))
        })
    }
}

pub fn uses_schedules(hpa: &Object) -> bool {
    ScheduleId::used_by(hpa).next().is_some()
}

impl<'a> ScheduleMetric<'a> {
    pub fn read_all(hpa: &'a Object, spec: &'a HpaSpec, settings: &Settings) -> Vec<Self> {
        let annotations = Annotations::parse(&hpa.metadata.annotations);
        let collected = Metric::read_all(spec, &annotations);
        let disabled = disabling_annotation(&annotations).map(|key| {
            format!("the annotation {key} is not a duration, so the adapter collects no metric")
        });
        let metrics = ScheduleId::used_by(hpa).filter_map(|(index, schedule)| {
            let position = collected.binary_search_by_key(&index, |metric| metric.index).ok()?;
            let (metric, later) = collected[position..].split_first()?;
            let source = spec.metrics.get(index)?.source()?;
            let target = match disabled.clone().or_else(|| why_unserved(metric, later)) {
                Some(reason) => Err(reason),
                None => Target::new(&source.target).ok_or_else(|| {
                    "its target needs type AverageValue and an averageValue above 0".to_owned()
                }),
            };
            let interval = own_interval(metric).unwrap_or(settings.collection_interval);
            let interval = interval.delta().max(TimeDelta::zero());
            Some(Self { index, identifier: &source.metric, schedule, target, interval })
        });
        metrics.collect()
    }
}

fn disabling_annotation(annotations: &Annotations<'_>) -> Option<String> {
    let mut members = annotations.groups().flat_map(|group| &group.members);
    let (key, _) = members.find(|(key, value)| {
        matches!(key.setting, "interval" | "min-pod-ready-age")
            && value.parse::<GoDuration>().is_err()
    })?;
    Some(quote(key.text))
}

fn own_interval(metric: &Metric<'_>) -> Option<GoDuration> {
    let setting = metric.get("interval").filter(|setting| setting.annotation.is_some())?;
    setting.value.parse().ok().filter(|interval: &GoDuration| interval.nanos() != 0)
}

fn why_unserved(metric: &Metric<'_>, later: &[Metric<'_>]) -> Option<String> {
    let problem = metric.problems.iter().find_map(|problem| match problem {
        Problem::WrongGroup { api_version } => {
            Some(format!("its describedObject needs apiVersion {api_version}"))
        }
        Problem::UnsatisfiableSelector(_) => {
            Some("its selector's matchExpressions rule out its matchLabels".to_owned())
        }
        _ => None,
    });
    // The adapter keeps one collector for each name without a selector: the last.
    let competes = |it: &Metric<'_>| {
        let unlabelled = it.r#type == MetricType::Object && it.source.metric.selector.is_none();
        unlabelled && it.collector.is_some() && it.name() == metric.name()
    };
    let last = later.iter().rfind(|other| competes(metric) && competes(other));
    let replaces = |last: &&Metric<'_>| {
        let (ours, theirs) = (&metric.source.described_object, &last.source.described_object);
        (&ours.kind, &ours.name) != (&theirs.kind, &theirs.name)
    };
    problem.or_else(|| {
        let index = last.filter(replaces)?.index;
        Some(format!("spec.metrics[{index}] has the same name, so the adapter collects only that"))
    })
}
