//! Plays the controller and the adapter forward, one sync at a time while anything moves.
//!
//! Nobody can know at which second the adapter collects or the controller syncs. So every change
//! is taken to arrive as late as it can, and syncs fall on multiples of their period.

use scaling_adapter::schedule::Change;
use scaling_types::Instant;

use crate::{Controller, MetricTimeline, Model, Range, Scale, Step, Target, nudge};

/// A schedule's changes as someone sees them `delay` seconds late.
struct View<'a> {
    target: Target,
    delay: i64,
    seen: Option<&'a Change>,
    pending: &'a [Change],
}

impl<'a> View<'a> {
    fn new(feed: &MetricTimeline<'a>, range: Range, delay: i64) -> Self {
        Self { target: feed.target, delay, seen: None, pending: feed.timeline.since(range.from()) }
    }

    fn next_change(&self) -> Option<i64> {
        self.pending.first().map(|change| change.at.timestamp() + self.delay)
    }

    /// Catches up with `now`, and says whether there was any news.
    fn advance(&mut self, now: i64) -> bool {
        let before = self.pending.len();
        while self.next_change().is_some_and(|at| at <= now) {
            self.seen = self.pending.split_off_first();
        }
        self.pending.len() != before
    }
}

fn advance_all<'v, 'a: 'v>(views: impl Iterator<Item = &'v mut View<'a>>, now: i64) -> bool {
    views.fold(false, |news, view| view.advance(now) | news)
}

/// The replicas from the start of the range to its horizon.
pub(crate) fn simulate(
    mut controller: Controller,
    feeds: &[Option<MetricTimeline<'_>>],
    model: &Model,
    range: Range,
    start: i32,
) -> Vec<Step> {
    // One second more, because a sync in the very second of a collection may miss it.
    let collect = |feed: &MetricTimeline<'_>| feed.interval_seconds() + 1;
    let mut served: Vec<_> =
        feeds.iter().map(|feed| feed.map(|feed| View::new(&feed, range, collect(&feed)))).collect();
    // The nudge reads the schedules itself, so it has no lag.
    let nudging = feeds.iter().flatten().filter(|_| model.nudge);
    let mut live: Vec<_> = nudging.map(|feed| View::new(feed, range, 0)).collect();

    let period = model.sync_seconds();
    let sync_before = |at: i64| at - at.rem_euclid(period);
    let mut replicas = Replicas { count: start, steps: Vec::new() };
    replicas.steps.push(Step { at: range.from(), replicas: start });
    let mut metrics = Vec::with_capacity(feeds.len());
    let mut now = sync_before(range.from().timestamp()) + period;
    let mut last_activity = now;

    while now <= range.horizon().timestamp() {
        let mut active = advance_all(served.iter_mut().flatten(), now);
        metrics.clear();
        metrics.extend(served.iter().map(|view| {
            let view = view.as_ref()?;
            Some((view.target, view.seen?.value.ok()?))
        }));
        let found = replicas.count;
        active |= replicas.set(now, controller.sync(now, Scale::settled(found), &metrics));

        let nudged_at = now + nudge::PERIOD.min(period - 1);
        active |= advance_all(live.iter_mut(), nudged_at);
        let full_values = live.iter().filter_map(|view| Some((view.target, view.seen?.full_value)));
        if let Some(count) =
            nudge::nudge(full_values, found, controller.max_replicas(), model.tolerance)
        {
            active |= replicas.set(nudged_at, count);
        }

        if active {
            last_activity = now;
        }
        now += period;
        // Once the controller has forgotten the last activity, every sync is like the one before.
        if now - last_activity > controller.memory() + 2 * period {
            let views = served.iter().flatten().chain(&live);
            let Some(next) = views.filter_map(View::next_change).min() else { break };
            // Resume one sync early, which renews the old recommendation in the controller's memory.
            now = now.max(sync_before(next) - period);
        }
    }
    replicas.steps
}

struct Replicas {
    count: i32,
    steps: Vec<Step>,
}

impl Replicas {
    /// Sets the count, and says whether that is a change.
    fn set(&mut self, at: i64, count: i32) -> bool {
        let Some(at) = Instant::from_timestamp(at, 0).filter(|_| count != self.count) else {
            return false;
        };
        self.count = count;
        self.steps.pop_if(|last| last.at == at);
        if self.steps.last().is_none_or(|last| last.replicas != count) {
            self.steps.push(Step { at, replicas: count });
        }
        true
    }
}
