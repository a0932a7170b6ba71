//! What one HPA wants and asks for, before quotas and nodes have their say.

use chrono::TimeDelta;
use scaling_adapter::schedule::{Occurrence, Span};
use scaling_forecast::{Step, Target, WindowForecast};
use scaling_types::{Instant, Zone};

use super::{
    Context, Obstacle, ObstacleKind, calendar::Calendar, census::Claim, limits, target_of,
};
use crate::{
    ObjectId,
    forecast::{HpaForecast, ProblemKind},
    metrics::ScheduleMetric,
    snapshot::{Hpa, inventory::EntryId},
};

/// Pods that an HPA gives up later than this before the time asked about are still in the way.
pub(super) const LINGER: TimeDelta = TimeDelta::minutes(15);

pub(super) struct Plan<'a> {
    pub id: &'a ObjectId,
    pub hpa: &'a Hpa,
    pub target: Option<EntryId>,
    /// The window that wants most.
    pub window: Option<Window<'a>>,
    /// Its replicas up to the time asked about. Empty if no schedule moves it.
    pub steps: &'a [Step],
    /// The most replicas that it asks for around that time.
    pub asked: i64,
    /// The replicas that its schedules want at present.
    pub held_now: i64,
    /// What is wrong on the way from its schedules to its target.
    pub faults: Vec<Obstacle>,
    /// Whether one of its schedules is missing or wrong, so that it may have a window after all.
    pub has_bad_schedule: bool,
}

pub(super) struct Window<'a> {
    pub schedule: ObjectId,
    pub entry: usize,
    pub start: Instant,
    pub end: Instant,
    /// The local midnight before a repeating entry, and where its ramp starts.
    pub day_and_ramp: Option<(Instant, Instant)>,
    pub value: i64,
    pub wanted: i64,
    /// How often the adapter collects it.
    pub interval: TimeDelta,
    /// Absent if the value never reaches the HPA.
    pub forecast: Option<&'a WindowForecast>,
}

impl<'a> Plan<'a> {
    pub fn new(
        context: Context<'a>,
        id: &'a ObjectId,
        hpa: &'a Hpa,
        forecast: Option<&'a HpaForecast<'a>>,
        calendar: &Calendar<'_>,
    ) -> Self {
        let metrics = ScheduleMetric::read_all(&hpa.object, calendar.settings);
        let windows = metrics.iter().enumerate().filter_map(|(feed, metric)| {
            Window::new(
                context,
                metric,
                calendar,
                forecast
                    .into_iter()
                    .flat_map(|it| it.windows())
                    .map(|it| it.1)
                    .filter(|it| it.feed == feed),
            )
        });
        let window = windows.max_by_key(|it| (it.wanted, it.forecast.is_some()));
        let target = target_of(hpa);
        let problems = || forecast.into_iter().flat_map(|it| &it.problems);
        let mut faults: Vec<_> = problems().map(limits::problem).collect();
        let behind = metrics.iter().find_map(|it| limits::behind(context, id, hpa, it, calendar));
        let own =
            [limits::target(context, hpa, target.as_ref()), limits::unserved(id, hpa), behind];
        for fault in own.into_iter().flatten() {
            if faults.iter().all(|known| known.kind != fault.kind) {
                faults.push(fault);
            }
        }

        let played = forecast.and_then(|it| it.forecast.as_ref());
        let is_stalled = faults.iter().any(|it| it.kind != ObstacleKind::Schedule);
        let steps = played.filter(|_| !is_stalled).map_or(&[][..], |it| &it.steps);
        let asked = most_asked(steps, window.as_ref(), context.at)
            .unwrap_or_else(|| standing_replicas(context, hpa, target.as_ref()));
        let held = metrics.iter().map(|it| replicas_for(it, calendar.value_now(&it.schedule)));
        Self {
            id,
            hpa,
            target,
            window,
            steps,
            asked: asked.into(),
            held_now: held.fold(0, i64::max),
            faults,
            has_bad_schedule: problems().any(|it| it.kind == ProblemKind::Schedule)
                || (forecast.is_some() && played.is_none()),
        }
    }

    /// The part of a longer plan that leads from `from` up to `at`, in this window.
    pub fn narrowed(&self, window: Window<'a>, from: Instant, at: Instant) -> Self {
        let steps = since(&self.steps[..self.steps.partition_point(|it| it.at <= at)], from);
        Self {
            asked: most_asked(steps, Some(&window), at).map_or(self.asked, i64::from),
            target: self.target.clone(),
            window: Some(window),
            faults: Vec::new(),
            steps,
            ..*self
        }
    }

