//! One HPA's forecast, with all that is wrong on the way from its schedules to it.

use chrono::TimeDelta;
use scaling_forecast::{Feed, Forecast, Model, Range, Target};
use scaling_rules::{Finding, MAX_METRICS, Object};
use scaling_types::{hpa::HpaSpec, text::quote};

use super::{advice, metrics::ScheduleMetric, replicas, schedules::Traces};
use crate::{cluster::Cluster, output, settings::Resolved, source::Item, time::Clock};

/// A range that starts this close to now starts now.
const NOW: TimeDelta = TimeDelta::minutes(1);

pub struct Forecaster<'a> {
    pub cluster: Option<&'a Cluster>,
    pub resolved: &'a Resolved,
    pub traces: Traces<'a>,
    pub model: Model,
    pub range: Range,
    pub clock: Clock,
}

pub struct Prospect<'a> {
    pub hpa: &'a Object,
    /// In the order of the forecast's feeds.
    pub metrics: Vec<ScheduleMetric<'a>>,
    /// The replicas that it starts from, if not the steady state.
    pub current: Option<i32>,
    /// Absent for an HPA that the API server would refuse.
    pub forecast: Option<Forecast>,
    /// What keeps a schedule from reaching the HPA, or the HPA from acting.
    pub problems: Vec<String>,
    /// What to change.
    pub fixes: Vec<String>,
}

impl Prospect<'_> {
    pub fn passes(&self) -> bool {
        let mut outcomes = self.forecast.iter().flat_map(|forecast| &forecast.outcomes);
        self.problems.is_empty() && outcomes.all(|outcome| outcome.obstacle.is_none())
    }
}

impl<'a> Forecaster<'a> {
    pub fn prospect(&self, hpa: &'a Item) -> Prospect<'a> {
        output::progress(|| "playing the HPAs forward".to_owned());
        let mut prospect = Prospect {
            hpa: &hpa.object,
            metrics: Vec::new(),
            current: None,
            forecast: None,
            problems: Vec::new(),
            fixes: Vec::new(),
        };
        if let Err(problem) = self.fill(&mut prospect, hpa) {
            prospect.problems.push(problem);
        }
        prospect
    }

    fn fill(&self, prospect: &mut Prospect<'a>, hpa: &'a Item) -> Result<(), String> {
        let refused = |reason| format!("the API server would refuse this HPA: {reason}");
        if let Some(flaw) = hpa.object.flaw() {
            return Err(refused(format!("{}: {}", flaw.field, flaw.message)));
        }
        let spec = hpa.object.hpa().filter(|spec| spec.metrics.len() <= MAX_METRICS);
        let spec = spec.ok_or_else(|| format!("it has more than {MAX_METRICS} metrics"))?;
        let Prospect { metrics, problems, .. } = prospect;

        *metrics = ScheduleMetric::read_all(&hpa.object, spec, &self.resolved.settings);
        let feeds: Vec<_> = metrics.iter().map(|metric| self.feed(metric, problems)).collect();
        let stuck =
            hpa.hpa_status.as_ref().and_then(|it| replicas::has_reason(it, "FailedGetScale"));
        problems.extend(stuck.map(|condition| condition.message.clone()));

        let current = self.start(hpa, spec);
        let forecast = Forecast::new(spec, &feeds, current, &self.model, self.range)
            .map_err(|error| refused(error.to_string()))?;
        prospect.fixes = advice::fixes(spec, &forecast, &self.model);
        let whole = metrics.iter().filter(|metric| matches!(metric.target, Ok(Target::Whole(_))));
        prospect.fixes.extend(whole.map(|metric| advice::value_target(&metric.identifier.name)));
        (prospect.current, prospect.forecast) = (current, Some(forecast));
        Ok(())
    }

    /// The metric's values, unless it never has any.
    fn feed(&self, metric: &ScheduleMetric<'a>, problems: &mut Vec<String>) -> Option<Feed<'_>> {
        let mut report = |reason: &str| {
            problems.push(format!("metric {}: {reason}", quote(&metric.identifier.name)));
        };
        if self.resolved.adapter.as_ref().is_ok_and(|it| !it.flags.serves_schedules()) {
            report("the adapter runs without --scaling-schedule");
            return None;
        }
        let (trace, error) =
            self.traces.get(metric.schedule).inspect_err(|reason| report(reason)).ok()?;
        if let Some((at, reason)) = trace.failure() {
            report(&format!("{} is broken from {}: {reason}", trace.title(), self.clock.show(at)));
        } else if let Some(Finding { rule, field, message, .. }) = error {
            // It is served, but not as written: in the wrong zone, say.
            report(&format!("{} breaks {} at {field}: {message}", trace.title(), rule.id));
        }
        let target = *metric.target.as_ref().inspect_err(|reason| report(reason)).ok()?;
        Some(Feed { timeline: trace.timeline.as_ref().ok()?, target, interval: metric.interval })
    }

    /// The current replicas count if the range starts now, or if time will not change them.
    fn start(&self, hpa: &Item, spec: &HpaSpec) -> Option<i32> {
        let wait = self.range.from() - self.clock.now;
        let stays = |replicas| replicas == 0 && spec.min_replicas != Some(0);
        let current = (wait >= -NOW).then(|| replicas::current(hpa, spec, self.cluster))?;
        current.filter(|&replicas| wait <= NOW || stays(replicas))
    }
}
