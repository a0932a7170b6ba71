//! One HPA's forecast, with all that is wrong on the way from its schedules to it.

use scaling_forecast::{Forecast, MetricTimeline, Target, WindowForecast};
use scaling_rules::{Finding, MAX_METRICS};
use scaling_types::{hpa::HpaSpec, text::quote};

use super::{
    Options, advice, start,
    timelines::{Lookup, Timelines},
};
use crate::{
    ObjectId, Setup,
    error::Result,
    metrics::ScheduleMetric,
    snapshot::{Answers, Hpa},
};

const REFUSED: &str = "the API server would refuse this HPA";

/// How one HPA fares.
#[derive(Debug)]
#[non_exhaustive]
pub struct HpaForecast<'a> {
    /// The HPA.
    pub id: &'a ObjectId,
    /// Its spec.
    pub spec: Option<&'a HpaSpec>,
    /// The replicas that it starts from, if not from the steady state.
    pub current: Option<i32>,
    /// Absent for an HPA that the API server would refuse.
    pub forecast: Option<Forecast>,
    /// What keeps a schedule from reaching the HPA, or the HPA from acting.
    pub problems: Vec<String>,
    /// What to change.
    pub fixes: Vec<String>,
    /// The schedule of each metric that went into the forecast.
    schedules: Vec<ObjectId>,
}

impl HpaForecast<'_> {
    /// Whether nothing is wrong, and every window gets the replicas that it wants.
    pub fn passes(&self) -> bool {
        self.problems.is_empty() && self.windows().all(|(_, window)| window.obstacle.is_none())
    }

    /// Each window with its schedule, by their start.
    pub fn windows(&self) -> impl Iterator<Item = (&ObjectId, &WindowForecast)> {
        let windows = self.forecast.iter().flat_map(|forecast| &forecast.outcomes);
        windows.filter_map(|window| Some((self.schedules.get(window.feed)?, window)))
    }
}

pub(super) struct Forecaster<'a> {
    pub setup: &'a Setup,
    pub options: Options,
    pub answers: &'a Answers,
}

impl Forecaster<'_> {
    pub fn forecast<'a>(
        &self,
        id: &'a ObjectId,
        hpa: &'a Hpa,
        timelines: &mut Timelines<'_, '_>,
    ) -> Result<HpaForecast<'a>> {
        let mut item = HpaForecast {
            id,
            spec: hpa.object.hpa(),
            current: None,
            forecast: None,
            problems: Vec::new(),
            fixes: Vec::new(),
            schedules: Vec::new(),
        };
        match usable_spec(hpa) {
            Ok(spec) => self.simulate(&mut item, hpa, spec, timelines)?,
            Err(problem) => item.problems.push(problem),
        }
        Ok(item)
    }

    fn simulate(
        &self,
        item: &mut HpaForecast<'_>,
        hpa: &Hpa,
        spec: &HpaSpec,
        timelines: &mut Timelines<'_, '_>,
    ) -> Result<()> {
        let Options { range, model, .. } = self.options;
        let metrics = ScheduleMetric::read_all(&hpa.object, &self.setup.settings);
        let schedules = metrics.iter().map(|metric| timelines.take(&metric.schedule));
        let schedules = schedules.collect::<Result<Vec<_>>>()?;
        let values = metrics.iter().zip(&schedules);
        let values: Vec<_> = values
            .map(|(metric, schedule)| self.values(metric, schedule, &mut item.problems))
            .collect();
        let stuck =
            hpa.status.as_ref().and_then(|it| start::failed_condition(it, "FailedGetScale"));
        item.problems.extend(stuck.map(|condition| condition.message.clone()));

        let current = start::current_replicas(hpa, self.options, self.answers);
        match Forecast::new(spec, &values, current, &model, range) {
            Ok(mut forecast) => {
                item.fixes = advice::fixes(spec, &forecast, &model);
                let whole = metrics.iter().filter(|it| matches!(it.target, Ok(Target::Whole(_))));
                item.fixes
                    .extend(whole.map(|metric| advice::value_target(&metric.identifier.name)));
                // The steps of a whole fleet are held at once.
                forecast.steps.shrink_to_fit();
                forecast.outcomes.shrink_to_fit();
                (item.current, item.forecast) = (current, Some(forecast));
            }
            Err(error) => item.problems.push(format!("{REFUSED}: {error}")),
        }
        item.schedules = metrics.iter().map(|metric| metric.schedule.clone()).collect();
        Ok(())
    }

    /// The metric's values, unless it never has any.
    fn values<'t>(
        &self,
        metric: &ScheduleMetric<'_>,
        schedule: &'t Lookup<'_>,
        problems: &mut Vec<String>,
    ) -> Option<MetricTimeline<'t>> {
        let mut report = |reason: &str| {
            problems.push(format!("metric {}: {reason}", quote(&metric.identifier.name)));
        };
        if self.setup.adapter.as_ref().is_ok_and(|it| !it.flags.serves_schedules()) {
            report("the adapter runs without --scaling-schedule");
            return None;
        }
        let found = schedule.as_ref().inspect_err(|reason| report(reason)).ok()?;
        let title = || found.timeline.title();
        if let Some((at, reason)) = found.timeline.failure() {
            report(&format!(
                "{} is broken from {}: {reason}",
                title(),
                self.options.clock.show(at)
            ));
        } else if let Some(Finding { rule, field, message, .. }) = found.first_error.as_deref() {
            // The adapter serves it, but not as written: in the wrong zone, for example.
            report(&format!("{} breaks {} at {field}: {message}", title(), rule.id));
        }
        let target = *metric.target.as_ref().inspect_err(|reason| report(reason)).ok()?;
        let timeline = found.timeline.timeline.as_ref().ok()?;
        Some(MetricTimeline { timeline, target, interval: metric.interval })
    }
}

fn usable_spec(hpa: &Hpa) -> std::result::Result<&HpaSpec, String> {
    if let Some(error) = hpa.object.flaw() {
        return Err(format!("{REFUSED}: {}: {}", error.field, error.message));
    }
    let spec = hpa.object.hpa().filter(|spec| spec.metrics.len() <= MAX_METRICS);
    spec.ok_or_else(|| format!("it has more than {MAX_METRICS} metrics"))
}