    pub fn claim(&self) -> Option<Claim<'_>> {
        Some(Claim {
            target: self.target.as_ref()?,
            asked: self.asked,
            wanted: if self.hpa.is_asked_about { self.wanted() } else { 0 },
            held_now: self.held_now,
            is_scheduled: !self.steps.is_empty(),
        })
    }

    /// Whether it is an item of the report, and not merely uncovered.
    pub fn is_checked(&self) -> bool {
        self.window.is_some() || self.has_bad_schedule
    }

    pub fn wanted(&self) -> i64 {
        self.window.as_ref().map_or(0, |window| window.wanted)
    }

    /// How the window fares, if the HPA acts on it.
    pub fn played(&self) -> Option<&'a WindowForecast> {
        self.window.as_ref()?.forecast.filter(|_| !self.steps.is_empty())
    }
}

impl<'a> Window<'a> {
    /// A metric's open window. Where the forecast has none, it is taken from the schedule as written.
    fn new(
        context: Context<'_>,
        metric: &ScheduleMetric<'_>,
        calendar: &Calendar<'_>,
        forecasts: impl Iterator<Item = &'a WindowForecast>,
    ) -> Option<Self> {
        let written = calendar.open(&metric.schedule)?;
        let open =
            forecasts.filter(|it| (it.window.span.start..it.window.span.end).contains(&context.at));
        let played = open.max_by_key(|it| it.wanted).map(|it| Self::played(metric, it));
        Some(played.unwrap_or_else(|| Self::written(metric, written)))
    }

    pub fn played(metric: &ScheduleMetric<'_>, forecast: &'a WindowForecast) -> Self {
        let it = forecast.window;
        let window = Self::of(metric, it.entry, it.value, it.zone, [it.span, it.with_ramps]);
        Self { wanted: forecast.wanted, forecast: Some(forecast), ..window }
    }

    pub fn written(metric: &ScheduleMetric<'_>, it: &Occurrence) -> Self {
        Self::of(metric, it.entry, it.value, it.zone, [it.span, it.with_ramps])
    }

    fn of(
        metric: &ScheduleMetric<'_>,
        entry: usize,
        value: i64,
        zone: Option<Zone>,
        [span, ramps]: [Span; 2],
    ) -> Self {
        let midnight = zone
            .map(|zone| span.start - (zone.wall_time(span.start).time() - chrono::NaiveTime::MIN));
        Self {
            schedule: metric.schedule.clone(),
            entry,
            start: span.start,
            end: span.end,
            day_and_ramp: midnight.map(|midnight| (midnight, ramps.start)),
            value,
            wanted: replicas_for(metric, value),
            interval: metric.interval,
            forecast: None,
        }
    }
}

/// The step in force at `from`, and all later ones.
fn since(steps: &[Step], from: Instant) -> &[Step] {
    &steps[steps.partition_point(|step| step.at <= from).saturating_sub(1)..]
}

/// The most replicas around `at`, if a schedule moves them.
fn most_asked(steps: &[Step], window: Option<&Window<'_>>, at: Instant) -> Option<i32> {
    let recent = since(steps, at - LINGER).iter().map(|step| step.replicas).max()?;
    Some(recent.max(window.and_then(|it| it.forecast).map_or(0, |it| it.reached.replicas)))
}

fn replicas_for(metric: &ScheduleMetric<'_>, value: i64) -> i64 {
    match metric.target {
        Ok(Target::Average(per_pod)) => {
            (value as f64 * 1000.0 / per_pod.milli() as f64).ceil() as i64
        }
        _ => 0,
    }
}

/// The replicas of a target that no schedule moves.
fn standing_replicas(context: Context<'_>, hpa: &Hpa, target: Option<&EntryId>) -> i32 {
    let inventory = &context.snapshot.inventory;
    let replicas = match target.map(|id| (id, inventory.workload(id))) {
        Some((_, Some(workload))) => workload.replicas,
        Some((id, None)) if inventory.lacks(id) => 0,
        _ => hpa.status.as_ref().and_then(|it| it.current_replicas).unwrap_or(1),
    };
    match hpa.object.hpa() {
        Some(spec) if replicas > 0 => {
            replicas.max(spec.min_replicas.unwrap_or(1)).min(spec.max_replicas)
        }
        _ => replicas,
    }
}
