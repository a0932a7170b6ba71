//! Plays one HPA forward, and collects what is wrong with it.

use scaling_forecast::{Forecast, MetricTimeline, Model, Quirks, Step, Target};
use scaling_rules::{Finding, MAX_METRICS, Object};
use scaling_types::{hpa::HpaSpec, text::quote};

use super::{
    HpaForecast, Options, Problem, ProblemKind, advice, descent, start,
    surroundings::Surroundings,
    timelines::{Lookup, Timelines},
};
use crate::{
    Notes, ObjectId, Setup, Snapshot, error::Result, metrics::ScheduleMetric, snapshot::Hpa,
};

const LINT: &str = "`kubectl scaling lint` shows how";

pub(crate) struct Forecaster<'a> {
    setup: &'a Setup,
    options: Options,
    quirks: Quirks,
    snapshot: &'a Snapshot,
    surroundings: Surroundings,
}

impl<'s> Forecaster<'s> {
    pub fn new(
        snapshot: &'s Snapshot,
        setup: &'s Setup,
        options: Options,
        notes: &mut Notes,
    ) -> Self {
        let quirks = options.kubernetes.quirks(setup, snapshot.coverage.is_cluster());
        let surroundings = Surroundings::new(snapshot, setup, notes);
        Self { setup, options, quirks, snapshot, surroundings }
    }

    /// Forecasts these HPAs one at a time, so that a caller need not hold all the steps.
    pub fn each<'a, 'f>(
        &'f self,
        hpas: Vec<(&'a ObjectId, &'a Hpa)>,
        notes: &mut Notes,
    ) -> impl Iterator<Item = Result<HpaForecast<'a>>> + use<'a, 'f, 's> {
        let mut timelines =
            Timelines::new(self.snapshot, &hpas, self.setup, self.options.range, notes);
        hpas.into_iter().map(move |(id, hpa)| self.forecast(id, hpa, &mut timelines))
    }

    /// What an HPA's forecast takes from other objects than itself and its schedules.
    pub fn disturbances(&self, id: &ObjectId, hpa: &Hpa) -> impl Iterator<Item = Problem> {
        let rival = self.surroundings.rival(id, &hpa.object);
        self.surroundings.problems(id, [].into_iter()).collect::<Vec<_>>().into_iter().chain(rival)
    }

