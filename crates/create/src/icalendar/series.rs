//! The spans of one event, with its recurrences and their exceptions.

use chrono::{DateTime, Datelike, TimeDelta, Timelike, WeekdaySet};
use ical::{
    component::IcalComponent,
    prop::{IcalProp, IcalPropKind as Kind, IcalPropName},
    recur::{
        IcalRecurFreq,
        instant::{IcalRecurInstant, IcalRecurTimeline},
        set::{IcalRecurSet, IcalRecurZone},
    },
    tz::IcalTz,
};
use scaling_compose::WeeklySpan;
use scaling_types::{Instant, Zone};

use super::{prop, text_of};
use crate::{
    error::{Error, Result},
    found::Found,
};

const DAY_SECONDS: i64 = 86_400;
/// The start of the year 9000.
const END_OF_TIME: i64 = 221_845_392_000;

/// Events with one UID are one series if some revise others. Exporters also just repeat a UID.
pub(super) fn split(events: Vec<IcalComponent>) -> Vec<Vec<IcalComponent>> {
    let is_revision = |event| {
        prop(event, Kind::RecurrenceId).is_some()
            || text_of(event, Kind::Sequence) != text_of(&events[0], Kind::Sequence)
    };
    if text_of(&events[0], Kind::Uid).is_some() && events.iter().any(is_revision) {
        return vec![events];
    }
    events.into_iter().map(|event| vec![event]).collect()
}

pub(super) fn read(
    found: &mut Found,
    events: Vec<IcalComponent>,
    zones: &[IcalTz],
    value: i64,
    may_repeat: bool,
) -> Result<()> {
    let events = without_cancelled(events);
    let Some(first) = events.first() else { return Ok(()) };
    let timeline = match text_of(first, Kind::Uid) {
        Some(uid) => IcalRecurTimeline::of_uid(&events, uid, zones),
        None => IcalRecurTimeline::of_component(first, zones),
    };
    if may_repeat && let Some(span) = weekly(found, &timeline, value) {
        found.weekly.push(span);
        return Ok(());
    }
    let recurs = !timeline.set().rules.is_empty();
    // A time without a zone is expanded as if it were in UTC.
    for it in timeline.expand(found.clock.now.timestamp() - DAY_SECONDS, END_OF_TIME) {
        let (start, mut end) = (instant(it.start)?, instant(it.end)?);
        if it.date && start == end {
            // Some exporters end an all-day event on its own day.
            end += TimeDelta::days(1);
        }
        let begins = if it.floating { found.clock.zone.instant(start.naive_utc()) } else { start };
        if recurs && begins >= found.horizon {
            found.continues = true;
            // A later occurrence may have been moved forward.
            if timeline.set().overrides.last().is_some_and(|moved| moved.id > it.id) {
                continue;
            }
            break;
        }
        match it.floating {
            _ if start == end => return Err(Error::new("it has no length; give it an end")),
            true => found.add_wall(start.naive_utc()..end.naive_utc(), value)?,
            false => found.add(start..end, value)?,
        }
    }
    Ok(())
}

fn instant(seconds: i64) -> Result<Instant> {
    let instant = DateTime::from_timestamp(seconds, 0).filter(|_| seconds < END_OF_TIME);
    instant.ok_or_else(|| Error::new("it ends after the year 9000"))
}

/// A cancelled occurrence becomes an exception of its series.
fn without_cancelled(events: Vec<IcalComponent>) -> Vec<IcalComponent> {
    let is_cancelled = |event: &IcalComponent| {
        text_of(event, Kind::Status).is_some_and(|it| it.eq_ignore_ascii_case("CANCELLED"))
    };
    let is_series = |event: &IcalComponent| prop(event, Kind::RecurrenceId).is_none();
    let (cancelled, mut kept): (Vec<_>, Vec<_>) = events.into_iter().partition(is_cancelled);
    let revision = |event| text_of(event, Kind::Sequence).and_then(|it| it.parse::<i64>().ok());
    let latest = |events| <[_]>::iter(events).filter(|it| is_series(it)).map(revision).max();
    if latest(&cancelled) > latest(&kept) {
        return Vec::new();
    }
    let ids = cancelled.iter().filter_map(|event| prop(event, Kind::RecurrenceId));
    let exceptions =
        ids.map(|id| IcalProp { name: IcalPropName::Kind(Kind::ExDate), ..id.clone() });
    let exceptions: Vec<_> = exceptions.collect();
    for series in kept.iter_mut().filter(|event| is_series(event)) {
        series.props.extend(exceptions.iter().cloned());
    }
    kept
}

/// The span of an event that has begun, and is the same in each week on the user's clock.
fn weekly(found: &Found, timeline: &IcalRecurTimeline, value: i64) -> Option<WeeklySpan> {
    let (set, zone, now) = (timeline.set(), found.clock.zone, found.clock.now);
    let is_on_our_clock = match &set.zone {
        IcalRecurZone::Floating => true,
        IcalRecurZone::Utc => zone == Zone::UTC,
        IcalRecurZone::Tz(name) => name == zone.name(),
    };
    let has_begun = set.start?.seconds() <= zone.wall_time(now).and_utc().timestamp();
    if !(is_on_our_clock && has_begun && is_every_week(set)) {
        return None;
    }
    let wall = |it: &IcalRecurInstant, seconds| {
        let at = instant(seconds).ok()?;
        Some(if it.floating { at.naive_utc() } else { zone.wall_time(at) })
    };
    // The first occurrence has the length that was meant, whatever the clocks do in later ones.
    let first = timeline.expand(set.start?.seconds() - DAY_SECONDS, END_OF_TIME).next()?;
    let (start, end) = (wall(&first, first.start)?, wall(&first, first.end)?);
    let weeks = timeline.expand(now.timestamp(), now.timestamp() + 21 * DAY_SECONDS);
    let days = weeks.filter(|it| it.id != first.id).map(|it| Some(wall(&it, it.start)?.weekday()));
    let days: WeekdaySet = days.collect::<Option<_>>()?;
    let minute = i64::from(start.num_seconds_from_midnight() / 60);
    (start < end && start.second() == 0 && end.second() == 0)
        .then(|| WeeklySpan::new(days, minute, minute + (end - start).num_minutes(), value))
}

fn is_every_week(set: &IcalRecurSet) -> bool {
    let [rule] = set.rules.as_slice() else { return false };
    let exceptions = [
        set.dates.len(),
        set.exrules.len(),
        set.exdates.len(),
        set.exdays.len(),
        set.overrides.len(),
    ];
    let dates = [rule.by_month.len(), rule.by_month_day.len(), rule.by_year_day.len()];
    let others = [rule.by_week_no.len(), rule.by_set_pos.len()];
    let times = [rule.by_hour.len(), rule.by_minute.len(), rule.by_second.len()];
    matches!(rule.freq, IcalRecurFreq::Daily | IcalRecurFreq::Weekly)
        && (rule.interval, rule.until, rule.count) == (1, None, None)
        && [&exceptions[..], &dates, &others, &times].concat().iter().all(|&count| count == 0)
}
