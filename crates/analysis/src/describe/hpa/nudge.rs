//! Replicas that a schedule asks for, and that the tolerance withholds unless the adapter sets them.

use chrono::TimeDelta;
use scaling_adapter::Behavior;
use scaling_forecast::{Forecast, MetricTimeline, Model, Obstacle, Range, Timeline};
use scaling_types::{Instant, text::quote};

use super::{Case, Cause, Link, adapter, limits};
use crate::{describe::evidence::Need, metrics::ScheduleMetric};

/// Long enough to hold the whole of each weekly window.
const AHEAD: TimeDelta = TimeDelta::days(8);

/// A time at which the HPA stays below what a schedule asks for.
struct Gap {
    /// `None` for now.
    from: Option<Instant>,
    replicas: i32,
    wanted: i64,
}

pub(super) fn cause(case: &Case<'_>) -> Option<Cause> {
    let rights = || case.evidence.rights.iter().filter(|(right, _)| right.need == Need::Nudge);
    let Some((lack, fix)) = why_not(case) else {
        // An adapter that is known to have the right closes the gap within seconds.
        let may_scale = rights().any(|(_, allowed)| allowed.is_some());
        let Gap { replicas, wanted, .. } = gap_now(case).filter(|_| !may_scale)?;
        let name = quote(&case.highest()?.0.name);
        return Some(Cause::new(
            Link::Behavior,
            format!("{name} asks for {wanted} replicas, and {replicas} is within the tolerance"),
            "let the adapter close such gaps, with the component adapter-nudge",
        ));
    };
    let Gap { from, replicas, wanted } = gap_now(case).or_else(|| gap_ahead(case))?;
    let clock = case.examiner.clock;
    let when = from.map(|at| format!(" from {}, {}", clock.show(at), clock.zone));
    let message = format!(
        "the adapter {lack}, so the HPA stays at {replicas} of {wanted} replicas{}",
        when.unwrap_or_default()
    );
    let reason =
        "the controller leaves a gap that is within its tolerance, for the adapter to close";
    Some(Cause::new(Link::Adapter, message, fix).shown_by([reason.to_owned()]))
}

/// Why the adapter is known not to scale the target, and the fix.
fn why_not(case: &Case<'_>) -> Option<(String, String)> {
    let setup = case.examiner.setup;
    let account = adapter::account(setup.adapter()?);
    if let Some(release) = setup.release.filter(|release| !release.has(Behavior::Nudge)) {
        let fix = "run adapter v0.2.7 or later, with the component adapter-nudge";
        return Some((format!("is {release}, which never scales a target"), fix.to_owned()));
    }
    let mut rights = case.evidence.rights.iter();
    let (right, _) =
        rights.rfind(|(it, allowed)| it.need == Need::Nudge && *allowed == Some(false))?;
    let (resource, group) = (&right.resource, quote(&right.group));
    let fix = format!(
        "allow {account} to get and update {resource}/scale in API group {group}, as the \
         component adapter-nudge does"
    );
    Some((format!("may not {right}"), fix))
}

/// Whether it matters, now or within a week, that the adapter may scale the target.
pub(super) fn is_needed(case: &Case<'_>) -> bool {
    gap_now(case).or_else(|| gap_ahead(case)).is_some()
}

fn gap_now(case: &Case<'_>) -> Option<Gap> {
    let ((row, asks_for), replicas, wanted) = (case.highest()?, case.replicas()?, case.wanted()?);
    let is_schedule = case.spec.metrics.get(row.index)?.schedule().is_some();
    (is_schedule && wanted > replicas && limits::is_tolerated(case, replicas, asks_for))
        .then_some(Gap { from: None, replicas, wanted: wanted.into() })
}

/// The first window that only the adapter would complete.
fn gap_ahead(case: &Case<'_>) -> Option<Gap> {
    let (settings, now) = (&case.examiner.setup.settings, case.examiner.clock.now);
    let range = Range::new(now, now + AHEAD).ok()?;
    let metrics = ScheduleMetric::read_all(&case.hpa.object, settings);
    let timeline = |metric: &ScheduleMetric<'_>| {
        Timeline::new(case.schedule(metric.index)?.parsed.as_ref().ok()?, settings, range).ok()
    };
    let timelines: Vec<_> = metrics.iter().map(timeline).collect();
    let metrics = metrics.iter().zip(&timelines).map(|(metric, timeline)| {
        let (target, interval) = (*metric.target.as_ref().ok()?, metric.interval);
        Some(MetricTimeline { timeline: timeline.as_ref()?, target, interval })
    });
    let metrics: Vec<_> = metrics.collect();
    let forecast = |nudge| {
        let model = Model { tolerance: settings.tolerance, nudge, ..Model::default() };
        Forecast::new(case.spec, &metrics, case.replicas(), &model, range).ok()
    };
    let windows = forecast(false)?.outcomes.into_iter().zip(forecast(true)?.outcomes);
    let mut gaps = windows.filter(|(alone, nudged)| {
        alone.obstacle == Some(Obstacle::Tolerance)
            && nudged.reached.replicas > alone.reached.replicas
    });
    gaps.next().map(|(alone, _)| Gap {
        from: Some(alone.window.span.start),
        replicas: alone.reached.replicas,
        wanted: alone.wanted,
    })
}
