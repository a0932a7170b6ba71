//! What one HPA asks for throughout the horizon, and how its windows fare if quotas and nodes allow.

use std::ops::Range;

use chrono::TimeDelta;
use scaling_types::Instant;

use super::staircase::{Second, Staircase, second};
use crate::{
    ObjectId,
    forecast::HpaForecast,
    metrics::ScheduleMetric,
    ready::{
        Context, ObstacleKind, RUN_UP, StartUp,
        arrival::Arrivals,
        calendar::Calendar,
        census::{Census, Group},
        health, item,
        plan::{LINGER, Plan, Window},
    },
    snapshot::{Hpa, inventory::EntryId},
};

pub(super) struct Course {
    pub target: Option<EntryId>,
    /// The replicas that take room, as [`Plan::asked`] counts them.
    pub asked: Staircase,
    /// The replicas that the open windows want.
    pub wanted: Staircase,
    pub windows: Box<[Outcome]>,
    /// What is wrong on the way from its schedules to its target, in every window.
    pub faults: Box<[ObstacleKind]>,
    pub has_bad_schedule: bool,
    pub is_scheduled: bool,
    pub held_now: i64,
    /// Whether a schedule has too many steps to be played.
    pub is_too_complex: bool,
}

/// How one window fares.
pub(super) struct Outcome {
    pub start: Second,
    pub end: Second,
    pub wanted: i64,
    /// The pods that are not Ready before it ends.
    pub missing: i64,
    pub obstacles: Box<[ObstacleKind]>,
    /// When the last pod is Ready, or would be once the obstacles are mended.
    pub all_ready: Option<Second>,
    /// The pods that take room and do not get Ready.
    pub stuck: i32,
}

impl Course {
    /// `context` is at the present, and `forecast` goes on from there past `last_start`.
    pub fn new(
        context: Context<'_>,
        (id, hpa): (&ObjectId, &Hpa),
        forecast: Option<&HpaForecast<'_>>,
        (calendar, census): (&Calendar<'_>, &Census<'_>),
        last_start: Instant,
    ) -> Self {
        let plan = Plan::new(context, id, hpa, forecast, calendar);
        let group = census.group_of(&plan.target);
        let start_up = StartUp::new(context.options.start_up, group).time;
        let mut windows =
            forecast.map(|it| windows(context, &plan, it, calendar)).unwrap_or_default();
        windows.retain(|it| it.wanted > 0 && it.start.max(context.at) < it.end);

        let span = |window: &Window<'_>| second(window.start)..second(window.end);
        let wanted = windows.iter().filter(|it| it.start <= last_start);
        let wanted = wanted.map(|it| (span(it), it.wanted.min(i32::MAX.into()) as i32)).collect();
        let ends = plan.steps.iter().skip(1).map(|next| second(next.at + LINGER));
        let steps = plan.steps.iter().zip(ends.chain([Second::MAX]));
        let mut asked: Vec<_> = steps.map(|(it, end)| (second(it.at)..end, it.replicas)).collect();
        match plan.steps {
            [] => asked.push((0..Second::MAX, plan.asked as i32)),
            _ => asked.extend(
                windows.iter().filter_map(|it| Some((span(it), it.forecast?.reached.replicas))),
            ),
        }

        let windows = windows.into_iter().filter(|it| it.start <= last_start);
        Self {
            asked: Staircase::highest_of(asked),
            wanted: Staircase::highest_of(wanted),
            windows: windows.map(|it| outcome(context, &plan, it, group, start_up)).collect(),
            faults: plan.faults.iter().map(|it| it.kind).collect(),
            has_bad_schedule: plan.has_bad_schedule,
            is_scheduled: !plan.steps.is_empty(),
            held_now: plan.held_now,
            is_too_complex: false,
            target: plan.target.clone(),
        }
    }

    pub fn windows_in(&self, span: &Range<Second>) -> impl Iterator<Item = &Outcome> {
        self.windows.iter().filter(|it| it.start < span.end && it.end > span.start)
    }

    /// The window that wants most of those that are open at `time`.
    pub fn open_at(&self, time: Second) -> Option<&Outcome> {
        let open = self.windows.iter().filter(|it| (it.start..it.end).contains(&time));
        open.max_by_key(|it| it.wanted)
    }
}

/// Those of the forecast. Where something is wrong it may lack some, so the written ones count too.
fn windows<'a>(
    context: Context<'_>,
    plan: &Plan<'_>,
    forecast: &'a HpaForecast<'_>,
    calendar: &Calendar<'_>,
) -> Vec<Window<'a>> {
    let metrics = ScheduleMetric::read_all(&plan.hpa.object, calendar.settings);
    let played =
        forecast.windows().filter_map(|(_, it)| Some(Window::played(metrics.get(it.feed)?, it)));
    let mut windows: Vec<_> = played.collect();
    for metric in metrics.iter().filter(|_| !plan.faults.is_empty()) {
        let written = calendar.written(&metric.schedule, context.options.forecast.range);
        windows.extend(written.iter().map(|it| Window::written(metric, it)));
    }
    // The sort is stable, so a played window comes before its written twin.
    windows.sort_by_key(|it| (it.start, it.end, it.wanted));
    windows.dedup_by_key(|it| (it.start, it.end, it.wanted));
    windows
}

/// What `ready` says of the window's last second.
fn outcome<'a>(
    context: Context<'a>,
    plan: &Plan<'a>,
    window: Window<'a>,
    group: Option<&Group<'a>>,
    start_up: TimeDelta,
) -> Outcome {
    let (start, end, wanted) = (window.start, window.end, window.wanted);
    let at = (end - TimeDelta::seconds(1)).min(context.options.forecast.range.to());
    let from = (at - RUN_UP).min(start - TimeDelta::hours(1));
    let context = Context { at, is_live: from <= context.at, ..context };
    let plan = plan.narrowed(window, from, at);
    let arrivals = Arrivals::new(context, &plan, group, start_up);
    // Most windows are sound, and the words of an item are costly.
    let is_sound = arrivals.ready_at(wanted).is_some_and(|time| time <= at);
    let item = (!is_sound).then(|| item::check(context, &plan, group));
    let obstacles = item.iter().flat_map(|it| &it.obstacles).map(|it| it.kind);
    // A stuck rollout also adds pods of its old template, so what it costs cannot be counted.
    let is_failing = group.is_some_and(|it| {
        it.ready_now() < wanted && health::failing_pods(context, it, start_up) > 0
    });
    Outcome {
        start: second(start),
        end: second(end),
        wanted,
        missing: if is_sound { 0 } else { wanted - arrivals.ready_by(at) },
        obstacles: obstacles.chain(is_failing.then_some(ObstacleKind::Target)).collect(),
        all_ready: arrivals.all_ready_at_best().max(arrivals.last_ready()).map(second),
        stuck: arrivals.stuck as i32,
    }
}
