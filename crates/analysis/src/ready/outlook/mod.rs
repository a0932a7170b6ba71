//! The check of [`ready`](super), for every window of a horizon at once.
//!
//! An HPA's own [course](course) is kept until something that it depends on changes. What HPAs
//! share, the quotas and the nodes, is [looked at](crowding) anew each time.

mod course;
mod crowding;
mod peaks;
mod staircase;
mod tally;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chrono::TimeDelta;
use scaling_forecast::Range;

use self::{course::Course, staircase::second, tally::Tally};
use super::{
    Context, Options, StartUp,
    calendar::Calendar,
    census::{Census, Group, selects},
    health, target_of, unchecked,
};
use crate::{
    Error, Notes, ObjectId, Setup, Snapshot,
    cache::{Cache, MAX_AGE, fingerprint},
    error::Result,
    forecast::{Forecaster, uses_schedules},
    metrics::schedules_of,
    monitor::{HpaRow, OpenWindow, Unchecked},
    snapshot::{
        Hpa,
        inventory::{EntryId, Workload},
    },
};

/// The forecast goes on so long past the horizon, so that the last window has time for its pods.
const RUN_OUT: TimeDelta = TimeDelta::hours(12);

#[derive(Default)]
pub(crate) struct Outlook {
    /// The result of [`hpa_inputs`] for each HPA.
    hpas: Cache<u64>,
    courses: Cache<Course>,
}

impl Outlook {
    /// A row for each HPA that is asked about, for the windows from now until `options.by`.
    ///
    /// `assumptions` is a fingerprint of the setup and the options, without the clock.
    pub fn rows(
        &mut self,
        (snapshot, setup): (&Snapshot, &Setup),
        mut options: Options,
        assumptions: u64,
        notes: &mut Notes,
    ) -> Result<Vec<HpaRow>> {
        let now = options.forecast.clock.now;
        options.forecast.range =
            Range::new(now, options.by + RUN_OUT).map_err(|it| Error::new(it.to_string()))?;
        let context = Context { snapshot, options, at: now, is_live: true };
        let census = Census::new(&snapshot.inventory);
        self.update(context, setup, &census, assumptions, notes);

        let all = snapshot.hpas.iter();
        let (hpas, courses): (Vec<_>, Vec<_>) =
            all.filter_map(|(id, hpa)| Some(((id, hpa), self.courses.get(id)?))).unzip();
        let span = second(now)..second(options.by).saturating_add(1);
        let tally = |course: &&Course| Tally::new(course, &span, options.node_start_up);
        let mut tallies: Vec<_> = courses.iter().map(tally).collect();
        let has_autoscaler = options.node_start_up.is_some();
        crowding::add(&mut tallies, &courses, census.clone(), &span, has_autoscaler);

        let unreadable: BTreeSet<_> =
            snapshot.inventory.unreadable().map(|(id, _)| &id.namespace).collect();
        let repelled =
            census.namespaces.iter().map(|(name, it)| (*name, unchecked::repelled_in(it)));
        let repelled: BTreeMap<_, _> = repelled.collect();
        let mut rows = Vec::new();
        for (((id, hpa), course), mut tally) in hpas.into_iter().zip(courses).zip(tallies) {
            if !hpa.is_asked_about {
                continue;
            }
            if tally.may_need_new_nodes {
                tally.assume_new_nodes(course, &span);
            }
            let group = census.group_of(&course.target);
            let has_windows = course.windows_in(&span).next().is_some();
            let is_absent = course.target.as_ref().is_some_and(|it| snapshot.inventory.lacks(it));
            let is_unmodelled = group.is_some_and(|group| {
                let mut selectors = repelled.get(&id.namespace.as_deref()).into_iter().flatten();
                unchecked::unmodelled(group).next().is_some()
                    || selectors.any(|it| selects(it, &group.workload.labels))
            });
            let lacks_template = |it: &Group<'_>| it.template.is_none() || it.workload.is_paused;
            let unchecked = [
                (Unchecked::Template, !is_absent && group.is_none_or(lacks_template)),
                (Unchecked::Placement, is_unmodelled),
                (Unchecked::Unreadable, unreadable.contains(&id.namespace)),
                (Unchecked::TooComplex, tally.may_be_crowded && tally.shortfall.is_none()),
            ];
            let unchecked = unchecked.into_iter().filter(|&(_, holds)| holds && has_windows);
            let too_complex = course.is_too_complex.then_some(Unchecked::TooComplex);
            rows.push(HpaRow {
                id: id.clone(),
                shortfall: tally.shortfall,
                obstacles: tally.obstacles.into_iter().collect(),
                lateness: tally.lateness,
                open: course.open_at(span.start).map(|window| OpenWindow {
                    wanted: window.wanted,
                    ready: group.map(|group| group.ready_now()),
                }),
                unchecked: unchecked.map(|(reason, _)| reason).chain(too_complex).collect(),
            });
        }
        Ok(rows)
    }