    fn forecast<'a>(
        &self,
        id: &'a ObjectId,
        hpa: &'a Hpa,
        timelines: &mut Timelines<'_, '_>,
    ) -> Result<HpaForecast<'a>> {
        let mut item = HpaForecast::new(id, hpa.object.hpa());
        match usable_spec(&hpa.object) {
            Ok(spec) => self.simulate(&mut item, hpa, spec, timelines)?,
            Err(problem) => item.problems.push(problem),
        }
        item.problems.extend(self.surroundings.problems(id, item.schedules.iter()));
        Ok(item)
    }

    fn simulate(
        &self,
        item: &mut HpaForecast<'_>,
        hpa: &Hpa,
        spec: &HpaSpec,
        timelines: &mut Timelines<'_, '_>,
    ) -> Result<()> {
        let Options { range, nudge, .. } = self.options;
        let model = Model { nudge: nudge.applies_to(&spec.scale_target_ref), ..self.options.model };
        let metrics = ScheduleMetric::read_all(&hpa.object, &self.setup.settings);
        let schedules = metrics.iter().map(|metric| timelines.take(&metric.schedule));
        let schedules = schedules.collect::<Result<Vec<_>>>()?;
        let values = metrics.iter().zip(&schedules);
        let values: Vec<_> = values
            .map(|(metric, schedule)| self.values(metric, schedule, &mut item.problems))
            .collect();
        item.schedules = metrics.iter().map(|metric| metric.schedule.clone()).collect();

        let rival =
            self.surroundings.rival(item.id, &hpa.object).or_else(|| ambiguous_selector(hpa));
        item.is_blocked = rival.is_some();
        item.problems.extend(missing_target(hpa).into_iter().chain(rival));

        let current = start::current_replicas(hpa, self.options, &self.snapshot.answers);
        let mut forecast =
            match Forecast::with_quirks(spec, &values, current, &model, self.quirks, range) {
                Ok(forecast) => forecast,
                Err(error) => {
                    item.problems.push(refused(error));
                    return Ok(());
                }
            };
        if item.is_blocked {
            hold_still(&mut forecast);
        }
        let interval = metrics.iter().map(|metric| metric.interval).max().unwrap_or_default();
        item.descents = descent::all(&forecast, spec, &model, interval);
        forecast.end_at(range.to());

        item.fixes = advice::fixes(spec, &forecast, &metrics, self.options);
        let whole = metrics.iter().filter(|it| matches!(it.target, Ok(Target::Whole(_))));
        item.fixes.extend(whole.map(|metric| advice::value_target(&metric.identifier.name)));
        if forecast.outcomes.is_empty() {
            let found = schedules.iter().flatten();
            item.remarks =
                found.filter_map(|it| it.timeline.why_idle(self.options.clock)).collect();
            item.remarks.dedup();
        }
        (item.current, item.forecast) = (current, Some(forecast));
        Ok(())
    }

    /// The metric's values, unless it never has any.
    fn values<'t>(
        &self,
        metric: &ScheduleMetric<'_>,
        schedule: &'t Lookup<'_>,
        problems: &mut Vec<Problem>,
    ) -> Option<MetricTimeline<'t>> {
        let name = || quote(&metric.identifier.name);
        let mut report = |kind, reason: &str, fix: &str| {
            problems.push(Problem::new(kind, format!("metric {}: {reason}", name()), fix));
        };
        if self.setup.adapter().is_some_and(|it| !it.flags.serves_schedules()) {
            let fix = "add --scaling-schedule to the adapter's args";
            report(ProblemKind::Adapter, "the adapter runs without --scaling-schedule", fix);
            return None;
        }
        let mut report = |reason: &str, fix: &str| report(ProblemKind::Schedule, reason, fix);
        let found = schedule.as_ref().inspect_err(|(reason, fix)| report(reason, fix)).ok()?;
        let title = || found.timeline.title();
        if let Some((at, reason)) = found.timeline.failure() {
            let later = Some(at).filter(|&at| at > self.options.range.from());
            let from = later.map(|at| format!(" from {}", self.options.clock.show(at)));
            report(
                &format!("{} is broken{}: {reason}", title(), from.unwrap_or_default()),
                &format!("mend {}; {LINT}", title()),
            );
        } else if let Some(Finding { rule, field, message, help, .. }) =
            found.first_error.as_deref()
        {
            // The adapter serves it, but not as written: in the wrong zone, for example.
            report(&format!("{} breaks {} at {field}: {message}", title(), rule.id), help);
        }
        let mend = |reason: &&String| report(reason, &format!("mend metric {}; {LINT}", name()));
        let target = *metric.target.as_ref().inspect_err(mend).ok()?;
        let timeline = found.timeline.timeline.as_ref().ok()?;
        Some(MetricTimeline { timeline, target, interval: metric.interval })
    }
}

fn usable_spec(hpa: &Object) -> std::result::Result<&HpaSpec, Problem> {
    if let Some(error) = hpa.refusal() {
        let problem = refused(format_args!("{}: {}", error.field, error.message));
        return Err(Problem { fix: error.help.clone(), ..problem });
    }
    hpa.hpa().filter(|spec| spec.metrics.len() <= MAX_METRICS).ok_or_else(|| {
        let message = format!("it has more than {MAX_METRICS} metrics");
        Problem::new(ProblemKind::Target, message, "combine metrics in one query, or remove some")
    })
}

fn refused(reason: impl std::fmt::Display) -> Problem {
    let message = format!("the API server would refuse this HPA: {reason}");
    Problem::new(ProblemKind::Target, message, format!("mend the HPA; {LINT}"))
}

fn missing_target(hpa: &Hpa) -> Option<Problem> {
    let fix = "create the target, or correct scaleTargetRef";
    Some(Problem::new(ProblemKind::Target, hpa.unreadable_target()?, fix))
}

/// The controller also finds HPAs whose targets differ, and select the same pods.
fn ambiguous_selector(hpa: &Hpa) -> Option<Problem> {
    let condition = start::failed_condition(hpa.status.as_ref()?, "AmbiguousSelector")?;
    let fix = "give each of these HPAs a target whose selector matches only its own pods";
    Some(Problem::new(ProblemKind::Conflict, &condition.message, fix))
}

/// Keeps what each window wants, and takes back every change of the replicas.
fn hold_still(forecast: &mut Forecast) {
    forecast.steps.truncate(1);
    let Some(&Step { at: from, replicas }) = forecast.steps.first() else { return };
    for it in &mut forecast.outcomes {
        let at = it.window.span.start.max(from);
        (it.reached, it.slow, it.obstacle) = (Step { at, replicas }, false, None);
    }
    (forecast.peak.reached.replicas, forecast.peak.obstacle) = (replicas, None);
}