    /// Plays the HPAs for which something has changed.
    fn update(
        &mut self,
        context: Context<'_>,
        setup: &Setup,
        census: &Census<'_>,
        assumptions: u64,
        notes: &mut Notes,
    ) {
        let Context { snapshot, options, at: now, .. } = context;
        let forecaster = Forecaster::new(snapshot, setup, options.forecast, notes);
        let revisions =
            snapshot.schedules.iter().map(|(id, _)| (id, snapshot.schedules.revision(id)));
        let revisions: HashMap<_, _> = revisions.collect();
        let hpas = snapshot.hpas.iter().map(|(id, hpa)| (id, hpa, snapshot.hpas.revision(id)));
        self.hpas.update(now, hpas, |stale| stale.iter().map(|(_, hpa)| hpa_inputs(hpa)).collect());
        let inputs = |id: &ObjectId, hpa: &Hpa| {
            let schedules = schedules_of(&hpa.object).map(|(id, _)| revisions.get(&id));
            let disturbances = forecaster.disturbances(id, hpa).map(|it| it.message);
            let target = target_of(hpa).map(|it| target_inputs(context, census, &it));
            let others = (Vec::from_iter(schedules), Vec::from_iter(disturbances), target);
            fingerprint((assumptions, self.hpas.get(id), others))
        };
        let hpas = snapshot.hpas.iter().map(|(id, hpa)| (id, hpa, inputs(id, hpa)));
        self.courses.update(now, hpas, |stale| {
            let clock = options.forecast.clock;
            let calendar =
                Calendar::new(snapshot, stale.iter().copied(), &setup.settings, now, clock);
            let forecasts = forecaster.each(stale.clone(), &mut Notes::default());
            let course = |((id, hpa), forecast): ((_, &Hpa), Result<_>)| {
                let played = forecast.as_ref().ok().filter(|_| uses_schedules(hpa));
                let last_start = options.by + MAX_AGE;
                let course =
                    Course::new(context, (id, hpa), played, (&calendar, census), last_start);
                Course { is_too_complex: forecast.is_err(), ..course }
            };
            stale.into_iter().zip(forecasts).map(course).collect()
        });
    }
}

/// A fingerprint of all that a course takes from the HPA itself. Its status is written whenever
/// another metric moves, and that is no reason to play it again.
fn hpa_inputs(hpa: &Hpa) -> u64 {
    let spec = hpa.object.hpa();
    let status = hpa.status.as_ref().map(|status| {
        let metrics = spec.iter().flat_map(|it| &it.metrics).zip(&status.current_metrics);
        let of_schedules = Vec::from_iter(metrics.filter(|(it, _)| it.schedule().is_some()));
        let failed = Vec::from_iter(status.conditions.iter().filter(|it| it.status == "False"));
        (status.current_replicas, of_schedules, failed)
    });
    fingerprint(format!("{:?}", (&hpa.object.metadata, spec, status)))
}

/// A fingerprint of all that a course takes from the HPA's target and its pods.
fn target_inputs(context: Context<'_>, census: &Census<'_>, target: &EntryId) -> u64 {
    let group = census.group(target).map(|group| {
        let unready = group.pods.iter().filter(|pod| !pod.is_ready);
        let unready: Vec<_> = unready.map(|pod| (pod.created, &pod.node)).collect();
        let start_up = StartUp::new(context.options.start_up, Some(group)).time;
        let failing = health::failing_pods(context, group, start_up);
        let Workload { replicas, refusal, .. } = group.workload;
        (replicas, refusal, group.ready_now(), unready, failing, start_up)
    });
    fingerprint((group, context.snapshot.inventory.lacks(target)))
}
